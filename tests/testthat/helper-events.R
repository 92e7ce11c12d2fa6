# Slow, obvious likelihoods and risks of events, from nothing but the names of the coefficients.

source(system.file("cohorts", "events.R", package = "cogtraj"), local = TRUE)

# nolint start: object_usage_linter. lintr does not follow source().
# A cohort that can be read in each of `event_formulas`.
event_cohort <- function(people = 150, seed = 1) {
  data <- draw_illness_cohort(people, seed)
  ill <- !is.na(data$first_ill)
  data$stop <- ifelse(ill, data$first_ill, data$exit)
  data$cause <- factor(ifelse(ill, 1, 2 * data$died), 0:2, c("none", "dementia", "death"))
  data$event <- as.integer(data$cause != "none")
  data$weight <- 1 + data$id %% 3
  data
}
# nolint end

event_formulas <- list(
  single = Surv(entry, stop, event) ~ male, competing = Surv(entry, stop, cause) ~ male,
  illness = illness_death(entry, last_well, first_ill, exit, died) ~ male
)

joint_mixture <- function(data = event_cohort(), survival = event_formulas$single, ...,
                          starts = 10, origin = 60, formula = score ~ decade) {
  growth_mixture(
    formula, data, "id", covariance = "shared", residual = "shared", time = "age", seed = 1,
    starts = starts, survival = survival, origin = origin, ...
  )
}

joint_timeline <- function(data = event_cohort(), survival = event_formulas$single, ...) {
  disease_progression(
    score ~ age, data, "id", stage = ~male, brownian = FALSE, seed = 1, survival = survival,
    origin = 60, ...
  )
}

# A baseline's `hazard` and `cumulative` hazard, as functions of age.
slow_baseline <- function(values, form, knots, origin) {
  if (form == "weibull") {
    return(list(
      hazard = function(age) values[1] / values[2] * ((age - origin) / values[2])^(values[1] - 1),
      cumulative = function(age) ((age - origin) / values[2])^values[1]
    ))
  }
  if (form == "piecewise") {
    inner <- knots[-c(1, length(knots))]
    return(list(
      hazard = function(age) values[1 + findInterval(age, inner, left.open = TRUE)],
      cumulative = function(age) {
        vapply(age, function(x) sum(values * diff(pmin(c(knots[1], inner, Inf), x))), 0)
      }
    ))
  }
  hazard <- function(age) {
    inside <- pmin(pmax(age, knots[1]), max(knots))
    drop(splines::splineDesign(sort(c(knots, rep(range(knots), 3))), inside) %*% values)
  }
  grid <- seq(knots[1], max(knots) + 10, length.out = 2e4)
  areas <- cumsum(c(0, hazard(grid[-1] - diff(grid) / 2) * diff(grid)))
  list(hazard = hazard, cumulative = stats::splinefun(grid, areas))
}

# Class k's baselines, each with a `ratio` that is a function of `male` and of the lead.
slow_hazards <- function(fit, k = 1, values = coef(fit)) {
  events <- fit$model$events
  if (inherits(fit, "mixed_membership")) {
    names(values) <- sub("^(shape|scale)\\[(.*),(\\d)]", "class\\3:hazard:\\2:\\1", names(values))
    names(values) <- sub("^(shape|scale)\\[(\\d)]", "class\\2:hazard:\\1", names(values))
    names(values) <- sub("^(hazard|baseline)\\[(.*),(\\d)]", "class\\3:hazard:\\2", names(values))
  }
  pick <- function(label) {
    c(values[intersect(paste0(c(sprintf("class%d:", k), ""), label), names(values))], 0)[[1]]
  }
  form <- fit$arguments$hazard
  knots <- events$basis$knots + events$origin
  count <- length(knots) + c(weibull = 2, piecewise = -1, spline = 2)[[form]]
  labels <- if (form == "weibull") c("shape", "scale") else paste0("weight", seq_len(count))
  lapply(if (length(events$hazards) > 1) paste0(":", events$hazards) else "", function(cause) {
    own <- vapply(paste0("hazard", cause, ":", labels), pick, 0, USE.NAMES = FALSE)
    baseline <- slow_baseline(own, form, knots, events$origin)
    c(baseline, list(knots = knots, ratio = function(male, lead) {
      exp(pick(paste0("hazard", cause)) + male * pick(paste0("hazard", cause, ":male")) +
        lead * pick(paste0("association", cause)))
    }))
  })
}

