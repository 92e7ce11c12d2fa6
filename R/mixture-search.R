# How a run ended. The order is that of `Flaw` in src/likelihood/person_model.h.
run_statuses <- c("proper", "collapsed", "too small", "duplicate", "failed")

#' Search for the highest proper maximum
#'
#' @param inputs The result of `mixture_inputs()`.
#' @param one_class The point of the one-class fit.
#' @param base `NULL`, or a solution with fewer classes: a list of its `point` and its `classes`.
#' @param given A table of solutions that are known already, or `NULL`.
#' @param seed,threads Checked values.
#' @return A table of solutions, as from `solution_table()`.
#' @noRd
search_mixture <- function(inputs, one_class, base, given, seed, threads) {
  classes <- inputs$model$shape$classes
  patience <- planned_searches(inputs$plan, classes)
  numbers <- seq_along(patience)
  solutions <- given
  while (length(numbers) > 0) {
    tables <- spread_tasks(
      length(numbers), run_searches, threads, numbers, patience, inputs, one_class, base, seed
    )
    solutions <- do.call(vctrs::vec_rbind, c(list(solutions), tables))
    done <- length(patience)
    if (!is_open_ended(inputs$plan) || done >= most_searches) break
    # Looking only at multiples of four keeps a larger plan from stopping before a smaller one.
    if (done %% 4 == 0 && is_confirmed(describe_runs(solutions))) break
    patience <- search_patience(4 * (done %/% 4 + 1), classes)
    numbers <- seq(done + 1L, length(patience))
  }
  solutions
}

#' @describeIn search_mixture One batch of searches, for `spread_tasks()`.
#' @noRd
run_searches <- function(indices, threads, numbers, patience, inputs, one_class, base, seed) {
  numbers <- numbers[indices]
  found <- mixture_searches(
    inputs, numbers - 1L, patience[numbers], one_class, base,
    seed, execution(threads, "Searching from random starts", length(numbers))
  )
  Map(solution_table, found, numbers)
}

#' Solutions from C++ as a data frame
#' @param found Each run's working `log_likelihood`, `flaw` and `point`, and whether it `converged`
#'   and was `varied` from another.
#' @param search The number of the search that found them, or `NA` for a run from a given start.
#' @noRd
solution_table <- function(found, search = NA_integer_) {
  list2DF(c(found, list(search = rep(search, length(found$flaw)))))
}

#' The row of the best solution with a given flaw, if there is one
#' @param solutions A table of solutions.
#' @param outcome One of `run_statuses`.
#' @noRd
best_run <- function(solutions, outcome = "proper") {
  rows <- which(run_statuses[solutions$flaw + 1] == outcome)
  rows[which.max(solutions$log_likelihood[rows])]
}

#' @describeIn best_run Its point, or `NULL`.
#' @noRd
best_solution <- function(solutions, outcome = "proper") {
  unlist(solutions$point[best_run(solutions, outcome)])
}

#' The runs of a search as users see them
#' @param solutions A table of solutions.
#' @param shift What turns a working log-likelihood into the user's.
#' @noRd
describe_runs <- function(solutions, shift = 0) {
  list2DF(list(
    start = ifelse(is.na(solutions$search), "given", c("random", "varied")[solutions$varied + 1]),
    log_likelihood = solutions$log_likelihood + shift,
    outcome = factor(run_statuses[solutions$flaw + 1], run_statuses),
    converged = solutions$converged, search = solutions$search
  ))
}

#' Which runs reached the best proper value
#' @param runs The result of `describe_runs()`.
#' @noRd
reached_best <- function(runs) {
  proper <- runs$outcome == "proper"
  proper & runs$log_likelihood > max(runs$log_likelihood[proper], -Inf) - 0.01
}

#' @describeIn reached_best How many independent searches `reached` it, and their `total`.
#' @noRd
count_searches <- function(runs) {
  distinct <- function(searches) length(unique(searches[!is.na(searches)]))
  c(reached = distinct(runs$search[reached_best(runs)]), total = distinct(runs$search))
}

#' @describeIn reached_best Whether enough searches agree that a higher maximum is unlikely.
#' @noRd
is_confirmed <- function(runs) {
  count <- count_searches(runs)
  # Quick searches can all stop at a lower maximum, unless the likelihood is as plain as this.
  if (count[["total"]] <= quick_searches) {
    return(count[["reached"]] >= max(2, count[["total"]]))
  }
  patient <- unique(runs$search[which(reached_best(runs) & runs$search > quick_searches)])
  length(patient) >= min(3, count[["total"]] - quick_searches) && count[["reached"]] >= 4
}
