#' @rdname class_regression_methods
#' @export
predict.class_regression <- function(object, newdata = NULL, level = 0.95, times = NULL,
                                     from = NULL, ...) {
  check_dots(...)
  model <- object$model
  if (model$kind != "event") check_idle(c("times", "from"), "unless the outcome is an event")
  z <- interval_reach(object, check_level(level))
  cohort <- regression_rows(object, newdata)
  estimates <- nearby_estimates(object)
  keys <- list(class = model$order, person = seq_along(cohort$ids))
  if (model$kind == "event") {
    keys <- c(list(cause = model$events$causes, time = check_numbers(times)), keys)
    from <- check_number(from %||% model$events$range[1], "from")
    warn_if_extrapolating(model$events, from, times)
  }
  check_memory(3 * prod(lengths(keys)) * ncol(estimates), "These predictions")
  table <- expand.grid(keys, stringsAsFactors = FALSE)
  values <- if (model$kind == "event") {
    class_risks(model, estimates, cohort, from, times)
  } else {
    t(matrix(apply(estimates, 2, class_predictions, model, cohort), ncol = ncol(estimates)))
  }
  found <- if (model$kind == "normal") {
    reach <- z * delta_errors(values)
    cbind(estimate = values[1, ], lower = values[1, ] - reach, upper = values[1, ] + reach)
  } else {
    probability_intervals(values, z)
  }
  if (anyNA(diag(object$covariance)[model$table$linear[object$rows]])) found[, -1] <- NA
  owner <- if (is.null(newdata)) list(id = cohort$ids) else list(row = cohort$rows)
  place <- if (is.null(newdata)) order(cohort$id_order) else cohort$rows
  result <- list2DF(c(lapply(owner, `[`, table$person), rev(table)[-1], as.data.frame(found)))
  vctrs::vec_slice(result, order(place[table$person], table$class))
}

#' The cohort to predict for, with a person for each row of new data
#' @inheritParams class_regression_methods
#' @noRd
regression_rows <- function(object, newdata) {
  if (is.null(newdata)) {
    return(recall(object$cohort) %||% stop_input("A saved regression needs {.arg newdata}."))
  }
  newdata <- plain_data_frame(check_data(newdata))
  newdata[[object$blueprint$id]] <- seq_len(nrow(newdata))
  read_newdata(object$blueprint, newdata, c("covariates", "hazard"))
}

#' Each class's probability, or its outcome's mean, by class within person
#' @param estimates A regression's.
#' @param model Its model.
#' @param cohort The result of `regression_rows()`.
#' @noRd
class_predictions <- function(estimates, model, cohort) {
  of <- function(block) estimates[model$table$block == block]
  design <- cbind(1, cohort$values$covariates)
  if (model$kind == "none") {
    return(t(softmax(design %*% cbind(0, matrix(of("membership"), ncol(design))))))
  }
  means <- outer(c(0, of("contrast")), drop(design %*% of("effect")), `+`)
  if (model$kind == "binary") stats::plogis(means) else means
}

#' Risks with a row per column of `estimates`, by cause within time within class within person
#' @inheritParams class_predictions
#' @inheritParams class_regression_methods
#' @noRd
class_risks <- function(model, estimates, cohort, from, times) {
  classes <- length(model$order)
  parameters <- hazard_parameters(model, estimates, classes)
  person <- rep(seq_along(cohort$ids), each = length(times))
  by_class <- split(seq_len(nrow(parameters)), gl(classes, nrow(parameters) / classes))
  risks <- lapply(by_class, function(rows) {
    known <- list(parameters = take_rows(parameters, rows), weights = matrix(1, ncol(estimates)))
    span_risks(
      model, known, rep(1L, length(person)), rep(from, length(person)),
      rep_len(times, length(person)), take_rows(hazard_design(cohort), person)
    )
  })
  sizes <-
    c(ncol(estimates), length(model$events$causes) * length(times), length(cohort$ids), classes)
  matrix(aperm(array(unlist(risks), sizes), c(1, 2, 4, 3)), ncol(estimates))
}
