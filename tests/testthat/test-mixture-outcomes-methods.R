domains <- domain_cohort(120)
fits <- list(
  correlated = domain_mixture(domains, random = ~time),
  common = domain_mixture(domains, outcomes = "common", serial = "brownian", residual_by = "phase"),
  serial = domain_mixture(domains, outcomes = "independent", serial = "ar1", covariance = "shared")
)
both <- c("memory", "fluency")
person <- transform(
  domains[domains$id == which.max(tabulate(domains$id)), ], memory = replace(memory, 4:8, NA)
)
person$fluency[7:8] <- NA

slow_person <- function(fit, values = coef(fit)) {
  slow_outcomes(values, fit$arguments, person, 0)[[1]] # nolint: object_usage_linter.
}

test_that("forecasts of each outcome use all of a person's scores", {
  for (fit in fits) {
    slow <- slow_person(fit)
    paths <- sapply(slow$classes, `[[`, "path")
    found <- predict(fit, person)
    expect_equal(
      c(found$estimate_memory, found$estimate_fluency), c(paths %*% slow$posterior),
      tolerance = 1e-6
    )
    expect_equal(found$estimate, found$estimate_memory)
    expect_equal(found$scores[1], sum(!is.na(person[both])))
    expect_equal(
      predict(fit, person, outcome = "fluency")$estimate_class2, paths[9:16, 2], tolerance = 1e-6,
      ignore_attr = TRUE
    )
    expect_equal(
      unlist(membership(fit, person)[2:3]), slow$posterior, tolerance = 1e-6, ignore_attr = TRUE
    )
    expect_equal(
      residuals(fit, newdata = person), as.matrix(person[both]) - fitted(fit, newdata = person),
      ignore_attr = TRUE
    )
    expect_equal(predict(strip_data(fit), person), found)
  }
  alone <- predict(fits$correlated, person[names(person) != "fluency"])
  expect_gt(abs(alone$estimate[6] - predict(fits$correlated, person)$estimate[6]), 0.01)
})

test_that("intervals add the error of the means to the variance of the path", {
  for (fit in fits) {
    of_means <- which(reported_column(fit, "block") %in% c("shared", "mean", "offset", "loading"))
    second <- function(values, field) slow_person(fit, values)$classes[[2]][[field]][9:16]
    errors <- function(field) {
      slopes <- sapply(of_means, function(j) {
        (second(
          coef(fit) + 1e-6 * (seq_along(coef(fit)) == j), field
        ) - second(coef(fit), field)) / 1e-6
      })
      unname(rowSums(slopes %*% vcov(fit)[of_means, of_means] * slopes))
    }
    variance <- function(...) predict(fit, person, outcome = "fluency", ...)$sd_class2^2
    class <- slow_person(fit)$classes[[2]]
    expect_equal(
      variance(interval = "confidence"), unname(class$variance[9:16]) + errors("path"),
      tolerance = 1e-3
    )
    expect_equal(variance("population", "confidence"), errors("mean"), tolerance = 1e-3)
    expect_equal(
      variance("population", "prediction"),
      unname(diag(class$covariance) + class$noise)[9:16] + errors("mean"),
      tolerance = 1e-3
    )
  }
})

test_that("simulated scores have the model's means and covariances, and the data's gaps", {
  for (fit in fits) {
    drawn <- sapply(simulate(fit, 6000, seed = 1, newdata = person), c)
    classes <- slow_person(fit)$classes
    shares <- proportions(exp(sapply(classes, `[[`, "logit")))
    mean <- drop(sapply(classes, `[[`, "mean") %*% shares)
    covariance <- Reduce(`+`, Map(function(class, share) {
      share * (class$covariance + diag(class$noise) + tcrossprod(class$mean - mean))
    }, classes, shares))
    sds <- sqrt(diag(covariance))
    expect_lt(max(abs(rowMeans(drawn) - mean) / sds), 0.05)
    expect_lt(max(abs(cov(t(drawn)) - covariance) / outer(sds, sds)), 0.07)
  }
  expect_equal(
    is.na(simulate(fits$common, seed = 1)$sim_1), is.na(domains[both]), ignore_attr = TRUE
  )
})

