#' Where the chains start
#'
#' Modes with a fair share of the posterior take turns, so that a posterior with several shows it.
#' @param problem The result of `membership_problem()`.
#' @param settings The result of `membership_settings()`.
#' @param threads A checked thread count.
#' @return A list: `modes` and `anchors`, each with a column per chain.
#' @noRd
find_chain_starts <- function(problem, settings, threads) {
  data <- search_data(problem, settings$gibbs)
  starts <- with_fixed_seed(settings$seed, replicate(settings$starts, rough_profiles(problem)))
  modes <- matrix(starts, ncol = settings$starts)
  if (!settings$gibbs && length(data$visits) < length(problem$data$visits)) {
    modes <- leading_modes(problem, data, modes, 20, threads)
    modes <- leading_modes(problem, problem$data, modes, 4, threads)
  } else {
    modes <- leading_modes(problem, data, modes, 4, threads)
  }
  modes <- modes[, rep_len(seq_len(ncol(modes)), settings$chains), drop = FALSE]
  anchors <- apply(modes, 2, best_anchors, problem$model, data)
  list(modes = modes, anchors = matrix(anchors, ncol = settings$chains))
}

#' The distinct modes that `starts` lead to, a column each, from the most probable down
#'
#' They are ranked by mass, since a low, broad mode can hold more than a high, narrow one.
#' @inheritParams find_chain_starts
#' @param data The problem's data, or some of it.
#' @param starts A column each.
#' @param reach How far a mode's log mass may be below the best.
#' @noRd
leading_modes <- function(problem, data, starts, reach, threads) {
  run <- execution(threads, "Searching for modes")
  found <- membership_climb(problem$model, data, problem$prior, starts, run)
  masses <- found[nrow(found), ]
  masses[!is.finite(masses)] <- -Inf
  if (all(masses == -Inf)) {
    stop_fit(c(
      "The posterior could not be computed at any start.",
      i = "Check that the priors suit the units of the data, or use the default ones."
    ))
  }
  ranked <- order(masses, decreasing = TRUE)
  leading <- found[-nrow(found), ranked[masses[ranked] > max(masses) - reach], drop = FALSE]
  modes <- relabel_draws(leading, problem, threads)
  alike <- as.matrix(stats::dist(t(modes), "maximum")) < 0.3
  modes[, rowSums(alike & lower.tri(alike)) == 0, drop = FALSE]
}

#' As much of the data as a search for modes needs and the exact sum affords
#' @inheritParams find_chain_starts
#' @param gibbs Whether long series must be thinned.
#' @noRd
search_data <- function(problem, gibbs) {
  data <- problem$data
  data <- subset_membership_data(data, thin_evenly(seq_along(data$visits), 3000))
  size <- max(1000, 5e5 / length(data$visits))
  most <- most_exact_factors(problem$model$profiles, size) - problem$model$survival
  if (!gibbs || max(data$visits) <= most) {
    return(data)
  }
  # A visit is kept if it holds the middle of one of `most` equal stretches of its series.
  width <- rep(most / data$visits, data$visits)
  reach <- sequence(data$visits) * width
  subset_membership_data(data, keep = floor(reach + 0.5) > floor(reach - width + 0.5))
}

#' Random parameters of about the right size, with the profiles spread from early to late
#' @inheritParams find_chain_starts
#' @noRd
rough_profiles <- function(problem) {
  model <- problem$model
  rows <- parameter_rows(model)
  count <- model$profiles
  noise <- function(rows, sd) stats::rnorm(length(rows) * count, sd = sd)
  counts <- tabulate(problem$data$states + 1L, model$states)
  logits <- -stats::qlogis(cumsum(counts)[-model$states] / sum(counts))
  drift <- if (problem$end_state == 1) -1 else 1

  start <- matrix(0, sum(lengths(rows)), count)
  start[rows$trajectory, ] <- noise(rows$trajectory, 0.3)
  start[1, ] <- 1.5 * logits[1] + 2 * stats::qnorm(stats::ppoints(count)) + noise(1, 1)
  start[rows$trajectory[-1], ] <- start[rows$trajectory[-1], ] +
    outer(drift * problem$time_slopes, stats::runif(count, 0, 2.5))
  start[rows$gap, ] <- -1.5 * diff(logits) * exp(noise(rows$gap, 0.5))
  start[rows$shape, ] <- exp(0.7 + noise(rows$shape, 0.3))
  start[rows$scale, ] <- problem$prior$log_reference + 0.2 + noise(rows$scale, 0.1)
  start[utils::head(rows$membership, 1), ] <- -0.5
  start
}

#' Each profile's logits at each visit: an array of visits by thresholds by profiles
#' @param parameters One draw.
#' @param model A problem's or a fit's model.
#' @param terms The trajectory's design, without its intercept.
#' @noRd
threshold_logits <- function(parameters, model, terms) {
  rows <- parameter_rows(model)
  parameters <- matrix(parameters, ncol = model$profiles)
  logits <- vapply(seq_len(model$profiles), function(k) {
    first <- drop(cbind(1, terms) %*% parameters[rows$trajectory, k])
    as.vector(outer(first, cumsum(c(0, parameters[rows$gap, k])), `-`))
  }, numeric(nrow(terms) * (model$states - 1)))
  array(logits, c(nrow(terms), model$states - 1, model$profiles))
}

#' For each profile, the threshold that the visits say most about, counted from 0
#' @inheritParams threshold_logits
#' @param data As in a problem.
#' @noRd
best_anchors <- function(parameters, model, data) {
  information <- colSums(stats::dlogis(threshold_logits(parameters, model, data$terms)))
  apply(information, 2, which.max) - 1L
}
