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
#' @param object A fit from [growth_mixture()].
#' @param newdata A data frame of visits, or `NULL` for the fit's own.
#' @param type `"population"` or `"individual"`. For `predict()` the default is `"individual"` if
#'   `newdata` has the id and the outcome, and otherwise `"population"`.
#' @param interval `"none"`; `"confidence"`, for the mean curve or the person's underlying path; or
#'   `"prediction"`, for a new score.
#' @param level The interval's coverage.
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
                                   level = 0.95, ...) {
  check_dots(...)
  object <- check_fit(object)
  individual <- prediction_type(type, object, newdata) == "individual"
  check_choice(interval, c("none", "confidence", "prediction"))
  check_idle("level"[interval == "none"], "without an interval")
  check_level(level)
  if (is.null(newdata) || individual) {
    cohort <- read_histories(object, newdata)
  } else {
    needed <- c("fixed", "membership", if (interval == "prediction") "random")
    cohort <- read_newdata(object$cohort$blueprint, newdata, needed, need_id = FALSE)
  }
  if (!is.null(newdata) && interval == "prediction") {
    cohort <- add_levels(object, cohort, newdata, TRUE)
  }
  people <- if (!individual) {
    unseen_people(object, cohort)
  } else if (is.null(newdata)) {
    object$people
  } else {
    infer_people(object, cohort)
  }

  means <- class_means(object, cohort, if (individual) people)
  weights <- people$posterior[cohort$person, , drop = FALSE]
  overall <- list(estimate = rowSums(weights * means))
  by_class <- list(estimate = means)
  if (interval != "none") {
    found <- prediction_intervals(object, cohort, people, means, individual, interval, level)
    overall <- c(overall, found$overall)
    by_class <- c(by_class, found$by_class)
  }
  if (individual) overall$scores <- people$scores[cohort$person]
  for (name in names(by_class)) {
    overall[paste0(name, "_", class_names(object))] <- as.data.frame(by_class[[name]])
  }
  to_data_rows(cohort, list2DF(overall))
}

#' @rdname predict.growth_mixture
#' @export
fitted.growth_mixture <- function(object, type = "individual", newdata = NULL, ...) {
  check_dots(...)
  stats::predict(object, newdata, type)$estimate
}

#' @rdname predict.growth_mixture
#' @export
residuals.growth_mixture <- function(object, type = "individual", newdata = NULL, ...) {
  check_dots(...)
  object <- check_fit(object)
  observed_outcome(object, newdata)[, 1] - stats::fitted(object, type, newdata)
}

#' Each visit's expected score in each class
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