test_that("random effects are named by outcome, and give the fitted paths", {
  fit <- fits$correlated
  effects <- ranef(fit)[1, ]
  own <- domains[domains$id == effects$id, ]
  gap <- function(type) {
    predict(fit, own, type, outcome = "fluency")[[paste0("estimate_class", effects$class)]]
  }
  expect_equal(
    gap("individual") - gap("population"),
    effects$`fluency:(Intercept)` + effects$`fluency:time` * own$time, tolerance = 1e-6
  )
  covariance <- VarCorr(fit)$class1$covariance
  expect_equal(
    covariance["fluency:time", "memory:time"], coef(fit)[["cov(memory:time,fluency:time)"]]
  )
  expect_named(ranef(fits$common), c("id", "class", "(Intercept)", "memory:level", "fluency:level"))
})

test_that("the default covariance is printed, and is the class's own only for few effects", {
  expect_output(print(fits$correlated), "proportional across classes")
  expect_equal(domain_mixture(domains)$model$covariance, "class")
  expect_output(print(summary(fits$common)), "measures of one process")
})

test_that("the order, units and rows of the outcomes do not matter", {
  fit <- function(data, ...) {
    logLik(suppressMessages(domain_mixture(data, classes = 1, random = ~time, ...)))[1]
  }
  apart <- rbind(transform(domains, memory = NA), transform(domains, fluency = NA))
  turned <- transform(domains, fluency = 1e6 - 1000 * fluency, time = 12 * time + 2000)
  for (outcomes in c("correlated", "common")) {
    value <- fit(domains, outcomes = outcomes, serial = "brownian")
    expect_equal(fit(apart, outcomes = outcomes, serial = "brownian"), value, tolerance = 1e-7)
    expect_equal(
      fit(turned, cbind(fluency, memory) ~ time + educ, outcomes = outcomes, serial = "brownian"),
      value - sum(!is.na(domains$fluency)) * log(1000), tolerance = 1e-7
    )
  }
})

test_that("weights, constraints and events apply to several outcomes", {
  weighted <- update(fits$correlated, weights = "weight", membership = ~educ)
  expected <- tapply(domains$weight, domains$id, mean)
  slow <- slow_outcomes(coef(weighted), weighted$arguments, domains[sort(weighted$cohort$rows), ])
  totals <- vapply(slow, `[[`, 0, "total")
  expect_equal(logLik(weighted)[1], sum(totals * expected / mean(expected)))

  held <- update(
    fits$correlated,
    constraints = c("fluency:time" = 0, "class1:memory:time" = 0, educ = 1, "fluency:var(time)" = 0)
  )
  zeros <- c(
    "class1:fluency:time", "class2:fluency:time", "class1:memory:time",
    "cov(memory:time,fluency:time)"
  )
  expect_equal(unname(coef(held)[c(zeros, "memory:educ", "fluency:educ")]), c(0, 0, 0, 0, 1, 1))
  totals <- slow_outcomes(coef(held), held$arguments, domains[sort(held$cohort$rows), ])
  expect_equal(logLik(held)[1], sum(vapply(totals, `[[`, 0, "total")))
  expect_error(update(fits$serial, constraints = c("decay(ar1)" = 0)), "must lie")

  data <- transform(domains, exit = 12 + id %% 7, ill = as.double(class == 2 | id %% 5 == 0))
  joint <- domain_mixture(data, survival = Surv(exit, ill) ~ 1)
  slow <- slow_outcomes(coef(joint), joint$arguments, data[sort(joint$cohort$rows), ])
  people <- data[!duplicated(data$id), ]
  events <- sapply(1:2, function(k) {
    weibull <- coef(joint)[paste0("class", k, c(":hazard:shape", ":hazard:scale"))]
    ifelse(
      people$ill == 1, dweibull(people$exit, weibull[1], weibull[2]),
      pweibull(people$exit, weibull[1], weibull[2], FALSE)
    )
  })
  shares <- t(sapply(slow, `[[`, "posterior"))
  expect_equal(logLik(joint)[1], sum(sapply(slow, `[[`, "total"), log(rowSums(shares * events))))
  expect_true(all(diff(predict_risk(joint, person, c(14, 16))$estimate) > 0))
  expect_true(anyNA(simulate(joint, seed = 1)[[1]]$memory))
  expect_equal(bootstrap_lrt(update(joint, classes = 1), joint, 2, seed = 1)$p_value, 1 / 3)
})

