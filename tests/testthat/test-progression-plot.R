clinic <- clinic_subset(200)
fit <- fit_clinic(clinic, level = ~ sex + age)
joint <- fit_clinic(clinic, cbind(adas, mmse) ~ month)

test_that("the timeline shows each score at its study time and its disease time", {
  drawn <- split(plot(fit)$data, ~scale)
  expect_equal(sort(drawn[["Study time"]]$time), sort(clinic$month))
  expect_equal(sort(drawn[["Disease time"]]$time), sort(augment(fit)$.disease_time))
  expect_equal(levels(drawn[[1]]$group), levels(clinic$status))
  expect_length(unique(plot(fit, people = 10, by = "sex")$data$person), 10)
})

test_that("effect curves are predictions with the other covariates at their usual values", {
  curves <- plot(fit, "effects", by = "sex")$data
  baseline <- clinic[clinic$month == 0, ]
  status <- names(which.max(table(baseline$status)))
  rows <- data.frame(
    status,
    age = sort(baseline$age)[100], sex = curves$label,
    month = curves$time - c(coef(fit), "stage:statusCN" = 0)[[paste0("stage:status", status)]]
  )
  expect_equal(curves$upper, predict(fit, rows, interval = "confidence")$upper)
})

test_that("a forecast plot shows predict()'s values", {
  drawn <- plot(fit, "forecast", id = 3, horizon = 24)$data
  rows <- clinic[clinic$id == 3, ]
  rows <- rbind(rows, transform(rows[1, ], month = max(rows$month) + 24, adas = NA))
  expected <- predict(fit, rows, "individual", "prediction")[nrow(rows), ]
  last <- drawn[nrow(drawn), ]
  expect_equal(c(last$estimate, last$most), c(expected$estimate, expected$upper), tolerance = 1e-6)
  expect_equal(drawn$score[!is.na(drawn$score)], clinic$adas[clinic$id == 3])
})

test_that("every plot draws without a warning", {
  withr::local_pdf(NULL)
  plots <- list(
    plot(joint), plot(joint, newdata = clinic[1:30, ]),
    plot(fit, "effects"), plot(joint, "effects"),
    plot(joint, "forecast", newdata = clinic[clinic$id < 3, ]), plot(joint, "residuals"),
    plot(compare_timescales(fit, ~ cdr + nfl, "status")[2, ])
  )
  for (drawn in plots) expect_silent(print(drawn))
})

test_that("plots refuse what they cannot draw", {
  refuses <- function(pattern, ...) expect_error(plot(...), pattern, class = "cogtraj_error")
  refuses("type", fit, "curves")
  refuses("covariates of the fit", fit, "effects", by = "educ")
  refuses("no covariates", update(fit, stage = ~1, level = ~1), "effects")
  refuses("newdata", fit, "forecast")
  refuses("nobody", fit, "forecast", id = "nobody")
  refuses("limit is 12", fit, "forecast", id = 1:13)
})
