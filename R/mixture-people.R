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
  if (fit$model$serial != "none") needed <- c(needed, "time")
  blueprint <- fit$cohort$blueprint
  # With the time, visits that repeat or were filled in can be told.
  timed <- isTRUE(blueprint$parts$time$columns %in% blueprint$parts$fixed$columns) &&
    blueprint$parts$time$columns %in% names(check_data(newdata))
  cohort <- read_newdata(blueprint, newdata, c(needed, if (timed) "time"), c("outcome", optional))
  check_new_scores(fit$model$families, cohort$values$outcome)
  add_levels(fit, cohort, newdata, scored_visits(cohort))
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
#'   is `before_events`: not yet given anything about those. Unless the model is packed, it has
#'   nothing on their random effects: see `with_paths()`.
#' @noRd
unseen_people <- function(fit, cohort) {
  people <- list(
    posterior = prior_probabilities(fit, cohort), scores = integer(length(cohort$ids)),
    before_events = TRUE
  )
  if (!is_packed(fit$model)) {
    return(people)
  }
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
  c(people, list(
    effects = matrix(0, count, shape$classes * shape$effects),
    uncertainty = matrix(packed, count, length(packed), byrow = TRUE)
  ))
}

#' @describeIn unseen_people What is known of them from their scores as well.
#' @noRd
infer_people <- function(fit, cohort) {
  people <- unseen_people(fit, cohort)
  scored <- scored_visits(cohort)
  people$scores <- count_scores(cohort)
  people$before_events <- is.null(cohort$values$exit)
  seen <- people$scores > 0
  if (!any(seen)) {
    return(people)
  }
  inputs <- mixture_inputs(fit$model, subset_cohort(cohort, which(scored)), fit$plan)
  found <- mixture_people(inputs, mixture_point(fit), execution(resolve_threads()))
  if (anyNA(found$posterior)) stop_input("{.arg newdata} holds numbers too large to work with.")
  for (name in intersect(names(found), names(people))) people[[name]][seen, ] <- found[[name]]
  people
}

#' @describeIn unseen_people `people`, with the `paths` that their scores give, as in
#'   src/mixture/people.h. A packed model needs none, since its random effects give them.
#' @param with_errors Whether to find the variances that the means' estimates add, as `errors`.
#' @noRd
with_paths <- function(fit, cohort, people = fit$people, with_errors = FALSE) {
  if (is_packed(fit$model)) {
    return(people)
  }
  step <- 0.01
  rows <- which(fit$model$table$block %in% c("shared", "mean", "offset", "loading"))
  root <- if (with_errors) covariance_root(fit, rows)
  known <- with_errors && !anyNA(root)
  estimates <- matrix(fit$estimates, length(fit$estimates), 1 + if (known) ncol(root) else 0)
  if (known) estimates[rows, -1] <- estimates[rows, -1] + step * root
  check_memory(6 * length(cohort$values$outcome) * fit$model$shape$classes, "These predictions")
  cohort$values$exit <- NULL
  # A visit with no score may have no level.
  if (anyNA(cohort$values$level)) {
    cohort$values$level[!scored_visits(cohort)] <- fit$model$labels$level[1]
  }
  inputs <- mixture_inputs(fit$model, cohort, fit$plan)
  paths <-
    mixture_paths(inputs, mixture_to_point(fit$model, estimates), execution(resolve_threads()))
  paths$errors <- paths$changes / if (known) step^2 else NA
  c(people, list(paths = paths))
}

#' @describeIn unseen_people One `field` of their paths for the outcome in view, by class.
#' @noRd
viewed_paths <- function(fit, people, field) {
  class_columns(people$paths[[field]], viewed_outcome(fit), length(fit$model$families))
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
  effects <- seq_along(model$labels$random)
  units <- model$scaling$outcome[seq_len(count_processes(model))]
  diag(units, length(units)) %x% model$scaling$span_inverse[effects, effects, drop = FALSE]
}
