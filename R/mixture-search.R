# How a run ended. The order is that of `Flaw` in src/mixture/flaws.h.
mixture_outcomes <- c("proper", "collapsed", "too small", "duplicate", "failed")

default_starts <- 150L

#' How to search, as C++ reads it
#' @param arguments The checked arguments of [growth_mixture()].
#' @param model A model.
#' @param cohort The cohort being fitted.
#' @noRd
mixture_plan <- function(arguments, model, cohort) {
  control <- resolve_control(arguments$control, list(
    em_iterations = 3, short_iterations = 10, max_iterations = 2000,
    min_class_size = if (has_class_variances(model)) 5 else 2
  ))
  plan <- Map(check_count, control, names(control))
  people <- length(cohort$ids)
  classes <- model$shape$classes
  if (classes > 1 && people < classes * plan$min_class_size) {
    stop_input(c(
      "{people} people cannot fill {classes} classes of at least {plan$min_class_size} each.",
      i = "Use fewer {.arg classes}."
    ))
  }
  plan$rounding_variance <- 0
  resize_plan(plan, arguments[["starts"]] %||% default_starts, arguments$finals)
}

#' A plan with other numbers of starts and finals
#' @param plan The result of `mixture_plan()`.
#' @param starts,finals Counts. `NULL` gives a final for every five starts, up to 100.
#' @noRd
resize_plan <- function(plan, starts, finals = NULL) {
  plan$starts <- starts
  plan$finals <- min(finals %||% min(ceiling(starts / 5), 100), starts)
  # An even number keeps two threads busy.
  plan$opening_heats <- min(2 * ceiling(plan$finals / 4), plan$finals)
  plan
}

#' The variance of rounding to the outcome's grid, at its most common value
#' @param outcome Scores.
#' @return Zero if they have no ties to speak of.
#' @noRd
rounding_variance <- function(outcome) {
  values <- vctrs::vec_count(as.vector(outcome), sort = "none")
  mode <- min(values$key[values$count == max(values$count)])
  if (max(values$count) < 5) 0 else min(abs(values$key[values$key != mode] - mode))^2 / 12
}

#' Search for the highest proper maximum
#'
#' @param problem A list of the `model`, its `arrays` and the `plan`.
#' @param one_class The point of the one-class fit.
#' @param base `NULL`, or a solution to vary: a list of its `point` and its number of `classes`.
#' @param given A table of solutions that are known already, or `NULL`.
#' @param seed,threads Checked values.
#' @return A table of solutions, one to a column: the log-likelihood, flaw and convergence, and then
#'   the point. The columns are named after the kind of start.
#' @noRd
search_mixture <- function(problem, one_class, base, given, seed, threads) {
  run_round <- function(heats, base, kind) {
    if (length(heats) == 0) {
      return(NULL)
    }
    tables <- spread_tasks(length(heats), run_heats, threads, heats, problem, one_class, base, seed)
    name_solutions(do.call(cbind, tables), kind)
  }
  heats <- seq_len(problem$plan$finals) - 1L
  opening <- heats < problem$plan$opening_heats
  solutions <- cbind(given, run_round(heats[opening], base, "random"))
  best <- best_solution(solutions)
  if (!is.null(best)) base <- list(point = best, classes = problem$model$shape$classes)
  cbind(solutions, run_round(heats[!opening], base, if (is.null(best)) "random" else "varied"))
}

#' @describeIn search_mixture One batch of heats, for `spread_tasks()`.
#' @noRd
run_heats <- function(indices, threads, heats, problem, one_class, base, seed) {
  how <- execution(threads, "Searching from random starts", length(indices))
  mixture_heats(
    problem$model, problem$arrays, problem$plan, heats[indices], one_class, base, seed, how
  )
}

#' @describeIn search_mixture A table of solutions, with the kind of start that they came from.
#' @noRd
name_solutions <- function(solutions, kind) {
  colnames(solutions) <- rep(kind, ncol(solutions))
  solutions
}

#' @describeIn search_mixture The column of the best proper solution, if there is one.
#' @noRd
best_run <- function(solutions) {
  proper <- which(solutions[2, ] == 0)
  proper[which.max(solutions[1, proper])]
}

#' @describeIn search_mixture Its point, or `NULL`.
#' @noRd
best_solution <- function(solutions) {
  run <- best_run(solutions)
  if (length(run) > 0) solutions[-(1:3), run]
}

#' The runs of a search as users see them
#' @param solutions A table of solutions.
#' @param shift What turns a working log-likelihood into the user's.
#' @noRd
describe_runs <- function(solutions, shift) {
  list2DF(list(
    start = colnames(solutions),
    log_likelihood = unname(solutions[1, ]) + shift,
    outcome = factor(mixture_outcomes[solutions[2, ] + 1], mixture_outcomes),
    converged = unname(solutions[3, ]) == 1
  ))
}

#' Which runs reached the best proper value
#' @param runs The result of `describe_runs()`.
#' @noRd
reached_best <- function(runs) {
  proper <- runs$outcome == "proper"
  proper & runs$log_likelihood > max(runs$log_likelihood[proper]) - 0.01
}

#' Say why no run gave a proper solution
#' @param solutions A table of solutions.
#' @inheritParams search_mixture
#' @noRd
stop_no_solution <- function(solutions, problem) {
  classes <- problem$model$shape$classes
  counts <- tabulate(solutions[2, ], 4)
  advice <- c(
    x = "In {counts[1]}, a class collapsed on tied scores, as happens at a test's ceiling or floor.
         Try {.code residual = \"shared\"}, or a transformed outcome.",
    x = "In {counts[2]}, a class had fewer than {problem$plan$min_class_size} people.",
    x = "In {counts[3]}, two classes were the same.",
    x = "In {counts[4]}, the likelihood could not be computed."
  )
  stop_fit(c(
    "No proper solution with {classes} class{?es} was found in {sum(counts)} run{?s}.",
    advice[counts > 0],
    i = "The data may not support so many classes."
  ))
}
