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
#' @param starts The number of random starts. The default is 150, or none if `start` has every
#'   class.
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
#'   [summary.growth_mixture()], [predict.growth_mixture()], [plot.growth_mixture()],
#'   [membership()], [growth_mixture_methods], [cogtraj_fit] and [cogtraj_likelihood]. [BIC()]
#'   counts people.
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
  cohort <- read_cohort(data, id, mixture_parts(arguments), arguments$threads)
  estimate_mixture(arguments, data, cohort, mixture_model(arguments, cohort))
}
