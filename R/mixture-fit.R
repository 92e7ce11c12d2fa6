#' Fit a growth mixture model
#'
#' Finds latent classes of trajectories by maximum likelihood. Within class \eqn{k}, a person's
#' scores follow a linear mixed model whose mean curve, random-effect covariance and residual
#' variance may all be the class's own. No starting values are needed.
#'
#' @section The search:
#' Each of `starts` random starts gets a few EM and quasi-Newton steps. They compete in `finals`
#' heats, and the best of each heat is run to convergence. The first half of the heats start afresh;
#' the second half replace one class of the best solution so far. [summary()] says how often the
#' best value was reached, and `plot(fit, "starts")` shows every run.
#'
#' A run is discarded if a class collapses on tied scores (such as a test's ceiling), has too few
#' people, or duplicates another. If all are, the result is an error. Classes are numbered by
#' decreasing size.
#'
#' @section Limits:
#' 20 classes, 3 random effects, 32 random and class-specific columns together, 100 levels of
#' `residual_by` and 1,000 parameters. A residual SD under a thousandth of the outcome's counts as
#' zero. `vignette("methods-mixture")` has the likelihood and the algorithm.
#'
#' @param formula The outcome and all its fixed effects, such as `score ~ time * age`.
#' @param data A data frame with one row per visit.
#' @param id The name of the column that identifies people.
#' @param classes The number of classes.
#' @param mixture The terms of `formula` whose coefficients differ by class, with the intercept
#'   unless it is removed. The default is the terms of `random`, or the intercept if it has none.
#' @param random The random effects. `~ 0` gives a latent class growth model.
#' @param covariance Whether each class has its own covariance of the random effects (`"class"`), a
#'   multiple of one matrix (`"proportional"`, lcmm's `nwg = TRUE`), or the same (`"shared"`).
#' @param residual Whether each class has its own residual variance (`"class"`) or not (`"shared"`).
#' @param residual_by The name of a column, such as the visit's number, whose levels each get a
#'   residual variance.
#' @param membership Per-person covariates of the log odds of each class against the first.
#' @param weights The name of a column of per-person sampling weights. As in Mplus, they are scaled
#'   to sum to the number of people.
#' @param starts The number of random starts. The default is 150, or none if `start` has every class.
#' @param finals How many starts are run to convergence. The default is a fifth of them, up to 100.
#' @param start An earlier fit, or values named as by [coef()]; any that are left out come from the
#'   one-class fit. If it has fewer classes than `classes`, some of the starts build on it.
#' @param standard_errors `"information"` (observed) or `"sandwich"`. The default is the first, and
#'   under `weights` the second.
#' @param seed A whole number. The default is one draw from R's generator.
#' @param threads The number of threads. It does not change the result.
#' @param control A list that may set `em_iterations` (3) and `short_iterations` (10) for a short
#'   run; `max_iterations` (2000) for a final one; and `min_class_size`, in people (5 if a variance
#'   differs by class, and otherwise 2).
#' @return A fit of class `growth_mixture`. Its element `runs` lists the runs of the search. See
#'   [summary.growth_mixture()], [predict.growth_mixture()], [plot.growth_mixture()], [membership()],
#'   [growth_mixture_methods], [cogtraj_fit] and [cogtraj_likelihood]. [BIC()] counts people.
#' @examples
#' fit <- growth_mixture(
#'   cognition ~ time + I(time^2) + age + time:tangles, simulated_autopsy, id = "id",
#'   classes = 3, mixture = ~ time + I(time^2), random = ~time, seed = 1
#' )
#' fit
#' plot(fit)
#' @family growth mixtures
#' @concept mixture
#' @export
growth_mixture <- function(formula, data, id, classes = 2, mixture = NULL, random = ~1,
                           covariance = "class", residual = "class", residual_by = NULL,
                           membership = ~1, weights = NULL, starts = NULL, finals = NULL,
                           start = NULL, standard_errors = NULL, seed = NULL,
                           threads = getOption("cogtraj.threads", 2), control = list()) {
  names <- setdiff(names(formals(growth_mixture)), "data")
  arguments <- check_mixture_arguments(lapply(rlang::set_names(names), get, environment()))
  cohort <- read_cohort(data, id, mixture_parts(arguments))
  estimate_mixture(arguments, data, cohort, mixture_model(arguments, cohort))
}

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
  problem <- mixture_problem(model, cohort, mixture_plan(arguments, model, cohort))
  finish <- function(point) {
    how <- execution(arguments$threads)
    name_solutions(mixture_finish(model, problem$arrays, problem$plan, point, how), "given")
  }
  solutions <- finish(numeric())
  one_class <- best_solution(solutions) %||% stop_fit(c(
    "The model fits each person's scores exactly, so its likelihood has no maximum.",
    i = "Use fewer random effects or levels of {.arg residual_by}, and check that scores vary."
  ))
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
    given <- if (!is.null(known)) finish(known)
    solutions <- search_mixture(problem, one_class, base, given, arguments$seed, arguments$threads)
  }
  point <- best_solution(solutions) %||% stop_no_solution(solutions, problem)
  runs <- describe_runs(solutions, likelihood_shift(model, problem$arrays))
  conclude_mixture(arguments, data, cohort, problem, point, runs)
}

