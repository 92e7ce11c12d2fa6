#' Find the maximum of a model with subtypes, from that of one without
#'
#' Rounds of scattered starts run on a pilot sample until three have reached the best value.
#' @inheritParams search_progression
#' @return As from `search_progression()`, with `runs`: how many `reached` it, and their `total`.
#' @noRd
search_subtypes <- function(model, visits, running) {
  steady <- revise_model(model, random_pace = FALSE)
  # The simpler models give only starts, for which a sample will do.
  some <- sample_visits(visits, 2500)
  single <- search_progression(one_subtype(steady), some, running)
  if (!model$random_pace) {
    return(scatter_search(model, single, NULL, visits, running))
  }
  # A random pace makes each start far dearer, so the subtypes without it serve as one.
  known <- start_with_pace(scatter_search(steady, single, NULL, some, running), model, 0.2)
  scatter_search(model, single, list(known), visits, running)
}

#' @describeIn search_subtypes The rounds, around a `single` subtype's estimate with no random pace.
#' @param known Any further starts, in a list. They halve the scattered ones and the sample.
#' @noRd
scatter_search <- function(model, single, known, visits, running) {
  base <- start_with_pace(single, model, 0.3)
  effort <- if (is.null(known)) 2 else 1
  pilot <- sample_visits(visits, effort * (300 + 10 * model$size))
  found <- list()
  for (round in 1:4) {
    count <- 2 * effort * model$subtypes
    starts <- with_fixed_seed(round, replicate(count, scatter_subtypes(base), FALSE))
    if (round == 1) starts[seq_along(known)] <- known
    found <- c(found, maximise_progression(pilot, starts, running, rough = TRUE))
    values <- vapply(found, `[[`, numeric(1), "log_likelihood")
    reached <- values > max(values) - 0.1
    if (sum(reached, na.rm = TRUE) >= 3) break
  }
  maxima <- lapply(utils::head(distinct_maxima(found), 3), function(x) {
    replace(
      x, "parameters", list(replace(x$parameters, model$at$link, base$parameters[model$at$link]))
    )
  })
  if (length(maxima) > 1) maxima <- distinct_maxima(maximise_progression(visits, maxima, running))
  best <- conclude_extension(sort_subtypes(maxima[[1]]), single, visits, running)
  sorted <- sort_subtypes(best)
  if (!identical(sorted$parameters, best$parameters)) {
    best <- conclude_extension(sorted, single, visits, running)
  }
  c(best, list(runs = c(reached = sum(reached, na.rm = TRUE), total = length(found))))
}

#' @describeIn search_subtypes The model with one.
#' @noRd
one_subtype <- function(model) {
  revise_model(model, subtypes = 1L)
}

#' A start whose subtypes' curves are moved apart at random
#' @param start One in which they are the same.
#' @noRd
scatter_subtypes <- function(start) {
  model <- start$model
  at <- model$at
  parameters <- start$parameters
  reach <- stats::runif(1, 0.3, 1.2)
  noise <- function(positions, sd) stats::rnorm(length(positions), sd = reach * sd)
  scaled <- if (model$curve == "logistic") at$shape[1, ] else at$shape
  parameters[scaled] <- parameters[scaled] * exp(noise(scaled, 0.4))
  if (model$curve != "spline") {
    # A move of about a unit of scaled time.
    speeds <- exp(-parameters[at$rate[1, ]])
    parameters[at$location] <- parameters[at$location] + noise(speeds, pmin(speeds, 1.5))
  }
  if (model$curve %in% c("exponential", "logistic")) {
    parameters[at$rate[1, ]] <- parameters[at$rate[1, ]] + noise(at$location, 0.3)
  }
  parameters[at$level[1, ]] <- parameters[at$level[1, ]] + noise(at$location, 0.15)
  parameters[at$membership] <- noise(at$membership, 0.7)
  list(model = model, parameters = parameters)
}

#' An estimate with its subtypes in order of size, unless constraints tell them apart
#' @param estimate An estimate.
#' @noRd
sort_subtypes <- function(estimate) {
  table <- estimate$model$table
  at <- estimate$model$at$membership
  odds <- c(0, estimate$parameters[at])
  order <- order(-odds)
  if (!is.unsorted(order) || any(grepl("^class[0-9]+:", names(estimate$model$constraints)))) {
    return(estimate)
  }
  own <- matrix(which(!is.na(table$class) & table$block != "membership"), ncol = length(order))
  estimate$parameters[c(own, at)] <-
    c(estimate$parameters[own[, order]], odds[order[-1]] - odds[order[1]])
  estimate
}
