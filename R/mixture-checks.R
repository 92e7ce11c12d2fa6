mixture_limits <- list(classes = 20, effects = 3, span = 32, levels = 100, parameters = 1000)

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
  check_choice(arguments$covariance, c("class", "proportional", "shared"), "covariance")
  check_choice(arguments$residual, c("class", "shared"), "residual")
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

#' Refuse a model that is past a limit, or whose classes cannot differ
#' @param model A model, with or without its table and scaling.
#' @noRd
check_mixture_shape <- function(model) {
  shape <- model$shape
  check_limit(shape$classes, mixture_limits$classes, "classes")
  check_limit(shape$effects, mixture_limits$effects, "random effects")
  check_limit(shape$levels, mixture_limits$levels, "levels of `residual_by`")
  span <- max(shape$effects, model$own_in_span)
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
  span <- max(shape$effects, model$own_in_span)
  parameters <- sum(model$table$reported & is.na(model$table$fixed))
  check_limit(parameters, mixture_limits$parameters, "parameters")
  people <- length(cohort$ids)
  visits <- length(cohort$rows)
  if (visits <= parameters || people < 2) {
    stop_input(c(
      "The model has {parameters} parameters, for {visits} visit{?s} of {people} {?person/people}.",
      i = "Use fewer classes or terms."
    ))
  }
  rows <- min(visits, people * shape$levels * (span + shape$shared))
  per_person <- shape$classes * (1 + shape$effects)^2 + (shape$levels + 1) * span^2
  if (!is.null(cohort$design)) per_person <- per_person + 5 * parameters
  # An integral over the onset of an illness has about 30 times.
  events <- model$events
  per_person <- per_person + sum(2 + 30 * events$illness) * (3 + 2 * NROW(events$basis$taylor))
  check_memory(rows * (span + shape$shared) / 2 + people * per_person, "This growth mixture")
}

#' Whether any variance differs by class
#' @param model A model.
#' @noRd
has_class_variances <- function(model) {
  model$covariance != "shared" || model$shape$class_residual
}
