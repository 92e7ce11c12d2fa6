#' Plot a growth mixture
#'
#' With several outcomes, each plot of the scores has a panel, or a row of panels, for each outcome.
#'
#' @param x A fit from [growth_mixture()].
#' @param type What to draw:
#' * `"classes"`: a panel for each class, with its mean curve over the observed trajectories of the
#'   people most likely in it. The curve is averaged over the covariates of the class's members,
#'   each as at their nearest visit. In a large class, an even spread of members stands for all.
#' * `"means"`: those curves together, with 95% confidence bands.
#' * `"individuals"`: some people's observed and fitted trajectories, and the overall mean.
#' * `"observed"`: each class's observed mean score over time, with a 95% interval, beside the
#'   mean that the model predicts for the same visits. People count by their class probabilities.
#' * `"link"`: the map from scores to the latent scale (see [score_families]).
#' * `"classification"`: how sure each person's most likely class is.
#' * `"residuals"`: residuals over the residual SD of the most likely class, against fitted values.
#'   Both are on the latent scale, and randomised where a score is an interval. With few visits a
#'   person, expect an upward slope, since fitted values are drawn toward the class's mean.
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