# One person's hazards `h`, cumulative hazards `total`, chance of being `free`, and an integrator.
slow_person <- function(hazards, illness, male, lead = 0) {
  ratios <- vapply(hazards, function(x) x$ratio(male, lead), 0)
  total <- function(j, age) ratios[j] * hazards[[j]]$cumulative(age)
  first <- seq_len(length(hazards) - illness)
  knots <- hazards[[1]]$knots
  list(
    h = function(j, age) ratios[j] * hazards[[j]]$hazard(age), total = total,
    free = function(age) exp(-Reduce(`+`, lapply(first, total, age))),
    over = function(f, from, to) {
      ends <- c(from, knots[knots > from & knots < to], to)
      sum(mapply(function(a, b) {
        stats::integrate(f, a, b, rel.tol = 1e-9, abs.tol = 0, stop.on.error = FALSE)$value
      }, ends[-length(ends)], ends[-1]))
    }
  )
}

# The `likelihood` of one row's events from the origin, and the chance of its `entry`.
slow_history <- function(hazards, row, kind, lead = 0) {
  own <- slow_person(hazards, kind == "illness", row$male, lead)
  if (kind != "illness") {
    j <- if (kind == "single") row$event else as.integer(row$cause) - 1
    density <- if (j > 0) own$h(j, row$stop) else 1
    return(c(likelihood = own$free(row$stop) * density, entry = own$free(row$entry)))
  }
  onset <- function(age) {
    own$free(age) * own$h(1, age) * exp(own$total(3, age) - own$total(3, row$exit)) *
      own$h(3, row$exit)^row$died
  }
  ill <- !is.na(row$first_ill)
  latest <- if (ill) row$first_ill else row$exit
  paths <-
    if (ill && latest == row$last_well) onset(latest) else own$over(onset, row$last_well, latest)
  if (!ill) paths <- paths + own$free(row$exit) * own$h(2, row$exit)^row$died
  c(likelihood = paths, entry = own$free(row$entry))
}

# The chance of no event by `from`, and then that of each cause between `from` and `to`.
slow_risks <- function(hazards, kind, male, from, to, lead = 0) {
  own <- slow_person(hazards, kind == "illness", male, lead)
  first <- function(j, then = function(age) 1) {
    own$over(function(age) own$free(age) * own$h(j, age) * then(age), from, to)
  }
  risks <- vapply(seq_len(length(hazards) - (kind == "illness")), first, 0)
  if (kind == "illness") {
    risks[2] <- risks[2] + first(1, function(age) 1 - exp(own$total(3, age) - own$total(3, to)))
  }
  c(own$free(from), risks)
}

# nolint start: object_usage_linter. These use other helpers.
# Each person's log-likelihood and posterior, in order of id, given those of their `scores` alone.
slow_joint <- function(fit, data, kind, values = coef(fit),
                       scores = slow_mixture(values, fit$arguments, data)) {
  classes <- seq_len(fit$arguments$classes)
  hazards <- lapply(classes, slow_hazards, fit = fit, values = values)
  people <- split(data, data$id)
  Map(function(rows, scores) {
    predictors <- stats::model.matrix(fit$arguments$membership, rows)[1, , drop = FALSE]
    odds <- c(1, vapply(classes[-1], function(k) {
      exp(sum(predictors * values[sprintf("class%d:membership:%s", k, colnames(predictors))]))
    }, 0))
    events <- vapply(hazards, slow_history, numeric(2), rows[1, ], kind)
    joint <- scores$posterior * events["likelihood", ]
    list(
      total = scores$total + log(sum(joint) / stats::weighted.mean(events["entry", ], odds)),
      posterior = joint / sum(joint)
    )
  }, people, scores)
}

# One person's posterior of the shift from their scores alone, with each node's `leads`.
slow_timeline <- function(fit, rows, nodes = 161) {
  person <- reference_posterior(fit, transform(rows, month = rows$age), nodes)
  c(person, list(leads = person$shifts + coef(fit)[["stage:male"]] * rows$male[1]))
}
# nolint end
