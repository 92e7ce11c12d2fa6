#' Who is in each class, and what becomes of them
#'
#' @description
#' `class_predictors()` regresses the classes of a growth mixture on covariates, and gives adjusted
#' odds ratios. `class_outcome()` regresses a later outcome on the classes and on covariates, and
#' gives differences in means, odds ratios or hazard ratios.
#'
#' The classes stay as they were fitted. Unlike a regression on each person's most likely class,
#' which understates effects, these allow for not knowing who is in which class. Their standard
#' errors also allow for the classes having been estimated.
#'
#' @details
#' This is the two-step method of Bakk and Kuha (2018). It holds the parameters of the scores, and
#' maximises the full likelihood over the rest. Any `membership` covariates of the fit are replaced
#' by those of `class_predictors()`. `class_outcome()` keeps them, and lets the classes also depend
#' on its own covariates, so that those are adjusted for as confounders, and on any time of entry.
#' The fit's sampling weights and design are used. People who lack a variable are left out, with a
#' message.
#'
#' A number is taken as normal within each class, with that class's own variance. For a very skewed
#' one, transform it or use [class_table()]. Hazards are proportional across the classes, and
#' under delayed entry the model says nothing of the time before it.
#'
#' Scores that come after an event make the classes predict it by construction, and
#' `class_outcome()` warns of them if a column of the fitted data has the visits' times on the
#' event's scale. Fit the classes to the earlier scores, or give the fitter `survival`.
#'
#' @param fit A fit from [growth_mixture()], with two classes or more.
#' @param formula For `class_predictors()`, per-person covariates, as in `~ sex + education`. For
#'   `class_outcome()`, the same with an outcome on the left: a number, a yes or no, or [events] as
#'   in `Surv(entry, exit, died) ~ sex`.
#' @param reference The class that the others are compared with.
#' @param data A data frame with the id and the variables. The default is the one that was fitted.
#' @inheritParams growth_mixture
#' @return A `class_regression`: see [class_regression_methods]. In `class_predictors()`,
#'   `class2:sex` is a log odds ratio of class 2 against the reference. In `class_outcome()`,
#'   `class2` is that class's difference from the reference.
#' @references Bakk Z, Kuha J (2018). Two-step estimation of models between latent classes and
#'   external variables. *Psychometrika* 83, 871-892.
#' @examples
#' fit <- growth_mixture(cognition ~ time, simulated_autopsy, "id", 2, random = ~time, seed = 1)
#' class_predictors(fit, ~ age + educ)
#' tidy(class_outcome(fit, tangles ~ age), conf.int = TRUE)
#' @family growth mixtures
#' @concept mixture
#' @export
class_predictors <- function(fit, formula, reference = 1, data = NULL) {
  fit <- check_classes(fit, reference)
  parts <- list(covariates = design_part(check_formula(formula, 1), "person", intercept = FALSE))
  cohort <- read_class_variables(fit, data, parts)
  estimate_regression(fit, cohort, list(kind = "none"), formula, reference)
}

#' @rdname class_predictors
#' @export
class_outcome <- function(fit, formula, reference = 1, data = NULL, hazard = "weibull",
                          hazard_knots = NULL, origin = 0) {
  fit <- check_classes(fit, reference)
  timed <- rlang::is_call(check_formula(formula, 2)[[2]], c("Surv", "illness_death"))
  arguments <- check_event_arguments(
    if (timed) formula, hazard, "proportional", hazard_knots, "keep", origin
  )
  check_idle(
    intersect(idle_event_arguments(arguments), names(formals())),
    if (timed) when_events_idle(arguments) else "unless the outcome is an event"
  )
  parts <- if (timed) {
    survival_parts(formula)
  } else {
    list(
      result = value_part(formula[[2]], "any", "person", environment(formula)),
      covariates = design_part(formula, "person", intercept = FALSE)
    )
  }
  cohort <- read_class_variables(fit, data, parts)
  check_new_outcome(fit, cohort)
  if (!timed) {
    return(estimate_regression(fit, cohort, measured_outcome(cohort), formula, reference))
  }
  cohort <- check_class_events(fit, cohort, arguments)
  outcome <- list(kind = "event", events = event_model(cohort, arguments))
  estimate_regression(fit, cohort, outcome, formula, reference)
}

#' Check a fit whose classes are to be regressed, and return it
#' @inheritParams class_predictors
#' @noRd
check_classes <- function(fit, reference) {
  fit <- check_people(check_fit(fit, "growth_mixture"))
  if (fit$model$shape$classes == 1) stop_input("{.arg fit} has only one class.")
  if (!fit$converged) {
    stop_input("The classes of a fit that did not converge cannot be used. Printing it says why.")
  }
  check_count(reference, upper = fit$model$shape$classes)
  fit
}

