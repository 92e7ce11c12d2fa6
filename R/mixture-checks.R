mixture_limits <- list(
  classes = 20, outcomes = 12, effects = 12, independent_effects = 3, span = 32, levels = 100,
  parameters = 1000
)

#' Check the arguments of [growth_mixture()] that need no data
#' @param arguments A list of all but `data`.
#' @return The list, with its seed and thread count resolved.
#' @noRd
check_mixture_arguments <- function(arguments) {
  optional <- function(name, check, ...) {
    if (!is.null(arguments[[name]])) check(arguments[[name]], ..., name = name)
  }
  check_plain_formula(check_formula(arguments$formula, 2, "formula"), has_random = TRUE)
  arguments$classes <- check_count(arguments$classes, "classes")
  check_limit(arguments$classes, mixture_limits$classes, "classes")
  optional("mixture", check_formula, 1)
  if (!is.null(arguments$mixture)) check_plain_formula(arguments$mixture)
  check_plain_formula(check_formula(arguments$random, 1, "random"), has_random = TRUE)
  check_formula(arguments$membership, 1, "membership")
  optional("covariance", check_choice, c("class", "proportional", "shared"))
  check_choice(arguments$residual, c("class", "shared"), "residual")
  check_choice(arguments$outcomes, c("correlated", "independent", "common"), "outcomes")
  check_choice(arguments$serial, c("none", "ar1", "brownian"), "serial")
  check_limit(count_outcomes(arguments$formula), mixture_limits$outcomes, "outcomes")
  check_flag(arguments$diagonal, "diagonal")
  optional("residual_by", check_name)
  optional("starts", check_count, lower = 0, upper = 1e6)
  optional("finals", check_count, upper = 1e4)
  check_survey_arguments(arguments)
  arguments["constraints"] <- list(check_constraints(arguments$constraints))
  arguments["start"] <- list(check_start(arguments[["start"]]))
  arguments$threads <- resolve_threads(arguments$threads)
  arguments$seed <- resolve_seed(arguments$seed)
  arguments
}

#' @describeIn check_mixture_arguments The names of those that need several outcomes, if there is
#'   one.
#' @noRd
idle_outcome_arguments <- function(arguments) {
  if (count_outcomes(arguments$formula) == 1) "outcomes"
}

#' @describeIn check_mixture_arguments The number of outcomes in a `formula`.
#' @noRd
count_outcomes <- function(formula) {
  left <- rlang::f_lhs(formula)
  if (rlang::is_call(left, "cbind")) length(left) - 1 else 1
}

#' Refuse a model that is past a limit, or whose classes cannot differ
#' @param model A model, with or without its table and scaling.
#' @noRd
check_mixture_shape <- function(model) {
  shape <- model$shape
  check_limit(shape$classes, mixture_limits$classes, "classes")
  each <- length(model$labels$random)
  if (model$outcomes != "independent" || each > mixture_limits$independent_effects) {
    check_limit(shape$effects, mixture_limits$effects, "random effects in all")
  }
  check_limit(shape$levels, mixture_limits$levels, "levels of `residual_by`")
  span <- max(each, model$own_in_span)
  check_limit(span, mixture_limits$span, "random and class-specific columns (see `mixture`)")
  if (length(model$labels$fixed) == 0) stop_input("The formula needs a term or an intercept.")
  if (!identical(model$labels$membership[1], "(Intercept)")) {
    stop_input("{.arg membership} needs its intercept.")
  }
  if (shape$classes > 1 && shape$own == 0 && !has_class_variances(model)) {
    stop_input("Nothing differs by class. Give {.arg mixture} a term, or let a variance differ.")
  }
}

#' @describeIn check_mixture_shape Refuse one that is too large, or that a `cohort` cannot carry.
#' @noRd
check_mixture_size <- function(model, cohort) {
  shape <- model$shape
  span <- max(length(model$labels$random), model$own_in_span)
  parameters <- sum(model$table$reported & is.na(model$table$fixed))
  check_limit(parameters, mixture_limits$parameters, "parameters")
  people <- length(cohort$ids)
  visits <- length(cohort$rows)
  if (sum(!is.na(cohort$values$outcome)) <= parameters || people < 2) {
    stop_input(c(
      "The model has {parameters} parameters, for {visits} visit{?s} of {people} {?person/people}.",
      i = "Use fewer classes or terms."
    ))
  }
  rows <- min(visits, people * shape$levels * (span + shape$shared))
  per_person <- shape$classes * (1 + shape$effects) * 4 + (shape$levels + 1) * span^2
  if (!is.null(cohort$design)) per_person <- per_person + 5 * parameters
  # An integral over the onset of an illness has about 30 times.
  events <- model$events
  per_person <- per_person + sum(2 + 30 * events$illness) * (3 + 2 * NROW(events$basis$taylor))
  by_visit <- rows * (span + shape$shared) / 2
  if (!is_packed(model)) by_visit <- visits * (span + shape$shared + 5 * length(model$families))
  check_memory(by_visit + people * per_person, "This growth mixture")
}

#' Refuse outcomes whose own scores cannot give each of their parameters
#' @inheritParams mixture_arrays
#' @noRd
check_each_outcome <- function(model, cohort) {
  values <- cohort$values
  for (name in names(model$families)[colSums(is.na(values$outcome)) > 0]) {
    scored <- !is.na(values$outcome[, name])
    unseen <- setdiff(levels(values$level), values$level[scored])
    if (length(unseen) > 0) {
      stop_input("{.val {name}} has no score where {.arg residual_by} is {.val {unseen}}.")
    }
    for (design in if (model$outcomes != "common") values[c("fixed", "random")]) {
      found <- qr(design[scored, , drop = FALSE], tol = 1e-9)
      lost <- colnames(design)[found$pivot[seq_len(ncol(design)) > found$rank]]
      if (length(lost) > 0) {
        stop_input(c(
          "The visits that have {.val {name}} cannot give it a coefficient for {.val {lost}}.",
          i = "Leave out that term or that outcome, or use {.code outcomes = \"common\"}."
        ))
      }
    }
  }
}

#' Refuse outcomes that are one score in two forms, which would count its evidence twice
#' @param scores A matrix with a named column for each outcome.
#' @noRd
check_distinct_outcomes <- function(scores) {
  if (ncol(scores) == 1) {
    return()
  }
  # An outcome may be constant where another is known.
  correlations <- suppressWarnings(stats::cor(scores, use = "pairwise.complete.obs"))
  same <- abs(correlations) > 1 - 1e-9 & crossprod(!is.na(scores)) > 10 & upper.tri(correlations)
  pair <- colnames(scores)[utils::head(which(same, arr.ind = TRUE), 1)]
  if (length(pair) > 0) stop_input("{.val {pair}} are the same scores. Leave one out.")
}

#' Whether any variance differs by class
#' @param model A model.
#' @noRd
has_class_variances <- function(model) {
  model$covariance != "shared" || model$shape$class_residual
}
