data <- event_cohort(60)
forms <- data.frame(
  kind = c("single", "competing", "illness", "illness", "illness", "competing"),
  hazard = c("weibull", "spline", "weibull", "piecewise", "spline", "weibull"),
  by_class = c("separate", "proportional", "proportional", "separate", "separate", "separate")
)
# One onset is known to the day.
exact <- data$id == data$id[!is.na(data$first_ill)][1]
data$last_well[exact] <- data$first_ill[exact]

# nolint start: object_usage_linter. lintr does not see the helpers.
# A model and a random point in it, without a fit.
joint_at_random <- function(form, family = "gaussian", rows = data) {
  arguments <- list(
    formula = score ~ decade, id = "id", classes = 2L, mixture = ~decade, random = ~1,
    covariance = "class", residual = "class", membership = ~male, threads = 1L, control = list(),
    family = family, weights = "weight", survival = event_formulas[[form$kind]], origin = 60,
    hazard = form$hazard, hazard_by_class = form$by_class, after_event = "drop",
    hazard_knots = if (form$hazard != "weibull") 4
  )
  cohort <-
    read_joint_cohort(rows, mixture_parts(arguments), arguments, 1L, time_request("age", "fixed"))
  model <- mixture_model(arguments, cohort)
  blocks <- model$table$block
  centre <- 2 * (blocks == "residual") + (blocks == "hazard_weight") + 0.2
  point <- withr::with_seed(1, rnorm(length(blocks), centre, 0.25))
  point[blocks == "link"] <- model$families[[1]]$link$start
  inputs <- mixture_inputs(model, cohort, mixture_plan(arguments, model, cohort))
  list(
    arguments = arguments, model = model, point = point, inputs = inputs,
    values = setNames(mixture_to_estimates(model, point), model$table$name),
    at = function(x) mixture_scores(inputs, x, execution(1))
  )
}

expect_gradient <- function(case, tolerance) {
  differences <- finite_gradient(function(x) case$at(x)$log_likelihood, case$point)
  for_each_vector_width(function() {
    found <- case$at(case$point)
    expect_equal(found$gradient, differences, tolerance = tolerance)
    expect_equal(colSums(found$scores), found$gradient)
  })
}
# nolint end

for (form in split(forms, seq_len(nrow(forms)))) {
  test_that(paste("joint classes equal the slow likelihood:", toString(form)), {
    case <- joint_at_random(form)
    totals <- vapply(slow_joint(case, data, form$kind, case$values), `[[`, 0, "total")
    weights <- tapply(data$weight, data$id, mean)
    shift <- likelihood_shift(case$model, case$inputs$arrays)
    for_each_vector_width(function() {
      found <- case$at(case$point)$log_likelihood + shift
      expect_equal(found, sum(totals * weights) / mean(weights), tolerance = 1e-8)
    })
    expect_gradient(case, 1e-6)
    expect_equal(
      mixture_to_estimates(case$model, mixture_to_point(case$model, case$values)),
      unname(case$values)
    )
  })
}

test_that("events join scores that are not normal in the same way", {
  rounded <- transform(data, score = pmin(round(score), 29))
  case <- joint_at_random(forms[3, ], bounded_score(min(rounded$score), 29, knots = 3), rounded)
  expect_gradient(case, 1e-4)
  alone <- case$inputs
  alone$arrays$follow_up <- NULL
  posterior <- mixture_people(alone, case$point, execution(1))$posterior
  cohort <- read_joint_cohort(
    rounded, mixture_parts(case$arguments), case$arguments, 1L, time_request("age", "fixed")
  )
  scores <- lapply(cohort$id_order, function(i) list(total = 0, posterior = posterior[i, ]))
  totals <- vapply(slow_joint(case, rounded, "illness", case$values, scores), `[[`, 0, "total")
  added <- case$at(case$point)$log_likelihood - mixture_scores(
    alone, case$point, execution(1)
  )$log_likelihood
  expect_equal(added, sum(totals * person_weights(cohort)[cohort$id_order]), tolerance = 1e-6)
})

