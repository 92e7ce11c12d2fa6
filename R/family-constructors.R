#' Families of scores: ceilings, floors, skew and ordinal scales
#'
#' @description
#' Test scores are often bounded and skewed. Taken as normal, they give classes that are not there,
#' and forecasts outside the scale. A family instead takes each score as a reading of a normal
#' **latent** value, to which the model applies. Give one as `family` to [growth_mixture()] or
#' [disease_progression()].
#'
#' | Family | Suits | A score means that the latent value is |
#' |---|---|---|
#' | `"gaussian"` | Composites and z-scores | That score |
#' | `censored_score()` | A ceiling or a floor | That score or, at a bound, there or beyond |
#' | `transformed_score()` | Skew, with few ties | A smooth rising function of it, the **link** |
#' | `bounded_score()` | The MMSE, CES-D and the like | In an interval whose ends follow a link |
#' | `ordinal_score()` | A few states, or yes and no | Between two free thresholds |
#'
#' For several outcomes, give a list of families named by outcome.
#'
#' @section The default:
#' `"auto"` looks only at the scores, and the fit prints what it chose and why.
#'
#' | The scores | Growth mixture | Progression |
#' |---|---|---|
#' | An ordered factor, a logical, or at most 7 values | Ordinal | Ordinal |
#' | On a grid of at most 200 steps, with a heap at an end | Bounded | Censored |
#' | Otherwise, with a heap at an end | Censored | Censored |
#' | Anything else | Gaussian | Gaussian |
#'
#' A heap is 3% of the scores, and at least 5; or else at least 30, and no fewer than at the next
#' value. The bounds are the least and greatest scores seen. A Gaussian score on a grid also has its
#' forecasts kept within those, and `predict()` marks as `limited` the rows whose forecast or
#' interval would have left them.
#'
#' @section Reading a fit:
#' Coefficients are on the latent scale. It is set so that a low and a high score keep about their
#' own values, and so coefficients read roughly as points. An ordered factor's points count the
#' levels that occur, from 1. With only two values the model is a probit: the threshold is 0, and
#' the residual variance is 1 in every class. Constraints and `asymptotes` are on the latent scale
#' too.
#'
#' Predictions, plots and simulations are in the score's own points, unless `scale = "latent"`.
#' `plot(fit, "link")` draws the map between the two.
#'
#' AIC, BIC and [anova()] compare Gaussian fits with transformed ones, bounded fits with ordinal
#' ones, and censored fits that have the same bounds. They refuse other pairs, since a density
#' cannot be compared with a probability.
#'
#' @param lower,upper The least and greatest possible scores. For `censored_score()`, either may be
#'   infinite.
#' @param link `"spline"`, a monotone cubic spline; or `"beta"`, a beta distribution function. Both
#'   are as in lcmm.
#' @param knots A number of knots, or all their positions with the two ends. The default is 6, or
#'   fewer for a short scale. They are placed between equal shares of the scores and equal shares
#'   of the distinct values.
#' @param step The distance between possible scores. The default is the least that occurs.
#' @param x A family.
#' @param ... Not used.
#' @return A family.
#' @examplesIf rlang::is_installed("lcmm")
#' fit <- growth_mixture(
#'   MMSE ~ I(age - 75), lcmm::paquid, "ID", classes = 1, family = bounded_score(0, 30)
#' )
#' fit
#' plot(fit, "link")
#' @concept shared
#' @name score_families
NULL

#' @rdname score_families
#' @export
censored_score <- function(lower = -Inf, upper = Inf) {
  open <- c(identical(lower, -Inf), identical(upper, Inf))
  if (all(open)) stop_input("{.fn censored_score} needs {.arg lower}, {.arg upper} or both.")
  check_bounds(if (open[1]) -1e300 else lower, if (open[2]) 1e300 else upper)
  new_family("censored", lower = lower, upper = upper)
}

#' @rdname score_families
#' @export
transformed_score <- function(link = "spline", knots = NULL) {
  if (check_choice(link, c("spline", "beta")) == "beta") check_idle("knots", "on the beta link")
  new_family("transformed", kind = link, knots = check_knots(knots))
}

#' @rdname score_families
#' @export
bounded_score <- function(lower, upper, knots = NULL, step = NULL) {
  if (missing(lower) || missing(upper)) {
    stop_input("{.fn bounded_score} needs the scale's ends, as in {.code bounded_score(0, 30)}.")
  }
  check_bounds(lower, upper)
  if (!is.null(step)) check_number(step, lower = (upper - lower) / 1e6, upper = upper - lower)
  if (length(check_knots(knots)) > 1 && any(range(knots) != c(lower, upper))) {
    stop_input("{.arg knots} must start at {lower} and end at {upper}.")
  }
  new_family("bounded", lower = lower, upper = upper, knots = knots, step = step)
}

#' @rdname score_families
#' @export
ordinal_score <- function() {
  new_family("ordinal")
}

#' @rdname score_families
#' @export
print.score_family <- function(x, ...) {
  check_dots(...)
  settings <- Filter(Negate(is.null), unclass(x)[names(x) != "name"])
  print_wrapped(c(paste("Score family:", x$name), paste0(
    names(settings), ": ", vapply(settings, toString, character(1)), recycle0 = TRUE
  )))
  invisible(x)
}

#' A family as the user asks for it
#' @param name Its name among `family_builders`.
#' @param ... Its settings.
#' @noRd
new_family <- function(name, ...) {
  structure(list(name = name, ...), class = "score_family")
}

#' Check a family's settings
#' @inheritParams score_families
#' @noRd
check_bounds <- function(lower, upper) {
  if (check_number(lower) >= check_number(upper)) {
    stop_input("{.arg lower} must be less than {.arg upper}.")
  }
}

#' @rdname check_bounds
#' @noRd
check_knots <- function(knots) {
  if (length(knots) == 1) check_count(knots, lower = 2)
  if (length(knots) > 1 && !(is.numeric(knots) && all(is.finite(knots) & c(1, diff(knots)) > 0))) {
    stop_input("{.arg knots} must be a count, or finite positions in increasing order.")
  }
  check_limit(if (length(knots) == 1) knots else length(knots), 30, "knots")
  knots
}
