#' Results of a regression on classes
#'
#' Methods for the results of [class_predictors()] and [class_outcome()]. Printing and `plot()` show
#' odds or hazard ratios with their intervals, or for a number its differences in means.
#'
#' `logLik()` is that of the scores, the classes and any outcome together. It is not at its maximum
#' over the scores' parameters, so test terms by their intervals and not by its differences.
#'
#' To pool regressions on imputed data, pass the fit or fits through [align_classes()] first, and
#' then give `mice::pool()` a list of the results. Put the class probabilities from [membership()]
#' in the imputation model, or the effects will be too small.
#'
#' @param object,x The result of [class_predictors()] or [class_outcome()].
#' @param parm Names or positions of coefficients. The default is all of them.
#' @param level,conf.level The coverage of the intervals.
#' @param conf.int Whether to add them.
#' @param exponentiate Whether to give odds or hazard ratios in place of their logs. The column
#'   `exponentiated` marks them, and their standard errors stay on the log scale.
#' @param effects,parametric,dfcom Passed by `mice::pool()`, which is given every coefficient.
#' @inheritParams cogtraj_tidiers
#' @param newdata Covariates to predict for, or `NULL` for the people who were used.
#' @param times,from For an event, the times by which it would come, for somebody who has had none
#'   by `from`. That is by default the earliest entry.
#' @param ... Not used.
#' @return `tidy()` gives a tibble with a row per coefficient, and `plot()` a ggplot.
#'
#'   `predict()` gives a row for each `row` of `newdata` (or each `id`) and each `class`, with an
#'   `estimate` and its `lower` and `upper` limits. That is the probability of the class or, for
#'   `class_outcome()`, the mean or risk in it. An event also has a row for each `time` and `cause`.
#' @examples
#' fit <- growth_mixture(cognition ~ time, simulated_autopsy, "id", 2, random = ~time, seed = 1)
#' who <- class_predictors(fit, ~ age + educ)
#' tidy(who, exponentiate = TRUE, conf.int = TRUE)
#' predict(who, data.frame(age = 0, educ = 0))
#' plot(who)
#' @family growth mixtures
#' @concept mixture
#' @name class_regression_methods
NULL

#' @rdname class_regression_methods
#' @export
coef.class_regression <- function(object, ...) {
  check_dots(...)
  object$coefficients
}

#' @rdname class_regression_methods
#' @export
vcov.class_regression <- function(object, ...) {
  check_dots(...)
  object$covariance
}

#' @rdname class_regression_methods
#' @export
nobs.class_regression <- function(object, ...) {
  check_dots(...)
  object$people
}

#' @rdname class_regression_methods
#' @export
df.residual.class_regression <- function(object, ...) {
  check_dots(...)
  residual_df(object, object$people, length(object$coefficients))
}

#' @rdname class_regression_methods
#' @export
logLik.class_regression <- function(object, ...) {
  check_dots(...)
  structure(object$log_likelihood, df = object$n_parameters, nobs = object$people, class = "logLik")
}

#' @rdname class_regression_methods
#' @export
confint.class_regression <- function(object, parm = NULL, level = 0.95, ...) {
  check_dots(...)
  intervals <- wald_intervals(
    object$coefficients, sqrt(diag(object$covariance)), object$model$table$link[object$rows],
    interval_reach(object, check_level(level))
  )
  select_intervals(intervals, parm, level)
}

# nolint start: object_name_linter. The names of these arguments are broom's.
#' @rdname class_regression_methods
#' @export
tidy.class_regression <- function(x, conf.int = !missing(conf.level), conf.level = 0.95,
                                  exponentiate = FALSE, vcov = NULL, coef_rename = NULL,
                                  effects = "fixed", parametric = FALSE, dfcom = NULL, ...) {
  check_dots(...)
  check_choice(effects, "fixed")
  if (check_flag(parametric)) {
    warn_if_unaligned(x)
  } else {
    check_idle("dfcom", "outside mice::pool()")
  }
  check_idle("vcov", "on two-step estimates, whose errors must allow for the first step")
  linear <- x$model$table$link[x$rows] == "identity"
  table <- wald_table(x$coefficients, sqrt(diag(x$covariance)), linear, design_df(x))
  if (check_flag(conf.int)) {
    table[c("conf.low", "conf.high")] <- as.data.frame(
      unname(stats::confint(x, level = conf.level))
    )
  }
  is_ratio <- linear & x$model$kind != "normal"
  if (check_flag(exponentiate)) exponentiate_rows(table, is_ratio) else table
}
# nolint end

#' A regression's effects as they are shown: ratios where they are logs, and without intercepts
#' @param x A `class_regression`.
#' @param level The intervals' coverage.
#' @return A tidy table, with the name of its `measure` as an attribute.
#' @noRd
regression_effects <- function(x, level) {
  kind <- x$model$kind
  table <- tidy(x, conf.level = check_level(level), exponentiate = kind != "normal")
  rows <- lapply(x$model$table, `[`, x$rows)
  measure <- switch(kind, normal = "Difference", event = "Hazard ratio", "Odds ratio")
  effects <-
    rows$link == "identity" & (rows$label != "(Intercept)" | all(rows$label == "(Intercept)"))
  structure(table[effects, ], measure = measure)
}

#' @export
display.class_regression <- function(x, digits = 3, level = 0.95, # nolint: object_name_linter.
                                     ...) {
  check_dots(...)
  model <- x$model
  title <- if (model$kind == "none") "Predictors of the classes" else "An outcome of the classes"
  title <- sprintf("%s, against class %d: %s", title, model$order[1], x$formula)
  table <- regression_effects(x, level)
  list(titled_estimates(title, table, attr(table, "measure"), level, digits), c(
    if (!is.null(model$level)) sprintf("The odds are of %s.", model$level),
    paste0(
      format_count(x$people), " people", if (x$left_out > 0) sprintf(" (%d left out)", x$left_out),
      if (model$kind == "event") paste0(", ", format_count(sum(model$events$counts)), " events"),
      ". Two-step estimates, which allow for uncertain classes."
    ),
    fit_warnings(x)
  ))
}

#' @export
result_rows.class_regression <- function(x) { # nolint: object_name_linter.
  as.data.frame(tidy(x, conf.int = TRUE))
}

#' @rdname class_regression_methods
#' @export
glance.class_regression <- function(x, gof_map = NULL, ...) {
  check_dots(...)
  table <- tibble::tibble(nobs = x$people, converged = length(x$problems) == 0)
  table$df.residual <- stats::df.residual(x)
  if (x$model$kind == "event") table$nevent <- sum(x$model$events$counts)
  table
}

#' @rdname class_regression_methods
#' @export
plot.class_regression <- function(x, level = 0.95, ...) {
  check_dots(...)
  table <- regression_effects(x, level)
  ratios <- x$model$kind != "normal"
  label <- sprintf("%s (%g%% interval)", attr(table, "measure"), 100 * level)
  table$term <- factor(table$term, rev(table$term))
  limits <- ggplot2::aes(xmin = .data$conf.low, xmax = .data$conf.high)
  ggplot2::ggplot(table[!is.na(table$std.error), ], ggplot2::aes(.data$estimate, .data$term)) +
    ggplot2::geom_vline(xintercept = as.double(ratios), colour = "grey60") +
    ggplot2::geom_pointrange(limits, colour = group_colours(1)) +
    ggplot2::scale_y_discrete(drop = FALSE) +
    (if (ratios) ggplot2::scale_x_log10()) +
    ggplot2::labs(x = label, y = NULL, caption = sprintf("Against class %d.", x$model$order[1])) +
    theme_cogtraj()
}
