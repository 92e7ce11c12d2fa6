# The curve that scores follow in disease time, at the average rate and level covariates.

#' The disease times that hold about nine tenths of the visits, or `NULL` if there is no timeline
#' @param fit A fit with its people.
#' @noRd
timeline_range <- function(fit) {
  if (fit$curved && is.null(fit$unstaged)) {
    times <- fit$cohort$values$time + stage_effects(fit, fit$cohort)
    spread <- sqrt(mean((times - mean(times))^2) + random_effects(fit)$sds[[1]]^2)
    if (is.finite(spread)) mean(times) + stats::qnorm(c(0.05, 0.95)) * spread
  }
}

#' Each subtype's curve of each outcome
#' @param fit A checked fit.
#' @param times Disease times.
#' @param level The coverage of its intervals, or `NULL` for none.
#' @noRd
timeline_curves <- function(fit, times, level = NULL) {
  values <- list(time = times, stage = matrix(0, length(times), length(fit$model$at$stage)))
  grid <- complete_cohort(fit$model, list(visits = length(times), values = values))
  do.call(rbind, lapply(seq_len(fit$model$subtypes), function(k) {
    found <- forecast_cohort(as_subtype(fit, k), grid, "curve", level)
    by_measure(data.frame(time = times, subtype = k), found)
  }))
}

#' @describeIn timeline_curves The points that a fit prints, or `NULL`.
#' @noRd
printed_timeline <- function(fit) {
  ends <- overview(fit)$timeline
  if (!is.null(ends)) {
    curves <- timeline_curves(fit, printed_times(seq(ends[1], ends[2], length.out = 40)))
    subtypes <- if (fit$model$subtypes > 1) paste0(", class", curves$subtype)
    cbind(curves, label = paste0(curves$measure, subtypes))
  }
}

#' @describeIn timeline_curves Their plot.
#' @noRd
plot_timeline_curves <- function(fit, level) {
  ends <- overview(fit)$timeline
  if (is.null(ends)) stop_fit("The fit gives no disease times. Printing it says why.")
  curves <- timeline_curves(fit, seq(ends[1], ends[2], length.out = 80), level)
  curves$subtype <- factor(curves$subtype)
  band <- ggplot2::aes(ymin = .data$lower, ymax = .data$upper, fill = .data$subtype)
  ggplot2::ggplot(curves, ggplot2::aes(.data$time, .data$estimate)) +
    ggplot2::geom_ribbon(band, alpha = 0.2, na.rm = TRUE) +
    ggplot2::geom_line(ggplot2::aes(colour = .data$subtype, linetype = .data$subtype)) +
    ggplot2::facet_wrap("measure", scales = "free_y") +
    scale_groups(fit$model$subtypes, "Subtype") +
    ggplot2::labs(x = "Disease time", y = "A typical person's score") +
    theme_cogtraj() +
    ggplot2::theme(legend.position = if (fit$model$subtypes > 1) "bottom" else "none")
}
