#' Plot a mixed membership fit
#'
#' Terms other than time are held at their medians or commonest levels, unless `newdata` has them.
#'
#' @param x A fit from [mixed_membership()].
#' @param type What to draw:
#'   * `"profiles"`: each profile's state probabilities, with credible bands.
#'   * `"patterns"`: the average curves of covariate patterns, between those of the profiles.
#'   * `"individuals"`: the curves that people's weights give, between those of the profiles. They
#'     do not start from a person's states: for that, use [predict.mixed_membership()].
#'   * `"survival"`: each profile's probability of having had no event, with credible bands.
#'   * `"incidence"`: the cohort's fitted cumulative incidence of each cause, and the observed one.
#'   * `"risk"`: the risk of some `ids`, or of the people in `newdata`, from each of their visits.
#'   * `"simplex"`: each person's mean weights. With two profiles it is a histogram, and with more
#'     than three a projection on a polygon.
#'   * `"effects"`: the estimates of [membership_effects()].
#'   * `"trace"`: each chain's draws.
#' @param newdata For `"patterns"`, a row per pattern; the default is five observed ones, from the
#'   slowest to the fastest. For `"profiles"` and `"individuals"`, one row with the other terms.
#' @param ids For `"individuals"`, who to draw. The default is four people, from slow to fast.
#' @param state For `"patterns"` and `"individuals"`, the state. The default is the end state.
#' @param parameters For `"trace"`, the names of the parameters. The default is the twelve with the
#'   smallest effective sizes.
#' @param level The probability of the credible intervals.
#' @inheritParams plot.growth_mixture
#' @param item With several items, the name of the only one to draw. Otherwise each has its panels.
#' @param ... Not used.
#' @return A ggplot.
#' @examples
#' \donttest{
#' fit <- mixed_membership(
#'   diagnosis ~ age, simulated_community, "id",
#'   profiles = 3, membership = ~ white + apoe4, chains = 2, seed = 1
#' )
#' plot(fit)
#' plot(fit, "patterns")
#' plot(fit, "effects")
#' }
#' @family mixed membership
#' @concept membership
#' @export
plot.mixed_membership <- function(x, type = "profiles", newdata = NULL, ids = NULL, state = NULL,
                                  parameters = NULL, level = 0.95, horizon = NULL,
                                  item = NULL, ...) {
  check_dots(...)
  x <- check_fit(x)
  check_idle(when = "on this type of plot", idle_plot_arguments(type, list(
    profiles = c("newdata", "level", "item"), patterns = c("newdata", "state", "item"),
    individuals = c("newdata", "ids", "state", "item"), survival = "level", simplex = NULL,
    effects = "level", trace = "parameters", incidence = NULL,
    risk = c("newdata", "ids", "horizon", "level")
  )))
  if (type %in% c("individuals", "simplex") || (type == "patterns" && is.null(newdata))) {
    check_people(x)
  }
  if (!is.null(newdata)) check_data(newdata)
  if (type != "trace") x <- warn_if_modes_differ(x)
  x$overview <- overview(x)
  x <- pick_item(x, item, state)
  switch(type,
    profiles = plot_profile_states(x, newdata, level),
    patterns =
      plot_between_profiles(x, function(one) pattern_curves(one, newdata, state), NULL, state),
    individuals = plot_between_profiles(
      x, function(one) person_curves(one, ids, newdata, state), newdata, state
    ),
    survival = plot_profile_survival(x, level),
    simplex = plot_simplex(x),
    effects = plot_membership_effects(x, level),
    trace = plot_traces(x, parameters),
    incidence = plot_incidence(x),
    risk = plot_risks(x, newdata, ids, horizon, check_level(level))
  )
}

#' The profiles' curves on a grid of times, with the columns `time` and `profile`
#' @param fit A mixed membership fit.
#' @param times The grid.
#' @param given Values of the other terms, as for `typical_rows()`.
#' @param ... Passed to `predict()`.
#' @noRd
profile_curves <- function(fit, given, times = overview(fit)$grid, ...) {
  curves <- stats::predict(fit, typical_rows(fit, times, given), type = "profile", ...)
  names(curves)[2] <- "time"
  curves$profile <- factor(curves$profile, labels = profile_labels(fit))
  curves
}

