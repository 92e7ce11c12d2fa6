#' Each person's class probabilities before their scores are seen
#' @param fit A growth mixture.
#' @param cohort Its cohort, or one of new data.
#' @noRd
prior_probabilities <- function(fit, cohort) {
  softmax(cohort$values$membership %*% class_estimates(fit, "membership"))
}

#' A cohort of people's scores and of the rows to predict for them
#' @inheritParams membership.growth_mixture
#' @param optional Further parts to read, where `newdata` has them.
#' @noRd
read_histories <- function(fit, newdata, optional = character()) {
  if (is.null(newdata)) {
    return(check_people(fit)$cohort)
  }
  needed <- c("fixed", "random", "membership", if (has_events(fit)) c("time", "hazard"))
  blueprint <- fit$cohort$blueprint
  # With the time, visits that repeat or were filled in can be told.
  timed <- isTRUE(blueprint$parts$time$columns %in% blueprint$parts$fixed$columns) &&
    blueprint$parts$time$columns %in% names(check_data(newdata))
  cohort <- read_newdata(blueprint, newdata, c(needed, if (timed) "time"), c("outcome", optional))
  check_new_scores(fit$model$families, cohort$values$outcome)
  add_levels(fit, cohort, newdata, !is.na(cohort$values$outcome[, 1]))
}

#' Read `residual_by` on the rows that need it, since a forecast may be for a level not yet seen
#' @inheritParams prior_probabilities
#' @param newdata The data frame that `cohort` was read from.
#' @param wanted A logical for each visit.
#' @return `cohort`, with a `level` that is `NA` on the other rows.
#' @noRd
add_levels <- function(fit, cohort, newdata, wanted) {
  name <- fit$arguments$residual_by
  if (is.null(name) || !any(wanted)) {
    return(cohort)
  }
  rows <- replace(cohort$rows, !wanted, NA)
  column <- take_rows(clean_column(newdata, name, as_codes = TRUE), rows)
  cohort$values$level <- as_kind(column, "category", name, cohort$blueprint$parts$level$forms[[1]])
  lacking <- rows[wanted & is.na(cohort$values$level)]
  if (length(lacking) > 0) {
    stop_input("Row {min(lacking)} needs {.val {name}}, to pick its residual variance.")
  }
  cohort
}

#' What is known of people from their covariates alone
#' @inheritParams prior_probabilities
#' @return A list as in src/mixture/people.h, with each person's number of `scores`, and whether it
#'   is `before_events`: not yet given anything about those.
#' @noRd
unseen_people <- function(fit, cohort) {
  count <- length(cohort$ids)
  shape <- fit$model$shape
  point <- mixture_point(fit)
  free <- do.call(cbind, covariance_pairs(fit$model))
  entries <- do.call(cbind, lower_pairs(shape$effects))
  packed <- vapply(seq_len(shape$classes), function(k) {
    factor <- matrix(0, shape$effects, shape$effects)
    factor[free] <- point[block_rows(fit$model$table, "covariance", k)]
    tcrossprod(factor * prod(point[block_rows(fit$model$table, "ratio", k)]))[entries]
  }, numeric(choose(shape$effects + 1, 2)))
  list(
    posterior = prior_probabilities(fit, cohort),
    effects = matrix(0, count, shape$classes * shape$effects),
    uncertainty = matrix(packed, count, length(packed), byrow = TRUE),
    scores = integer(count), before_events = TRUE
  )
}

#' @describeIn unseen_people What is known of them from their scores as well.
#' @noRd
infer_people <- function(fit, cohort) {
  people <- unseen_people(fit, cohort)
  scored <- !is.na(cohort$values$outcome[, 1])
  people$scores <- count_scores(cohort)
  people$before_events <- is.null(cohort$values$exit)
  seen <- people$scores > 0
  if (!any(seen)) {
    return(people)
  }
  inputs <- mixture_inputs(fit$model, subset_cohort(cohort, which(scored)), fit$plan)
  found <- mixture_people(inputs, mixture_point(fit), execution(resolve_threads()))
  if (anyNA(found$posterior)) stop_input("{.arg newdata} holds numbers too large to work with.")
  for (name in names(found)) people[[name]][seen, ] <- found[[name]]
  people
}

#' One class's columns of a matrix that holds the classes side by side
#' @param values The matrix.
#' @param class The class's number.
#' @param classes The number of classes.
#' @noRd
class_columns <- function(values, class, classes) {
  width <- ncol(values) / classes
  values[, (class - 1) * width + seq_len(width), drop = FALSE]
}

#' The matrix that turns working random effects into the user's
#' @param model A model.
#' @noRd
effects_to_user <- function(model) {
  effects <- seq_len(model$shape$effects)
  model$scaling$outcome * model$scaling$span_inverse[effects, effects, drop = FALSE]
}
