#' Plot a progression fit
#'
#' @param x A fit from [disease_progression()].
#' @param type What to draw:
#'   * `"timeline"`: scores against study time and against disease time, with the curve at the
#'     average rate and level covariates (the paper's Figure 1). Each subtype has its own curve.
#'   * `"curve"`: that curve alone, with its confidence band, over the disease times of about
#'     nine tenths of the visits.
#'   * `"effects"`: the typical person's curve at several values of one covariate, with confidence
#'     bands (Figures 4 and 5). The others are held at their median or commonest baseline value.
#'     Time is the disease time of someone with that usual value, so a stage effect shows as a
#'     shift.
#'   * `"forecast"`: people's scores and expected paths, with confidence and prediction bands.
#'     Covariates keep their last values.
#'   * `"residuals"`: scores less each person's fitted path, against disease time.
#'   * `"link"`: the map from scores to the latent scale (see [score_families]).
#'   * `"incidence"`: the fitted cumulative incidence of the [events], beside the Aalen-Johansen
#'     estimate.
#'   * `"risk"`: people's risk from each of their visits, as [predict_risk()] gives it.
#' @param by A column's name. For `"timeline"`, the groups to colour; for `"effects"`, the
#'   covariates to vary, a panel each. The defaults are the subtypes or else the first factor in
#'   `stage`, and all of the covariates.
#' @param id For `"forecast"` and `"risk"`, the ids of up to 12 people. With `newdata` the default
#'   is all in it.
#' @param newdata For those and `"timeline"`, visits to use in place of the fit's own.
#' @param horizon For `"forecast"`, how far to go past each person's last row. The default is the
#'   median follow-up of the people in the fit who came back. For `"risk"`, the length of time
#'   that each risk covers.
#' @param people For `"timeline"` and `"residuals"`, the most people to draw.
#' @param level The coverage of the bands.
#' @param data For `"timeline"`, a data frame with the id and `by`. The default is the one that was
#'   fitted, of which a saved fit keeps only its model's columns.
#' @param ... Not used.
#' @return A ggplot.
#' @examples
#' fit <- disease_progression(adas ~ month, simulated_clinic, "id", stage = ~status, level = ~sex)
#' plot(fit)
#' plot(fit, "effects", by = "sex")
#' plot(fit, "forecast", id = 1:2)
#' @family progression
#' @concept progression
#' @importFrom rlang .data
#' @export
plot.disease_progression <- function(x, type = "timeline", by = NULL, id = NULL, newdata = NULL,
                                     horizon = NULL, people = 400, level = 0.95, data = NULL, ...) {
  check_dots(...)
  x <- check_fit(x)
  check_idle(when = "on this type of plot", idle_plot_arguments(type, list(
    timeline = c("by", "newdata", "people", "data"), effects = c("by", "level"),
    forecast = c("id", "newdata", "horizon", "level"), residuals = "people", link = "level",
    curve = "level", incidence = NULL, risk = c("id", "newdata", "horizon", "level")
  )))
  if (is.null(newdata) && !type %in% c("link", "curve")) check_people(x)
  check_count(people)
  check_level(level)
  switch(type,
    timeline = plot_timeline(x, newdata, by, people, source_data(x, data %||% newdata)),
    curve = plot_timeline_curves(x, level),
    effects = plot_covariate_effects(x, by, level),
    forecast = plot_forecasts(x, newdata, id, horizon, level),
    residuals = plot_progression_residuals(x, people),
    link = plot_link(x, level),
    incidence = plot_incidence(x),
    risk = plot_risks(x, newdata, id, horizon, level)
  )
}

timescales <- c(study = "Study time", disease = "Disease time")

#' Names of timescales as a factor of their labels
#' @param scale `"study"` or `"disease"`.
#' @noRd
timescale_factor <- function(scale) {
  factor(scale, names(timescales), timescales)
}

#' Some people's visits, once on each timescale
#' @param visits A data frame with `person`, `study` and `disease`.
#' @param people The most people to keep.
#' @noRd
on_both_timescales <- function(visits, people) {
  visits <- visits[visits$person %in% thin_evenly(unique(visits$person), people), ]
  stacked <- rbind(visits, visits)
  stacked$time <- c(visits$study, visits$disease)
  stacked$scale <- timescale_factor(rep(names(timescales), each = nrow(visits)))
  stacked[!is.na(stacked$time), ]
}

#' People's paths on both timescales, with a row of panels per measure
#' @param paths A data frame of `person`, `group`, `measure`, `scale`, `time` and `value`.
#' @param curve The curve in disease time, with the last four of those.
#' @param group The legend's title, or `NULL` for no legend.
#' @noRd
plot_timescales <- function(paths, curve, group) {
  curve$subtype <- curve$subtype %||% rep(1L, nrow(curve))
  path <- 2 * (paths$person * nlevels(paths$measure) + as.integer(paths$measure)) +
    as.integer(paths$scale)
  alone <- !path %in% path[duplicated(path)]
  ggplot2::ggplot(paths, ggplot2::aes(.data$time, .data$value)) +
    ggplot2::geom_line(
      ggplot2::aes(group = .data$person, colour = .data$group),
      alpha = 0.35, linewidth = 0.3
    ) +
    ggplot2::geom_point(
      ggplot2::aes(colour = .data$group), paths[alone, ],
      alpha = 0.35, size = 0.4, show.legend = FALSE
    ) +
    ggplot2::geom_line(
      ggplot2::aes(group = .data$subtype), curve, colour = "white", linewidth = 2
    ) +
    ggplot2::geom_line(ggplot2::aes(group = .data$subtype), curve, linewidth = 1) +
    (if (max(curve$subtype, 1) > 1) label_subtypes(curve)) +
    ggplot2::facet_grid(measure ~ scale, scales = "free", switch = "y") +
    scale_groups(nlevels(paths$group), group) +
    ggplot2::guides(colour = ggplot2::guide_legend(override.aes = list(alpha = 1, linewidth = 1))) +
    ggplot2::labs(x = NULL, y = NULL) +
    theme_measures() +
    ggplot2::theme(legend.position = if (is.null(group)) "none" else "bottom")
}

