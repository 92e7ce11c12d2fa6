#' The columns that `augment()` adds
#' @param fit A checked fit.
#' @inheritParams cogtraj_tidiers
#' @noRd
augmented_columns <- function(fit, newdata, ...) {
  UseMethod("augmented_columns")
}

#' @describeIn augmented_columns The predictions among them, and their residuals.
#' @param observed A function that gives what the predictions are of, as a vector or a matrix with a
#'   column for each of several outcomes; or `NULL` for no residuals.
#' @noRd
predicted_columns <- function(fit, newdata, observed, ..., type = NULL) {
  type <- type %||% if (is.null(newdata)) "individual"
  check_choice(type %||% "population", c("population", "individual"), "type")
  predicted <- stats::predict(fit, newdata, type = type, ...)
  kept <- paste0("^(estimate|sd|lower|upper|limited", if (!is.null(newdata)) "|scores", ")($|_)")
  predicted <- predicted[grep(kept, names(predicted))]
  names(predicted) <- paste0(".", sub("^estimate", "fitted", names(predicted)))
  latent <- identical(list(...)$scale, "latent") && has_latent_scale(fit$model$families)
  given <- is.null(newdata) || has_outcome(fit$cohort$blueprint, newdata)
  if (is.null(observed) || latent || !given) {
    return(predicted)
  }
  observed <- as.matrix(observed())
  suffixes <- outcome_suffixes(colnames(observed))
  for (k in which(paste0(".fitted", suffixes) %in% names(predicted))) {
    predicted[paste0(".resid", suffixes[k])] <-
      observed[, k] - predicted[[paste0(".fitted", suffixes[k])]]
  }
  predicted
}

#' The type of prediction: the one asked for, or else a person's own where their scores are given
#' @param type The user's argument.
#' @param fit A checked fit.
#' @param newdata The user's argument.
#' @param others Further types.
#' @noRd
prediction_type <- function(type, fit, newdata, others = character()) {
  own <- !is.null(newdata) && has_scores(fit$cohort$blueprint, check_data(newdata))
  type <- type %||% if (own) "individual" else "population"
  check_choice(type, c("population", "individual", others))
}

#' The observed outcome on the rows of a data frame: a matrix of scores, or a factor of states
#' @inheritParams prediction_type
#' @noRd
observed_outcome <- function(fit, newdata) {
  # The prediction that this goes with reports the rows that it drops.
  cohort <- if (is.null(newdata)) {
    check_people(fit)$cohort
  } else {
    blueprint <- fit$cohort$blueprint
    if (!has_outcome(blueprint, newdata)) {
      stop_no_column(blueprint$parts$outcome$columns[1], newdata)
    }
    suppressMessages(read_newdata(blueprint, newdata, character(), "outcome", need_id = FALSE))
  }
  to_data_rows(cohort, cohort$values$outcome)
}

#' A list of the columns of named matrices, suffixed by outcome if there are several
#' @param matrices A named list of matrices with a named column per outcome.
#' @noRd
outcome_columns <- function(matrices) {
  outcomes <- colnames(matrices[[1]])
  columns <- lapply(seq_along(outcomes), function(k) lapply(matrices, function(x) unname(x[, k])))
  labels <- outer(names(matrices), outcome_suffixes(outcomes), paste0)
  rlang::set_names(unlist(columns, recursive = FALSE), labels)
}

#' @describeIn outcome_columns Those suffixes.
#' @noRd
outcome_suffixes <- function(outcomes) {
  if (length(outcomes) > 1) paste0("_", outcomes) else ""
}
