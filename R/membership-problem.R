# The C++ code takes a `model` (its dimensions), `data` and a `prior`. Its parameters are a matrix
# with a column per profile, and rows as `parameter_rows()` lists them. Fitting is done on whitened
# designs, and all that follows it on the user's.

#' What the samplers need
#' @param cohort The result of `read_membership_cohort()`.
#' @param arguments The checked arguments of `mixed_membership()`.
#' @noRd
membership_problem <- function(cohort, arguments) {
  values <- cohort$values
  # With one profile there are no weights to explain.
  covariates <- if (arguments$profiles > 1) colnames(values$membership) else character()
  model <- list(
    profiles = arguments$profiles, states = nlevels(values$outcome),
    terms = ncol(values$trajectory) - 1L, covariates = length(covariates),
    survival = !is.null(arguments$survival),
    term_names = colnames(values$trajectory), covariate_names = covariates
  )
  size <- length(parameter_names(model))
  check_limit(size, 1000, "parameters")
  check_memory(4 * size * arguments$chains * arguments$draws, "Keeping the draws")
  bases <- lapply(values[c("trajectory", "membership")], whitening)
  cohort$values$trajectory <- values$trajectory %*% bases$trajectory
  cohort$values$membership <- values$membership %*% bases$membership
  data <- membership_data(cohort, arguments)
  list(
    model = model, data = data, bases = bases, end_state = find_end_state(cohort),
    time_slopes = drop(stats::cor(data$terms, values$time)),
    probes = relabelling_probes(data, values$time),
    prior = encode_priors(arguments$priors, model, bases, data)
  )
}

#' The matrix that makes a design's columns, after the intercept, standard and uncorrelated
#'
#' It also turns coefficients of the whitened design into those of the given one.
#' @param design A matrix of full rank whose first column is the intercept.
#' @noRd
whitening <- function(design) {
  means <- colMeans(design)[-1]
  basis <- diag(ncol(design))
  if (length(means) > 0) {
    centred <- design[, -1, drop = FALSE] - rep(means, each = nrow(design))
    upper <- qr.R(qr(centred, tol = 0)) / sqrt(nrow(design))
    basis[-1, -1] <- backsolve(upper * sign(diag(upper)), diag(length(means)))
    basis[1, -1] <- -means %*% basis[-1, -1]
  }
  basis
}

#' A cohort as the C++ code reads it
#' @inheritParams membership_problem
#' @noRd
membership_data <- function(cohort, arguments) {
  values <- cohort$values
  from_origin <- function(time) {
    if (is.null(arguments$survival)) numeric(length(cohort$ids)) else time - arguments$origin
  }
  covariates <- if (arguments$profiles > 1) seq_len(ncol(values$membership)) else integer()
  list(
    visits = cohort$visits, states = as.integer(values$outcome) - 1L,
    terms = values$trajectory[, -1, drop = FALSE],
    covariates = values$membership[, covariates, drop = FALSE],
    entry = from_origin(values$entry) * arguments$delayed_entry, exit = from_origin(values$exit),
    died = values$died %||% numeric(length(cohort$ids))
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
    visits = tabulate(match(person[kept], people), length(people)), states = data$states[rows],
    terms = data$terms[rows, , drop = FALSE], covariates = data$covariates[people, , drop = FALSE],
    entry = data$entry[people], exit = data$exit[people], died = data$died[people]
  )
}

#' The rows of the parameter matrix that each kind of parameter takes
#' @param model A problem's or a fit's model.
#' @noRd
parameter_rows <- function(model) {
  counts <- c(
    trajectory = model$terms + 1, gap = model$states - 2, shape = model$survival,
    scale = model$survival, membership = model$covariates
  )
  split(seq_len(sum(counts)), factor(rep(names(counts), counts), names(counts)))
}

#' The names of the parameter matrix's elements, in a matrix of its shape
#' @inheritParams parameter_rows
#' @noRd
parameter_names <- function(model) {
  stems <- c(
    sprintf("trajectory[%s,", model$term_names), sprintf("gap[%d,", seq_len(model$states - 2)),
    if (model$survival) c("shape[", "scale["), sprintf("membership[%s,", model$covariate_names)
  )
  outer(stems, seq_len(model$profiles), function(stem, k) paste0(stem, k, "]"))
}
