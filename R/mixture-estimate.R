#' Search for a model's maximum, and build the fit
#'
#' @param arguments The checked arguments of [growth_mixture()].
#' @param data The user's data frame.
#' @param cohort The cohort that was read from it.
#' @param model The result of `mixture_model()`.
#' @param base `NULL`, or a solution with fewer classes to build on, as for `search_mixture()`.
#' @param known `NULL`, or the point of a solution that the result must not fall below.
#' @noRd
estimate_mixture <- function(arguments, data, cohort, model, base = NULL, known = NULL) {
  threads <- arguments$threads
  problem <- mixture_problem(model, cohort, mixture_plan(arguments, model, cohort))
  solutions <- finish_from(problem, numeric(), threads)
  one_class <- best_solution(solutions) %||% stop_exact_fit()
  start <- if (!is.null(arguments[["start"]])) start_point(arguments[["start"]], model, one_class)

  if (model$shape$classes > 1) {
    problem$plan$rounding_variance <- spike_variance(model, cohort, one_class)
    if (isTRUE(start$classes == model$shape$classes)) {
      known <- start$point
      problem$plan <- resize_plan(problem$plan, arguments[["starts"]] %||% 0, arguments$finals)
    } else {
      base <- base %||% start
    }
    if (is.null(known) && problem$plan$starts == 0) {
      stop_input("With {.code starts = 0}, {.arg start} must have values for every class.")
    }
    given <- if (!is.null(known)) finish_from(problem, known, threads)
    solutions <- search_mixture(problem, one_class, base, given, arguments$seed, threads)
  }
  result <- polish_best_run(problem, solutions, cohort, threads)
  fit <- build_mixture(arguments, data, cohort, problem, result)
  warn_sentences("These classes may mislead.", mixture_cautions(fit), "cogtraj_warning_search")
  fit
}

#' @describeIn estimate_mixture What the C++ searches take.
#' @noRd
mixture_problem <- function(model, cohort, plan) {
  list(model = model, arrays = mixture_arrays(model, cohort), plan = plan)
}

#' @describeIn estimate_mixture The solution from `point` or, if that is empty, of one class.
#' @noRd
finish_from <- function(problem, point, threads) {
  found <- mixture_finish(problem$model, problem$arrays, problem$plan, point, execution(threads))
  solution_table(found)
}

#' @describeIn estimate_mixture Say that even one class has no maximum.
#' @noRd
stop_exact_fit <- function() {
  stop_fit(c(
    "The model fits each person's scores exactly, so its likelihood has no maximum.",
    i = "A residual SD under a thousandth of the outcome's counts as zero. Look for wild values and
         for scores that never change, or use fewer random effects or levels of {.arg residual_by}."
  ))
}

#' @describeIn estimate_mixture The working variance below which a class's noise marks a spike.
#' @noRd
spike_variance <- function(model, cohort, one_class) {
  if (!model$shape$class_residual) {
    return(0)
  }
  single <- with_classes(model, 1)
  noise <- mixture_to_estimates(single, one_class)[mixture_terms(single)$block == "residual"]
  # On a coarse scale, the whole cohort's noise may be no more than that of rounding.
  min(rounding_variance(cohort$values$outcome), 0.1 * noise) / model$scaling$outcome^2
}

#' @describeIn estimate_mixture What turns a working log-likelihood into the user's.
#' @noRd
likelihood_shift <- function(model, arrays) {
  -sum(arrays$weights * arrays$visits) * log(model$scaling$outcome)
}

#' Polish the best solution that stays proper when polished
#' @inheritParams search_mixture
#' @param solutions A table of solutions.
#' @param cohort The cohort being fitted.
#' @return What `mixture_conclude()` gives, with the search's `runs`, and the people who most often
#'   `spoiled` them.
#' @noRd
polish_best_run <- function(problem, solutions, cohort, threads) {
  repeat {
    point <- best_solution(solutions) %||% stop_no_solution(solutions, problem, cohort)
    result <- polish_point(problem, point, integer(), threads)
    if (result$flaw == 0) break
    solutions$flaw[best_run(solutions)] <- result$flaw
  }
  result$runs <- describe_runs(solutions, likelihood_shift(problem$model, problem$arrays))
  result$spoiled <- if (mean(result$runs$outcome == "too small") > 0.5) {
    people_apart(solutions, problem)
  }
  if (length(result$spoiled) > few_people) result$spoiled <- NULL
  result
}

#' @describeIn polish_best_run The same for one point, with its classes in `order` or else by size.
#' @noRd
polish_point <- function(problem, point, order, threads) {
  how <- execution(threads)
  mixture_conclude(problem$model, problem$arrays, problem$plan, point, order - 1L, how)
}

#' Build the fit
#' @inheritParams estimate_mixture
#' @param problem The result of `mixture_problem()`.
#' @param result The result of `polish_best_run()`.
#' @noRd
build_mixture <- function(arguments, data, cohort, problem, result) {
  model <- problem$model
  terms <- mixture_terms(model)
  reported <- terms$reported
  estimates <- mixture_to_estimates(model, result$point)
  boundaries <- mixture_boundaries(result$point, estimates, terms, model)
  # The curvature in a residual variance of zero is lost in rounding error.
  held <- intersect(boundaries$positions, which(terms$block == "residual"))
  precision <- mixture_precision(result, terms, held)
  unidentified <- setdiff(which(precision$unidentified & reported), boundaries$positions)

  robust <- identical(arguments$standard_errors, "sandwich") || !is.null(arguments$weights)
  working <- precision[[if (robust) "sandwich" else "inverse"]]
  covariance <- result$jacobian %*% tcrossprod(working, result$jacobian)
  without <- c(boundaries$positions, unidentified)
  covariance[without, ] <- covariance[, without] <- NA

  new_fit(
    c("growth_mixture", "cogtraj_likelihood"), arguments, data, cohort,
    rlang::set_names(estimates, terms$name)[reported], covariance[reported, reported, drop = FALSE],
    problems = mixture_problems(precision, terms$name[unidentified], result$runs, model),
    notes = c(boundaries$notes, limited_search_note(result$runs, problem$plan)),
    log_likelihood = result$log_likelihood + likelihood_shift(model, problem$arrays),
    n_parameters = sum(reported), n_bic = length(cohort$ids), links = terms$link[reported],
    model = model, terms = terms, estimates = estimates, point = result$point,
    point_covariance = working, inverse_information = precision$inverse, robust = robust,
    people = c(result$people, list(scores = cohort$visits, spoiled = result$spoiled)),
    plan = problem$plan, runs = result$runs, version = unname(getNamespaceVersion("cogtraj"))
  )
}
