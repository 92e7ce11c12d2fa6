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

#' The `centre` and `sd` of each column, for a model whose columns must each keep their meaning
#' @param x A numeric vector or matrix. An intercept is left as it is.
#' @param weights `NULL`, or each row's weight in the centre.
#' @noRd
column_scaling <- function(x, weights = NULL) {
  found <- cohort_summarise_columns(x)
  constant <- found$least == found$most
  extreme <- which(!constant & !(found$sd > 1e-100 & found$sd < 1e100) %in% TRUE)
  if (length(extreme) > 0) {
    stop_input(
      "{.val {colnames(x)[extreme[1]] %||% 'time'}} is too large or small to use. Rescale it."
    )
  }
  if (!is.null(weights)) {
    found$mean[] <- apply(as.matrix(x), 2, stats::weighted.mean, weights, na.rm = TRUE)
  }
  list(centre = replace(found$mean, constant, 0), sd = replace(found$sd, constant, 1))
}

#' For each column of a design, zero; or a round value near its mean, if zero is far from its values
#'
#' A hazard at a calendar year of zero may be too large or small for a double.
#' @param design A matrix with column names.
#' @noRd
reference_values <- function(design) {
  by <- column_scaling(design)
  rounded <- round(by$centre / 10^floor(log10(by$sd))) * 10^floor(log10(by$sd))
  rlang::set_names(ifelse(abs(by$centre) > 20 * by$sd, rounded, 0), colnames(design))
}
