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

#' @export
display.class_comparison <- function(x, ...) { # nolint: object_name_linter.
  check_dots(...)
  rows <- result_rows(x)
  rows$smallest_class <- 100 * rows$smallest_class
  rows$runs <- ifelse(rows$runs %in% c(0, NA), "", paste0(rows$reached_best, "/", rows$runs))
  headings <- c(
    classes = "K", log_likelihood = "logLik", parameters = "df", entropy = "Entropy",
    smallest_class = "Smallest %", runs = "Replicated", lmr_p_value = "LMR p",
    bootstrap_p_value = "Bootstrap p", reached_best = NA, converged = NA, lmr_statistic = NA,
    bootstrap_replicates = NA
  )
  decimals <-
    c(log_likelihood = 2, AIC = 1, BIC = 1, SABIC = 1, ICL = 1, entropy = 3, smallest_class = 1)
  list(titled_rows("Models with K classes and df parameters", rows, headings, decimals), c(
    sprintf("BIC is lowest at K = %d.", x$classes[which.min(x$BIC)]),
    if (nrow(x) > 1 && isTRUE(which.min(x$BIC) == which.max(x$classes))) {
      "That is the most classes that were tried."
    },
    "Lower criteria are better. An entropy near 1 means that people are clearly classified.",
    "Smallest %: people in the smallest class. Replicated: searches that reached the best value.",
    if ("lmr_p_value" %in% names(x)) "The Lo-Mendell-Rubin test adds a class far too often.",
    if (any(rows$bootstrap_p_value %in% 0.01)) "The bootstrap stops at p = 0.010 or less.",
    attr(x, "notes")
  ))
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
