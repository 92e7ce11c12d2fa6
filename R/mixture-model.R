#' The parts of a cohort that a growth mixture reads
#' @param arguments The checked arguments of [growth_mixture()].
#' @noRd
mixture_parts <- function(arguments) {
  c(list(
    outcome = outcome_part(arguments$formula, several = TRUE),
    fixed = design_part(arguments$formula),
    random = design_part(arguments$random),
    membership = design_part(arguments$membership, per = "person"),
    level = if (!is.null(arguments$residual_by)) {
      value_part(as.name(arguments$residual_by), "category")
    }
  ), survey_parts(arguments))
}

#' All that is fixed about a model before it is fitted
#'
#' @inheritParams mixture_parts
#' @param cohort The cohort being fitted.
#' @param own The positions of the fixed design's class-specific columns.
#' @return A list: the parameter `table`, `shape` and `scaling` that C++ reads; `own`, and the
#'   `shared` columns; `own_in_span`, where the former are among the random effects' columns
#'   followed by the rest of them; the `labels` of each design; the user's `constraints`; the
#'   outcomes' `families`; any `events`; and the forms of `covariance`, `outcomes`, `serial` and
#'   `diagonal`. The shape counts random effects over all outcomes, and the rest for each.
#' @noRd
mixture_model <- function(arguments, cohort, own = class_specific_columns(arguments, cohort)) {
  values <- cohort$values
  labels <- list(
    fixed = colnames(values$fixed), random = colnames(values$random),
    membership = colnames(values$membership), level = levels(values$level)
  )
  is_random <- function(j) {
    twin <- match(labels$fixed[j], labels$random)
    if (!is.na(twin) && identical(values$fixed[, j], values$random[, twin])) twin else NA_integer_
  }
  own_in_span <- vapply(own, is_random, integer(1))
  effects <- ncol(values$random)
  own_in_span[is.na(own_in_span)] <- effects + seq_len(sum(is.na(own_in_span)))

  families <- resolve_families(arguments$family, cohort, "bounded")
  shared <- setdiff(seq_along(labels$fixed), own)
  outcomes <- arguments$outcomes %||% "correlated"
  if (outcomes != "common") effects <- effects * length(families)
  shape <- list(
    classes = arguments$classes, shared = length(shared), own = length(own), effects = effects,
    levels = max(1, length(labels$level)), predictors = ncol(values$membership),
    class_residual = arguments$residual == "class" && !all(is_binary(families))
  )
  model <- list(
    shape = shape, own = own, shared = shared, own_in_span = own_in_span,
    labels = labels, constraints = arguments$constraints, families = families,
    events = event_model(cohort, arguments), outcomes = outcomes,
    serial = arguments$serial %||% "none", diagonal = isTRUE(arguments$diagonal) && effects > 1
  )
  model$covariance <- choose_covariance(arguments$covariance, model)
  check_mixture_shape(model)
  check_each_outcome(model, cohort)
  check_distinct_outcomes(values$outcome)
  model$table <- mixture_table(model, strict = TRUE)
  check_mixture_size(model, cohort)
  arrays <- mixture_arrays(model, cohort)
  # The scores themselves are scaled first, so that any that the formula gives exactly are refused.
  model$scaling <- mixture_scaling(model, arrays, arguments$threads)
  if (has_latent_scale(families)) {
    arrays$outcome <- stand_in_scores(families, arrays$outcome)
    model$scaling <- mixture_scaling(model, arrays, arguments$threads)
  }
  model
}

# By default each class has its own covariance of the random effects only if it has no more entries.
most_class_moments <- 6

#' How the covariance of the random effects differs by class
#' @param asked The user's `covariance`.
#' @param model A model, without it.
#' @noRd
choose_covariance <- function(asked, model) {
  if (model$shape$effects == 0) {
    return("shared")
  }
  asked %||% if (length(
    covariance_pairs(model)$row
  ) > most_class_moments) "proportional" else "class"
}

