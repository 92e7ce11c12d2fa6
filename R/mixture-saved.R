# nolint start: object_name_linter. These are methods of generics in fit-*.R.

#' @export
upgrade_fit.growth_mixture <- function(fit) {
  fit <- NextMethod()
  arguments <- fit$arguments
  # Format 1's default was the terms of `random`, and at least the intercept.
  if (is.null(arguments$mixture)) {
    fit$arguments$mixture <- arguments$random
    if (fit$model$shape$effects == 0) fit$arguments$mixture[[2]] <- 1
  }
  blueprint <- fit$cohort$blueprint
  request <- time_request(NULL, c("fixed", "random"), all.vars(fit$arguments$mixture))
  fit$cohort$blueprint$time <-
    find_time(request, blueprint$parts, fitted_columns(fit), fit$cohort$person, blueprint$constant)

  # Each of its random runs began a search of its own, and the others built on the best of those.
  fresh <- fit$runs$start == "random"
  fit$runs$search <- ifelse(fresh, cumsum(fresh), NA_integer_)
  fit$plan <- resize_plan(fit$plan, fit$plan$starts, if (fit$plan$finals > 0) fit$plan$finals)
  fit$arguments$control$min_class_size <- fit$plan$min_tight_size <- fit$plan$min_class_size

  fit$plan$tolerance <- 1e-6
  fit$arguments$family <- "gaussian"
  fit$model$families <- resolve_families("gaussian", fit$cohort)
  fit$model[c("outcomes", "serial", "diagonal")] <- list("correlated", "none", FALSE)
  fit$model$scaling[c("centres", "directions", "time")] <- list(numeric(), numeric(), c(0, 1))
  fit$model$table <- mixture_table(fit$model)
  names(fit$estimates) <- fit$model$table$name
  fit$root <- mixture_slopes(fit$model, fit$point, symmetric_root(fit$point_covariance))
  fit[c("terms", "links", "point", "point_covariance", "inverse_information", "robust")] <- NULL
  fit
}

#' @export
idle_arguments.growth_mixture <- function(fit, arguments) {
  c(idle_event_arguments(arguments), idle_outcome_arguments(arguments))
}

#' @export
summarise_people.growth_mixture <- function(fit) {
  waves <- wave_times(fit)
  list(
    classes = class_sizes(fit), sizes = colSums(fit$people$posterior),
    indices = class_indices(fit), classification = mean_posteriors(fit),
    spoiled = length(fit$people$spoiled) > 0,
    selection = entry_cautions(fit), curves = printed_class_curves(fit),
    waves = if (!is.null(waves)) waves[waves$people >= few_people, ],
    visits = stats::quantile(fit$cohort$visits, c(0, 1, 0.5), names = FALSE)
  )
}

# nolint end
