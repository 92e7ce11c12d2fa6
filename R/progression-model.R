# The C++ code works on centred and scaled data, with the parameters that src/progression/model.h
# describes. Here those are called `parameters`; what users see are the `coefficients`.

progression_designs <- c("stage", "rate", "level")

# In the order of CurveKind in C++.
progression_curves <- c("exponential", "logistic", "spline")

# As kMostAsymmetry and kLeastCurvature in C++.
most_asymmetry <- 10
least_curvature <- 1e-3

#' The model's shape, and how it scales the data
#' @param cohort A cohort read with `progression_parts()`.
#' @param arguments The fitter's checked arguments.
#' @noRd
progression_model <- function(cohort, arguments) {
  values <- cohort$values
  scaling <- lapply(values[c("outcome", "time", progression_designs)], column_scaling)
  entry <- values$time[first_visits(cohort)]
  model <- list(
    outcomes = colnames(values$outcome), scored = cohort_summarise_columns(values$outcome)$count,
    terms = lapply(values[progression_designs], colnames), scaling = scaling,
    mean_time = scaling$time$centre / scaling$time$spread,
    mean_stage = scaling$stage$centre / scaling$stage$spread, usual_entry = stats::median(entry),
    brownian = arguments$brownian, slopes = arguments$slopes, control = arguments$control,
    asymptotes = check_asymptotes(arguments$asymptotes, colnames(values$outcome)),
    rate_origin = as.double(arguments$rate_origin) / scaling$time$spread,
    direction = rep(1, ncol(values$outcome))
  )
  model <- with_curve(model, arguments$curve)
  check_progression_size(model, cohort)
  model
}

#' The mean and standard deviation of each column; an intercept is left as it is
#' @param x A numeric vector or matrix.
#' @noRd
column_scaling <- function(x) {
  found <- cohort_summarise_columns(x)
  constant <- found$least == found$most
  extreme <- which(!constant & !(found$sd > 1e-100 & found$sd < 1e100) %in% TRUE)
  if (length(extreme) > 0) {
    stop_input(
      "{.val {colnames(x)[extreme[1]] %||% 'time'}} is too large or small to use. Rescale it."
    )
  }
  list(centre = replace(found$mean, constant, 0), spread = replace(found$sd, constant, 1))
}

#' A model with the given curve, and the positions of its parameters in `at`
#'
#' An outcome's parameters are a column of each matrix in `at`.
#'
#' @param model A model.
#' @param curve One of `progression_curves`.
#' @noRd
with_curve <- function(model, curve) {
  model$curve <- curve
  model$curve_code <- match(curve, progression_curves) - 1L
  model$shape_terms <- c(0L, 2L, model$slopes)[model$curve_code + 1]
  count <- length(model$outcomes)
  sizes <- c(
    location = 1, shape = model$shape_terms, lengths(model$terms[c("rate", "level")]),
    loading = 1, brownian = 1, noise = 1
  )
  shared <- length(model$terms$stage) + 1
  own <- matrix(shared + seq_len(sum(sizes) * count), ncol = count)
  roles <- rep(names(sizes), sizes)
  model$at <- c(
    list(stage = seq_len(shared - 1), shift = shared),
    lapply(rlang::set_names(names(sizes)), function(role) own[roles == role, , drop = FALSE]),
    list(factor = max(own) + seq_len(count * (count + 1) / 2))
  )
  model$size <- max(model$at$factor)
  model
}

#' The position of each outcome's diagonal entry in the factor of the levels' covariance
#' @param model A model.
#' @noRd
factor_diagonal <- function(model) {
  model$at$factor[cumsum(seq_along(model$outcomes))]
}

#' A cohort's visits as C++ reads them, with the scaling that it applies
#' @param model A model.
#' @param cohort A cohort, of which only `visits` and `values` are used.
#' @noRd
progression_visits <- function(model, cohort) {
  time <- model$scaling$time
  list(
    counts = as.integer(cohort$visits), values = cohort$values[names(model$scaling)],
    scaling = model$scaling, usual_entry = (model$usual_entry - time$centre) / time$spread
  )
}

#' A matrix whose columns span the directions in which the parameters may move
#' @param model A model.
#' @param held Positions of further parameters that stay at their starting values.
#' @noRd
progression_freedom <- function(model, held = integer()) {
  at <- model$at
  freedom <- diag(model$size)
  held <- c(held, if (!model$brownian) at$brownian)
  if (model$curve == "spline") held <- c(held, at$location, at$rate[1, ])
  if (model$curve == "logistic") {
    # The level covariates are centred, so these are their values where the asymptotes hold.
    zeros <- -(model$scaling$level$centre / model$scaling$level$spread)[-1]
    start <- c(1, zeros * (model$control$asymptotes_at == "zero"))
    for (k in seq_along(model$outcomes)) {
      fixed <- !is.na(model$asymptotes[, k])
      if (fixed[1]) freedom[at$level[1, k], at$level[, k]] <- -start
      if (fixed[2] && !fixed[1]) freedom[at$shape[1, k], at$level[, k]] <- -start
      held <- c(held, c(at$level[1, k], at$shape[1, k])[fixed])
    }
  }
  freedom[, setdiff(seq_len(model$size), held), drop = FALSE]
}
