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
#' @section With events:
#' `estimate` is for somebody who is still free of the event at that time, so the classes at low
#' risk count for more as time goes on. Any events in `newdata` are not used. The fitted values of
#' the fit's own people do use theirs.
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
#' @param ... Not used.
#' @return `predict()` gives a data frame with a row for each row of `newdata`: `estimate`; with an
#'   interval, `sd`, `lower` and `upper`; and for individuals `scores`, the number of the person's
#'   scores that were used. Further columns, such as `estimate_class2` and `lower_class2`, give the
#'   same within each class.
#'
#'   `fitted()` and `residuals()` follow the rows of the data or of `newdata`, with `NA` for rows
#'   that were not used.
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
                                   level = 0.95, scale = "score", ...) {
  check_dots(...)
  object <- check_fit(object)
  individual <- prediction_type(type, object, newdata) == "individual"
  check_choice(interval, c("none", "confidence", "prediction"))
  check_idle("level"[interval == "none"], "without an interval")
  check_level(level)
  mapped <- on_score_scale(object, scale)
  cohort <- prediction_rows(object, newdata, individual, mapped || interval == "prediction")
  people <- if (!individual) {
    unseen_people(object, cohort)
  } else if (is.null(newdata)) {
    object$people
  } else {
    infer_people(object, cohort)
  }

  means <- class_means(object, cohort, if (individual) people)
  weights <- visit_weights(object, cohort, people)
  overall <- list(estimate = rowSums(weights * means))
  by_class <- list(estimate = means)
  if (interval != "none") {
    found <- prediction_intervals(object, cohort, people, means, individual, interval, level)
    overall <- c(overall, found$overall)
    by_class <- c(by_class, found$by_class)
  }
  if (mapped) {
    latent <- list(overall = overall, by_class = by_class)
    found <-
      mixture_score_predictions(object, cohort, if (individual) people, latent, interval, level)
    overall <- found$overall
    by_class <- found$by_class
  }
  if (individual) overall$scores <- people$scores[cohort$person]
  for (name in names(by_class)) {
    overall[paste0(name, "_", class_names(object))] <- as.data.frame(by_class[[name]])
  }
  to_data_rows(cohort, list2DF(overall))
}

#' @rdname predict.growth_mixture
#' @export
fitted.growth_mixture <- function(object, type = "individual", newdata = NULL, scale = "score",
                                  ...) {
  check_dots(...)
  stats::predict(object, newdata, type, scale = scale)$estimate
}

#' @rdname predict.growth_mixture
#' @export
residuals.growth_mixture <- function(object, type = "individual", newdata = NULL, scale = "score",
                                     ...) {
  check_dots(...)
  object <- check_fit(object)
  observed <- observed_outcome(object, newdata)[, 1]
  if (identical(scale, "latent") && has_latent_scale(object$model$families)) {
    cohort <- suppressMessages(prediction_rows(object, newdata, TRUE, TRUE))
    people <- if (is.null(newdata)) object$people else infer_people(object, cohort)
    observed <- to_data_rows(cohort, mixture_latent_scores(object, cohort, people))
  }
  observed - stats::fitted(object, type, newdata, scale)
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
    needed <- c("fixed", "membership", if (with_variances) "random")
    if (has_events(fit)) needed <- c(needed, "time", "hazard")
    cohort <- read_newdata(fit$cohort$blueprint, newdata, needed, need_id = FALSE)
  }
  if (!is.null(newdata) && with_variances) add_levels(fit, cohort, newdata, TRUE) else cohort
}

#' Each visit's latent mean in each class
#' @param fit A growth mixture.
#' @param cohort Its cohort, or one of new data.
#' @param people What is known of the cohort's people, or `NULL` to leave out their random effects.
#' @noRd
class_means <- function(fit, cohort, people = NULL) {
  means <- unname(cohort$values$fixed %*% fixed_by_class(fit))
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
