#' The typical curve at several values of each covariate
#' @inheritParams plot.disease_progression
#' @param fit A fit.
#' @noRd
plot_covariate_effects <- function(fit, by, level) {
  parts <- fit$cohort$blueprint$parts
  parts <- parts[names(parts) %in% progression_designs]
  covariates <- part_columns(parts)
  if (length(covariates) == 0) stop_input("The fit has no covariates, so no effects to draw.")
  by <- by %||% covariates
  if (!is.character(by) || length(by) == 0 || !all(by %in% covariates)) {
    stop_input("{.arg by} must name covariates of the fit: {.val {covariates}}.")
  }
  cohort <- fit$cohort
  if (!is.null(fit$unstaged)) stop_fit("{fit$problems[1]}")
  times <- timeline_grid(cohort$values$time + stage_effects(fit, cohort))
  columns <- clean_columns(fit$data, parts)
  baseline <- cohort$rows[first_visits(cohort)]
  usual <- lapply(columns, function(x) usual_row(x, baseline))
  curves <- do.call(rbind, lapply(by, function(name) {
    rows <- contrasting_rows(columns[[name]], cohort$rows)
    covariate_curves(fit, replace(usual, name, list(c(usual[[name]], rows))), name, times, level)
  }))
  draw_covariate_curves(curves, cohort$values$outcome)
}

#' Curves in a panel per covariate and outcome, each with its own key
#' @param curves Points from `covariate_curves()`.
#' @param scores The observed scores. Curves are not drawn past their range.
#' @noRd
draw_covariate_curves <- function(curves, scores) {
  limits <- unname(apply(scores, 2, range, na.rm = TRUE))
  span <- range(curves$time)
  key <- curves[curves$time == span[1], ]
  low <- limits[1, key$measure]
  high <- limits[2, key$measure]
  # The key goes in the early corner that the curves leave empty.
  inset <- (key$line - 0.7) * (high - low) / max(10, key$line)
  rising <- curves$estimate[curves$time == span[2]] >= key$estimate
  key$estimate <- ifelse(stats::ave(rising, key$measure, FUN = any), high - inset, low + inset)
  seen <- curves$estimate >= limits[1, curves$measure] &
    curves$estimate <= limits[2, curves$measure]

  ggplot2::ggplot(curves[seen, ], ggplot2::aes(
    .data$time, .data$estimate,
    colour = factor(.data$line), linetype = factor(.data$line)
  )) +
    ggplot2::geom_ribbon(
      ggplot2::aes(ymin = .data$lower, ymax = .data$upper, fill = factor(.data$line)),
      curves[seen & !is.na(curves$sd), ],
      colour = NA, alpha = 0.2
    ) +
    ggplot2::geom_line() +
    ggplot2::geom_segment(
      ggplot2::aes(yend = .data$estimate), key,
      xend = span[1] + diff(span) / 8
    ) +
    ggplot2::geom_text(
      ggplot2::aes(label = .data$label), key,
      nudge_x = diff(span) / 7, hjust = 0, size = 3, colour = "black"
    ) +
    ggplot2::facet_grid(measure ~ covariate, scales = "free_y", switch = "y") +
    scale_groups(max(key$line)) +
    ggplot2::labs(x = "Disease time", y = NULL) +
    theme_measures() +
    ggplot2::theme(legend.position = "none")
}

#' Rows that hold each of a column's values or, if it has many numbers, a low, middle and high one
#' @inheritParams usual_row
#' @noRd
contrasting_rows <- function(x, rows) {
  rows <- if (anyNA(x[rows])) which(!is.na(x)) else rows
  rows <- rows[order(x[rows], method = "radix")]
  if (is.numeric(x) && length(unique(x[rows])) > 5) {
    rows <- rows[ceiling(c(0.1, 0.5, 0.9) * length(rows))]
  }
  rows[!duplicated(x[rows])]
}

#' Points on the curves for one covariate's values
#' @inheritParams plot_covariate_effects
#' @param rows For each covariate, the row of the data to take its value from. The one that varies
#'   has its usual row and then a row for each curve.
#' @param name The covariate that varies.
#' @param times Disease times.
#' @noRd
covariate_curves <- function(fit, rows, name, times, level) {
  count <- length(rows[[name]])
  profiles <- lapply(rlang::set_names(names(rows)), function(column) {
    fit$data[rep_len(rows[[column]], count), column]
  })
  blueprint <- fit$cohort$blueprint
  cohort <- read_newdata(blueprint, list2DF(profiles), progression_designs, need_id = FALSE)
  place <- order(cohort$rows)
  values <- lapply(cohort$values, take_rows, rep(place[-1], each = length(times)))
  usual <- cohort$values$pace[place[1], ] - fit$model$scaling$pace$centre
  run <- times - stage_effects(fit, cohort)[place[1]] - fit$model$usual_entry
  run <- run / exp(sum(usual * fit$estimates[fit$model$at$pace]))
  values$time <- rep(fit$model$usual_entry + run, count - 1)
  grid <- complete_cohort(fit$model, list(visits = rep(length(times), count - 1), values = values))

  shown <- profiles[[name]][-1]
  labels <- as.character(if (is.numeric(shown)) signif(as.double(shown), 4) else shown)
  line <- rep(seq_along(labels), each = length(times))
  table <- data.frame(time = times, covariate = factor(name), line = line, label = labels[line])
  by_measure(table, forecast_cohort(fit, grid, "curve", level))
}
