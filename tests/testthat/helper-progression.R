# A slow and obvious progression model: dense covariance matrices, a dense grid over the shift, and
# the coefficients as users see them.

clinic_subset <- function(people = 150) {
  clinic <- cogtraj::simulated_clinic
  clinic[clinic$id <= people, ]
}

fit_clinic <- function(data = clinic_subset(), formula = adas ~ month, stage = ~status, ...) {
  disease_progression(formula, data, "id", stage = stage, seed = 1, ...)
}

# One of an outcome's own coefficients, or zero if the fit has none of that name.
own_coefficient <- function(fit, outcome, names) {
  prefix <- if (length(fit$model$outcomes) > 1) paste0(outcome, ":") else ""
  values <- unname(coef(fit)[paste0(prefix, names)])
  replace(values, is.na(values), 0)
}

# The mean of one outcome at each row of `data` (rows) and each shift (columns), without the level.
reference_curve <- function(fit, data, outcome, shifts) {
  own <- function(names) own_coefficient(fit, outcome, names)
  linear <- function(part) {
    design <- model.matrix(fit$arguments[[part]], data)
    names <- paste0(part, ":", colnames(design))
    drop(design %*% if (part == "stage") c(0, coef(fit)[names[-1]]) else own(names))
  }
  fitted <- fit$cohort$values
  stages <- coef(fit)[paste0("stage:", colnames(fitted$stage), recycle0 = TRUE)]
  origin <- fit$arguments$rate_origin %||% mean(fitted$time + fitted$stage %*% stages)
  x <- outer(data$month + linear("stage") - origin, shifts, "+") / exp(linear("rate")) +
    origin / exp(own("rate:(Intercept)"))
  linear("level") + switch(fit$arguments$curve,
    exponential = own("scale") * exp(x),
    logistic = {
      decay <- exp(own("inflection") / exp(own("rate:(Intercept)")) - x)
      asymmetry <- max(own("asymmetry"), 1e-12)
      own("scale") * exp(-log1p(asymmetry * decay) / asymmetry)
    },
    spline = {
      slopes <- own(paste0("slope:", seq_len(fit$arguments$slopes)))
      reference_spline(x, fit$knots[, outcome], slopes)
    }
  )
}

# A cubic B-spline whose coefficients rise by the given slopes, flat before and straight after.
reference_spline <- function(x, knots, slopes) {
  spacing <- knots[2] - knots[1]
  last <- slopes[length(slopes)]
  inside <- pmin(pmax(x, min(knots)), max(knots))
  extended <- knots[1] + spacing * seq(-3, length(knots) + 2)
  basis <- splines::splineDesign(extended, as.vector(inside), outer.ok = TRUE)
  heights <- basis %*% cumsum(spacing * c(0, 0, 0, slopes, last))
  last * pmax(x - max(knots), 0) + drop(heights)
}

# One person's scores, stacked by outcome: their mean at each shift and their covariance given it.
reference_person <- function(fit, data, nodes = 801) {
  outcomes <- fit$model$outcomes
  scores <- unlist(data[outcomes], use.names = FALSE)
  which_outcome <- rep(seq_along(outcomes), each = nrow(data))
  effects <- reference_covariance(fit)
  shifts <- seq(-8, 8, length.out = nodes) * sqrt(effects[1, 1])
  slopes <- effects[-1, 1] / effects[1, 1]
  means <- do.call(rbind, lapply(outcomes, reference_curve, fit = fit, data = data, shifts))
  levels <- effects[-1, -1, drop = FALSE] - tcrossprod(slopes) * effects[1, 1]

  scored <- rowSums(!is.na(data[outcomes])) > 0
  clock <- rep(data$month - if (any(scored)) min(data$month[scored]) else 0, length(outcomes))
  shared <- outer(abs(clock), abs(clock), pmin) * (outer(clock, clock) > 0)
  sds <- function(name) vapply(outcomes, own_coefficient, 0, fit = fit, names = name)[which_outcome]
  list(
    scores = scores, shifts = shifts, prior = dnorm(shifts, 0, sqrt(effects[1, 1])),
    means = means + outer(slopes[which_outcome], shifts), noise = unname(sds("sd:noise")^2),
    path = levels[which_outcome, which_outcome, drop = FALSE] +
      shared * outer(which_outcome, which_outcome, "==") * sds("sd:brownian")^2
  )
}

reference_covariance <- function(fit) {
  outcomes <- fit$model$outcomes
  sds <- c(coef(fit)[["sd:shift"]], vapply(outcomes, own_coefficient, 0, fit = fit, "sd:level"))
  correlation <- diag(length(sds)) / 2
  correlation[lower.tri(correlation)] <- coef(fit)[startsWith(names(coef(fit)), "cor:")]
  unname((correlation + t(correlation)) * tcrossprod(sds))
}

# Adds the joint density at each shift, and the path's mean and variance given each shift.
reference_posterior <- function(fit, data, nodes = 801) {
  person <- reference_person(fit, data, nodes)
  seen <- !is.na(person$scores)
  covariance <- (person$path + diag(person$noise, length(seen)))[seen, seen, drop = FALSE]
  residuals <- person$scores[seen] - person$means[seen, , drop = FALSE]
  solved <- solve(covariance, residuals)
  log_density <- -0.5 * (colSums(residuals * solved) + log(det(2 * pi * covariance)))
  across <- person$path[, seen, drop = FALSE]
  c(person, list(
    mass = exp(log_density) * person$prior * diff(person$shifts[1:2]),
    forecasts = person$means + across %*% solved,
    variances = diag(person$path - across %*% solve(covariance, t(across)))
  ))
}

reference_progression_likelihood <- function(fit, data) {
  data <- data[rowSums(!is.na(data[fit$model$outcomes])) > 0, ]
  people <- split(data, data$id)
  sum(vapply(people, function(rows) log(sum(reference_posterior(fit, rows)$mass)), numeric(1)))
}

# Yearly visits in three groups, with scores that follow `curve` in disease time.
draw_curve_cohort <- function(curve, people = 500, seed = 1, brownian = 0.3, level = 2) {
  withr::local_seed(seed)
  data <- data.frame(id = rep(seq_len(people), each = 6), month = 12 * 0:5)
  data$status <- factor(data$id %% 3, labels = c("early", "middle", "late"))
  data$time <- data$month + c(0, 50, 100)[data$status] + rnorm(people, 0, 20)[data$id]
  walk <- ave(rnorm(nrow(data), 0, brownian * sqrt(12)) * (data$month > 0), data$id, FUN = cumsum)
  data$adas <- curve(data$time) + rnorm(people, 0, level)[data$id] + walk + rnorm(nrow(data), 0, 2)
  data
}

# Each estimate lies within four standard errors of the truth.
expect_recovers <- function(fit, truth) {
  errors <- sqrt(diag(vcov(fit)))[names(truth)]
  testthat::expect_true(fit$converged)
  testthat::expect_lt(max(abs(coef(fit)[names(truth)] - truth) / errors), 4)
}

fit_parameters <- function(fit) working_parameters(fit)$parameters
