#' Mixed curves drawn between those of the profiles
#' @inheritParams profile_curves
#' @param build A function of one item's fit, that gives its curves' `time`, `estimate` and `group`.
#' @param state The state that they refer to, or `NULL` for the end state.
#' @noRd
plot_between_profiles <- function(fit, build, given, state) {
  curves <- stack_items(fit, build)
  profiles <- stack_items(fit, function(one) {
    profile_curves(one, given, state = state, interval = "none")[c("profile", "time", "estimate")]
  })
  lines <- split(profiles, profiles[names(profiles) %in% c("item", "profile")])
  shown <- if (has_items(fit)) "the end state" else state %||% fit$states[fit$end_state]
  # Each label goes where its profile is part of the way up.
  labels <- do.call(rbind, lapply(lines, function(curve) {
    curve[which.min(abs(curve$estimate - 0.6 * max(curve$estimate))), ]
  }))
  # A key takes the room of about 8 characters, and a row of the legend holds 80.
  per_row <- max(1, 80 %/% (max(nchar(levels(curves$group))) + 8))
  ggplot2::ggplot(curves, ggplot2::aes(.data$time, .data$estimate)) +
    ggplot2::geom_line(
      ggplot2::aes(group = .data$profile), profiles,
      colour = "grey75", linewidth = 1.5
    ) +
    ggplot2::geom_line(ggplot2::aes(colour = .data$group, linetype = .data$group)) +
    ggplot2::geom_label(ggplot2::aes(label = .data$profile), labels, size = 3, colour = "grey30") +
    scale_groups(nlevels(curves$group)) +
    list(if (has_items(fit)) ggplot2::facet_wrap(ggplot2::vars(.data$item))) +
    ggplot2::guides(colour = ggplot2::guide_legend(ncol = per_row)) +
    ggplot2::labs(
      x = part_label(fit$cohort, "time"),
      y = paste("Probability of", shown),
      caption = curve_caption(fit, given)
    ) +
    theme_cogtraj()
}

#' The average curve of each covariate pattern
#' @inheritParams plot_between_profiles
#' @param patterns A data frame, or `NULL` for some of those observed.
#' @noRd
pattern_curves <- function(fit, patterns, state) {
  covariates <- fit$cohort$blueprint$parts$membership$columns
  if (length(covariates) == 0) stop_input("The fit has no covariates in {.arg membership}.")
  patterns <- patterns %||% observed_patterns(fit, covariates)
  check_limit(nrow(patterns), 50, "patterns in one plot")
  lapply(covariates, find_column, data = patterns)
  parts <- fit$cohort$blueprint$parts
  shown <- intersect(names(patterns), part_columns(parts[c("membership", "trajectory")]))
  shown <- setdiff(shown, parts$time$columns)
  times <- overview(fit)$grid
  curves <- do.call(rbind, lapply(seq_len(nrow(patterns)), function(row) {
    pattern <- patterns[row, shown, drop = FALSE]
    values <- vapply(pattern, format, character(1), digits = 3)
    rows <- typical_rows(fit, times, pattern)
    curve <- stats::predict(fit, rows, state = state, interval = "none")
    data.frame(time = times, estimate = curve$estimate, group = toString(paste(shown, "=", values)))
  }))
  curves$group <- factor(curves$group, unique(curves$group))
  curves
}

#' Up to five of the cohort's covariate patterns, from slow to fast
#' @inheritParams pattern_curves
#' @param covariates The names of the membership columns.
#' @noRd
observed_patterns <- function(fit, covariates) {
  cohort <- fit$cohort
  design <- cohort$values$membership
  people <- vctrs::vec_unique_loc(design)
  if (fit$model$profiles > 1) {
    table <- fit$model$table
    of <- function(k) fit$coefficients[table$name[block_rows(table, "membership", k)]]
    people <- people[order(design[people, , drop = FALSE] %*% (of(fit$model$profiles) - of(1)))]
  }
  rows <- first_visits(cohort)[thin_evenly(people, 5)]
  list2DF(lapply(fitted_columns(fit)[covariates], take_rows, rows))
}

