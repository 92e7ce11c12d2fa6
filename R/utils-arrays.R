#' Evenly spread elements, when all would be slow to use or illegible
#' @param x A vector.
#' @param most The most to keep.
#' @noRd
thin_evenly <- function(x, most) {
  x[round(seq(1, length(x), length.out = min(most, length(x))))]
}

#' Some rows of a matrix or a vector, which keeps its value labels
#' @param x A matrix or vector.
#' @param rows An index.
#' @noRd
take_rows <- function(x, rows) {
  if (is.matrix(x)) {
    return(x[rows, , drop = FALSE])
  }
  taken <- x[rows]
  attr(taken, "labels") <- attr(x, "labels", exact = TRUE)
  taken
}

#' The column of each row's largest value
#' @param x A matrix.
#' @noRd
largest_column <- function(x) {
  max.col(x, ties.method = "first")
}

#' Rows of log weights as rows of probabilities
#' @param logs A matrix.
#' @noRd
softmax <- function(logs) {
  weights <- exp(logs - logs[cbind(seq_len(nrow(logs)), largest_column(logs))])
  weights / rowSums(weights)
}

#' A matrix whose product with its transpose is a given one
#' @param x A positive semi-definite matrix.
#' @return A square matrix, with its largest columns first.
#' @noRd
symmetric_root <- function(x) {
  spectrum <- eigen(x, symmetric = TRUE)
  t(t(spectrum$vectors) * sqrt(pmax(spectrum$values, 0)))
}
