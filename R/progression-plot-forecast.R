#' People's scores and forecasts
#' @inheritParams plot_covariate_effects
#' @noRd
plot_forecasts <- function(fit, newdata, id, horizon, level) {
  cohort <- progression_rows(fit, newdata, with_scores = TRUE)
  people <- chosen_people(cohort, id, !is.null(newdata), "A forecast")
  ids <- format_ids(cohort$ids)
  horizon <- check_number(horizon %||% overview(fit)$follow_up, "horizon", lower = 0)
  points <- do.call(rbind, lapply(people, function(person) {
    grid <- forecast_grid(cohort, person, horizon)
    path <- forecast_cohort(fit, grid, "path", level)
    score <- forecast_cohort(fit, grid, "score", level)
    table <- data.frame(time = grid$values$time, id = factor(ids[person], ids[people]))
    more <- list(least = score$lower, most = score$upper, score = grid$values$outcome)
    by_measure(table, c(path, more))
  }))
  band <- function(mapping, alpha) {
    known <- points[!is.na(points$sd), ]
    ggplot2::geom_ribbon(mapping, known, fill = group_colours(1), alpha = alpha)
  }
  ggplot2::ggplot(points, ggplot2::aes(.data$time)) +
    band(ggplot2::aes(ymin = .data$least, ymax = .data$most), 0.15) +
    band(ggplot2::aes(ymin = .data$lower, ymax = .data$upper), 0.25) +
    ggplot2::geom_line(ggplot2::aes(y = .data$estimate), colour = group_colours(1)) +
    ggplot2::geom_point(ggplot2::aes(y = .data$score), points[!is.na(points$score), ]) +
    ggplot2::facet_grid(measure ~ id, scales = "free", switch = "y") +
    ggplot2::labs(
      x = names(cohort$blueprint$parts$time$variables), y = NULL,
      caption = sprintf("%g%% bands: dark for the path, light for a new score.", 100 * level)
    ) +
    theme_measures()
}

#' One person's visits as a cohort, with unscored ones added up to a horizon
#' @param cohort A cohort.
#' @param person The person's position in it.
#' @param horizon How far to go past their last row.
#' @noRd
forecast_grid <- function(cohort, person, horizon) {
  own <- which(cohort$person == person)
  times <- cohort$values$time[own]
  added <- seq(times[1], max(times) + horizon, length.out = 60)
  sorted <- order(c(times, added))
  rows <- c(own, own[findInterval(added, times)])[sorted]
  values <- lapply(cohort$values[c("outcome", progression_designs)], take_rows, rows)
  values$outcome[sorted > length(own), ] <- NA
  values$time <- c(times, added)[sorted]
  values$hazard <- take_rows(hazard_design(cohort), person)
  list(visits = length(rows), person = rep(1L, length(rows)), values = values)
}
