#' The coefficients that users see, with their covariance by the delta method
#' @param model A model.
#' @param parameters Its parameters.
#' @param errors A matrix whose product with its transpose is the parameters' covariance, or `NULL`.
#' @return A list: `coefficients`, `covariance` and `links`.
#' @noRd
progression_report <- function(model, parameters, errors) {
  links <- progression_links(model)
  coefficients <- rlang::set_names(progression_coefficients(model, parameters), names(links))
  covariance <- matrix(NA_real_, length(links), length(links))
  if (!is.null(errors)) {
    step <- 1e-5
    changes <- apply(errors, 2, function(error) {
      (progression_coefficients(model, parameters + step * error) - coefficients) / step
    })
    covariance <- tcrossprod(changes)
    # What is left of a fixed value's error, or a boundary value's, is rounding.
    exact <- sqrt(diag(covariance)) <= 1e-9 * abs(coefficients) |
      coefficients == 0 | !is.finite(diag(covariance))
    covariance[exact, ] <- covariance[, exact] <- NA
  }
  list(coefficients = coefficients, covariance = covariance, links = links)
}

#' A log-likelihood of the scaled scores, as one of the scores themselves
#' @param model A model.
#' @param log_likelihood Numbers.
#' @noRd
unscaled_likelihood <- function(model, log_likelihood) {
  log_likelihood - sum(model$scored * log(model$scaling$outcome$spread))
}

#' The scale of each coefficient's interval, named by coefficient
#' @param model A model.
#' @noRd
progression_links <- function(model) {
  with_link <- function(link, names) rlang::set_names(rep(link, length(names)), names)
  terms <- Map(sprintf, paste0(names(model$terms), ":%s"), model$terms)
  names(terms) <- names(model$terms)
  several <- length(model$outcomes) > 1
  by_outcome <- function(links) {
    prefixes <- if (several) paste0(model$outcomes, ":") else ""
    labels <- paste0(rep(prefixes, each = length(links)), names(links))
    rlang::set_names(rep(links, length(prefixes)), labels)
  }
  curve <- switch(model$curve,
    exponential = c(scale = "log"),
    logistic = c(scale = "log", inflection = "identity", asymmetry = "log"),
    spline = with_link("log", paste0("slope:", seq_len(model$slopes)))
  )
  rates <- if (model$curve == "spline") terms$rate[-1] else terms$rate
  effects <- c("shift", if (several) model$outcomes else "level")
  pairs <- which(lower.tri(diag(length(effects))), arr.ind = TRUE)
  links <- c(
    by_outcome(c(curve, with_link("identity", c(rates, terms$level)))),
    with_link("identity", terms$stage),
    "sd:shift" = "log", by_outcome(c("sd:level" = "log")),
    with_link("atanh", paste0("cor:", effects[pairs[, 2]], ",", effects[pairs[, 1]])),
    if (model$brownian) by_outcome(c("sd:brownian" = "log")), by_outcome(c("sd:noise" = "log"))
  )
  rlang::set_names(links, make.unique(names(links)))
}

#' The coefficients' values, in the order of `progression_links()`
#' @inheritParams progression_report
#' @noRd
progression_coefficients <- function(model, parameters) {
  scaling <- model$scaling
  fixed <- lapply(seq_along(model$outcomes), function(k) {
    curve <- outcome_curve(model, parameters, k)
    c(curve$shape, if (model$curve == "spline") curve$rate[-1] else curve$rate, curve$level)
  })
  covariance <- tcrossprod(random_effect_factor(model, parameters))
  sds <- sqrt(diag(covariance))
  correlations <- (covariance / tcrossprod(pmax(sds, 1e-150)))[lower.tri(covariance)]
  deviations <- deviation_sds(model, parameters)
  c(
    unlist(fixed), parameters[model$at$stage] * scaling$time$spread / scaling$stage$spread,
    sds, pmin(pmax(correlations, -1), 1), if (model$brownian) deviations$brownian, deviations$noise
  )
}

#' One outcome's curve in the user's units
#' @inheritParams progression_report
#' @param k The outcome's position.
#' @return A list: the coefficients of its `shape`, `rate` and `level`, and the `origin`, which is
#'   the disease time at which C++ reads the curve at zero, in multiples of `exp(rate[1])`.
#' @noRd
outcome_curve <- function(model, parameters, k) {
  at <- model$at
  scaling <- model$scaling
  unscale <- function(values, by) {
    values <- values / by$spread
    c(values[1] - sum(values * by$centre), values[-1])
  }
  unit <- scaling$outcome$spread[k]
  rate <- unscale(parameters[at$rate[, k]], scaling$rate)
  rate[1] <- rate[1] + log(scaling$time$spread)
  level <- unit * unscale(parameters[at$level[, k]], scaling$level)
  level[1] <- level[1] + scaling$outcome$centre[k]
  pivot <- rate_origin(model, parameters)
  origin <- (mean_disease_time(model, parameters) - pivot) * exp(-parameters[at$rate[1, k]]) +
    pivot * scaling$time$spread * exp(-rate[1]) - parameters[at$location[k]]
  own <- parameters[at$shape[, k]]
  shape <- switch(model$curve,
    exponential = model$direction[k] * unit * exp(-origin),
    logistic = c(unit * own[1], origin * exp(rate[1]), most_asymmetry * (1 - cos(2 * own[2])) / 2),
    spline = model$direction[k] * unit * own^2 * exp(-rate[1])
  )
  list(shape = shape, rate = rate, level = level, origin = origin)
}

#' The mean disease time of the visits, in the time's standard deviations
#' @inheritParams progression_report
#' @noRd
mean_disease_time <- function(model, parameters) {
  model$mean_time + sum(model$mean_stage * parameters[model$at$stage])
}

#' @describeIn mean_disease_time The disease time about which the rate covariates stretch.
#' @noRd
rate_origin <- function(model, parameters) {
  c(model$rate_origin, mean_disease_time(model, parameters))[1]
}

#' A triangular factor of the covariance of the shift and the levels, in the user's units
#' @inheritParams progression_report
#' @noRd
random_effect_factor <- function(model, parameters) {
  count <- length(model$outcomes)
  upper <- matrix(0, count, count)
  upper[upper.tri(upper, diag = TRUE)] <- parameters[model$at$factor]
  factor <- cbind(parameters[c(model$at$shift, model$at$loading)], rbind(0, t(upper)))
  factor * c(model$scaling$time$spread, model$scaling$outcome$spread)
}

#' Each outcome's Brownian and noise standard deviations, in the user's units
#' @inheritParams progression_report
#' @noRd
deviation_sds <- function(model, parameters) {
  units <- model$scaling$outcome$spread
  list(
    brownian = units * abs(parameters[model$at$brownian]) / sqrt(model$scaling$time$spread),
    noise = units * abs(parameters[model$at$noise])
  )
}

#' A spline's knots in disease time, with a column per outcome; `NULL` for other curves
#' @inheritParams progression_report
#' @noRd
spline_knots <- function(model, parameters) {
  if (model$curve == "spline") {
    vapply(rlang::set_names(seq_along(model$outcomes), model$outcomes), function(k) {
      curve <- outcome_curve(model, parameters, k)
      (curve$origin + -1:model$slopes) * exp(curve$rate[1])
    }, numeric(model$slopes + 2))
  }
}
