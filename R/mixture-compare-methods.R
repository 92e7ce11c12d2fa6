#' @export
format.mixture_fits <- function(x, ...) {
  ifelse(vapply(x, is.null, logical(1)), "", "<growth_mixture>")
}

#' @export
`[.mixture_fits` <- function(x, ...) {
  structure(NextMethod(), class = class(x))
}

#' @export
`[.class_comparison` <- function(x, ...) {
  part <- NextMethod()
  if (is.data.frame(part) && !identical(names(part), names(x))) class(part) <- "data.frame"
  part
}

#' @rdname compare_classes
#' @export
print.class_comparison <- function(x, ...) {
  fixed <- function(values, digits) ifelse(is.na(values), "", formatC(values, digits, format = "f"))
  print(row.names = FALSE, data.frame(
    K = x$classes, logLik = fixed(x$log_likelihood, 2), df = fixed(x$parameters, 0),
    lapply(unclass(x)[c("AIC", "BIC", "SABIC", "ICL")], fixed, 1),
    Entropy = fixed(x$entropy, 3), Least = fixed(100 * x$smallest_class, 1),
    Best = ifelse(is.na(x$runs), "", paste0(x$reached_best, "/", x$runs)),
    LMR.p = format_p_value(x$lmr_p_value)
  ))
  cat("\n")
  print_wrapped(c(
    "Least: percent of people in the smallest class. Best: runs that reached the best value.",
    sprintf("BIC is lowest at K = %d.", x$classes[which.min(x$BIC)]), attr(x, "notes")
  ))
  invisible(x)
}

#' @rdname compare_classes
#' @export
plot.class_comparison <- function(x, ...) {
  check_dots(...)
  criteria <- c("AIC", "BIC", "SABIC", "ICL")
  points <- data.frame(
    classes = x$classes, value = unlist(unclass(x)[criteria], use.names = FALSE),
    criterion = factor(rep(criteria, each = nrow(x)), criteria)
  )
  mapping <- ggplot2::aes(
    .data$classes, .data$value,
    colour = .data$criterion, linetype = .data$criterion, shape = .data$criterion
  )
  ggplot2::ggplot(points[!is.na(points$value), ], mapping) +
    list(if (sum(!is.na(x$BIC)) > 1) ggplot2::geom_line(), ggplot2::geom_point(size = 2.2)) +
    ggplot2::scale_x_continuous(breaks = x$classes) +
    scale_groups(length(criteria)) +
    ggplot2::labs(x = "Number of classes", y = "Information criterion (lower is better)") +
    theme_cogtraj()
}
