clinic <- clinic_subset(500)
fit <- fit_clinic(clinic)

test_that("the search equals one made of separate fits", {
  search <- select_covariates(fit, ~treated, rate = ~ treated + age, level = ~ treated + sex)
  tried <- search$candidates
  refit <- function(rows) {
    formulas <- list(stage = "status", rate = "1", level = "1")
    for (i in seq_len(nrow(rows))) {
      formulas[[rows$parameter[i]]] <- c(formulas[[rows$parameter[i]]], rows$term[i])
    }
    do.call(fit_clinic, c(list(clinic), lapply(formulas, reformulate)))
  }
  for (i in which(tried$step > 0)) {
    separate <- refit(rbind(search$path[seq_len(tried$step[i])[-1], names(tried)], tried[i, ]))
    expect_equal(c(tried$AIC[i], tried$BIC[i]), c(AIC(separate), BIC(separate)), tolerance = 1e-7)
  }
  lowest <- as.vector(tapply(tried$AIC, tried$step, min))
  expect_equal(search$path$AIC, lowest[c(TRUE, diff(lowest) < 0)])
  expect_equal(BIC(search$fit), min(search$path$BIC), tolerance = 1e-8)
  expect_equal(coef(search$fit), coef(update(search$fit)), tolerance = 1e-4)
  expect_setequal(all.vars(search$fit$arguments$level), c("treated", "sex"))
  expect_output(print(search), "level: treated.*lowest BIC.*stage = ~status")
})

test_that("every model uses the rows that have all candidates, chosen or not", {
  clinic$noise <- withr::with_seed(1, ifelse(clinic$id %% 5 == 0, NA, rnorm(500)[clinic$id]))
  expect_message(search <- select_covariates(fit_clinic(clinic), level = ~noise), "Dropped")
  complete <- fit_clinic(clinic[!is.na(clinic$noise), ])
  expect_equal(coef(search$fit), coef(complete), tolerance = 1e-4)
  expect_equal(is.na(fitted(search$fit)), is.na(clinic$noise))
  expect_equal(nrow(predict(search$fit, data.frame(status = "CN", month = 0))), 1)
})

test_that("interactions wait for their main effects, and the fit's own terms stay", {
  search <- select_covariates(update(fit, rate = ~sex), rate = ~sex, level = ~ sex * treated)
  tried <- search$candidates
  expect_setequal(tried$term[tried$step == 1], c("sex", "treated"))
  expect_equal(tried$term[tried$step == 3], "sex:treated")
  expect_true("rate:sexmale" %in% names(coef(search$fit)))
})

test_that("the search works for other curves, several outcomes and awkward names", {
  names(clinic)[names(clinic) == "sex"] <- "a {b} c"
  joint <- fit_clinic(clinic, cbind(adas, mmse) ~ month, curve = "spline", slopes = 3)
  search <- select_covariates(joint, level = ~`a {b} c`)
  expect_equal(search$path$df, attr(logLik(joint), "df") + c(0, 2))
  expect_equal(c(logLik(search$fit)), search$path$logLik[2], tolerance = 1e-8)
  expect_output(print(search), "a {b} c", fixed = TRUE)
})

test_that("threads and a socket cluster give identical searches", {
  search <- function(threads) select_covariates(fit, ~age, ~age, ~ age + sex, threads)$candidates
  threaded <- search(2)
  expect_identical(search(1), threaded)
  skip_on_cran()
  skip_if_not_installed("future.apply")
  previous <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(previous))
  expect_identical(search(2), threaded)
})

test_that("a search with nothing to add is refused", {
  expect_error(select_covariates(fit, stage = ~status), "not in the fit", class = "cogtraj_error")
  expect_error(select_covariates(fit, rate = "age"), "rate", class = "cogtraj_error")
  expect_error(select_covariates(fit, rate = ~absent), "absent", class = "cogtraj_error")
})
