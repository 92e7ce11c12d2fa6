test_that("replicates stop at the end state and at death, on the study's schedule", {
  cohorts <- simulate(community_fit(), 3, seed = 1)
  expect_identical(cohorts, simulate(community_fit(), 3, seed = 1))
  for (cohort in cohorts) {
    expect_identical(lapply(cohort, class), lapply(simulated_community, class))
    expect_identical(unique(cohort$id), 1:652)
    expect_false(any(cohort$diagnosis == "dementia" & duplicated(cohort$id, fromLast = TRUE)))
    expect_true(all(cohort$age <= cohort$exit_age))
    entry <- ave(cohort$age, cohort$id, FUN = min)
    expect_setequal(round(cohort$age - entry, 6), c(0, 3, 6, 9:20))
    expect_equal(unique(round(cohort$exit_age - entry, 6)[cohort$died == 0]), 21)
  }
  unstopped <- simulate(community_fit(), seed = 1, stop_at_end = FALSE)[[1]]
  expect_true(any(unstopped$diagnosis == "dementia" & duplicated(unstopped$id, fromLast = TRUE)))
})

test_that("replicates at the true parameters look like cohorts from the independent simulator", {
  fit <- community_fit()
  fit$draws[] <- rep(community$paper_parameters(), each = 4000)
  features <- function(cohort) {
    c(nrow(cohort), table(cohort$diagnosis), sum(cohort$died[!duplicated(cohort$id)])) /
      length(unique(cohort$id))
  }
  replicated <- colMeans(predictive_check(fit, features, 100, seed = 1)$replicated)
  expect_lt(max(abs(replicated / features(community$simulate_community(20000, 2)) - 1)), 0.04)
})

test_that("the predictive check passes the true model and fails a wrong one", {
  check <- predictive_check(community_fit(), replicates = 200, seed = 1)
  ever <- with(simulated_community, length(unique(id[diagnosis == "MCI"])))
  expect_equal(check$observed, c("people ever MCI" = ever))
  expect_true(check$p_value > 0.05 && check$p_value < 0.95)
  expect_output(print(check), "people ever MCI +396")
  expect_s3_class(ggplot2::ggplot_build(plot(check)), "ggplot_built")

  single <- update(community_fit(), profiles = 1, persistence = FALSE)
  # One profile makes a person's visits independent, so a state is repeated too seldom.
  repeats <- function(cohort) mean(diff(as.integer(cohort$diagnosis))[diff(cohort$id) == 0] == 0)
  expect_lt(predictive_check(single, repeats, replicates = 200, seed = 1)$p_value, 0.01)
  expect_error(predictive_check(single, function(x) "a"), "numbers", class = "cogtraj_error_input")
  expect_error(predictive_check(single, 3), "function", class = "cogtraj_error_input")
})

test_that("a computed outcome is replicated under its own name", {
  fit <- quick_membership(few_people(), I(diagnosis != "normal") ~ age, draws = 20)
  cohort <- simulate(fit, seed = 1)[[1]]
  expect_identical(setdiff(names(cohort), names(simulated_community)), "I(diagnosis != \"normal\")")
  expect_false("diagnosis" %in% names(cohort))
  expect_named(predictive_check(fit, replicates = 5)$observed, "people ever TRUE")
})

test_that("leave-one-out agrees with real refits", {
  data <- two_kinds(60)
  fit <- quick_joint(data, membership = ~1, draws = 1000)
  approximate <- suppressWarnings(loo::loo(fit))$pointwise[1:5, "elpd_loo"]
  refitted <- vapply(1:5, function(person) {
    without <- quick_joint(data[data$id != person, ], membership = ~1, draws = 1000)
    log(mean(exp(log_lik(without, data[data$id == person, ]))))
  }, numeric(1))
  expect_lt(max(abs(approximate - refitted)), 0.1)
  expect_error(loo::loo(update(fit, prior_only = TRUE)), "posterior", class = "cogtraj_error_input")
})

test_that("compare_profiles() prefers three profiles to fewer", {
  comparison <- compare_profiles(community_fit(), 1:3, replicates = 50)
  expect_identical(comparison$chosen, c(FALSE, FALSE, TRUE))
  expect_identical(attr(comparison, "fits")[["3"]], community_fit())
  expect_true(all(comparison$elpd_diff[1:2] < -4 * comparison$se_diff[1:2]))
  expect_output(print(comparison), "Chosen: 3.*try more")
  # Two profiles can merge the three in several ways, between which the chains jump.
  expect_true(attr(comparison, "fits")[["2"]]$settings$jumps)
  expect_true(all(comparison$converged))
  expect_s3_class(ggplot2::ggplot_build(plot(comparison)), "ggplot_built")
  expect_error(compare_profiles(community_fit(), 2, dim), "one number")
})

test_that("a comparison's rows hold their own fits' differences from the best", {
  fit <- quick_membership(two_kinds(60), profiles = 1)
  comparison <- compare_profiles(fit, 1:2, replicates = 5)
  pointwise <- sapply(1:2, function(k) {
    suppressWarnings(loo::loo(attr(comparison, "fits")[[k]]))$pointwise[, "elpd_loo"]
  })
  difference <- pointwise[, 1] - pointwise[, 2]
  expect_equal(comparison$elpd_loo, colSums(pointwise))
  expect_equal(comparison$elpd_diff, c(sum(difference), 0))
  expect_equal(comparison$se_diff, c(sqrt(60) * sd(difference), 0))
  expect_equal(compare_profiles(fit, 1, replicates = 5)$elpd_diff, 0)
})
