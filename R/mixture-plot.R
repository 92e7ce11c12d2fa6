#' Plot a growth mixture
#'
#' With several outcomes, each plot of the scores has a panel, or a row of panels, for each outcome.
#'
#' @param x A fit from [growth_mixture()].
#' @param type What to draw:
#' * `"classes"`: a panel for each class, with its mean curve over the observed trajectories of the
#'   people most likely in it. The curve is averaged over the covariates of the class's members.
#' * `"means"`: those curves together, with 95% confidence bands.
#' * `"individuals"`: some people's observed and fitted trajectories, and the overall mean.
#' * `"observed"`: each class's observed mean score over time, with a 95% interval, beside the
#'   mean that the model predicts for the same visits. People count by their class probabilities.
#' * `"link"`: the map from scores to the latent scale (see [score_families]).
#' * `"classification"`: how sure each person's most likely class is.
#' * `"residuals"`: residuals over the residual SD of the most likely class, against fitted values.
#'   They are on the latent scale, and randomised where a score is an interval.
#' * `"starts"`: the log-likelihood of each final run of the search.
#' * `"incidence"`: each class's fitted cumulative incidence of the [events], for the covariates of
#'   its members who were at risk, beside the Aalen-Johansen estimate.
#' * `"risk"`: some people's risk from each of their visits, as [predict_risk()] gives it.
#' @param time The name of the column for the horizontal axis. The default is the fit's time.
#' @param people The most people to draw in a panel. They are spread evenly over lengths of
#'   follow-up.
#' @param scale For `"means"`, `"score"` or `"latent"`.
#' @param newdata,id For `"risk"`, new people's visits or the ids of people in the fit.
#' @param horizon For `"risk"`, the length of time that each risk covers.
#' @param ... Not used.
#' @return A ggplot.
#' @examples
#' fit <- growth_mixture(cognition ~ time, simulated_autopsy, "id", classes = 2, random = ~time)
#' plot(fit)
#' plot(fit, "classification")
#' @family growth mixtures
#' @concept mixture
#' @export
plot.growth_mixture <- function(x, type = "classes", time = NULL, people = 100, scale = "score",
                                newdata = NULL, id = NULL, horizon = NULL, ...) {
  check_dots(...)
  x <- check_fit(x)
  check_idle(when = "on this type of plot", idle_plot_arguments(type, list(
    classes = c("time", "people"), means = c("time", "scale"), individuals = c("time", "people"),
    observed = "time", link = NULL, classification = NULL, residuals = "people", starts = NULL,
    incidence = NULL, risk = c("newdata", "id", "horizon")
  )))
  check_count(people)
  if (!type %in% c("starts", "link", "risk")) check_people(x)
  if (type == "incidence") {
    return(plot_class_incidence(check_events(x)))
  }
  plot <- switch(type,
    classification = plot_classification(x),
    residuals = plot_mixture_residuals(x, people),
    starts = plot_runs(x),
    link = plot_link(x),
    risk = plot_risks(x, newdata, id, horizon, 0.95),
    {
      axis <- mixture_axis(x, time)
      label <- if (length(x$model$families) > 1) "Score" else names(x$model$families)
      if (identical(scale, "latent")) label <- paste0(label, ", latent")
      switch(type,
        classes = plot_classes(x, axis, people), means = plot_class_means(x, axis, scale),
        individuals = plot_individuals(x, axis, people), observed = plot_observed_means(x, axis)
      ) + ggplot2::labs(x = axis_label(axis), y = label)
    }
  )
  plot + theme_cogtraj()
}

#' Classes as a factor whose labels give their sizes
#' @inheritParams axis_times
#' @param class Class numbers.
#' @noRd
label_classes <- function(fit, class) {
  sizes <- tabulate(largest_column(fit$people$posterior), fit$model$shape$classes)
  labels <- sprintf("Class %d (n = %s)", seq_along(sizes), format_count(sizes))
  factor(class, seq_along(sizes), labels)
}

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
  visits$time <- axis_times(fit, axis)[visits$row]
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
  visits$time <- axis_times(fit, axis)[visits$row]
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
plot_classification <- function(fit) {
  modal <- largest_column(fit$people$posterior)
  people <- data.frame(
    class = label_classes(fit, modal),
    probability = pmin(fit$people$posterior[cbind(seq_along(modal), modal)], 1)
  )
  ggplot2::ggplot(people, ggplot2::aes(.data$probability)) +
    ggplot2::geom_histogram(breaks = 0:20 / 20, fill = "grey45", colour = "white") +
    ggplot2::facet_wrap("class", scales = "free_y") +
    ggplot2::labs(x = "Posterior probability of the most likely class", y = "People")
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

#' @rdname plot_classes
#' @noRd
plot_runs <- function(fit) {
  runs <- fit$runs
  states <- c("Reached the best", "Lower maximum", "Discarded")
  runs$state <- factor(states[3 - (runs$outcome == "proper") - reached_best(runs)], states)
  # A collapsed run has no maximum, and would dwarf the rest.
  hidden <- runs$outcome %in% c("collapsed", "failed")
  runs <- runs[!hidden, ]
  runs$rank <- rank(-runs$log_likelihood, ties.method = "first")
  runs$log_likelihood <- round(runs$log_likelihood, 2)
  mapping <- ggplot2::aes(
    .data$rank, .data$log_likelihood,
    colour = .data$state, shape = .data$state
  )
  ggplot2::ggplot(runs, mapping) +
    ggplot2::geom_point(size = 2) +
    scale_groups(length(states)) +
    ggplot2::labs(
      x = "Final runs, best first", y = "Log-likelihood",
      caption = if (any(hidden)) paste("Not shown:", sum(hidden), "that collapsed or failed")
    )
}
