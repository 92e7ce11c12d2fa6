# The plots of a growth mixture that have panels for each outcome.

#' Panels for the outcomes, if there are several, and for the classes if `by_class`
#' @inheritParams axis_times
#' @param scales As for ggplot2, between the classes of one outcome.
#' @noRd
facet_mixture <- function(fit, by_class = TRUE, scales = "fixed") {
  if (length(fit$model$families) == 1) {
    if (by_class) ggplot2::facet_wrap("class", scales = scales)
  } else if (!by_class) {
    ggplot2::facet_wrap("measure", scales = "free_y")
  } else if (scales == "fixed") {
    ggplot2::facet_grid(measure ~ class, scales = "free_y")
  } else {
    ggplot2::facet_wrap(
      c("measure", "class"), ncol = fit$model$shape$classes, scales = scales, drop = FALSE,
      labeller = ggplot2::labeller(.multi_line = FALSE)
    )
  }
}

#' The scored visits of the people to draw, for the outcome in view
#' @inheritParams axis_times
#' @param most The most people to keep, in each class if `by_class`.
#' @return A data frame of each visit's `row` in the cohort, `person`, `class` and `outcome`.
#' @noRd
drawn_visits <- function(fit, most, by_class = TRUE) {
  modal <- largest_column(fit$people$posterior)
  scores <- viewed_scores(fit)
  scored <- unique(fit$cohort$person[!is.na(scores)])
  groups <- split(scored, if (by_class) modal[scored] else 1)
  row <- which(fit$cohort$person %in% unlist(lapply(groups, thin_evenly, most)) & !is.na(scores))
  person <- fit$cohort$person[row]
  data.frame(row, person, class = label_classes(fit, modal[person]), outcome = scores[row])
}

#' One type of plot
#' @inheritParams axis_times
#' @noRd
plot_classes <- function(fit, axis, people) {
  visits <- stack_outcomes(fit, function(view) drawn_visits(view, people))
  visits$time <- shown_times(axis, axis_times(fit, axis))[visits$row]
  curves <- stack_outcomes(fit, function(view) mean_curves(view, axis))
  curves$class <- label_classes(fit, curves$class)
  ggplot2::ggplot(visits, ggplot2::aes(.data$time, .data$outcome)) +
    ggplot2::geom_line(ggplot2::aes(group = .data$person), colour = "grey70", linewidth = 0.25) +
    ggplot2::geom_line(ggplot2::aes(y = .data$estimate), curves, linewidth = 1.1) +
    facet_mixture(fit)
}

#' @rdname plot_classes
#' @noRd
plot_class_means <- function(fit, axis, scale) {
  curves <- stack_outcomes(fit, function(view) mean_curves(view, axis, scale = scale))
  curves$class <- label_classes(fit, curves$class)
  line <- ggplot2::aes(colour = .data$class, linetype = .data$class)
  band <- ggplot2::aes(ymin = .data$lower, ymax = .data$upper, fill = .data$class)
  ggplot2::ggplot(curves, ggplot2::aes(.data$time, .data$estimate)) +
    ggplot2::geom_ribbon(band, alpha = 0.18, na.rm = TRUE) +
    ggplot2::geom_line(line, linewidth = 0.9) +
    facet_mixture(fit, by_class = FALSE) +
    scale_groups(nlevels(curves$class)) +
    ggplot2::guides(colour = ggplot2::guide_legend(ncol = 4, byrow = TRUE))
}

#' @rdname plot_classes
#' @noRd
plot_individuals <- function(fit, axis, people) {
  visits <- stack_outcomes(fit, function(view) drawn_visits(view, people, by_class = FALSE))
  visits$time <- shown_times(axis, axis_times(fit, axis))[visits$row]
  visits$fitted <- as.matrix(stats::fitted(fit))[cbind(fit$cohort$rows[visits$row], visits$measure)]
  overall <- stack_outcomes(fit, function(view) {
    curves <- mean_curves(view, axis, whole_range = TRUE)
    means <- rowsum(curves$estimate * class_sizes(fit)$share[curves$class], curves$time)
    data.frame(time = sort(unique(curves$time)), outcome = c(means), person = 0)
  })
  colours <- c(Observed = "grey75", Fitted = group_colours(1), Mean = "black")
  mapping <- ggplot2::aes(.data$time, .data$outcome, group = .data$person)
  ggplot2::ggplot(visits, mapping) +
    ggplot2::geom_line(ggplot2::aes(colour = "Observed"), linewidth = 0.3) +
    ggplot2::geom_line(ggplot2::aes(y = .data$fitted, colour = "Fitted"), linewidth = 0.3) +
    ggplot2::geom_line(ggplot2::aes(colour = "Mean"), overall, linewidth = 1.3) +
    facet_mixture(fit, by_class = FALSE) +
    ggplot2::scale_colour_manual(NULL, values = colours, breaks = names(colours))
}

#' @rdname plot_classes
#' @noRd
plot_mixture_residuals <- function(fit, people) {
  known <- with_paths(fit, fit$cohort)
  visits <- stack_outcomes(fit, function(view) {
    visits <- drawn_visits(view, people)
    cell <- cbind(visits$row, as.integer(visits$class))
    if (is_latent(fit$model$families)[viewed_outcome(view)]) {
      visits$outcome <- mixture_latent_scores(view, fit$cohort, known)[visits$row]
    }
    visits$fitted <- class_means(view, fit$cohort, known)[cell]
    noise <- sqrt(residual_variances(view, fit$cohort)[cell])
    cbind(visits, residual = (visits$outcome - visits$fitted) / noise)
  })
  ggplot2::ggplot(visits, ggplot2::aes(.data$fitted, .data$residual)) +
    ggplot2::geom_point(colour = "grey35", alpha = 0.5, size = 0.7) +
    ggplot2::geom_hline(yintercept = c(-2, 0, 2), linetype = "42") +
    facet_mixture(fit, scales = "free_x") +
    ggplot2::labs(x = "Fitted value in the most likely class", y = "Residual over the residual SD")
}
