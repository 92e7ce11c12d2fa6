skip_if_not(rmarkdown::pandoc_available())

# The report as a reader sees it, on one line.
report_text <- function(fit, ..., extension = ".html") {
  file <- withr::local_tempfile(fileext = extension)
  text <- withr::local_tempfile(fileext = ".txt")
  write_report(fit, file, ...)
  rmarkdown::pandoc_convert(file, "plain", output = text, options = "--columns=2000")
  gsub("\\s+", " ", paste(readLines(text, encoding = "UTF-8"), collapse = " "))
}

methods_of <- function(fit, ...) {
  fit$overview <- overview(fit)
  paste(unlist(report_contents(fit, list(...))$methods), collapse = " ")
}

expect_says <- function(text, ...) {
  for (phrase in c(...)) testthat::expect_match(text, phrase, fixed = TRUE)
}

for_each_model("a report has the fit's estimates, and nobody's id", function(case, fit) {
  named <- case$fit(transform(case$data, id = paste0("secret", id)))
  text <- report_text(named, extension = ".docx")
  expect_says(text, names(coef(named)), format_number(coef(named)), format_count(nobs(named)))
  expect_no_match(text, "secret")
  expect_equal(grepl("DID NOT CONVERGE", text), !named$converged)
  expect_equal(grepl("GRoLTS", text), case$model == "mixture")

  named$overview <- overview(named)
  for (figure in report_contents(named, list())$figures) {
    expect_false(any(c("person", "id") %in% names(figure$data)))
  }
})

test_that("labels stay text in a report", {
  data <- model_cases$mixture$data
  labels <- c("`r stop()` *a* | $b$", "<script>c</script> \\(d\\) ![](e) -- \u00e9")
  data$site <- factor(labels[data$male + 1], labels)
  fit <- growth_mixture(cognition ~ time + site, data, "id", seed = 1)
  for (extension in c(".html", ".docx")) {
    text <- report_text(fit, "# _Who_" = class_table(fit, ~site), extension = extension)
    expect_says(text, labels, "# _Who_", "Bolck")
  }
})

test_that("the checklist is answered from the fit and its comparison", {
  fit <- model_cases$mixture$fit(model_cases$mixture$data)
  sizes <- toString(table(membership(fit)$class))
  expect_says(report_text(fit), "give write_report() the result of compare_classes()")
  expect_says(
    report_text(fit, compare_classes(fit, 1:2)), grolts_topics, paste("K = 2:", sizes),
    "We compared models with 1 and 2 classes",
    sprintf("Of those, %d were fresh", sum(fit$runs$start == "random"))
  )
})

test_that("a report refuses what it cannot hold", {
  fit <- model_cases$mixture$fit(model_cases$mixture$data)
  file <- withr::local_tempfile(fileext = ".html")
  expect_input_error(write_report(fit, "report.pdf"), "docx")
  expect_input_error(write_report(fit, file.path(file, "report.html")), "no folder")
  expect_input_error(write_report(fit, file, membership(fit)), "particular people")
  expect_input_error(write_report(strip_data(fit), file), "holds no data")
  other <- compare_classes(update(fit, . ~ time), 1)
  expect_input_error(write_report(fit, file, other), "not of this fit")
  expect_false(file.exists(file))
})

test_that("a mixture's methods follow its arguments", {
  data <- transform(model_cases$mixture$data, w = 1 + male, good = cognition > 0)
  data$cognition[2] <- NA
  fit <- function(...) quietly(growth_mixture(..., data = data, id = "id", seed = 1, starts = 10))
  expect_says(
    methods_of(fit(
      cognition ~ time + educ, random = ~0, residual = "shared", membership = ~male, weights = "w",
      constraints = c("class1:time" = 0)
    )),
    "latent class growth model with 2 classes", "for the intercept and time", "effects of educ",
    "no random effects", "residual variance was the same", "depended on male", "weights (w)",
    "class1:time at 0", "left out 1 visit with"
  )
  expect_says(
    methods_of(fit(good ~ time, classes = 1, standard_errors = "sandwich")),
    "binary, with a probit link", "sandwich", "mean depended on time"
  )
  data$other <- withr::with_seed(1, data$cognition + rnorm(nrow(data)))
  several <- function(...) methods_of(fit(cbind(cognition, other) ~ time, classes = 1, ...))
  expect_says(several(serial = "brownian"), "effects were correlated", "Brownian motion")
  expect_says(several(outcomes = "common"), "measured one process")
  expect_says(several(outcomes = "independent"), "independent within a class")
})

test_that("the methods of a progression fit and of events follow their arguments", {
  cohorts <- new.env()
  sys.source(system.file("cohorts", "events.R", package = "cogtraj"), cohorts)
  fit <- disease_progression(
    score ~ age, cohorts$draw_illness_cohort(120), "id", rate = ~male, brownian = FALSE,
    survival = illness_death(entry, last_well, first_ill, exit, died) ~ male, hazard = "piecewise",
    hazard_knots = 3
  )
  text <- methods_of(fit)
  expect_says(text, "illness-death", "constant between age", "rate depended on male", "at entry")
  expect_no_match(text, "Brownian")
})

test_that("a membership fit's methods give its own priors and persistence", {
  case <- model_cases$membership
  expect_says(methods_of(case$fit(case$data)), "SD 5 for the curves", "visits were independent")
  expect_says(
    methods_of(case$fit(case$data, persistence = TRUE, priors = membership_priors(slope = 7))),
    "SD 2.5 for the curves", "7 for their slopes", "Nobody left state dementia"
  )
  prior <- case$fit(case$data, prior_only = TRUE)
  expect_input_error(write_report(prior, tempfile(fileext = ".html")), "priors alone")
})

test_that("a coefficient that is held has no standard error in a report", {
  held <- quick_mixture(constraints = c("class1:time" = 0))
  expect_identical(sum(every_estimate(held)[[1]]$cells[, "SE"] == "fixed"), 1L)
  other <- compare_classes(quick_mixture(random = ~1), 1:2)
  expect_error(report_text(quick_mixture(), other), "not of this fit's model")
})

test_that("a report takes only its own fit's results, and names nobody", {
  fit <- quick_mixture()
  one <- update(fit, classes = 1)
  for (own in list(fit, one)) expect_true(is_result_of(compare_classes(one, 1:2), own))
  expect_true(is_result_of(compare_classes(fit, 1:2), fit))
  shared <- update(fit, covariance = "shared", residual = "shared")
  expect_false(is_result_of(compare_classes(shared, 1:2), fit))
  expect_true(is_result_of(class_table(fit, ~educ), fit))
  expect_false(is_result_of(class_table(fit, ~educ), one))
  few <- subset(mixture_cohort(), id <= 12)
  named <- growth_mixture(cognition ~ time + factor(id), few, "id", 1, random = ~0)
  expect_input_error(report_text(named), "particular people")
})

test_that("a report keeps the caution about people who spoil runs, and a latent scale's units", {
  fit <- quick_mixture()
  fit$people$spoiled <- 1L
  expect_match(mixture_cautions(without_people(fit)), "a few people drew", all = FALSE)
  data <- transform(mixture_cohort(), grade = c(10, 20, 40, 80)[cut(cognition, 4)])
  ordinal <- growth_mixture(grade ~ time, data, "id", 1, family = ordinal_score())
  expect_match(inference_sentences(ordinal, FALSE), "threshold:40\\|80 = 60", all = FALSE)
})
