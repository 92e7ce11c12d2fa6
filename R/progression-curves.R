# Each kind of curve has a file here and one in src/progression/curves/. Here it is a list of:
# * `blocks(model, block)`: one outcome's rows of the table, its "location" and any of "shape".
# * `guess(time, score, model, k)`: starting values from scaled scores at known disease times. They
#   are its `direction`, its `location`, `shape`, `rate` and `level` parameters, and `residuals`.
# It may also have:
# * `hides_rate`: TRUE if the rate's intercept is not a coefficient.
# * `bends(estimate)`: whether the data show a bend, or `NULL` to judge that against the
#   exponential curve.
# * `equations(model)`: linear constraints, as from `hold_coordinates()`.
# * `boundaries(shape)` and `scatter(shape)`: the nearest boundaries of its shape parameters, which
#   have a column per outcome, and values for another start.
progression_curves <- list(
  exponential = exponential_curve,
  logistic = logistic_curve,
  spline = spline_curve,
  change_point = change_point_curve
)

#' Call one of the optional functions of a model's curve
#' @param model A model.
#' @param name The function's name.
#' @param argument Its argument.
#' @param otherwise The result if the curve has none.
#' @noRd
ask_curve <- function(model, name, argument, otherwise = NULL) {
  method <- progression_curves[[model$curve]][[name]]
  if (is.null(method)) otherwise else method(argument)
}

#' The guess with the smallest residuals
#' @param curves A list of guesses.
#' @noRd
closest_curve <- function(curves) {
  curves[[which.min(vapply(curves, function(curve) sum(curve$residuals^2), numeric(1)))]]
}

#' The standard deviation of disease times, kept above zero
#' @param time Scaled disease times.
#' @noRd
time_sd <- function(time) {
  max(stats::sd(time), 0.1, na.rm = TRUE)
}
