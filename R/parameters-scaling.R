# Every model is fitted on rescaled data, so that its parameters are of order one in any units.

#' The upper triangular matrix by which an orthonormal design is multiplied to give this one
#'
#' Here orthonormal means with a mean square of one. After an intercept, such columns are standard
#' and uncorrelated.
#'
#' @param design A matrix.
#' @param threads A checked thread count.
#' @param columns Which of its columns to take, counted from zero.
#' @param extra Further columns, to follow them.
#' @noRd
design_root <- function(design, threads = 1L, columns = seq_len(ncol(design)) - 1L,
                        extra = design[, 0, drop = FALSE]) {
  root <- cohort_root(design, columns, extra, execution(threads))
  if (!all(is.finite(root))) stop_input("Some values are too large to square. Rescale them.")
  if (any(colSums(root^2) < 1e-200)) stop_input("Some values are too small. Rescale them.")
  root
}

#' @describeIn design_root Its inverse, which turns coefficients of the orthonormal design into
#'   those of the given one.
#' @param root The result of `design_root()`.
#' @noRd
invert_root <- function(root) {
  if (length(root) == 0) root else backsolve(root, diag(nrow(root)))
}
