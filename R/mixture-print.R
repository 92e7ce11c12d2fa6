covariance_forms <- c(
  class = "by class", proportional = "proportional across classes", shared = "shared"
)

#' @rdname summary.growth_mixture
#' @export
print.growth_mixture <- function(x, digits = 3, ...) {
  check_dots(...)
  fit <- check_fit(x)
  facts <- overview(fit)
  print_mixture_heading(fit, facts$indices)
  more <- "summary() has every estimate, with its standard error."
  print_fit_body(fit, c(mixture_findings(fit, facts, digits), more), mixture_cautions(fit))
  invisible(x)
}

#' The display of what a growth mixture found: its curves, its effects and how its classes differ
#' @param fit A growth mixture.
#' @param facts Its `overview()`.
#' @param digits Significant digits.
#' @noRd
mixture_findings <- function(fit, facts, digits = 3) {
  several <- nrow(facts$classes) > 1
  rows <- tidy(fit, conf.int = TRUE)
  rows[c("block", "class", "label", "own")] <-
    lapply(c("block", "class", "label", "term"), reported_column, fit = fit)
  rows <- rows[order(rows$block != "mean"), ]
  ratios <- function(title, blocks, measure) {
    kept <- rows[rows$block %in% blocks & !endsWith(rows$label, "(Intercept)"), ]
    kept$term <- sub("membership:", "", kept$term, fixed = TRUE)
    if (nrow(kept) > 0) {
      titled_estimates(title, exponentiate_rows(kept, !is.na(kept$term)), measure, digits = digits)
    }
  }
  fixed <- rows$block %in% c("shared", if (!several) "mean")
  rest <- !fixed & !rows$block %in% c("membership", "link", log_ratio_blocks)
  own <- rows[rest & (!several | !is.na(rows$class)), ]
  by_class <- table_by_class(format_number(own$estimate, digits), own$own, own$class, fit)
  if (several) by_class <- rbind(share = format_percent(facts$classes$share), by_class)
  if (!several) colnames(by_class) <- "Estimate"
  latent <- vapply(fit$model$families, `[[`, "", "name") %in% c("transformed", "bounded", "ordinal")
  scale <- if (any(latent)) ", on the latent scale" else ""
  against <- if (any(rows$block == "hazard_ratio")) " (classes are against class 1)"
  shared <- if (several) "Effects that the classes share" else "Fixed effects"
  list(
    titled_curves(
      paste("Mean score by", axis_label(fit$cohort$blueprint$time)), facts$curves,
      function(x) format_number(x, digits)
    ),
    titled_estimates(paste0(shared, scale), rows[fixed, ], digits = digits),
    ratios("Odds of each class, against class 1", "membership", "Odds ratio"),
    ratios(paste0("Effects on the events", against), log_ratio_blocks, "Hazard ratio"),
    titled(paste0(if (several) "Each class's own" else "Other", " estimates", scale), by_class)
  )
}

#' @rdname summary.growth_mixture
#' @export
print.summary.growth_mixture <- function(x, digits = 3, ...) {
  check_dots(...)
  fit <- check_fit(x$fit)
  print_mixture_heading(fit, x$indices)
  print_wrapped(describe_mixture(x), indent = 2)
  rows <- x$coefficients
  by_class <- !is.na(rows$class) & nrow(x$classes) > 1
  p_values <- sub("^(<?)0?([.1].+)", ", \\1\\2", format_p_value(rows$p.value))
  errors <- format_errors(fit, 2, "no SE")
  cells <- sprintf("%s (%s%s)", format_number(rows$estimate, digits), errors, p_values)
  common <- rows[!by_class, ]
  parts <- list(titled(if (any(by_class)) "Shared by all classes" else "Estimates", matrix(
    c(
      format_number(common$estimate, digits), errors[!by_class],
      format_number(c(common$conf.low, common$conf.high), digits), format_p_value(common$p.value)
    ),
    ncol = 5, dimnames = list(common$label, c("Estimate", "SE", limit_labels(x$level), "p"))
  )))
  if (any(by_class)) {
    spread <- function(cells) table_by_class(cells, rows$label[by_class], rows$class[by_class], fit)
    limits <- lapply(rows[by_class, c("conf.low", "conf.high")], format_number, digits)
    limits <- ifelse(limits[[1]] == "", "", paste(limits[[1]], "to", limits[[2]]))
    parts <- c(parts, list(
      titled(
        "By class: estimate (SE, p). Membership rows are log odds against class 1.",
        spread(cells[by_class])
      ),
      titled(sprintf("By class: %g%% confidence intervals", 100 * x$level), spread(limits))
    ), class_size_tables(x))
  }
  print_fit_body(fit, parts, mixture_cautions(fit))
  invisible(x)
}

