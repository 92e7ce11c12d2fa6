#' Curves and forecasts from a progression model
#'
#' @description
#' `type = "population"` gives the curve of a typical person with each row's covariates: one whose
#' random effects are zero. Its prediction interval covers a new person's score. A pace runs from
#' each person's first score or, for rows with no id or no scores, from the cohort's median time of
#' entry.
#'
#' `type = "individual"` gives each person's expected score, given all the scores that `newdata`
#' holds for them. To forecast, add rows for the future visits with the score missing. Someone with
#' no score gets the mean over everybody with their covariates, which under an exponential curve is
#' further along than the typical person's curve.
#'
#' Intervals are quantiles of the exact, skewed distribution, widened for the uncertainty of the
#' parameters. They are `NA` if the fit has no standard errors.
#'
#' @param object A fit from [disease_progression()].
#' @param newdata A data frame of visits, or `NULL` for the fit's own.
#' @param type `"population"` or `"individual"`. For `predict()` the default is `"individual"` if
#'   `newdata` has the id and the outcome, and otherwise `"population"`.
#' @param interval `"none"`; `"confidence"`, for the curve or the person's underlying path; or
#'   `"prediction"`, for a new score.
#' @param level The interval's coverage.
#' @param outcome For a fit of several outcomes, the name of the one to predict. By default
#'   `estimate` holds the first, and further columns such as `estimate_mmse` hold each in turn.
#' @param threads The number of threads.
#' @inheritParams predict.growth_mixture
#' @inheritSection predict.growth_mixture Scores that are not Gaussian
#' @param ... Not used.
#' @return `predict()` gives a data frame with a row for each row of `newdata`: `estimate`; with an
#'   interval, `sd`, `lower` and `upper`; and for individuals `scores`, the number of the person's
#'   scores that were used. With subtypes these average over them, and further columns such as
#'   `estimate_class2` give the same within each.
#'
#'   `fitted()` and `residuals()` follow the rows of the data or of `newdata`, with `NA` for rows
#'   that were not used. They give a vector, or for several outcomes a matrix.
#'
#'   [augment()][cogtraj_tidiers] adds `.fitted`, `.resid` and each visit's `.disease_time` to the
#'   data. Several outcomes get a column each, such as `.fitted_mmse`.
#' @aliases augment.disease_progression
#' @examples
#' fit <- disease_progression(adas ~ month, simulated_clinic, "id", stage = ~status)
#' predict(fit, data.frame(status = "LMCI", month = c(0, 24)), interval = "confidence")
#'
#' patient <- data.frame(id = 1, status = "LMCI", month = c(0, 12, 36), adas = c(19, 24, NA))
#' predict(fit, patient, interval = "prediction")
#' @family progression
#' @concept progression
#' @export
predict.disease_progression <- function(object, newdata = NULL, type = NULL,
                                        interval = "none", level = 0.95, outcome = NULL,
                                        threads = getOption("cogtraj.threads", 2),
                                        scale = "score", ...) {
  check_dots(...)
  object <- check_fit(object)
  outcomes <- object$model$outcomes
  individual <- prediction_type(type, object, newdata) == "individual"
  check_choice(interval, c("none", "confidence", "prediction"))
  check_idle("level"[interval == "none"], "without an interval")
  check_level(level)
  shown <- match(check_choice(outcome %||% outcomes[1], outcomes, "outcome"), outcomes)
  further <- list(needed = if (individual || interval == "prediction") "hazard")
  cohort <-
    progression_rows(object, newdata, individual, threads, further, interval == "prediction")

  target <- if (interval == "prediction") "score" else if (individual) "path" else "curve"
  forecast <- function(scale, fit = object) {
    forecast_cohort(
      fit, cohort, target, if (interval != "none") level, threads, scale, typical = !individual
    )
  }
  found <- forecast(scale)

  columns <- lapply(found, function(values) unname(values[, shown]))
  if (scale == "score") {
    columns$limited <- limited_rows(
      object$model$families[[shown]], lapply(forecast("latent"), function(x) x[, shown])
    )
  }
  if (is.null(outcome) && length(outcomes) > 1) columns <- c(columns, outcome_columns(found))
  if (individual) columns$scores <- count_scores(cohort)[cohort$person]
  for (k in seq_len(object$model$subtypes * (object$model$subtypes > 1))) {
    own <- lapply(forecast(scale, as_subtype(object, k)), function(values) unname(values[, shown]))
    columns <- c(columns, rlang::set_names(own, paste0(names(own), "_class", k)))
  }
  to_data_rows(cohort, list2DF(columns))
}

#' @rdname predict.disease_progression
#' @export
fitted.disease_progression <- function(object, type = "individual", newdata = NULL,
                                       scale = "score", ...) {
  check_dots(...)
  object <- check_fit(object)
  individual <- check_choice(type, c("individual", "population")) == "individual"
  cohort <- progression_rows(object, newdata, individual)
  target <- if (individual) "path" else "curve"
  visit_results(cohort, forecast_cohort(object, cohort, target, scale = scale)$estimate)
}

#' @rdname predict.disease_progression
#' @export
residuals.disease_progression <- function(object, type = "individual", newdata = NULL,
                                          scale = "score", ...) {
  check_dots(...)
  object <- check_fit(object)
  observed <- observed_outcome(object, newdata)
  if (identical(scale, "latent") && has_latent_scale(object$model$families)) {
    cohort <- suppressMessages(progression_rows(object, newdata, TRUE))
    observed <- to_data_rows(cohort, progression_latent_scores(object, cohort))
  }
  observed[, seq_len(ncol(observed)), drop = ncol(observed) == 1] -
    stats::fitted(object, type, newdata, scale)
}

#' A cohort's scores on the latent scale, drawn about each person's path
#' @param fit A fit.
#' @param cohort A cohort.
#' @noRd
progression_latent_scores <- function(fit, cohort) {
  scores <- cohort$values$outcome
  paths <- forecast_latent(fit, cohort, "path")$estimate
  for (k in seq_len(ncol(scores))) {
    noise <- fit$estimates[[fit$model$at$noise[k]]]
    scores[, k] <- draw_latent_scores(fit, scores[, k], paths[, k], noise, k)
  }
  scores
}

#' @export
augmented_columns.disease_progression <- function(fit, newdata, ...) { # nolint: object_name_linter.
  added <- predicted_columns(fit, newdata, function() observed_outcome(fit, newdata), ...)
  with_scores <- is.null(newdata) || fit$cohort$blueprint$id %in% names(newdata)
  # predict() has said what it dropped.
  cohort <- suppressMessages(
    if (with_scores) known_rows(fit, newdata) else progression_rows(fit, newdata, FALSE)
  )
  added <- added[grep("_class[0-9]+$", names(added), invert = TRUE)]
  added$.disease_time <- to_data_rows(cohort, visit_disease_times(fit, cohort))
  added
}
