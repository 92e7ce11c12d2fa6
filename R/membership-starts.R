#' Where the chains start
#'
#' Modes with a fair share of the posterior take turns, so that a posterior with several shows it.
#' @param inputs The result of `membership_inputs()`.
#' @param settings The result of `membership_settings()`.
#' @param threads A checked thread count.
#' @return A list: `modes` and `anchors`, each with a column per chain.
#' @noRd
find_chain_starts <- function(inputs, settings, threads) {
  data <- search_data(inputs, settings$gibbs)
  starts <- with_fixed_seed(settings$seed, replicate(settings$starts, random_start(inputs)))
  modes <- matrix(starts, ncol = settings$starts)
  sampled <- !settings$gibbs && length(data$visits) < length(inputs$data$visits)
  modes <- leading_modes(inputs, data, modes, if (sampled) 20 else 4, threads)
  if (sampled) modes <- leading_modes(inputs, inputs$data, modes, 4, threads)
  modes <- modes[, rep_len(seq_len(ncol(modes)), settings$chains), drop = FALSE]
  anchors <- apply(modes, 2, best_anchors, inputs$model, data$terms)
  list(modes = modes, anchors = matrix(anchors, ncol = settings$chains))
}

#' The distinct modes that `starts` lead to, a column each, from the most probable down
#'
#' They are ranked by mass, since a low, broad mode can hold more than a high, narrow one.
#' @inheritParams find_chain_starts
#' @param data The inputs' data, or some of it.
#' @param starts A column each.
#' @param margin How far a mode's log mass may be below the best.
#' @noRd
leading_modes <- function(inputs, data, starts, margin, threads) {
  run <- execution(threads, "Searching for modes")
  found <- membership_find_modes(inputs$model, data, inputs$prior, starts, run)
  masses <- found[nrow(found), ]
  masses[!is.finite(masses)] <- -Inf
  if (all(masses == -Inf)) {
    stop_fit(c(
      "The posterior could not be computed at any start.",
      i = "Check that the priors suit the units of the data, or use the default ones."
    ))
  }
  ranked <- order(masses, decreasing = TRUE)
  leading <- found[-nrow(found), ranked[masses[ranked] > max(masses) - margin], drop = FALSE]
  modes <- relabel_draws(leading, inputs, threads)
  alike <- as.matrix(stats::dist(t(modes), "maximum")) < 0.3
  modes[, rowSums(alike & lower.tri(alike)) == 0, drop = FALSE]
}

#' As much of the data as a search for modes needs and the exact sum affords
#' @inheritParams find_chain_starts
#' @param gibbs Whether long series must be thinned.
#' @param consecutive Whether to thin them to their first visits, and not evenly.
#' @noRd
search_data <- function(inputs, gibbs, consecutive = FALSE) {
  data <- inputs$data
  data <- subset_membership_data(data, thin_evenly(seq_along(data$visits), 3000))
  size <- max(1000, 5e5 / length(data$visits))
  most <- most_exact_factors(inputs$model$profiles, size) - inputs$model$survival
  if (!gibbs || max(data$visits) <= most) {
    return(data)
  }
  if (consecutive) {
    return(subset_membership_data(data, keep = sequence(data$visits) <= most))
  }
  # A visit is kept if it holds the middle of one of `most` equal parts of its series.
  width <- rep(most / data$visits, data$visits)
  end <- sequence(data$visits) * width
  subset_membership_data(data, keep = floor(end + 0.5) > floor(end - width + 0.5))
}

#' Random parameters of about the right size, with the profiles ranging from early to late
#' @inheritParams find_chain_starts
#' @noRd
random_start <- function(inputs) {
  model <- inputs$model
  rows <- profile_rows(model)
  count <- model$profiles
  noise <- function(rows, sd) stats::rnorm(length(rows) * count, sd = sd)
  start <- matrix(0, sum(lengths(rows)), count)
  for (item in seq_along(model$states)) {
    own <- profile_rows(model, item)
    counts <- tabulate(inputs$data$states[, item] + 1L, model$states[item])
    logits <- -stats::qlogis(cumsum(counts)[-length(counts)] / sum(counts))
    drift <- if (model$end_states[item] == 1) -1 else 1
    # Every item has the same profiles late.
    late <- drift * sign(model$end_states[1] - 1.5) * stats::qnorm(stats::ppoints(count))
    start[own$trajectory, ] <- noise(own$trajectory, 0.3)
    start[own$trajectory[1], ] <- 1.5 * logits[1] + 2 * late + noise(1, 1)
    start[own$trajectory[-1], ] <- start[own$trajectory[-1], ] +
      outer(drift * inputs$time_slopes, stats::runif(count, 0, 2.5))
    start[own$gap, ] <- -1.5 * diff(logits) * exp(noise(own$gap, 0.5))
  }
  start[rows$persistence, ] <-
    persistence_priors(model)[1, ] + persistence_priors(model)[2, ] * noise(rows$persistence, 0.5)
  start[rows$shape, ] <- exp(0.7 + noise(rows$shape, 0.3))
  start[rows$scale, ] <- inputs$prior$log_reference + 0.2 + noise(rows$scale, 0.1)
  start[rows$baseline, ] <- inputs$prior$mean[rows$baseline] + noise(rows$baseline, 0.3)
  start[utils::head(rows$membership, 1), ] <- -0.5
  start
}

#' For each item within profile, the threshold that the visits say most about, counted from 0
#' @param parameters One draw.
#' @param model A fit's model.
#' @param terms The trajectory's design, without its intercept.
#' @noRd
best_anchors <- function(parameters, model, terms) {
  do.call(rbind, lapply(seq_along(model$states), function(item) {
    apply(membership_states(model, terms, parameters, item - 1L), 2, function(chances) {
      below <- matrix(chances, nrow(terms)) %*% upper.tri(diag(model$states[item]))[, -1]
      which.max(colSums(below * (1 - below))) - 1L
    })
  }))
}
