# Slow, obvious versions of the mixed membership model, which share nothing with the package's own.

community <- new.env()
sys.source(system.file("cohorts", "membership.R", package = "cogtraj"), community)

# Short runs on few people mix poorly and can find several modes, which these tests are not about.
quick_membership <- function(data, formula = diagnosis ~ age, profiles = 2, chains = 2, draws = 200,
                             seed = 1, control = list(warm_up = 100), ...) {
  suppressWarnings(
    warn_if_modes_differ(mixed_membership(
      formula, data, "id",
      profiles = profiles, chains = chains, draws = draws, seed = seed, control = control, ...
    )),
    c("cogtraj_warning_convergence", "cogtraj_warning_modes")
  )
}

few_people <- function(count = 120) {
  cogtraj::simulated_community[cogtraj::simulated_community$id <= count, ]
}

# A cohort of the healthy and unhealthy profiles alone, for which two profiles have a single mode.
two_kinds <- function(people) {
  truth <- lapply(community$community_truth, function(x) if (is.matrix(x)) x[, -2] else x[-2])
  truth$membership[1, ] <- c(-1.5, -0.7)
  withr::with_preserve_seed(
    community$simulate_community(people, 1, truth, schedule = 0:6 * 4, stop_at_dementia = FALSE)
  )
}

quick_joint <- function(data = few_people(), membership = ~ white + apoe4, origin = 70, ...) {
  quick_membership(
    data,
    membership = membership, survival = ~ Surv(exit_age, died), origin = origin, ...
  )
}

# The paper's model on the whole simulated cohort, fitted once.
community_fit <- function() {
  if (is.null(community$fit)) {
    community$fit <- mixed_membership(
      diagnosis ~ age, cogtraj::simulated_community, "id",
      membership = ~ white + college + hypertension + apoe4, survival = ~ Surv(exit_age, died),
      origin = 70, seed = 1
    )
  }
  community$fit
}

# The parameters of one kind in a named draw, a column per profile.
parameters_of <- function(draw, kind, profiles) {
  own <- draw[startsWith(names(draw), paste0(kind, "["))]
  profile <- as.integer(sub(".*[[,]([0-9]+)]$", "\\1", names(own)))
  matrix(own[order(profile)], ncol = profiles)
}

# A row per state and a column per profile.
reference_states <- function(draw, terms, profiles) {
  first <- drop(terms %*% parameters_of(draw, "trajectory", profiles))
  gaps <- parameters_of(draw, "gap", profiles)
  sapply(seq_len(profiles), function(k) {
    -diff(c(1, stats::plogis(first[k] - cumsum(c(0, gaps[, k]))), 0))
  })
}

reference_survival <- function(draw, time, profiles, died = 0) {
  shape <- drop(parameters_of(draw, "shape", profiles))
  scale <- drop(parameters_of(draw, "scale", profiles))
  if (died) dweibull(time, shape, scale) else pweibull(time, shape, scale, lower.tail = FALSE)
}

# One person's `factors` (a row each), Dirichlet `alpha`, and chance of being `alive` at entry.
reference_factors <- function(draw, fit, person) {
  arguments <- fit$arguments
  count <- arguments$profiles
  terms <- model.matrix(arguments$formula[-2], person)
  states <- match(as.character(person$diagnosis), fit$states)
  factors <- do.call(rbind, lapply(seq_along(states), function(j) {
    reference_states(draw, terms[j, ], count)[states[j], ]
  }))
  covariates <- model.matrix(arguments$membership, person)[1, ]
  alpha <- if (count > 1) exp(drop(covariates %*% parameters_of(draw, "membership", count))) else 1
  alive <- 1
  if (!is.null(arguments$survival)) {
    exit <- person$exit_age[1] - arguments$origin
    factors <- rbind(factors, reference_survival(draw, exit, count, person$died[1]))
    entry <- (c(person$entry_age, person$age)[1] - arguments$origin) * arguments$delayed_entry
    alive <- sum(alpha * reference_survival(draw, entry, count)) / sum(alpha)
  }
  list(factors = factors, alpha = alpha, alive = alive)
}

