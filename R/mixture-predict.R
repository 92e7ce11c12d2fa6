#' Curves and forecasts from a growth mixture
#'
#' @description
#' `type = "population"` gives the mean curve of each class for each row's covariates, and their
#' average under the class probabilities.
#'
#' `type = "individual"` also uses all the scores that `newdata` holds for each person, who need not
#' be in the fit. It adds their random effects, and averages under their posterior probabilities. To
#' forecast, add rows for the future visits with the score missing.
#'
#' Intervals for a person or a new score are quantiles of a mixture of normals, so they can be
#' skewed. They allow for the uncertainty of the fixed effects, and take the variances as known.
#'
#' With several outcomes, each is forecast from all the scores that a person has, of any outcome. A
#' person's path includes any serial part.
#'
#' @section With events:
#' `estimate` is for somebody who is still free of the event at that time, so the classes at low
#' risk count for more as time goes on. Any events in `newdata` are not used. The fitted values of
#' the fit's own people do use theirs. With `after_event = "keep"`, it is for somebody who was free
#' of the event at their first row. Without an id, each row is a person of its own.
#'
#' @section Scores that are not Gaussian:
#' `estimate` is the mean score, which for a yes or no is the probability. Its confidence interval
#' for a population allows for every parameter. Other intervals are those of the latent scale, put
#' into points. For a person's path, `sd` is that of a normal interval of the same width.
#'
#' `residuals(scale = "latent")` draws each latent value at random from the interval that its score
#' allows, about the person's path. Divided by the residual SD, these are randomised quantile
#' residuals. The draws follow the fit's seed.
#'
#' @param object A fit from [growth_mixture()].
#' @param newdata A data frame of visits, or `NULL` for the fit's own.
#' @param type `"population"` or `"individual"`. For `predict()` the default is `"individual"` if
#'   `newdata` has the id and the outcome, and otherwise `"population"`.
#' @param interval `"none"`; `"confidence"`, for the mean curve or the person's underlying path; or
#'   `"prediction"`, for a new score.
#' @param level The interval's coverage.
#' @param scale `"score"` for the score's own points, or `"latent"`: see [score_families].
#' @param outcome For a fit of several outcomes, the name of the one to predict. By default
#'   `estimate` holds the first, and further columns such as `estimate_mmse` hold each in turn.
#' @param ... Not used.
#' @return `predict()` gives a data frame with a row for each row of `newdata`: `estimate`; with an
#'   interval, `sd`, `lower` and `upper`; and for individuals `scores`, the number of the person's
#'   scores that were used. Further columns, such as `estimate_class2` and `lower_class2`, give the
#'   same within each class, for the outcome that `estimate` holds.
#'
#'   `fitted()` and `residuals()` follow the rows of the data or of `newdata`, with `NA` for rows
#'   that were not used. They give a vector, or for several outcomes a matrix.
#' @examples
#' fit <- growth_mixture(cognition ~ time, simulated_autopsy, "id", classes = 2, random = ~time)
#' predict(fit, data.frame(time = c(0, 5)), interval = "confidence")
#'
#' person <- data.frame(id = 1, time = c(0, 1, 2, 5), cognition = c(0.3, 0.1, -0.2, NA))
#' predict(fit, person, interval = "prediction")
#' @family growth mixtures
#' @concept mixture
#' @export
predict.growth_mixture <- function(object, newdata = NULL, type = NULL, interval = "none",
                                   level = 0.95, scale = "score", outcome = NULL, ...) {
  check_dots(...)
  object <- check_fit(object)
  individual <- prediction_type(type, object, newdata) == "individual"
  check_choice(interval, c("none", "confidence", "prediction"))
  check_idle("level"[interval == "none"], "without an interval")
  check_level(level)
  outcomes <- names(object$model$families)
  shown <- match(check_choice(outcome %||% outcomes[1], outcomes, "outcome"), outcomes)
  mapped <- on_score_scale(object, scale)
  cohort <- prediction_rows(object, newdata, individual, mapped || interval == "prediction")
  people <- if (individual) {
    known_people(object, cohort, newdata, interval != "none")
  } else {
    unseen_people(object, cohort)
  }
  forecast <- function(view) {
    predict_outcome(view, cohort, people, individual, mapped, interval, level)
  }

  each <- if (is.null(outcome) && length(outcomes) > 1) map_outcomes(object, forecast)
  found <- each[[shown]] %||% forecast(view_outcome(object, shown))
  columns <- found$overall
  if (!is.null(each)) {
    fields <- rlang::set_names(names(found$by_class))
    columns <- c(columns, outcome_columns(lapply(fields, function(field) {
      do.call(cbind, lapply(each, function(x) x$overall[[field]]))
    })))
  }
  if (individual) columns$scores <- people$scores[cohort$person]
  for (name in names(found$by_class)) {
    columns <- c(columns, rlang::set_names(
      as.data.frame(found$by_class[[name]]), paste0(name, "_", class_names(object))
    ))
  }
  to_data_rows(cohort, list2DF(rlang::set_names(columns, make.unique(names(columns)))))
}

