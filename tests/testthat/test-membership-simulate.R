test_that("new people's states and deaths have the probabilities of the reference likelihood", {
  fit <- community_fit()
  fit$draws[] <- rep(community$paper_parameters(), each = 4000)
  count <- 20000
  planned <- data.frame(
    id = rep(seq_len(2 * count), each = 2), age = c(80, 88), white = rep(1:0, each = 2 * count),
    college = 1, hypertension = 0, apoe4 = rep(0:1, each = 2 * count)
  )
  cohort <- simulate(fit, seed = 1, stop_at_end = FALSE, newdata = planned)[[1]]
  expect_identical(cohort$exit_age < 88, cohort$died == 1)
  expect_gt(min(cohort$exit_age), 80)
  expect_identical(tabulate(cohort$id), 2L - cohort$died[cohort$age == 80])

  paths <- expand.grid(first = fit$states, second = fit$states, stringsAsFactors = FALSE)
  for (carrier in 0:1) {
    person <- cbind(planned[planned$apoe4 == carrier, ][1:2, ], exit_age = 88, died = 0)
    expected <- apply(paths, 1, function(diagnosis) {
      exp(reference_log_lik(as.matrix(fit)[1, ], fit, data.frame(person, diagnosis)))
    })
    alive <- cohort[cohort$apoe4 == carrier & cohort$died == 0, ]
    seen <- c(table(alive$diagnosis[alive$age == 80], alive$diagnosis[alive$age == 88]))
    test <- chisq.test(c(seen, count - sum(seen)), p = c(expected, 1 - sum(expected)))
    expect_gt(test$p.value, 0.001)
  }
})

test_that("a stripped fit simulates new people, whatever outcomes they come with", {
  data <- few_people(30)
  fit <- quick_joint(draws = 20)
  cohorts <- simulate(fit, 2, seed = 1, newdata = data)
  expect_identical(lapply(cohorts[[1]], class), lapply(data, class))
  expect_false(with(cohorts[[1]], any(diagnosis == "dementia" & duplicated(id, fromLast = TRUE))))
  expect_identical(simulate(reloaded(strip_data(fit)), 2, seed = 1, newdata = data), cohorts)

  bare <- data[rev(seq_len(nrow(data))), setdiff(names(data), c("diagnosis", "exit_age", "died"))]
  expect_identical(simulate(fit, 2, seed = 1, newdata = bare)[[2]][names(data)], cohorts[[2]])
})

test_that("without a survival part every planned visit takes place", {
  fit <- quick_membership(few_people(), I(diagnosis != "normal") ~ age, draws = 20)
  planned <- data.frame(id = rep(c("a", "b"), each = 3), age = c(60, 80, 100))
  cohort <- simulate(fit, seed = 1, newdata = planned)[[1]]
  expect_identical(cohort[1:2], planned)
  expect_identical(levels(cohort[[3]]), c("FALSE", "TRUE"))
})

test_that("people who cannot be simulated are refused", {
  fit <- quick_joint(draws = 20)
  planned <- data.frame(id = 7, age = c(65, 80), white = 1, apoe4 = 0)
  expect_input_error(simulate(fit, newdata = planned), "enters before")
  expect_input_error(simulate(fit, newdata = planned[-4]), "apoe4")
  expect_input_error(simulate(fit, newdata = planned[-1]), "id")
  expect_input_error(simulate(fit, data = few_people(), newdata = planned), "no effect")
})
