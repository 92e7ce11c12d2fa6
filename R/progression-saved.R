# nolint start: object_name_linter. These are methods of generics in fit-*.R.

#' @export
upgrade_fit.disease_progression <- function(fit) {
  fit <- NextMethod()
  fit$arguments$rate_origin <- fit$model$rate_origin <- fit$rate_origin <- 0
  fit$arguments$control$asymptotes_at <- fit$model$control$asymptotes_at <- "zero"
  # This note of format 1 gave advice that was often untrue.
  if (!fit$curved) fit$notes[1] <- no_curvature_text

  model <- fit$model
  model$scaling <- lapply(model$scaling, rlang::set_names, c("centre", "sd"))
  model[c("robust", "design_effect", "curve_code", "shape_terms")] <- list(FALSE, 1, NULL, NULL)
  fit$arguments$family <- "gaussian"
  model$families <- resolve_families("gaussian", fit$cohort)
  model[c("random_pace", "subtypes", "known_subtype", "least_width")] <- list(FALSE, 1L, 0L, 0)
  model$scaling$pace <- list(centre = numeric(), sd = numeric())
  fit$arguments[c("pace", "random_pace", "classes")] <-
    list(rlang::new_formula(NULL, 1, baseenv()), FALSE, 1L)
  fit$cohort$values$pace <- fit$cohort$values$stage[, 0, drop = FALSE]
  model <- with_curve(model, model$curve)
  # Format 1 kept the levels' factor row by row, and had no `effects`.
  blocks <- setdiff(names(fit$model$at), "factor")
  factor <- t(model$at$effects[-1, -1])
  rows <- integer(model$size)
  rows[c(unlist(model$at[blocks]), factor[factor > 0])] <- unlist(fit$model$at[c(blocks, "factor")])
  root <- if (!is.null(fit$errors)) take_rows(fit$errors, rows)
  fit[c("estimates", "root")] <- saved_parameters(model, fit$parameters[rows], root)
  fit$model <- model
  fit[c("parameters", "errors", "links")] <- NULL
  fit
}

#' @export
summarise_people.disease_progression <- function(fit) {
  cohort <- fit$cohort
  spans <- cohort$values$time[last_visits(cohort)] - cohort$values$time[first_visits(cohort)]
  list(
    follow_up = stats::median(spans[spans > 0]), indices = class_indices(fit),
    timeline = timeline_range(fit)
  )
}

#' @export
idle_arguments.disease_progression <- function(fit, arguments) {
  c(
    idle_event_arguments(arguments),
    if (!identical(arguments$curve, "spline")) "slopes",
    if (!identical(arguments$curve, "logistic")) "asymptotes"
  )
}

# nolint end
