three <- cbind(memory, fluency, speed) ~ time + educ
structures <- list(
  correlated = list(),
  independent = list(outcomes = "independent", covariance = "proportional", membership = ~educ),
  common = list(outcomes = "common", residual_by = "phase"),
  diagonal = list(diagonal = TRUE, covariance = "shared", residual = "shared"),
  `no random effects` = list(random = ~0),
  `no random effects, common` = list(random = ~0, outcomes = "common"),
  `twelve random effects` = list(random = ~ time + I(time^2) + I(time^3), covariance = "shared"),
  `correlated, with ar1` = list(serial = "ar1", covariance = "proportional"),
  `independent, with Brownian motion` = list(serial = "brownian", outcomes = "independent"),
  `common, with ar1` = list(serial = "ar1", outcomes = "common", covariance = "proportional"),
  `common, with Brownian motion` = list(serial = "brownian", outcomes = "common", random = ~1),
  `one outcome with ar1` = list(formula = memory ~ time + educ, serial = "ar1", random = ~0),
  `one outcome with four effects` = list(
    formula = memory ~ time, random = ~ poly(time, 3, raw = TRUE)
  )
)

random_structure <- function(data, changes) {
  arguments <- utils::modifyList(list(formula = three, classes = 2L, time = "time"), changes)
  build <- mixture_at_random # nolint: object_usage_linter.
  suppressMessages(do.call(build, c(list(data), arguments)))
}

# The slope of a model's log-likelihood along some directions, by central differences.
numerical_slopes <- function(model, directions, step = 1e-5) {
  value <- function(point) mixture_scores(model$inputs, point, execution(1))$log_likelihood
  apply(
    directions, 2,
    function(x) (value(model$point + step * x) - value(model$point - step * x)) / (2 * step)
  )
}

test_that("every structure has the likelihood of its dense covariance matrix, and its gradient", {
  withr::local_seed(1)
  data <- domain_cohort(19)
  for (name in names(structures)) {
    model <- random_structure(data, structures[[name]])
    used <- data[sort(model$cohort$rows), ]
    slow <- slow_outcomes(model$values, model$arguments, used)
    found <- mixture_scores(model$inputs, model$point, execution(1))
    total <- sum(vapply(slow, `[[`, 0, "total"))
    expect_equal(found$log_likelihood, total, tolerance = 1e-9, label = name)
    expect_equal(
      found$gradient, numerical_slopes(model, diag(length(model$point))), tolerance = 1e-6,
      label = name
    )
    again <- mixture_to_point(model$model, mixture_to_estimates(model$model, model$point))
    expect_equal(
      mixture_scores(model$inputs, again, execution(1))$log_likelihood, found$log_likelihood,
      label = name
    )
  }
})

test_that("every vector width gives the same likelihood and scores", {
  withr::local_seed(3)
  data <- transform(domain_cohort(21), speed = speed > 0)
  for (changes in structures[c("correlated", "independent", "common, with ar1")]) {
    model <- random_structure(data, c(changes, family = "auto"))
    widest <- mixture_scores(model$inputs, model$point, execution(2))
    # A pack of people goes on matching intervals until all of them have settled.
    for_each_vector_width(function(...) {
      found <- mixture_scores(model$inputs, model$point, execution(1))
      expect_equal(found, widest, tolerance = 1e-5)
    })
  }
})

test_that("the gradient is right when outcomes have families", {
  withr::local_seed(2)
  data <- transform(domain_cohort(30), memory = pmin(round(memory / 2), 28), speed = speed > 0)
  family <- list(memory = bounded_score(0, 28, 3), fluency = transformed_score(knots = 3))
  for (name in names(structures)[c(1:3, 6, 8:12)]) {
    changes <- structures[[name]]
    chosen <- family[names(family) %in% all.vars(changes$formula %||% three)]
    model <- random_structure(data, c(changes, list(family = chosen)))
    links <- model$model$table$block == "link"
    model$point[links] <- 1 + model$point[links] / 2
    directions <- matrix(rnorm(3 * length(model$point)), ncol = 3)
    gradient <- mixture_scores(model$inputs, model$point, execution(1))$gradient
    expect_equal(
      c(gradient %*% directions), numerical_slopes(model, directions), tolerance = 1e-4,
      label = name
    )
  }
})

