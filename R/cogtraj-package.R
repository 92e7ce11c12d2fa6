#' @keywords internal
#' @useDynLib cogtraj, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @importFrom RcppParallel RcppParallelLibs
#' @importFrom rlang .data %||%
"_PACKAGE"