#' Which columns of the fixed design differ by class
#' @inheritParams mixture_model
#' @noRd
class_specific_columns <- function(arguments, cohort) {
  parts <- cohort$blueprint$parts
  available <- term_keys(parts$fixed$terms)
  design <- cohort$values$fixed
  if (is.null(arguments$mixture)) {
    terms <- default_class_terms(cohort, arguments$classes)
  } else {
    wanted <- stats::terms(arguments$mixture)
    absent <- setdiff(term_keys(wanted), available)
    if (length(absent) > 0) {
      stop_input(c(
        "The {.arg mixture} term{?s} {.val {absent}} {?is/are} not in the formula.",
        i = "Write each term that differs by class in the formula too, and in the same way."
      ))
    }
    terms <- c(if (attr(wanted, "intercept") == 1) 0, match(term_keys(wanted), available))
  }
  own <- which(attr(design, "assign") %in% terms)
  if (0 %in% terms && attr(parts$fixed$terms, "intercept") == 0) {
    check_class_intercepts(design, own, arguments$mixture)
  }
  own
}

#' The positions of the terms that differ by class by default, with 0 for the intercept
#' @inheritParams mixture_model
#' @param classes The number of classes.
#' @noRd
default_class_terms <- function(cohort, classes) {
  parts <- cohort$blueprint$parts
  axis <- cohort$blueprint$time
  if (classes > 1 && length(axis$candidates) > 0) {
    stop_unclear_time(axis$candidates, "Or list in {.arg mixture} the terms that differ by class.")
  }
  of_time <- which(is_time_term(parts$fixed, axis))
  width <- sum(attr(cohort$values$fixed, "assign") %in% c(0, of_time)) + ncol(cohort$values$random)
  # One class needs no terms of its own, so it is not held to the limit on them.
  if (classes == 1 && width > mixture_limits$span) of_time <- integer()
  c(0, of_time, which(term_keys(parts$fixed$terms) %in% term_keys(parts$random$terms)))
}

#' Refuse classes that are meant to differ in level, in a formula with no intercept to carry that
#' @param design The fixed design, which has no intercept.
#' @param own Its class-specific columns.
#' @param mixture The user's argument.
#' @noRd
check_class_intercepts <- function(design, own, mixture) {
  has_level <- function(x) max(abs(stats::.lm.fit(x, rep(1, nrow(x)))$residuals)) < 1e-8
  written <- !is.null(mixture) && grepl("(~ ?|[+] )1($| [+])", deparse1(mixture))
  if (!has_level(design[, own, drop = FALSE]) && (written || has_level(design))) {
    stop_input(c(
      "The classes are to differ in their intercepts, but the formula has none.",
      i = "Remove its {.code 0} or {.code - 1}. Or, for classes that start alike, give
           {.arg mixture} a {.code 0} too, as in {.code mixture = ~ 0 + time}."
    ))
  }
}

#' A cohort's values as C++ reads them
#' @param model The result of `mixture_model()`.
#' @param cohort The fit's cohort, or one of new data.
#' @noRd
mixture_arrays <- function(model, cohort) {
  values <- cohort$values
  extra <- model$own[model$own_in_span > length(model$labels$random)]
  list(
    visits = cohort$visits,
    outcome = values$outcome %||% numeric(),
    time = if (model$serial == "none") numeric() else as.double(values$time),
    fixed = values$fixed,
    columns = c(model$own, model$shared) - 1L,
    span = cbind(values$random, values$fixed[, extra, drop = FALSE]),
    own_in_span = model$own_in_span - 1L,
    level = if (is.null(values$level)) integer(length(cohort$rows)) else unclass(values$level) - 1L,
    membership = values$membership,
    weights = person_weights(cohort),
    follow_up = follow_up_arrays(model$events, cohort)
  )
}

#' The same model with another number of classes, and the constraints on those that it has
#' @inheritParams mixture_arrays
#' @param classes A count.
#' @noRd
with_classes <- function(model, classes) {
  model$shape$classes <- classes
  model$table <- mixture_table(model)
  model
}

#' What C++ takes to evaluate, search or simulate
#' @inheritParams mixture_arrays
#' @param plan The result of `mixture_plan()`.
#' @noRd
mixture_inputs <- function(model, cohort, plan) {
  list(
    model = model, arrays = mixture_arrays(model, cohort), plan = plan,
    constraints = mixture_constraints(model)
  )
}