#' The predictions of the outcome in view: a list of those `overall` and those `by_class`
#' @inheritParams prediction_intervals
#' @param mapped Whether to put them into the scores' own points.
#' @noRd
predict_outcome <- function(fit, cohort, people, individual, mapped, interval, level) {
  means <- class_means(fit, cohort, if (individual) people)
  weights <- visit_weights(fit, cohort, people)
  found <-
    list(overall = list(estimate = rowSums(weights * means)), by_class = list(estimate = means))
  if (interval != "none") {
    found <-
      Map(c, found, prediction_intervals(fit, cohort, people, means, individual, interval, level))
  }
  if (!mapped || !has_score_scale(fit$model$families[viewed_outcome(fit)])) {
    return(found)
  }
  mixture_score_predictions(fit, cohort, if (individual) people, found, interval, level)
}

#' @describeIn predict_outcome What the scores in `newdata`, or the fit's own, say of people.
#' @inheritParams with_paths
#' @noRd
known_people <- function(fit, cohort, newdata, with_errors = FALSE) {
  people <- if (is.null(newdata)) fit$people else infer_people(fit, cohort)
  with_paths(fit, cohort, people, with_errors)
}

#' @rdname predict.growth_mixture
#' @export
fitted.growth_mixture <- function(object, type = "individual", newdata = NULL, scale = "score",
                                  ...) {
  check_dots(...)
  predicted <- stats::predict(object, newdata, type, scale = scale)
  outcomes <- names(object$model$families)
  if (length(outcomes) < 2) {
    return(predicted$estimate)
  }
  `colnames<-`(as.matrix(predicted[paste0("estimate_", outcomes)]), outcomes)
}

#' @rdname predict.growth_mixture
#' @export
residuals.growth_mixture <- function(object, type = "individual", newdata = NULL, scale = "score",
                                     ...) {
  check_dots(...)
  object <- check_fit(object)
  observed <- observed_outcome(object, newdata)
  if (identical(scale, "latent") && has_latent_scale(object$model$families)) {
    cohort <- suppressMessages(prediction_rows(object, newdata, TRUE, TRUE))
    people <- known_people(object, cohort, newdata)
    latent <- map_outcomes(object, function(view) mixture_latent_scores(view, cohort, people))
    observed <- to_data_rows(cohort, do.call(cbind, latent))
  }
  observed[, seq_len(ncol(observed)), drop = ncol(observed) == 1] -
    stats::fitted(object, type, newdata, scale)
}

#' The cohort to predict for
#' @inheritParams predict.growth_mixture
#' @param fit A growth mixture.
#' @param individual Whether people's scores are to be used.
#' @param with_variances Whether the random effects and the residual variances are needed.
#' @noRd
prediction_rows <- function(fit, newdata, individual, with_variances) {
  if (is.null(newdata) || individual) {
    cohort <- read_histories(fit, newdata)
  } else {
    needed <- c("fixed", "membership", if (with_variances) variance_parts(fit))
    if (has_events(fit)) needed <- c(needed, "time", "hazard")
    cohort <- read_newdata(fit$cohort$blueprint, newdata, needed, need_id = FALSE)
  }
  if (!is.null(newdata) && with_variances) add_levels(fit, cohort, newdata, TRUE) else cohort
}

#' @describeIn prediction_rows The parts that give the variance of a path.
#' @noRd
variance_parts <- function(fit) {
  c("random", if (fit$model$serial == "brownian") "time")
}

#' Each visit's latent mean in each class, for the outcome in view
#' @param fit A growth mixture.
#' @param cohort Its cohort, or one of new data.
#' @param people What is known of the cohort's people, or `NULL` to leave out their random effects.
#' @noRd
class_means <- function(fit, cohort, people = NULL) {
  if (!is.null(people$paths)) {
    return(viewed_paths(fit, people, "means"))
  }
  coefficients <- viewed_estimate(fit, "loading", 1) * fixed_by_class(fit)
  means <- viewed_estimate(fit, "offset", 0) + unname(cohort$values$fixed %*% coefficients)
  if (is.null(people)) {
    return(means)
  }
  random <- cohort$values$random %*% effects_to_user(fit$model)
  for (k in seq_len(ncol(means))) {
    effects <- class_columns(people$effects, k, ncol(means))[cohort$person, , drop = FALSE]
    means[, k] <- means[, k] + rowSums(random * effects)
  }
  means
}