test_that("an onset is integrated accurately from the origin, where a hazard may be infinite", {
  study <- data
  times <- c("age", "stop", "last_well", "first_ill", "exit", "entry")
  study[times] <- lapply(study[times], function(x) x - data$entry + 60)
  study$decade <- (study$age - 60) / 10
  case <- joint_at_random(forms[3, ], rows = study)
  case$values[grep("shape", names(case$values))] <- c(0.7, 0.6, 1.3)
  totals <- vapply(slow_joint(case, study, "illness", case$values), `[[`, 0, "total")
  found <- case$at(mixture_to_point(case$model, case$values))$log_likelihood
  weights <- tapply(data$weight, data$id, mean)
  expected <-
    sum(totals * weights) / mean(weights) - likelihood_shift(case$model, case$inputs$arrays)
  expect_lt(abs(found - expected), 1e-4)
})

for (form in split(forms[c(1, 2, 3), ], 1:3)) {
  test_that(paste("progression equals a dense grid:", form$kind, form$hazard), {
    fit <- suppressWarnings(joint_timeline(data, event_formulas[[form$kind]], hazard = form$hazard))
    few <- data[data$id <= if (form$kind == "illness") 12 else 30, ]
    hazards <- slow_hazards(fit)
    totals <- vapply(split(few, few$id), function(rows) {
      person <- slow_timeline(fit, rows, 101)
      events <- vapply(
        person$leads, slow_history, numeric(2), hazards = hazards, row = rows[1, ], kind = form$kind
      )
      log(
        sum(person$mass * events["likelihood", ]) / weighted.mean(events["entry", ], person$prior)
      )
    }, 0)
    cohort <- subset_cohort(fit$cohort, which(fit$cohort$ids[fit$cohort$person] %in% few$id))
    visits <- progression_visits(fit$model, cohort)
    at <- function(offset, nodes = 513) {
      progression_likelihood(visits, fit$model, fit_parameters(fit), offset, nodes, execution(1))
    }
    offset <- withr::with_seed(1, rnorm(fit$model$size, 0, 0.05))
    differences <- finite_gradient(function(x) at(x)[1], offset, 3e-6)
    for_each_vector_width(function() {
      found <- at(0 * offset, 0)[1] - nrow(few) * log(fit$model$scaling$outcome$sd)
      expect_lt(abs(found - sum(totals)), 1e-3)
      expect_equal(at(offset)[-1], differences, tolerance = 1e-5)
    })
  })
}

for (form in split(forms[c(2, 3, 4), ], 1:3)) {
  test_that(paste("mixed membership equals the sum over assignments:", form$kind, form$hazard), {
    states <- transform(data, diagnosis = 1 + (score < 27) + (score < 24))
    fit <- quick_membership(
      states, survival = event_formulas[[form$kind]], hazard = form$hazard, origin = 60,
      prior_only = TRUE, draws = 10,
      priors = membership_priors(
        1, 1, 1, 0.7, 0.3, c(shape = 20, rate = 5), c(meanlog = 0, sdlog = 0.2)
      )
    )
    draw <- as.matrix(fit)[1, ]
    alone <- fit
    alone$arguments$survival <- NULL
    hazards <- lapply(1:2, slow_hazards, fit = fit, values = draw)
    few <- states[states$id <= 15, ]
    expected <- vapply(split(few, few$id), function(rows) {
      parts <- reference_factors(draw, alone, rows)
      events <- vapply(hazards, slow_history, numeric(2), rows[1, ], form$kind)
      log(enumerated_expectation(rbind(parts$factors, events["likelihood", ]), parts$alpha) /
        weighted.mean(events["entry", ], parts$alpha))
    }, 0)
    expect_equal(log_lik(fit)[1, names(expected)], expected, tolerance = 1e-6)
    expect_equal(log_lik(fit, few)[1, ], expected, tolerance = 1e-6)

    inputs <- membership_inputs(fit$cohort, fit$arguments)
    density <- function(x) membership_density(inputs$model, inputs$data, inputs$prior, c(0L, 0L), x)
    point <- withr::with_seed(1, rnorm(length(draw), inputs$prior$mean, 0.3))
    expect_equal(
      density(point)$gradient, finite_gradient(function(x) density(x)$value, point),
      tolerance = 1e-6
    )
    # The same parameters give one likelihood, on the samplers' scale and on the user's.
    whitened <- cbind(c(density(point)$parameters))
    fit$draws[1, 1, ] <- to_user_parameters(whitened, inputs)
    scaled <- membership_log_lik(inputs$model, inputs$data, whitened, 99L, 1L, execution(1))
    expect_equal(sum(log_lik(fit)[1, ]), sum(scaled))
  })
}
