#' The knots of a piecewise or spline hazard, with its two ends
#' @param knots The user's argument.
#' @param times Those of the events.
#' @param range The first entry and the last exit.
#' @noRd
hazard_knots <- function(knots, times, range) {
  if (length(knots) > 1) {
    if (knots[1] > range[1] || knots[2] <= range[1] || knots[length(knots) - 1] >= range[2]) {
      stop_input(
        "{.arg hazard_knots} must start no later than the first entry, {range[1]}. Its inner knots
         must lie between that and the last exit, {range[2]}."
      )
    }
    return(as.double(knots))
  }
  # By default each piece has about ten events or more.
  count <- knots %||% min(5, 2 + length(times) %/% 20)
  inner <- stats::quantile(times, seq_len(count - 2) / (count - 1), names = FALSE)
  unique(c(range[1], inner, range[2]))
}

#' B-splines as the fields of a `Basis` (see src/survival/basis.h)
#' @param knots The result of `hazard_knots()`, from the origin.
#' @param baseline `"piecewise"` or `"spline"`.
#' @noRd
hazard_basis <- function(knots, baseline) {
  order <- c(piecewise = 1, spline = 4)[[baseline]]
  padded <- c(rep(knots[1], order - 1), knots, rep(knots[length(knots)], order - 1))
  ends <- diag(length(padded) - order)[, c(1, length(padded) - order), drop = FALSE]
  inner <- lapply(knots[-length(knots)], function(knot) {
    t(splines::splineDesign(padded, rep(knot, order), order, seq_len(order) - 1))
  })
  pieces <- lapply(c(list(ends[, 1]), inner, list(ends[, 2])), function(slopes) {
    t(t(cbind(slopes, 0, 0, 0)[, 1:4, drop = FALSE]) / factorial(0:3))
  })
  areas <- Map(function(piece, width) piece %*% (width^(1:4) / 1:4), pieces, c(0, diff(knots), 0))
  before <- Reduce(`+`, areas[-length(areas)], 0 * areas[[1]], accumulate = TRUE)
  list(knots = knots, taylor = do.call(cbind, pieces), before = matrix(unlist(before), nrow(ends)))
}
