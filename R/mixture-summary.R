#' Summarise a growth mixture
#'
#' The summary holds what the GRoLTS checklist (van de Schoot and others, 2017) asks of the
#' software: its version; the form of the model and of its variances; the metric and spread of time;
#' missing data; the starts and final runs; the fit indices and entropy; the size of each class; and
#' every estimate with its standard error. [compare_classes()] and [plot.growth_mixture()] give the
#' checklist's comparisons and figures, and [write_report()] goes through it item by item.
#'
#' @param object A fit from [growth_mixture()].
#' @param x A fit, or its summary.
#' @param level The confidence level of the intervals.
#' @param digits Significant digits to print.
#' @param ... Not used.
#' @return A list: the `coefficients`, as from `tidy()` with intervals, `block` and `class`; the
#'   `classes`, with each one's estimated `share`, its standard error, the `people` most likely in
#'   it and their `mean_probability`; the fit `indices`; the `classification` table; the mean and SD
#'   of time at each of the `waves` that five people reached; and the `fit`.
#' @examples
#' fit <- growth_mixture(cognition ~ time + age, simulated_autopsy, "id", 2, random = ~time)
#' summary(fit)
#' @family growth mixtures
#' @concept mixture
#' @export
summary.growth_mixture <- function(object, level = 0.95, ...) {
  check_dots(...)
  object <- check_fit(object)
  coefficients <- as.data.frame(tidy(object, conf.level = check_level(level)))
  coefficients[c("block", "class", "label")] <-
    lapply(c("block", "class", "term"), reported_column, fit = object)
  fit <- carried_fit(object)
  structure(class = "summary.growth_mixture", c(
    list(coefficients = coefficients, level = level, fit = fit),
    fit$overview[c("classes", "indices", "classification", "waves", "visits")]
  ))
}

#' The size of each class
#' @param fit A growth mixture.
#' @noRd
class_sizes <- function(fit) {
  shares <- function(x) colMeans(person_weights(fit$cohort) * entry_probabilities(x))
  classes <- fit$model$shape$classes
  data.frame(
    class = seq_len(classes), share = shares(fit), share_se = share_errors(fit, shares),
    people = tabulate(largest_column(fit$people$posterior), classes),
    mean_probability = unname(diag(mean_posteriors(fit)))
  )
}

#' @describeIn class_sizes The standard errors of their shares.
#' @param shares A function of a fit, that gives those.
#' @noRd
share_errors <- function(fit, shares) {
  if (has_events(fit)) {
    return(estimate_errors(fit, shares))
  }
  prior <- prior_probabilities(fit, fit$cohort)
  weights <- person_weights(fit$cohort) / nrow(prior)
  slopes <- lapply(seq_len(ncol(prior)), function(k) {
    change <- weights * prior[, k] * ((col(prior) == k) - prior)
    c(crossprod(fit$cohort$values$membership, change[, -1, drop = FALSE]))
  })
  slopes <- matrix(unlist(slopes), ncol(prior), byrow = TRUE)
  sqrt(delta_variance(fit, slopes, which(fit$model$table$block == "membership")))
}

#' @describeIn class_sizes The number of people at each visit, and the mean and SD of their times.
#' @noRd
wave_times <- function(fit) {
  axis <- fit$cohort$blueprint$time
  if (is.null(axis$column)) {
    return(NULL)
  }
  time <- shown_times(axis, axis_times(fit, axis))
  time <- time[order(fit$cohort$person, time)]
  by_wave <- split(time, sequence(fit$cohort$visits))
  structure(time = axis_label(axis), data.frame(
    wave = seq_along(by_wave), people = lengths(by_wave), mean = vapply(by_wave, mean, 0),
    sd = vapply(by_wave, stats::sd, 0)
  ))
}