#' @describeIn plot_timescales A layer with each subtype's number at the end of its curve.
#' @noRd
label_subtypes <- function(curve) {
  ends <- curve[!duplicated(curve[c("measure", "subtype")], fromLast = TRUE), ]
  ggplot2::geom_label(ggplot2::aes(label = .data$subtype), ends, size = 3)
}

#' The shared look, with each row's strip standing as its axis title
#' @noRd
theme_measures <- function() {
  theme_cogtraj() + ggplot2::theme(
    strip.placement = "outside", strip.background.y = ggplot2::element_blank(),
    strip.text.y = ggplot2::element_text(size = ggplot2::rel(1.2))
  )
}

#' A data frame repeated for each outcome, beside that outcome's columns of some matrices
#' @param table A data frame.
#' @param matrices A named list of matrices with its rows, and a named column per outcome.
#' @noRd
by_measure <- function(table, matrices) {
  outcomes <- colnames(matrices[[1]])
  rows <- rep(seq_len(nrow(table)), length(outcomes))
  long <- c(lapply(table, `[`, rows), lapply(matrices, as.vector))
  list2DF(c(long, list(measure = factor(rep(outcomes, each = nrow(table)), outcomes))))
}

#' Evenly spaced times over all but the extremes of some disease times
#' @param times Disease times.
#' @noRd
timeline_grid <- function(times) {
  ends <- stats::quantile(times, c(0.001, 0.999), names = FALSE, na.rm = TRUE)
  seq(ends[1], ends[2], length.out = 100)
}

#' The name of the first stage covariate that is a per-person factor, or `NULL`
#' @param fit A fit.
#' @noRd
default_group <- function(fit) {
  blueprint <- fit$cohort$blueprint
  is_category <- function(name) !is.null(blueprint$parts$stage$forms[[name]]$levels)
  Find(is_category, intersect(blueprint$parts$stage$columns, blueprint$constant))
}

#' @describeIn plot.disease_progression One type of plot.
#' @noRd
plot_timeline <- function(fit, newdata, by, people, data) {
  by_subtype <- is.null(by) && fit$model$subtypes > 1
  if (!by_subtype) by <- by %||% default_group(fit)
  cohort <- known_rows(fit, newdata)
  visits <- data.frame(
    person = cohort$person, study = cohort$values$time, disease = visit_disease_times(fit, cohort),
    group = person_groups(cohort, data, by)[cohort$person]
  )
  if (by_subtype) {
    likeliest <- largest_column(subtype_probabilities(fit, cohort))
    visits$group <- factor(likeliest, seq_len(fit$model$subtypes))[cohort$person]
  }
  shown <- cohort$person %in% thin_evenly(seq_along(cohort$ids), people)
  scores <- by_measure(visits[shown, ], list(value = take_rows(cohort$values$outcome, shown)))
  if (all(is.na(scores$value))) stop_input("{.arg newdata} has no scores to draw.")

  staged <- !all(is.na(visits$disease))
  curves <- timeline_curves(fit, timeline_grid(if (staged) visits$disease else visits$study))
  curves <- cbind(curves, value = curves$estimate, scale = timescale_factor("disease"))
  # A subtype's curve is drawn only among the scores.
  limits <- apply(cohort$values$outcome, 2, range, na.rm = TRUE, finite = TRUE)[, curves$measure]
  within <- fit$model$subtypes == 1 | (curves$value >= limits[1, ] & curves$value <= limits[2, ])
  paths <- on_both_timescales(scores[!is.na(scores$value), ], people)
  plot_timescales(paths, curves[staged & within, ], if (by_subtype) "Subtype" else by)
}

#' @describeIn plot.disease_progression One type of plot.
#' @noRd
plot_progression_residuals <- function(fit, people) {
  cohort <- fit$cohort
  staged <- all(can_be_staged(fit, cohort))
  time <- if (staged) visit_disease_times(fit, cohort) else cohort$values$time
  bins <- findInterval(time, stats::quantile(time, 1:19 / 20))
  residuals <- cohort$values$outcome - forecast_cohort(fit, cohort, "path")$estimate
  scored <- !is.na(residuals)
  means <- by_measure(
    data.frame(time = as.vector(rowsum(time, bins) / rowsum(rep(1, length(time)), bins))),
    list(value = rowsum(replace(residuals, !scored, 0), bins) / rowsum(scored + 0, bins))
  )
  shown <- cohort$person %in% thin_evenly(seq_along(cohort$ids), people)
  points <- by_measure(data.frame(time = time[shown]), list(value = take_rows(residuals, shown)))
  ggplot2::ggplot(stats::na.omit(points), ggplot2::aes(.data$time, .data$value)) +
    ggplot2::geom_point(alpha = 0.25, size = 0.7) +
    ggplot2::geom_hline(yintercept = 0, linetype = "42") +
    ggplot2::geom_line(data = stats::na.omit(means), colour = group_colours(2)[2], linewidth = 1) +
    ggplot2::facet_wrap(~measure, scales = "free_y") +
    ggplot2::labs(
      x = timescales[[1 + staged]], y = "Score less the person's fitted path",
      caption = "The line joins the means of 20 equal groups of visits."
    ) +
    theme_cogtraj()
}
