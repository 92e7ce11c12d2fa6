#' Observed against predicted mean scores, by class over time
#' @inheritParams axis_times
#' @noRd
plot_observed_means <- function(fit, axis) {
  points <- stack_outcomes(fit, function(view) observed_means(view, axis))
  ggplot2::ggplot(points, ggplot2::aes(.data$time, .data$observed)) +
    ggplot2::geom_line(ggplot2::aes(y = .data$predicted), colour = group_colours(1)) +
    ggplot2::geom_pointrange(ggplot2::aes(ymin = .data$lower, ymax = .data$upper), size = 0.25) +
    facet_mixture(fit) +
    ggplot2::labs(caption = "Points are observed, and lines predicted. Dropout can separate them.")
}

#' @describeIn plot_observed_means Its points, for the outcome in view.
#' @noRd
observed_means <- function(fit, axis) {
  cohort <- fit$cohort
  times <- shown_times(axis, axis_times(fit, axis))
  few <- length(unique(times)) <= 12
  bins <- if (few) times else findInterval(times, stats::quantile(times, 1:9 / 10))
  scores <- viewed_scores(fit)
  mapped <- has_score_scale(fit$model$families[viewed_outcome(fit)])
  predicted <- if (mapped) class_scores(fit, cohort) else class_means(fit, cohort)
  shares <- take_rows(fit$people$posterior, cohort$person)
  weights <- shares * person_weights(cohort)[cohort$person]
  cells <- expand.grid(bin = unique(bins), class = seq_len(ncol(shares)))
  points <- do.call(rbind, Map(function(bin, k) {
    rows <- which(bins == bin & !is.na(scores))
    share <- proportions(weights[rows, k])
    observed <- sum(share * scores[rows])
    error <- total_error(share * (scores[rows] - observed), cohort$person[rows], cohort)
    if (sum(shares[rows, k]) >= 3) {
      data.frame(
        class = label_classes(fit, k), time = sum(share * times[rows]), observed,
        predicted = sum(share * predicted[rows, k]), error
      )
    }
  }, cells$bin, cells$class))
  if (is.null(points)) stop_input("No class has three scores at about one time, to average.")
  z <- interval_reach(fit, 0.95)
  cbind(points, mean_score_interval(fit, points$observed, points$error, z, viewed_outcome(fit)))
}