#' @describeIn estimate_mixture What the C++ searches take.
#' @noRd
mixture_problem <- function(model, cohort, plan) {
  list(model = model, arrays = mixture_arrays(model, cohort), plan = plan)
}

#' @describeIn estimate_mixture The working variance below which a class's noise marks a spike.
#' @noRd
spike_variance <- function(model, cohort, one_class) {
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

#' Build the fit at a solution
#' @inheritParams estimate_mixture
#' @param problem The result of `mixture_problem()`.
#' @param point The solution.
#' @param runs The result of `describe_runs()`.
#' @param order The classes of `point` in the order wanted. The default is by decreasing size.
#' @noRd
conclude_mixture <- function(arguments, data, cohort, problem, point, runs, order = integer()) {
  model <- problem$model
  how <- execution(arguments$threads)
  result <- mixture_conclude(model, problem$arrays, problem$plan, point, order - 1L, how)
  terms <- mixture_terms(model)
  estimates <- mixture_to_estimates(model, result$point)
  precision <- mixture_precision(result, terms)
  boundaries <- mixture_boundaries(result$point, estimates, terms, model)
  unidentified <- setdiff(which(precision$unidentified & terms$reported), boundaries$positions)

  robust <- identical(arguments$standard_errors, "sandwich") || !is.null(arguments$weights)
  working <- precision[[if (robust) "sandwich" else "inverse"]]
  covariance <- result$jacobian %*% tcrossprod(working, result$jacobian)
  without <- c(boundaries$positions, unidentified)
  covariance[without, ] <- covariance[, without] <- NA
  reported <- terms$reported

  new_fit(
    c("growth_mixture", "cogtraj_likelihood"), arguments, data, cohort,
    rlang::set_names(estimates, terms$name)[reported], covariance[reported, reported, drop = FALSE],
    problems = mixture_problems(precision, terms$name[unidentified]),
    notes = c(boundaries$notes, search_note(runs, problem)),
    log_likelihood = result$log_likelihood + likelihood_shift(model, problem$arrays),
    n_parameters = sum(reported), n_bic = length(cohort$ids), links = terms$link[reported],
    model = model, terms = terms, estimates = estimates, point = result$point,
    point_covariance = working, inverse_information = precision$inverse, robust = robust,
    people = c(result$people, list(scores = cohort$visits)), plan = problem$plan, runs = runs,
    version = unname(getNamespaceVersion("cogtraj"))
  )
}

#' @describeIn conclude_mixture A sentence of caution, if the best value was reached only once.
#' @noRd
search_note <- function(runs, problem) {
  if (problem$model$shape$classes > 1 && problem$plan$starts > 0 && sum(reached_best(runs)) == 1) {
    "The best log-likelihood was reached only once, so there may be a higher one. Raise `starts`."
  }
}
