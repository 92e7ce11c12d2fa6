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
    outcomes = colnames(values$outcome), scored = colSums(!is.na(values$outcome)),
    terms = lapply(values[progression_designs], colnames), scaling = scaling,
    mean_time = scaling$time$centre / scaling$time$spread,
    mean_stage = scaling$stage$centre / scaling$stage$spread, usual_entry = stats::median(entry),
    brownian = arguments$brownian, slopes = arguments$slopes, control = arguments$control,
    asymptotes = check_asymptotes(arguments$asymptotes, arguments$curve, colnames(values$outcome)),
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
  x <- as.matrix(x)
  moments <- vapply(seq_len(ncol(x)), function(j) {
    column <- x[, j]
    spread <- stats::sd(column, na.rm = TRUE)
    constant <- isTRUE(spread == 0) && all(column == column[1])
    if (!constant && !isTRUE(spread > 1e-100 && spread < 1e100)) {
      stop_input("{.val {colnames(x)[j] %||% 'time'}} is too large or small to use. Rescale it.")
    }
    if (constant) c(0, 1) else c(mean(column, na.rm = TRUE), spread)
  }, numeric(2))
  list(centre = moments[1, ], spread = moments[2, ])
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

#' The fixed asymptotes as a matrix of two rows and a column per outcome, with `NA` for free ones
#' @param asymptotes,curve The fitter's arguments.
#' @param outcomes The outcomes' names.
#' @noRd
check_asymptotes <- function(asymptotes, curve, outcomes) {
  fixed <- matrix(NA_real_, 2, length(outcomes), dimnames = list(NULL, outcomes))
  if (is.null(asymptotes)) {
    return(fixed)
  }
  if (curve != "logistic") stop_input("{.arg asymptotes} needs {.code curve = \"logistic\"}.")
  if (!is.list(asymptotes) && length(outcomes) == 1) {
    asymptotes <- rlang::set_names(list(asymptotes), outcomes)
  }
  is_pair <- function(x) {
    length(x) == 2 && all(is.na(x) | (is.numeric(x) & is.finite(x))) && !isTRUE(x[1] == x[2])
  }
  if (!all(rlang::names2(asymptotes) %in% outcomes, vapply(asymptotes, is_pair, logical(1)))) {
    stop_input(c(
      "{.arg asymptotes} must be two different scores, the curve's start and end, or {.code NA}.",
      i = "For several outcomes give a list of pairs, with names among {.val {outcomes}}."
    ))
  }
  fixed[, names(asymptotes)] <- as.double(unlist(asymptotes))
  fixed
}

#' Refuse a model that is too large, for the package or for the data
#' @param model A model.
#' @param cohort Its cohort.
#' @noRd
check_progression_size <- function(model, cohort) {
  check_limit(model$size, 600, "parameters")
  columns <- 3 + 3 * length(model$outcomes) + 2 * sum(lengths(model$terms))
  check_memory(length(cohort$rows) * columns, "The progression model")
  for (k in seq_along(model$outcomes)) {
    scored <- which(!is.na(cohort$values$outcome[, k]))
    if (!any(diff(cohort$person[scored]) == 0 & diff(cohort$values$time[scored]) > 0)) {
      stop_input(c(
        "Nobody has {.val {model$outcomes[k]}} at two different times.",
        i = "A timeline is estimated from change within people. Check {.arg id} and the time."
      ))
    }
  }
  free <- ncol(progression_freedom(model))
  if (sum(model$scored) <= free || length(cohort$ids) < 3) {
    stop_input(
      "The data are too few for a model of {free} parameters: {sum(model$scored)} scores from
       {length(cohort$ids)} {?person/people}."
    )
  }
}

#' A cohort's visits, centred and scaled for C++
#' @param model A model.
#' @param cohort A cohort, of which only `visits` and `values` are used.
#' @noRd
progression_visits <- function(model, cohort) {
  standardise <- function(x, scaling) {
    rows <- NROW(x)
    (x - rep(scaling$centre, each = rows)) / rep(scaling$spread, each = rows)
  }
  scaled <- Map(standardise, cohort$values[names(model$scaling)], model$scaling)
  list(
    counts = as.integer(cohort$visits), time = as.vector(scaled$time), scores = scaled$outcome,
    stage = scaled$stage, rate = scaled$rate, level = scaled$level,
    usual_entry = standardise(model$usual_entry, model$scaling$time)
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
    # The start of the curve is the level where the covariates are zero, not at their means.
    start <- c(1, -(model$scaling$level$centre / model$scaling$level$spread)[-1])
    for (k in seq_along(model$outcomes)) {
      fixed <- !is.na(model$asymptotes[, k])
      if (fixed[1]) freedom[at$level[1, k], at$level[, k]] <- -start
      if (fixed[2] && !fixed[1]) freedom[at$shape[1, k], at$level[, k]] <- -start
      held <- c(held, c(at$level[1, k], at$shape[1, k])[fixed])
    }
  }
  freedom[, setdiff(seq_len(model$size), held), drop = FALSE]
}