#' Curves with bands, a line type and colour for each `group`
#' @param curves A data frame with `time`, `estimate`, `lower`, `upper` and `group`.
#' @inheritParams profile_curves
#' @noRd
plot_banded_curves <- function(curves, fit) {
  ggplot2::ggplot(curves, ggplot2::aes(.data$time, .data$estimate)) +
    ggplot2::geom_ribbon(
      ggplot2::aes(ymin = .data$lower, ymax = .data$upper, fill = .data$group),
      alpha = 0.2
    ) +
    ggplot2::geom_line(ggplot2::aes(colour = .data$group, linetype = .data$group)) +
    scale_groups(nlevels(curves$group)) +
    ggplot2::labs(x = part_label(fit$cohort, "time")) +
    theme_cogtraj()
}

#' @describeIn plot_banded_curves Each state's probability, a panel per profile.
#' @noRd
plot_profile_states <- function(fit, given, level) {
  curves <- stack_items(fit, function(one) {
    states <- if (one$end_state == 1) rev(one$states) else one$states
    do.call(rbind, lapply(states, function(state) {
      found <- profile_curves(one, given, state = state, level = level)
      cbind(found[c("profile", "time", "estimate", "lower", "upper")], group = state)
    }))
  })
  curves$group <- factor(curves$group, unique(curves$group))
  panels <- if (has_items(fit)) {
    ggplot2::facet_grid(ggplot2::vars(.data$item), ggplot2::vars(.data$profile))
  } else {
    ggplot2::facet_wrap(ggplot2::vars(.data$profile))
  }
  plot_banded_curves(curves, fit) +
    panels +
    ggplot2::labs(y = "Probability", caption = curve_caption(fit, given))
}

#' @describeIn plot_banded_curves Each profile's survival.
#' @noRd
plot_profile_survival <- function(fit, level) {
  if (!fit$model$survival) stop_input("The fit has no survival part.")
  ends <- fit$model$events$range
  times <- seq(ends[1], ends[2], length.out = 80)
  curves <- profile_curves(fit, NULL, times, outcome = "survival", level = level)
  curves$group <- curves$profile
  alive <- all(is_death(fit$model$events$causes))
  plot_banded_curves(curves, fit) +
    ggplot2::labs(y = paste("Probability of", if (alive) "being alive" else "no event"))
}

#' Each covariate's effects, a panel per pair of profiles
#' @inheritParams profile_curves
#' @param level The intervals' probability.
#' @noRd
plot_membership_effects <- function(fit, level) {
  effects <- membership_effects(fit, level)
  effects$term <- factor(effects$term, rev(unique(effects$term)))
  pairs <- sprintf("Profile %d against %d", effects$profile, effects$versus)
  effects$pair <- factor(pairs, unique(pairs))
  ggplot2::ggplot(effects, ggplot2::aes(.data$estimate, .data$term)) +
    ggplot2::geom_vline(xintercept = 0, colour = "grey60") +
    ggplot2::geom_pointrange(
      ggplot2::aes(xmin = .data$lower, xmax = .data$upper),
      colour = group_colours(1)
    ) +
    ggplot2::facet_wrap(ggplot2::vars(.data$pair)) +
    ggplot2::labs(x = "Change in the log ratio of expected weights", y = NULL) +
    theme_cogtraj()
}

#' Each chain's draws of some parameters
#' @inheritParams profile_curves
#' @param parameters Their names, or `NULL` for those that mix worst.
#' @noRd
plot_traces <- function(fit, parameters) {
  names <- names(fit$coefficients)
  parameters <- parameters %||% names[sort(utils::head(order(fit$diagnostics$ess_bulk), 12))]
  unknown <- setdiff(parameters, names)
  if (length(unknown) > 0) stop_input("The fit has no parameter {.val {unknown[1]}}.")
  kept <- thin_evenly(seq_len(nrow(fit$draws)), 500)
  chains <- factor(seq_len(ncol(fit$draws)))
  traces <- expand.grid(draw = kept, chain = chains, parameter = unique(parameters))
  traces$value <- as.vector(fit$draws[kept, , unique(parameters)])
  ggplot2::ggplot(traces, ggplot2::aes(.data$draw, .data$value, colour = .data$chain)) +
    ggplot2::geom_line(linewidth = 0.2, alpha = 0.7) +
    ggplot2::facet_wrap(ggplot2::vars(.data$parameter), ncol = 3, scales = "free_y") +
    ggplot2::scale_colour_manual("Chain", values = group_colours(length(chains))) +
    ggplot2::guides(colour = ggplot2::guide_legend(override.aes = list(linewidth = 1))) +
    ggplot2::labs(x = "Draw", y = NULL) +
    theme_cogtraj()
}

#' @describeIn profile_curves What a plot of them says of whom they describe, or `NULL`.
#' @noRd
curve_caption <- function(fit, given) {
  sentences <- c(origin_sentence(fit, given), path_sentence(fit))
  if (length(sentences) > 0) paste(sentences, collapse = "\n")
}
