#' Curves and forecasts from a progression model
#'
#' @description
#' `type = "population"` gives the curve of a typical person with each row's covariates: one whose
#' shift and random level are zero. Its prediction interval covers a new person's score.
#'
#' `type = "individual"` gives each person's expected score, given all the scores that `newdata`
#' holds for them. To forecast, add rows for the future visits with the score missing. Someone with
#' no score gets the mean over everybody with their covariates, which under an exponential curve is
#' further along than the typical person's curve.
#'
#' Intervals are quantiles of the exact, skewed distribution, widened for the uncertainty of the
#' parameters. They are `NA` if the fit has no standard errors.
#'
#' @param object,x A fit from [disease_progression()].
#' @param newdata A data frame of visits, or `NULL` for the fit's own.
#' @param type `"population"` or `"individual"`.
#' @param interval `"none"`; `"confidence"`, for the curve or the person's underlying path; or
#'   `"prediction"`, for a new score.
#' @param level The interval's coverage.
#' @param outcome For a fit of several outcomes, the name of the one to predict. By default
#'   `estimate` holds the first, and further columns such as `estimate_mmse` hold each in turn.
#' @param threads The number of threads.
#' @param ... For `augment()` with `newdata`, passed to `predict()`. Otherwise not used.
#' @return `predict()` gives a data frame with a row for each row of `newdata`: `estimate`; with an
#'   interval, `sd`, `lower` and `upper`; and for individuals `scores`, the number of the person's
#'   scores that were used.
#'
#'   `fitted()` and `residuals()` follow the rows of the data, with `NA` for rows that were not
#'   used. They give a vector, or for several outcomes a matrix.
#'
#'   `augment()` adds `.fitted`, `.resid` (for the fit's own data) and each visit's `.disease_time`
#'   to the data. Several outcomes get a column each, such as `.fitted_mmse`.
#' @examples
#' fit <- disease_progression(adas ~ month, simulated_clinic, "id", stage = ~status)
#' predict(fit, data.frame(status = "LMCI", month = c(0, 24)), interval = "confidence")
#'
#' patient <- data.frame(id = 1, status = "LMCI", month = c(0, 12, 36), adas = c(19, 24, NA))
#' predict(fit, patient, type = "individual", interval = "prediction")
#' @family progression
#' @concept progression
#' @export
predict.disease_progression <- function(object, newdata = NULL, type = "population",
                                        interval = "none", level = 0.95, outcome = NULL,
                                        threads = getOption("cogtraj.threads", 2), ...) {
  check_dots(...)
  outcomes <- check_fit(object)$model$outcomes
  individual <- check_choice(type, c("population", "individual")) == "individual"
  check_choice(interval, c("none", "confidence", "prediction"))
  check_level(level)
  shown <- match(check_choice(outcome %||% outcomes[1], outcomes, "outcome"), outcomes)
  cohort <- progression_rows(object, newdata, individual, threads)

  forecast <- function(target, level) forecast_cohort(object, cohort, target, level, threads)
  target <- if (interval == "prediction") "score" else if (individual) "path" else "curve"
  found <- forecast(target, if (interval != "none") level)
  if (!individual && target != "curve") found$estimate <- forecast("curve", NULL)$estimate

  columns <- lapply(found, function(values) unname(values[, shown]))
  if (is.null(outcome) && length(outcomes) > 1) columns <- c(columns, outcome_columns(found))
  if (individual) columns$scores <- count_scores(cohort)[cohort$person]
  to_data_rows(cohort, list2DF(columns))
}

#' @rdname predict.disease_progression
#' @export
fitted.disease_progression <- function(object, type = "individual", ...) {
  check_dots(...)
  visit_results(object, fitted_scores(object, type))
}

#' @rdname predict.disease_progression
#' @export
residuals.disease_progression <- function(object, type = "individual", ...) {
  check_dots(...)
  visit_results(object, object$cohort$values$outcome - fitted_scores(object, type))
}

#' @rdname predict.disease_progression
#' @export
augment.disease_progression <- function(x, newdata = NULL, ...) {
  table <- tibble::as_tibble(newdata %||% check_fit(x)$data, .name_repair = "minimal")
  if (is.null(newdata)) {
    fitted <- fitted_scores(x, "individual")
    added <- outcome_columns(list(.fitted = fitted, .resid = x$cohort$values$outcome - fitted))
    added <- to_data_rows(x$cohort, list2DF(added))
  } else {
    added <- stats::predict(x, newdata, ...)
    names(added) <- paste0(".", sub("^estimate", "fitted", names(added)))
  }
  # predict() has said what it dropped.
  cohort <- suppressMessages(progression_rows(x, newdata, x$cohort$blueprint$id %in% names(table)))
  table[names(added)] <- added
  table$.disease_time <- to_data_rows(cohort, visit_disease_times(x, cohort))
  table
}

#' Fitted scores, with a row per used visit and a column per outcome
#' @param fit A fit.
#' @param type The user's choice.
#' @noRd
fitted_scores <- function(fit, type) {
  individual <- check_choice(type, c("individual", "population")) == "individual"
  forecast_cohort(check_fit(fit), fit$cohort, if (individual) "path" else "curve")$estimate
}

#' A matrix by used visit on the rows of the data, as a vector if it has one column
#' @param fit A fit.
#' @param values The matrix.
#' @noRd
visit_results <- function(fit, values) {
  to_data_rows(fit$cohort, if (ncol(values) == 1) values[, 1] else values)
}

#' A list of the columns of named matrices, suffixed by outcome if there are several
#' @param matrices A named list of matrices with a named column per outcome.
#' @noRd
outcome_columns <- function(matrices) {
  outcomes <- colnames(matrices[[1]])
  suffixes <- if (length(outcomes) > 1) paste0("_", outcomes) else ""
  columns <- lapply(seq_along(outcomes), function(k) lapply(matrices, function(x) unname(x[, k])))
  labels <- outer(names(matrices), suffixes, paste0)
  rlang::set_names(unlist(columns, recursive = FALSE), labels)
}
