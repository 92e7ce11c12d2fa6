# A process is a linear mixed model. Each outcome has its own, unless all measure a common one.
#
# Curves and forecasts are worked out for one outcome at a time, from a fit that is a view of it.

#' The number of a model's processes
#' @param model A model.
#' @noRd
count_processes <- function(model) {
  if (model$outcomes == "common") 1L else length(model$families)
}

#' @describeIn count_processes Whether it is of the simple form that `Shape::packs()` describes.
#' @noRd
is_packed <- function(model) {
  length(model$families) == 1 && model$serial == "none" && model$shape$effects <= 3
}

#' @describeIn count_processes The `label` and `process` of each random effect, and its full `name`.
#' @noRd
effect_labels <- function(model) {
  label <- rep(as.character(model$labels$random), count_processes(model))
  process <- rep(seq_len(count_processes(model)), each = length(model$labels$random))
  prefixes <- if (count_processes(model) > 1) paste0(names(model$families), ":") else ""
  list(label = label, process = process, name = paste0(prefixes[process], label, recycle0 = TRUE))
}

#' A fit as a view of one outcome
#' @param fit A growth mixture.
#' @param outcome Its position.
#' @noRd
view_outcome <- function(fit, outcome) {
  replace(fit, "viewed", outcome)
}

#' @describeIn view_outcome The position of the outcome in view.
#' @noRd
viewed_outcome <- function(fit) {
  fit$viewed %||% 1L
}

#' @describeIn view_outcome A list of what a function of a view gives, named by outcome.
#' @noRd
map_outcomes <- function(fit, compute) {
  positions <- rlang::set_names(seq_along(fit$model$families), names(fit$model$families))
  lapply(positions, function(k) compute(view_outcome(fit, k)))
}

#' @describeIn view_outcome The same for data frames, as one with the outcome's name as `measure`.
#' @noRd
stack_outcomes <- function(fit, compute) {
  tables <- map_outcomes(fit, compute)
  measure <- factor(rep(names(tables), vapply(tables, NROW, integer(1))), names(tables))
  cbind(do.call(rbind, unname(tables)), measure)
}

#' @describeIn view_outcome The positions of a `class`'s parameters in some blocks, for that
#'   outcome.
#' @noRd
viewed_rows <- function(fit, block, class = 1) {
  rows <- block_rows(fit$model$table, block, class)
  rows[fit$model$table$outcome[rows] %in% c(viewed_outcome(fit), NA)]
}

#' @describeIn view_outcome Its one estimate in a block, or `otherwise` if it has none.
#' @noRd
viewed_estimate <- function(fit, block, otherwise) {
  c(fit$estimates[viewed_rows(fit, block)], otherwise)[[1]]
}

#' @describeIn view_outcome Its scores in a `cohort`.
#' @noRd
viewed_scores <- function(fit, cohort = fit$cohort) {
  cohort$values$outcome[, viewed_outcome(fit)]
}

#' Whether each visit has a score of any outcome
#' @param cohort A cohort.
#' @noRd
scored_visits <- function(cohort) {
  rowSums(!is.na(cohort$values$outcome)) > 0
}

#' The lines of a heading on how the outcomes, the random effects and the visits are tied
#' @param fit A growth mixture.
#' @noRd
describe_structure <- function(fit) {
  model <- fit$model
  outcomes <- names(model$families)
  by_default <- is.null(fit$arguments$covariance) && model$shape$classes > 1
  moments <- length(covariance_pairs(model)$row)
  c(
    if (model$outcomes == "common") {
      sprintf("Outcomes: measures of one process, in the units of %s", outcomes[1])
    } else if (has_correlated_outcomes(model)) {
      sprintf("Outcomes: correlated through their %d random effects", model$shape$effects)
    } else if (length(outcomes) > 1) {
      "Outcomes: independent within a class"
    },
    if (by_default && moments > most_class_moments) {
      sprintf(
        "Covariance of the random effects: %s (the default for %d variances and covariances)",
        covariance_forms[[model$covariance]], moments
      )
    },
    switch(model$serial,
      ar1 = "Serial correlation: exp(-decay * time apart), beside the noise",
      brownian = sprintf(
        "Serial correlation: Brownian motion from %s = %g, beside the noise",
        fit$cohort$blueprint$time$column, signif(model$scaling$time[1], 4)
      )
    )
  )
}

#' @describeIn count_processes Whether different outcomes' random effects are correlated.
#' @noRd
has_correlated_outcomes <- function(model) {
  length(model$families) > 1 && model$outcomes == "correlated" && !model$diagonal &&
    model$shape$effects > 0
}
