# The C++ code takes a `model`, `data` and a `prior`. Fitting is done on whitened designs, and all
# that follows it on the user's.

#' What the samplers need
#' @param cohort The result of `read_membership_cohort()`.
#' @param arguments The checked arguments of `mixed_membership()`.
#' @param persistent Whether the model has persistence.
#' @noRd
membership_inputs <- function(cohort, arguments, persistent = isTRUE(arguments$persistence)) {
  values <- cohort$values
  states <- lengths(item_states(cohort))
  end_states <- find_end_states(cohort)
  # With one profile there are no weights to explain.
  covariates <- if (arguments$profiles > 1) colnames(values$membership) else character()
  model <- list(
    profiles = arguments$profiles, states = unname(states),
    items = if (length(states) > 1) names(states),
    terms = ncol(values$trajectory) - 1L, covariates = length(covariates),
    survival = !is.null(arguments$survival), events = event_model(cohort, arguments),
    term_names = colnames(values$trajectory), covariate_names = covariates
  )
  model <- c(model, persistence_model(cohort, persistent, end_states))
  model$table <- membership_table(model)
  size <- length(model$table$name)
  check_limit(size, 1000, "parameters")
  check_memory(4 * size * arguments$chains * arguments$draws, "Keeping the draws")
  # `basis` turns a profile's coefficients of the whitened designs into those of the given ones.
  basis <- diag(size / model$profiles)
  for (block in c("trajectory", if (model$covariates > 0) "membership")) {
    rows <- block_rows(model$table, block)
    root <- invert_root(design_root(values[[block]]))
    basis[rows, rows] <- diag(length(rows) / nrow(root)) %x% root
    cohort$values[[block]] <- values[[block]] %*% root
  }
  effects <- profile_rows(model)$hazard
  basis[cbind(effects, effects)] <- 1 / model$events$sd
  data <- membership_data(cohort, model, arguments, scaled = TRUE)
  exits <- data$follow_up$exit[values$exit > model$events$start]
  list(
    model = model, data = data, basis = basis,
    time_slopes = drop(stats::cor(data$terms, values$time)),
    prior = encode_priors(complete_priors(arguments$priors, persistent), model, basis, exits),
    # Where profiles are compared (see src/membership/relabel.h).
    probes = list(
      terms = take_rows(data$terms, thin_evenly(order(values$time), 64)),
      times = thin_evenly(sort(as.double(exits)), 16)
    )
  )
}

#' A cohort as the C++ code reads it
#' @inheritParams membership_inputs
#' @param model A model.
#' @inheritParams follow_up_arrays
#' @noRd
membership_data <- function(cohort, model, arguments, scaled = FALSE) {
  values <- cohort$values
  if (isFALSE(arguments$delayed_entry)) cohort$values$entry[] <- -Inf
  # Without an outcome, every item is to be seen at every visit.
  states <- matrix(0L, sum(cohort$visits), length(model$states))
  if (!is.null(values$outcome)) states[] <- state_codes(cohort) - 1L
  list(
    visits = cohort$visits, states = replace(states, is.na(states), -1L),
    times = as.double(values$time),
    terms = values$trajectory[, -1, drop = FALSE],
    covariates = values$membership[, seq_len(model$covariates), drop = FALSE],
    follow_up = follow_up_arrays(model$events, cohort, scaled)
  )
}

#' Some of the people, or some of the visits
#' @param data The result of `membership_data()`.
#' @param people Indices.
#' @param keep A logical per visit, or `TRUE`.
#' @noRd
subset_membership_data <- function(data, people = seq_along(data$visits), keep = TRUE) {
  person <- rep.int(people, data$visits[people])
  rows <- rows_of_people(data$visits, people)
  kept <- if (isTRUE(keep)) TRUE else keep[rows]
  rows <- rows[kept]
  list(
    visits = tabulate(match(person[kept], people), length(people)),
    states = data$states[rows, , drop = FALSE], times = data$times[rows],
    terms = data$terms[rows, , drop = FALSE], covariates = data$covariates[people, , drop = FALSE],
    follow_up = take_follow_up(data$follow_up, people)
  )
}
