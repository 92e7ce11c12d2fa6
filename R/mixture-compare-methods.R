#' @export
`$.class_comparison` <- function(x, name) {
  if (name == "fit") x[["fit"]] else NextMethod()
}

#' @export
`[[.class_comparison` <- function(x, i, ...) {
  fits <- attr(x, "fits")
  if (identical(i, "fit") && !is.null(fits)) fits[as.character(x$classes)] else NextMethod()
}

#' @export
`[.class_comparison` <- function(x, ...) {
  part <- NextMethod()
  if (!is.data.frame(part)) {
    return(part)
  }
  whole <- identical(names(part), names(x))
  structure(
    part,
    class = if (whole) class(x) else "data.frame", fits = if (whole) attr(x, "fits"),
    notes = if (whole) attr(x, "notes")
  )
}

#' @rdname compare_classes
#' @export
print.class_comparison <- function(x, ...) {
  check_dots(...)
  fixed <- function(values, digits) ifelse(is.na(values), "", formatC(values, digits, format = "f"))
  shown <- data.frame(
    K = x$classes, logLik = fixed(x$log_likelihood, 2), df = fixed(x$parameters, 0),
    lapply(unclass(x)[c("AIC", "BIC", "SABIC", "ICL")], fixed, 1),
    Entropy = fixed(x$entropy, 3), `Smallest %` = fixed(100 * x$smallest_class, 1),
    Replicated = ifelse(x$runs %in% c(0, NA), "", paste0(x$reached_best, "/", x$runs)),
    check.names = FALSE
  )
  tests <- c(lmr_p_value = "LMR p", bootstrap_p_value = "Bootstrap p")
  for (name in intersect(names(tests), names(x))) shown[tests[name]] <- format_p_value(x[[name]])
  print(shown, row.names = FALSE)
  cat("\n")
  print_wrapped(c(
    "Smallest %: people in the smallest class. Replicated: searches that reached the best value.",
    if ("lmr_p_value" %in% names(x)) "The Lo-Mendell-Rubin test adds a class far too often.",
    if (any(unclass(x)$bootstrap_p_value %in% 0.01)) "The bootstrap stops at p = 0.010 or less.",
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
