clinic <- clinic_subset(400)
fit <- fit_clinic(clinic)

test_that("both models equal lme4's", {
  skip_if_not_installed("lme4")
  comparison <- compare_timescales(fit, ~ hippocampus + cdr, group = "status")
  table <- augment(fit)
  for (i in 1:2) {
    table$value <- table[[comparison$variable[i]]]
    peer <- function(formula) lme4::lmer(formula, table, REML = FALSE)
    study <- peer(value ~ status * splines::bs(month, df = 3) + (I(month / 30) | id))
    disease <- peer(value ~ splines::bs(.disease_time, df = 3) + (I(month / 30) | id))
    expect_equal(
      unlist(comparison[i, c("visits", "AIC_study", "BIC_study", "AIC_disease", "BIC_disease")]),
      c(nobs(study), AIC(study), BIC(study), AIC(disease), BIC(disease)),
      ignore_attr = TRUE, tolerance = 1e-6
    )
    curve <- recall(attr(comparison, "details"))[[i]]$curves$disease
    expected <- predict(disease, data.frame(.disease_time = curve$time[2:49]), re.form = NA)
    expect_equal(curve$value[2:49], unname(expected), tolerance = 1e-3)
  }
  expect_output(print(comparison), "hippocampus.*disease.*lower BIC")
  expect_output(print(comparison[c("variable", "visits")]), "cdr")
})

test_that("a group seen at two times gets a line in place of a cubic", {
  skip_if_not_installed("lme4")
  clinic$cdr[clinic$status == "SMC" & !clinic$month %in% c(0, 12)] <- NA
  comparison <- compare_timescales(fit_clinic(clinic), ~cdr, group = "status")
  peer <- suppressMessages(
    lme4::lmer(cdr ~ status * poly(month, 3) + (I(month / 30) | id), clinic, REML = FALSE)
  )
  expect_equal(comparison$df_study, 22)
  expect_equal(comparison$AIC_study, AIC(peer), tolerance = 1e-6)
})

test_that("visits without a score count, and people without any do not", {
  clinic$adas[clinic$month > 30 | clinic$id == 1] <- NA
  sparse <- suppressMessages(fit_clinic(clinic))
  expect_message(comparison <- compare_timescales(sparse, ~cdr), "no disease time")
  expect_equal(comparison$visits, sum(!is.na(clinic$cdr) & clinic$id != 1))
  expect_equal(comparison$df_study, 8)
})

test_that("measures that cannot be compared are refused", {
  refuses <- function(pattern, ...) {
    expect_error(compare_timescales(fit, ...), pattern, class = "cogtraj_error")
  }
  refuses("estimated from", ~adas)
  refuses("must be numeric", ~sex)
  refuses("must vary around", ~educ)
  refuses("must vary around", ~ I(age + month / 12))
  refuses("at least one", ~1)
  refuses("same on all", ~cdr, group = "treated")
  refuses("limit is 30", ~cdr, group = "age")
})

test_that("a function of the fit's own outcome is no check on it", {
  expect_error(compare_timescales(fit, ~ I(adas^2)), "estimated from")
})

test_that("a joint fit's disease times allow for its events", {
  data <- event_cohort()
  data$other <- withr::with_seed(1, data$score + rnorm(nrow(data)))
  joint <- joint_timeline(data)
  used <- recall(attr(compare_timescales(joint, ~other), "details"))[[1]]$visits$disease
  expect_equal(sort(used), sort(disease_time(joint, at = "visits")$estimate))
})
