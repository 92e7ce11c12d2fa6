#' Summarise a growth mixture
#'
#' The summary holds what the GRoLTS checklist (van de Schoot and others, 2017) asks of the software:
#' its version; the form of the model and of its variances; the metric and spread of time; missing
#' data; the starts and final runs; the fit indices and entropy; the size of each class; and every
#' estimate with its standard error. [compare_classes()] and [plot.growth_mixture()] give the
#' checklist's comparisons and figures.
#'
#' @param object A fit from [growth_mixture()].
#' @param x A fit, or its summary.
#' @param ... Not used.
#' @return A list: the `coefficients`, as from `tidy()` with each one's `block` and `class`; the
#'   `classes`, with each one's estimated `share`, its standard error, the `people` most likely in it
#'   and their `mean_probability`; the fit `indices`; the `classification` table; the mean and SD of
#'   time at each of the `waves`; and the `fit`.
#' @examples
#' fit <- growth_mixture(cognition ~ time + age, simulated_autopsy, "id", 2, random = ~time)
#' summary(fit)
#' @family growth mixtures
#' @concept mixture
#' @export
summary.growth_mixture <- function(object, ...) {
  terms <- lapply(check_fit(object)$terms, `[`, object$terms$reported)
  coefficients <- as.data.frame(tidy(object))
  coefficients[c("block", "class", "label")] <- terms[c("block", "class", "label")]
  structure(class = "summary.growth_mixture", list(
    coefficients = coefficients, classes = class_sizes(object), indices = mixture_indices(object),
    classification = classification_table(object), waves = wave_times(object), fit = object
  ))
}

#' The size of each class
#' @param fit A growth mixture.
#' @noRd
class_sizes <- function(fit) {
  prior <- prior_probabilities(fit, fit$cohort)
  weights <- person_weights(fit$cohort) / nrow(prior)
  predictors <- fit$cohort$values$membership %*% fit$model$scaling$membership_inverse
  slopes <- lapply(seq_len(ncol(prior)), function(k) {
    change <- weights * prior[, k] * ((col(prior) == k) - prior)
    c(crossprod(predictors, change[, -1, drop = FALSE]))
  })
  slopes <- matrix(unlist(slopes), ncol(prior), byrow = TRUE)
  data.frame(
    class = seq_len(ncol(prior)),
    share = colSums(weights * prior),
    share_se = sqrt(delta_variance(fit, slopes, which(fit$terms$block == "membership"))),
    people = tabulate(modal_class(fit$people$posterior), ncol(prior)),
    mean_probability = unname(diag(classification_table(fit)))
  )
}

#' @describeIn class_sizes The number of people at each visit, and the mean and SD of their times.
#' @noRd
wave_times <- function(fit) {
  name <- time_column(fit)
  if (is.null(name)) {
    return(NULL)
  }
  time <- visit_column(fit, name)
  time <- time[order(fit$cohort$person, time)]
  by_wave <- split(time, sequence(fit$cohort$visits))
  structure(time = name, data.frame(
    wave = seq_along(by_wave), people = lengths(by_wave), mean = vapply(by_wave, mean, 0),
    sd = vapply(by_wave, stats::sd, 0)
  ))
}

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
  if (any(terms$reported & !own)) {
    cat(sprintf("\nsummary() has standard errors, and %d more estimates.\n", sum(terms$reported & !own)))
  }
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
  p_values <- ifelse(is.na(rows$p.value), "", paste0(", ", sub("0.", ".", format_p_value(rows$p.value), fixed = TRUE)))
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
  search <- sprintf(
    "Best value reached in %d of %d final runs from %s starts; %d discarded%s",
    sum(reached_best(runs)), nrow(runs), format_count(fit$plan$starts), sum(discarded),
    if (length(discarded) > 0) paste0(" (", toString(paste(discarded, names(discarded))), ")") else ""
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
    if (length(random) > 0) paste0("Normal random effects: ", toString(random), form(fit$model$covariance)),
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
        attr(waves, "time"), format_number(waves$mean[1]), format_number(waves$mean[nrow(waves)]), nrow(waves)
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
  table <- matrix("", length(rows), fit$model$shape$classes, dimnames = list(rows, class_names(fit)))
  table[cbind(match(labels, rows), replace(classes, is.na(classes), 1))] <- cells
  table
}
