#' @keywords internal
#' @useDynLib cogtraj, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @importFrom rlang .data %||%
"_PACKAGE"
