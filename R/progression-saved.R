# nolint start: object_name_linter. These are methods of generics in fit-*.R.

#' @export
upgrade_fit.disease_progression <- function(fit) {
  fit <- NextMethod()
  fit$arguments$rate_origin <- fit$model$rate_origin <- fit$rate_origin <- 0
  fit$arguments$control$asymptotes_at <- fit$model$control$asymptotes_at <- "zero"
  # This note of format 1 gave advice that was often untrue.
  if (!fit$curved) fit$notes[1] <- no_curvature_text
  fit
}

#' @export
summarise_people.disease_progression <- function(fit) {
  cohort <- fit$cohort
  spans <- cohort$values$time[last_visits(cohort)] - cohort$values$time[first_visits(cohort)]
  list(follow_up = stats::median(spans[spans > 0]))
}

#' @export
idle_arguments.disease_progression <- function(fit, arguments) {
  c(
    if (!identical(arguments$curve, "spline")) "slopes",
    if (!identical(arguments$curve, "logistic")) "asymptotes"
  )
}

# nolint end