#' A cohort of those of a fit's people who have some per-person parts
#' @inheritParams class_predictors
#' @param parts The parts.
#' @return A cohort, with each person's position `in_fit`.
#' @noRd
read_class_variables <- function(fit, data, parts) {
  data <- plain_data_frame(source_data(fit, data))
  id <- fit$cohort$blueprint$id
  people <- read_people(data, id)
  ours <- format_ids(people$ids) %in% format_ids(fit$cohort$ids)
  if (sum(ours) < length(fit$cohort$ids)) {
    absent <- sort(setdiff(format_ids(fit$cohort$ids), format_ids(people$ids)))
    stop_input("{.arg data} lacks {length(absent)} of the fit's people: {list_some(absent)}.")
  }
  cohort <- read_cohort(vctrs::vec_slice(data, ours[people$person] %in% TRUE), id, parts)
  check_not_fitted(
    part_columns(cohort$blueprint$parts[c("covariates", "hazard")]),
    part_columns(fit$cohort$blueprint$parts[c("status", "first_ill")])
  )
  cohort$in_fit <- match_people(list(cohort = cohort), fit)
  cohort
}

#' Refuse an outcome that the classes were fitted to
#' @inheritParams class_predictors
#' @param cohort The result of `read_class_variables()`.
#' @noRd
check_new_outcome <- function(fit, cohort) {
  outcomes <- function(x) part_columns(x$blueprint$parts[c("result", "status", "first_ill")])
  others <- part_columns(fit$cohort$blueprint$parts[c("membership", "exit")])
  check_not_fitted(outcomes(cohort), c(outcomes(fit$cohort), others))
}

#' @describeIn check_new_outcome The same for any `columns`, given those that were `fitted`.
#' @noRd
check_not_fitted <- function(columns, fitted) {
  repeated <- intersect(columns, fitted)
  if (length(repeated) > 0) {
    stop_input(c(
      "The classes were fitted to {.val {repeated}}, so it would count twice.",
      i = "Read its relation to the classes from the fit, or fit them without it."
    ))
  }
}

#' The `kind` of an outcome that is no event, its `values`, and their `centre` and `sd`
#' @inheritParams check_new_outcome
#' @noRd
measured_outcome <- function(cohort) {
  values <- cohort$values$result
  label <- part_label(cohort, "result")
  if (nlevels(values) > 2 || NCOL(values) > 1) {
    stop_input(c(
      "{.val {label}} must be a number, a yes or no, or an event.",
      i = "Compare it with one of its categories, or see {.fn class_table}."
    ))
  }
  if (length(unique(values)) < 2) stop_constant(label, values[1])
  if (is.factor(values) || all(values %in% 0:1)) {
    yes <- as.double(values) - is.factor(values)
    return(list(kind = "binary", values = yes, centre = 0, sd = 1, level = levels(values)[2]))
  }
  if (length(unique(values)) == 2) {
    stop_input(
      "{.val {label}} has two values. Write it as a yes or no, as in {.code x == {max(values)}}."
    )
  }
  c(list(kind = "normal", values = values), column_scaling(values))
}

#' Check an outcome's events, against the fit's visits where a column puts those on the same scale
#' @inheritParams check_new_outcome
#' @param arguments The result of `check_event_arguments()`.
#' @return The cohort, with its follow-up complete.
#' @noRd
check_class_events <- function(fit, cohort, arguments) {
  cohort$blueprint$follow_up <- follow_up_rules(arguments, first_visit_enters = FALSE)
  cohort <- in_visit_units(cohort)
  visits <- fit$cohort
  people <- match(seq_along(visits$ids), cohort$in_fit)
  fates <- lapply(cohort$values[c("exit", "status")], `[`, people)
  time <- if (!is.null(visits$values$time)) suitable_clocks(source_data(fit), visits, fates)[1][[1]]
  # With no visits to go by, exits that all lie far from the origin are taken for ages.
  earliest <- min(cohort$values$exit)
  by_exits <- if (earliest > stats::median(cohort$values$exit) / 2) earliest else arguments$origin
  first <- time[first_visits(visits)][cohort$in_fit] %||% rep(by_exits, length(cohort$ids))
  check_entry_given(cohort, first)
  cohort <- complete_follow_up(cohort)
  spells <- spells_of(cohort$values)[seq_along(cohort$ids), ]
  event <- ifelse(
    spells$hazard > 0, pmin(cohort$values$first_ill %||% Inf, cohort$values$exit, na.rm = TRUE), Inf
  )
  late <- sum(is_later(time[last_visits(visits)][cohort$in_fit] %||% -Inf, event))
  if (late > 0) {
    warn_cogtraj(c(
      "{late} {?person has/people have} scores after their event, which make the classes predict it
       by construction.",
      i = "Fit the classes to the earlier scores alone, or give {.fn growth_mixture} this formula as
           {.arg survival}."
    ), "cogtraj_warning_after_event")
  }
  cohort
}