#' Some people's own curves
#' @inheritParams plot_between_profiles
#' @param ids Their ids, or `NULL` for four from slow to fast.
#' @noRd
person_curves <- function(fit, ids, given, state) {
  cohort <- fit$cohort
  request <- c(curve_request(fit, "state", state, NULL, 1000), level = 0)
  people <- if (is.null(ids)) {
    thin_evenly(seq_along(cohort$ids), 300)
  } else {
    match(format_ids(unique(ids)), format_ids(cohort$ids))
  }
  if (anyNA(people)) stop_input("The fit has no id {.val {unique(ids)[is.na(people)][1]}}.")
  if (!is.null(ids)) check_limit(length(people), 50, "people in one plot")
  data <- history_data(fit, cohort)
  weights <- weight_posterior(fit, data, people, request$draws, FALSE)$expected
  request$spread <- weight_spread(fit, data, people, request$draws)
  speeds <- seq_len(fit$model$profiles) %*% matrix(colMeans(weights), fit$model$profiles)
  drawn <- if (is.null(ids)) thin_evenly(order(speeds), 4) else seq_along(people)

  times <- overview(fit)$grid
  grid <- read_newdata(
    cohort$blueprint, typical_rows(fit, times, given), c("time", "trajectory"), need_id = FALSE
  )
  rows <- rep(seq_along(times), length(drawn))
  owner <- rep(drawn, each = length(times))
  data.frame(
    time = grid$values$time[rows],
    estimate = mix_curves(fit, grid, request, rows, weights, owner)[, request$column],
    group = factor(owner, drawn, paste(cohort$blueprint$id, format_ids(cohort$ids[people[drawn]])))
  )
}

#' People's mean weights
#' @inheritParams profile_curves
#' @noRd
plot_simplex <- function(fit) {
  count <- fit$model$profiles
  if (count == 1) stop_input("With one profile, everybody's weight is 1.")
  people <- thin_evenly(seq_along(fit$cohort$ids), 5000)
  data <- history_data(fit, fit$cohort)
  expected <- weight_posterior(fit, data, people, model_draws(fit, 200), FALSE)$expected
  weights <- matrix(colMeans(expected), ncol = count, byrow = TRUE)
  if (count > 2) {
    return(plot_weight_polygon(weights, profile_labels(fit)))
  }
  ggplot2::ggplot(data.frame(weight = weights[, 2]), ggplot2::aes(.data$weight)) +
    ggplot2::geom_histogram(breaks = 0:25 / 25, fill = group_colours(1), colour = "white") +
    ggplot2::labs(x = "Weight on profile 2", y = "People") +
    theme_cogtraj()
}

#' Each person at the weighted mean of a regular polygon's corners
#' @param weights A row per person.
#' @param labels The profiles' names.
#' @noRd
plot_weight_polygon <- function(weights, labels) {
  count <- length(labels)
  angles <- pi * (1.5 - (2 * seq_len(count) - 1) / count)
  corners <- cbind(x = cos(angles), y = sin(angles))
  closest <- factor(largest_column(weights), seq_len(count), labels)
  ggplot2::ggplot(data.frame(weights %*% corners, closest), ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_polygon(data = data.frame(corners), fill = NA, colour = "grey50") +
    ggplot2::geom_point(ggplot2::aes(colour = .data$closest, shape = .data$closest), alpha = 0.6) +
    ggplot2::geom_text(
      ggplot2::aes(y = .data$y + ifelse(.data$y < -0.1, -0.08, 0.08), label = .data$labels),
      data.frame(1.03 * corners, labels)
    ) +
    scale_groups(count, "Closest to") +
    ggplot2::coord_equal(xlim = c(-1.15, 1.15), clip = "off") +
    theme_cogtraj() +
    ggplot2::theme(
      axis.text = ggplot2::element_blank(), axis.title = ggplot2::element_blank(),
      axis.ticks = ggplot2::element_blank(), panel.grid = ggplot2::element_blank(),
      panel.border = ggplot2::element_blank()
    )
}