#' The display of the classes' sizes, and of how clearly people are classified
#' @param facts A fit's summary or `overview()`.
#' @noRd
class_size_tables <- function(facts) {
  classes <- facts$classes
  sizes <- rbind(
    `Estimated share (SE)` = sprintf("%.3f (%.3f)", classes$share, classes$share_se),
    `People most likely in it` = format_count(classes$people)
  )
  list(
    titled("Class sizes", `colnames<-`(sizes, colnames(facts$classification))),
    titled(
      "Classification: each class's mean probability (columns), by most likely class (rows)",
      formatC(facts$classification, 3, format = "f")
    )
  )
}

#' Print what a fit and its summary both open with
#' @param fit A growth mixture.
#' @param indices The result of `class_indices()`.
#' @noRd
print_mixture_heading <- function(fit, indices) {
  classes <- fit$model$shape$classes
  kind <- sub("mixture model", "mixture", mixture_kind(fit))
  print_fit_heading(fit, paste(kind, "with", classes, if (classes == 1) "class" else "classes"))
  axis <- fit$cohort$blueprint$time
  if (!is.null(axis$column)) print_wrapped(paste("Time:", describe_axis(axis)), indent = 2)
  print_wrapped(describe_structure(fit), indent = 2)
  print_likelihood(fit)
  if (classes == 1) {
    return()
  }
  runs <- fit$runs
  discarded <- table(droplevels(runs$outcome[runs$outcome != "proper"]))
  reasons <- toString(paste(discarded, names(discarded)))
  search <- sprintf(
    "Best value reached by %d of %d independent searches; %d of %s final runs discarded%s",
    indices$reached_best, indices$runs, sum(discarded), format_count(nrow(runs)),
    if (length(discarded) > 0) paste0(" (", reasons, ")") else ""
  )
  if (fit$plan$starts == 0) search <- "Run from the given start only"
  print_wrapped(c(sprintf("Entropy %.3f", indices$entropy), search), indent = 2)
}

#' What a growth mixture's model is called
#' @inheritParams print_mixture_heading
#' @noRd
mixture_kind <- function(fit) {
  if (fit$model$shape$effects == 0) "Latent class growth model" else "Growth mixture model"
}

#' The sentences of a summary on how the model was fitted
#' @param summary A summary.
#' @noRd
describe_mixture <- function(summary) {
  fit <- summary$fit
  arguments <- fit$arguments
  random <- fit$model$labels$random
  waves <- summary$waves
  residual_by <-
    c("outcome"[length(fit$model$families) > 1], arguments$residual_by[fit$model$shape$levels > 1])
  form <- function(name) if (nrow(summary$classes) > 1) paste0(" (", covariance_forms[[name]], ")")
  c(
    if (summary$indices$runs > 0) {
      sprintf("Each final run was the best of %d random starts", fit$plan$round_size)
    },
    sprintf("Sample-size-adjusted BIC %.1f, ICL %.1f", summary$indices$SABIC, summary$indices$ICL),
    if (length(random) > 0) {
      paste0(
        if (fit$model$diagonal) "Uncorrelated normal" else "Normal", " random effects: ",
        toString(random), form(fit$model$covariance)
      )
    },
    paste0(
      "Normal residuals with one variance",
      if (length(residual_by) > 0) paste(" for each", paste(residual_by, collapse = " and ")),
      form(if (fit$model$shape$class_residual) "class" else "shared")
    ),
    sprintf(
      "Visits per person: %d to %d, median %g. Missed visits are taken as missing at random%s",
      summary$visits[1], summary$visits[2], summary$visits[3],
      if (has_events(fit)) ", but for those that an event prevents" else ""
    ),
    if (NROW(waves) > 0) {
      sprintf(
        "Metric of time: `%s`, with mean %s at the first visit and %s at visit %d",
        attr(waves, "time"), format_number(waves$mean[1]),
        format_number(waves$mean[nrow(waves)]), nrow(waves)
      )
    },
    sprintf(
      "Maximum likelihood%s with %s standard errors; cogtraj %s, seed %d",
      if (is.null(arguments$weights)) "" else paste0(" weighted by ", arguments$weights, ","),
      if (is_robust(arguments)) "sandwich" else "observed-information", fit$version, arguments$seed
    )
  )
}

#' Text in a matrix of labels by classes
#' @param cells,labels,classes Parallel vectors. A class of `NA` counts as the first.
#' @param fit A growth mixture.
#' @noRd
table_by_class <- function(cells, labels, classes, fit) {
  rows <- unique(labels)
  columns <- class_names(fit)
  table <- matrix("", length(rows), length(columns), dimnames = list(rows, columns))
  table[cbind(match(labels, rows), replace(classes, is.na(classes), 1))] <- cells
  table
}