# The Dirichlet expectation of the product of the factors, by going through every assignment of
# factors to profiles.
enumerated_expectation <- function(factors, alpha) {
  ways <- as.matrix(expand.grid(rep(list(seq_along(alpha)), nrow(factors))))
  sum(apply(ways, 1, function(way) {
    counts <- tabulate(way, length(alpha))
    moment <- sum(lgamma(alpha + counts) - lgamma(alpha)) -
      lgamma(sum(alpha) + length(way)) + lgamma(sum(alpha))
    prod(factors[cbind(seq_along(way), way)]) * exp(moment)
  }))
}

# The same by numerical integration over the weights, one stick-breaking fraction at a time.
integrated_expectation <- function(factors, alpha, taken = numeric(nrow(factors)), left = 1) {
  if (length(alpha) == 1) {
    return(prod(taken + left * factors[, 1]))
  }
  inner <- function(fraction) {
    integrated_expectation(
      factors[, -1, drop = FALSE], alpha[-1], taken + left * fraction * factors[, 1],
      left * (1 - fraction)
    )
  }
  over <- function(u) vapply(qbeta(u, alpha[1], sum(alpha[-1])), inner, numeric(1))
  integrate(over, 0, 1, rel.tol = 1e-7, abs.tol = 0)$value
}

# A function of the weights, averaged over their posterior given `parts`. It must be linear in them.
posterior_of <- function(values, parts) {
  enumerated_expectation(rbind(parts$factors, values), parts$alpha) /
    enumerated_expectation(parts$factors, parts$alpha)
}

reference_log_lik <- function(draw, fit, data, expectation = enumerated_expectation) {
  vapply(split(data, data$id), function(person) {
    parts <- reference_factors(draw, fit, person)
    log(expectation(parts$factors, parts$alpha) / parts$alive)
  }, numeric(1))
}

# The largest difference in medians, in posterior standard deviations.
median_distance <- function(a, b, scale = sqrt(diag(vcov(b)))) {
  max(abs(unname(if (is.numeric(a)) a else coef(a)) - coef(b)) / scale)
}

daily_living <- new.env()
sys.source(system.file("cohorts", "items.R", package = "cogtraj"), daily_living)

# One item's part of a named draw, as `next_chances()` takes it.
item_profile <- function(draw, item, k) {
  pick <- function(kind) draw[startsWith(names(draw), paste0(kind, "[", item))]
  own <- function(kind) unname(pick(kind)[endsWith(names(pick(kind)), paste0(",", k, "]"))])
  list(trajectory = own("trajectory"), gaps = own("gap"), persistence = own("persistence"))
}

# A person's factors, a row per visit, for a fit with `time` as its only term.
item_factors <- function(draw, fit, person, items) {
  factors <- matrix(1, nrow(person), fit$model$profiles)
  for (i in seq_along(items)) {
    seen <- which(!is.na(person[[items[i]]]))
    states <- person[[items[i]]][seen]
    for (k in seq_len(ncol(factors))) {
      profile <- item_profile(draw, if (length(items) > 1) paste0(items[i], ":"), k)
      factors[seen, k] <- factors[seen, k] * vapply(seq_along(seen), function(j) {
        times <- person$time[seen[c(j - 1, j)]]
        spacing <- fit$model$usual_spacing
        chances <- daily_living$next_chances(
          profile, times, states[j - 1], spacing, fit$end_state[i]
        )
        if (j > 1 && fit$model$irreversible[i]) {
          onward <- if (fit$end_state[i] == 1) pmin else pmax
          return(sum(chances[onward(seq_along(chances), states[j - 1]) == states[j]]))
        }
        if (identical(states[j - 1], fit$model$absorbing[i])) 1 else chances[states[j]]
      }, numeric(1))
    }
  }
  factors
}
