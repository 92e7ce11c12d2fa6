#' Why one growth mixture is not a special case of another
#'
#' @param smaller,larger Fits of the same outcome on the same rows.
#' @return A phrase, or `NULL` if they are nested.
#' @noRd
nesting_fault <- function(smaller, larger) {
  people <- match_people(larger, smaller)
  # Totals by person do not depend on the order of rows.
  totals <- function(fit, part) {
    values <- fit$cohort$values[[part]]
    if (!is.matrix(values)) values <- cbind(value = as.double(unclass(values)))
    if (part == "membership") values else rowsum(cbind(values, values^2), fit$cohort$person)
  }
  contains <- function(part) {
    inner <- totals(smaller, part)
    outer <- totals(larger, part)
    key <- function(x) make.unique(as.character(colnames(x)))
    columns <- match(key(inner), key(outer))
    !anyNA(columns) && isTRUE(all.equal(c(inner[people, ]), c(outer[, columns])))
  }
  own <- function(fit) fit$model$labels$fixed[fit$model$own]
  sampling <- function(fit) unlist(fit$arguments[c("cluster", "strata")])
  variety <- function(fit) match(fit$model$covariance, c("shared", "proportional", "class"))
  processes <- function(fit) c(names(fit$model$families), count_processes(fit$model))
  small <- smaller$model$shape
  large <- larger$model$shape
  single <- small$classes == 1

  holds <- c(
    "it has more classes" = small$classes <= large$classes,
    "their families differ" = has_same_families(smaller, larger),
    "its hazards are not a special case of the other's" = has_nested_hazards(smaller, larger),
    "their weights differ" = has_same_weights(smaller, larger),
    "their clusters or strata differ" = identical(sampling(smaller), sampling(larger)),
    "it frees what the other constrains" = keeps_constraints(smaller, larger),
    "it has fixed effects that the other lacks" = contains("fixed"),
    "it has random effects that the other lacks" = small$effects == 0 || contains("random"),
    "its random effects are correlated, and the other's are not" =
      has_nested_correlations(smaller$model, larger$model),
    "their outcomes are in another order, or only one has a common process" =
      identical(processes(smaller), processes(larger)),
    "its serial correlation differs" = smaller$model$serial %in% c("none", larger$model$serial) &&
      (smaller$model$serial == "none" || contains("time")),
    "its `residual_by` differs" = small$levels == 1 || (large$levels > 1 && contains("level")),
    "it has class-specific terms that the other lacks" =
      single || all(own(smaller) %in% own(larger)),
    "it has membership covariates that the other lacks" = single || contains("membership"),
    "more of its variances differ by class" = single ||
      (variety(smaller) <= variety(larger) && small$class_residual <= large$class_residual)
  )
  if (!all(holds)) names(holds)[!holds][1]
}

#' Whether one model's random effects are correlated wherever another's are
#' @param small,large Models.
#' @noRd
has_nested_correlations <- function(small, large) {
  within <- length(small$labels$random) < 2 || small$diagonal >= large$diagonal
  within && has_correlated_outcomes(small) <= has_correlated_outcomes(large)
}
