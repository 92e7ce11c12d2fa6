data <- mixture_cohort(300)
fit <- quick_mixture(data)
people <- merge(membership(fit), data[!duplicated(data$id), ])

test_that("modal classes get the usual summaries and tests", {
  table <- class_table(fit, ~ age + male + study + isolation)
  rows <- split(table$estimates, table$estimates$variable)
  by_class <- function(x, f) as.vector(tapply(x, people$class, f, na.rm = TRUE))
  expect_equal(rows$isolation$mean, by_class(people$isolation, mean))
  expect_equal(rows$isolation$sd, by_class(people$isolation, sd))
  expect_equal(rows$isolation$n, by_class(!is.na(people$isolation), sum))
  expect_equal(rows$study$count, c(table(people$class, people$study)))
  expect_equal(table$tests$n, c(300, 300, 300, sum(!is.na(people$isolation))))
  expect_equal(table$tests$p_value[1:2], c(
    oneway.test(age ~ class, people, var.equal = TRUE)$p.value,
    chisq.test(people$male, people$class, correct = FALSE)$p.value
  ))
  expect_equal(table$threshold, 0.05 / 4)
  expect_equal(
    class_table(fit, ~isolation, "kruskal")$tests$p_value,
    kruskal.test(isolation ~ class, people)$p.value
  )
  expect_output(print(table), "study: ROS.*BCH")
})

test_that("BCH removes the blur of misclassification", {
  large <- mixture_cohort(6000, 2)
  large <- large[large$time < 4.5, ]
  large$marker <- 10 * large$true_class + large$educ
  blurred <- quick_mixture(large, autopsy_formula, starts = 10)
  rows <- class_table(blurred, ~marker)$estimates
  expect_lt(diff(rows$mean), 8)
  expect_equal(rows$bch_mean, c(10.5, 20.5), tolerance = 0.05)
})

test_that("with two classes the Wald test is that of a difference", {
  weights <- cbind(rep(1:0, each = 20), rep(0:1, each = 20))
  values <- people$age[1:40]
  result <- weighted_class_means(cbind(values), weights, rep(TRUE, 40), list(df = Inf))
  z <- diff(result$means) / sqrt((var(values[1:20]) + var(values[21:40])) * 19 / 400)
  expect_equal(result$p_value, 2 * pnorm(-abs(c(z))))
})

test_that("sampling weights are used", {
  weighted <- update(fit, weights = "weight")
  table <- class_table(weighted, ~age)
  first <- membership(weighted)$class == 1
  expect_equal(table$estimates$mean[1], weighted.mean(people$age[first], people$weight[first]))
  expect_equal(table$tests$test, "Wald")
})

test_that("variables that allow no test get none, and bad ones are refused", {
  data$rare <- ifelse(data$id == 1, 5, NA)
  data$never <- NA_real_
  sparse <- quick_mixture(data)
  table <- class_table(sparse, ~rare)
  expect_equal(c(table$tests$p_value, table$tests$bch_p_value), c(NA_real_, NA_real_))
  expect_output(print(table), "none")
  expect_error(class_table(sparse, ~never), "missing for everyone")
  expect_error(class_table(fit, ~dose, data = data[c("id", "dose")]), "same on all")
  expect_error(class_table(update(fit, classes = 1), ~age), "one class")
})

test_that("a table has everybody, quartiles, and the baseline of what changes", {
  shuffled <- data[rev(seq_len(nrow(data))), ]
  table <- class_table(fit, ~ dose + study + age, data = shuffled)
  first <- data[data$time == ave(data$time, data$id, FUN = min), ]
  rows <- as.data.frame(table)
  dose <- rows[rows$variable == "dose", ]
  groups <- c(list(first$dose), split(first$dose, people$class[match(first$id, people$id)]))
  expect_equal(dose$class, c("overall", "class1", "class2"))
  expect_equal(dose$sd, unname(sapply(groups, sd)))
  expect_equal(rbind(dose$q1, dose$median, dose$q3), unname(sapply(groups, quantile, 1:3 / 4)))
  expect_equal(table$overall$count[2:3], as.vector(table(people$study)))
  expect_equal(table$tests$baseline, c(TRUE, FALSE, FALSE))
  expect_equal(format(table)$Variable[2], "dose at baseline, mean (SD)")

  twice <- rbind(data, transform(first[1, ], dose = dose + 1))
  expect_error(class_table(fit, ~dose, data = twice), "same on all")
})

test_that("quartiles follow the weights", {
  values <- qnorm(ppoints(4000))
  expect_equal(quartiles_of(dnorm(values, 0.5) / dnorm(values), values), qnorm(1:3 / 4, 0.5),
               tolerance = 0.01)
})

test_that("corrected proportions stay possible, and stars come only when asked for", {
  blurred <- quick_mixture(data[data$time < 3.5, ])
  people <- membership(blurred)
  people$kind <- factor(ifelse(people$class == 1, "one", c("two", "three")[people$id %% 2 + 1]))
  table <- class_table(blurred, ~ kind + I(class == 2), data = people)
  rows <- table$estimates
  expect_equal(range(rows$bch_mean), 0:1)
  expect_equal(c(rowsum(rows$bch_mean[1:6], rows$class[1:6])), c(1, 1))
  printed <- capture.output(table)
  expect_match(printed, "overshot", all = FALSE)
  expect_no_match(printed, "*", fixed = TRUE)
  expect_output(print(class_table(blurred, ~kind, data = people, stars = TRUE)), "<0.001[*]")
})

test_that("a category that a class lacks by chance gets no Wald test", {
  people$rare <- people$id %in% head(people$id[people$class == 1], 3)
  tests <- class_table(fit, ~rare, data = people)$tests
  expect_gt(tests$p_value, 0.05)
  expect_identical(tests$bch_p_value, NA_real_)
})
