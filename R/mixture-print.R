#' @rdname summary.growth_mixture
#' @export
print.growth_mixture <- function(x, ...) {
  print_mixture_heading(check_fit(x))
  sizes <- class_sizes(x)
  terms <- x$terms
  own <- if (nrow(sizes) > 1) !is.na(terms$class) & terms$block != "membership" else TRUE
  own <- own & terms$reported
  table <- spread_by_class(format_number(x$estimates[own]), terms$label[own], terms$class[own], x)
  if (nrow(sizes) > 1) table <- rbind(share = sprintf("%.1f%%", 100 * sizes$share), table)
  if (nrow(sizes) == 1) colnames(table) <- "Estimate"
  cat("\n")
  print(table, quote = FALSE, right = TRUE)
  others <- sum(terms$reported & !own)
  if (others > 0) cat("\nsummary() has standard errors, and", others, "more estimates.\n")
  print_fit_notes(x)
  invisible(x)
}

#' @rdname summary.growth_mixture
#' @export
print.summary.growth_mixture <- function(x, ...) {
  fit <- x$fit
  print_mixture_heading(fit)
  print_wrapped(describe_mixture(x), indent = 2)
  rows <- x$coefficients
  by_class <- !is.na(rows$class) & nrow(x$classes) > 1
  p_values <- sub("^(<?)0?([.1].+)", ", \\1\\2", format_p_value(rows$p.value))
  errors <- ifelse(is.na(rows$std.error), "no SE", format_number(rows$std.error, 2))
  cells <- sprintf("%s (%s%s)", format_number(rows$estimate), errors, p_values)
  show <- function(title, table) {
    if (nrow(table) == 0) {
      return()
    }
    cat("\n", title, "\n", sep = "")
    print(table, quote = FALSE, right = TRUE)
  }

  common <- rows[!by_class, ]
  show(if (any(by_class)) "Shared by all classes" else "Estimates", matrix(
    c(format_number(common$estimate), errors[!by_class], format_p_value(common$p.value)),
    ncol = 3, dimnames = list(common$label, c("Estimate", "SE", "p"))
  ))
  if (any(by_class)) {
    table <- spread_by_class(cells[by_class], rows$label[by_class], rows$class[by_class], fit)
    show("By class: estimate (SE, p). Membership rows are log odds against class 1.", table)
    sizes <- rbind(
      `Estimated share (SE)` = sprintf("%.3f (%.3f)", x$classes$share, x$classes$share_se),
      `People most likely in it` = format_count(x$classes$people)
    )
    show("Class sizes", `colnames<-`(sizes, class_names(fit)))
    show("Classification", round(x$classification, 3))
  }
  print_fit_notes(fit)
  invisible(x)
}

#' Print what a fit and its summary both open with
#' @param fit A growth mixture.
#' @noRd
print_mixture_heading <- function(fit) {
  classes <- fit$model$shape$classes
  kind <- if (fit$model$shape$effects == 0) "Latent class growth model" else "Growth mixture"
  print_fit_heading(fit, paste(kind, "with", classes, if (classes == 1) "class" else "classes"))
  print_likelihood(fit)
  if (classes == 1) {
    return()
  }
  runs <- fit$runs
  discarded <- table(droplevels(runs$outcome[runs$outcome != "proper"]))
  reasons <- toString(paste(discarded, names(discarded)))
  search <- sprintf(
    "Best value reached in %d of %d final runs from %s starts; %d discarded%s",
    sum(reached_best(runs)), nrow(runs), format_count(fit$plan$starts), sum(discarded),
    if (length(discarded) > 0) paste0(" (", reasons, ")") else ""
  )
  if (fit$plan$starts == 0) search <- "Run from the given start only"
  print_wrapped(c(sprintf("Entropy %.3f", mixture_entropy(fit)[["relative"]]), search), indent = 2)
}

#' The sentences of a summary on how the model was fitted
#' @param summary A summary.
#' @noRd
describe_mixture <- function(summary) {
  fit <- summary$fit
  arguments <- fit$arguments
  random <- fit$model$labels$random
  waves <- summary$waves
  forms <- c(class = "by class", proportional = "proportional across classes", shared = "shared")
  form <- function(name) if (nrow(summary$classes) > 1) paste0(" (", forms[[name]], ")")
  fresh <- fit$runs$start == "random"
  c(
    if (any(fresh)) {
      sprintf(
        "%d of the %d runs from the first round of starts reached it; later ones varied the best",
        sum(reached_best(fit$runs)[fresh]), sum(fresh)
      )
    },
    sprintf("Sample-size-adjusted BIC %.1f, ICL %.1f", summary$indices$SABIC, summary$indices$ICL),
    if (length(random) > 0) {
      paste0("Normal random effects: ", toString(random), form(fit$model$covariance))
    },
    paste0(
      "Normal residuals with one variance", if (fit$model$shape$levels > 1) " for each ",
      if (fit$model$shape$levels > 1) arguments$residual_by, form(arguments$residual)
    ),
    sprintf(
      "Visits per person: %d to %d, median %g. Missed visits are taken as missing at random",
      min(fit$cohort$visits), max(fit$cohort$visits), stats::median(fit$cohort$visits)
    ),
    if (!is.null(waves)) {
      sprintf(
        "Metric of time: `%s`, with mean %s at the first visit and %s at visit %d",
        attr(waves, "time"), format_number(waves$mean[1]),
        format_number(waves$mean[nrow(waves)]), nrow(waves)
      )
    },
    sprintf(
      "Maximum likelihood%s with %s standard errors; cogtraj %s, seed %d",
      if (is.null(arguments$weights)) "" else paste0(" weighted by ", arguments$weights, ","),
      if (fit$robust) "sandwich" else "observed-information", fit$version, arguments$seed
    )
  )
}

#' Text in a matrix of labels by classes
#' @param cells,labels,classes Parallel vectors. A class of `NA` counts as the first.
#' @param fit A growth mixture.
#' @noRd
spread_by_class <- function(cells, labels, classes, fit) {
  rows <- unique(labels)
  columns <- class_names(fit)
  table <- matrix("", length(rows), length(columns), dimnames = list(rows, columns))
  table[cbind(match(labels, rows), replace(classes, is.na(classes), 1))] <- cells
  table
}