test_that("numbers of classes and structures are compared", {
  two <- domain_mixture(domains)
  table <- compare_classes(two, 1:2)
  expect_equal(which.min(table$BIC), 2)
  expect_equal(bootstrap_lrt(table$fit[[1]], two, 4, seed = 1)$p_value, 1 / 5)
  independent <- update(two, outcomes = "independent")
  expect_lt(anova(independent, two)[2, "Pr(>Chisq)"], 0.001)
  expect_true(is.na(anova(update(two, outcomes = "common"), two)[2, "Pr(>Chisq)"]))
  expect_match(nesting_fault(fits$serial, two), "serial")
  expect_equal(update(independent, memory ~ .)$model$outcomes, "correlated")
  expect_warning(separated <- class_outcome(two, class == 2 ~ 1), "no proper maximum")
  expect_gt(abs(diff(coef(separated)[1:2])), 3)
})

test_that("fits of several outcomes are aligned and pooled", {
  skip_if_not_installed("mice")
  fit <- fits$correlated
  swapped <- renumber_classes(fit, 2:1)
  expect_equal(
    coef(swapped)[["class1:fluency:time"]], coef(fit)[["class2:fluency:time"]], tolerance = 1e-4
  )
  pooled <- summary(mice::pool(align_classes(list(fit, swapped))))
  expect_equal(pooled$estimate, unname(coef(fit)[as.character(pooled$term)]), tolerance = 1e-3)
})

test_that("emmeans has a factor for the outcome", {
  skip_if_not_installed("emmeans")
  for (fit in fits) {
    means <- as.data.frame(emmeans::emmeans(fit, ~ class | outcome, at = list(time = 2, educ = 1)))
    found <-
      predict(fit, data.frame(time = 2, educ = 1), interval = "confidence", outcome = "fluency")
    cell <- means[means$outcome == "fluency" & means$class == 2, ]
    expect_equal(
      c(cell$emmean, cell$SE), c(found$estimate_class2, found$sd_class2), tolerance = 1e-4
    )
  }
})

test_that("plots have panels for each outcome", {
  for (type in c("classes", "means", "individuals", "observed", "residuals")) {
    panels <- expect_silent(ggplot2::ggplot_build(plot(fits$common, type)))$layout$layout
    expect_equal(nrow(panels), if (type %in% c("means", "individuals")) 2 else 4)
    expect_setequal(as.character(panels$measure), both)
  }
})

test_that("requests that cannot be met are refused by name", {
  refuses <- function(pattern, data = domains, ...) {
    expect_error(suppressMessages(domain_mixture(data, ...)), pattern, class = "cogtraj_error")
  }
  refuses("no effect with one outcome", formula = memory ~ time, outcomes = "common")
  refuses("14 random effects", random = ~ poly(time, 6))
  refuses(
    "13 outcomes",
    formula = reformulate("time", as.call(c(quote(cbind), rep(list(quote(memory)), 13))))
  )
  refuses(
    "fluency.*coefficient for.*time", transform(domains, fluency = ifelse(time == 0, fluency, NA))
  )
  refuses(
    "fluency.*late", transform(domains, fluency = ifelse(time < 3, fluency, NA)),
    residual_by = "phase"
  )
  refuses("memory.*twice", formula = cbind(memory, memory) ~ time)
  refuses("same scores", transform(domains, fluency = 2 * memory))
  expect_error(predict(fits$common, outcome = "speed"), "outcome")
})