test_that("fits with families have the likelihood that a simulated integral gives", {
  data <- domain_cohort(24)
  data <- transform(data, memory = pmin(round(memory / 2), 28), speed = pmin(speed, 0.5))
  data <- accept_data(data, values = "memory")
  family <- list(memory = bounded_score(0, 28, 3), speed = censored_score(upper = 0.5))
  error <- function(...) {
    fit <- suppressWarnings(domain_mixture(
      data, three, family = family, covariance = "shared", residual = "shared", ...
    ))
    abs(logLik(fit) - sum(slow_latent_outcomes(fit, data, 8000)))
  }
  expect_lt(error(), 0.02)
  expect_lt(error(random = ~time), 0.02)
  expect_lt(error(random = ~time, outcomes = "independent"), 0.02)
  expect_lt(error(random = ~time, outcomes = "common"), 0.02)
  # With a serial part there is no quadrature, and a third of these scores are at a ceiling.
  expect_lt(error(outcomes = "common", serial = "brownian"), 0.2)
  expect_lt(error(random = ~0, serial = "ar1"), 0.2)
})

test_that("a yes or no beside another outcome is integrated by quadrature", {
  data <- transform(domain_cohort(60), speed = as.double(speed > 0))
  fit <- domain_mixture(data, cbind(speed, memory, fluency) ~ time, classes = 1, random = ~time)
  expect_lt(abs(logLik(fit) - sum(slow_latent_outcomes(fit, data, 8000))), 0.02)
  expect_equal(coef(fit)[["speed:var(residual)"]], 1)
  expect_match(
    update(fit, random = ~1, serial = "brownian")$notes, "speed is approximate", all = FALSE
  )
})

test_that("classes are found when one outcome is a yes or no", {
  data <- transform(survival::pbcseq, year = day / 365.25)
  fit <- growth_mixture(cbind(log(bili), ascites) ~ year, data, "id", starts = 5, seed = 1)
  expect_true(fit$converged)
  expect_equal(unname(coef(fit)[paste0("class", 1:2, ":ascites:var(residual)")]), c(1, 1))
  expect_gt(logLik(fit), logLik(update(fit, classes = 1)) + 50)
})

test_that("one class of several outcomes matches nlme, lme4 and lcmm on paquid", {
  paquid <- transform(paquid_cohort(), time = (age - age_init) / 10, age75 = (age_init - 75) / 10)
  expect_fit <- function(value, parameters, formula, ..., random = ~age65, family = "gaussian") {
    fit <- suppressMessages(
      growth_mixture(formula, paquid, "ID", 1, random = random, family = family, ...)
    )
    expect_lt(abs(logLik(fit) - value), 5e-4)
    expect_equal(attr(logLik(fit), "df"), parameters)
  }
  expect_fit(-10045.5135, 18, cbind(IST, BVRT) ~ age65 + CEP)
  expect_fit(-10124.9530, 14, cbind(IST, BVRT) ~ age65 + CEP, outcomes = "independent")
  expect_fit(-5976.3744, 9, IST ~ age65 + CEP, serial = "ar1")
  knots <- list(MMSE = c(0, 27, 30), IST = c(5, 27, 40), BVRT = c(0, 11, 15))
  expect_fit(
    -14466.1375, 27, cbind(MMSE, IST, BVRT) ~ age75 + male + time + I(time^2), random = ~time,
    outcomes = "common", family = lapply(knots, function(x) transformed_score(knots = x))
  )
})
