# The extensions alone and together, on simulated cohorts of several sizes; and a whole paper.

# nolint start: object_usage_linter. lintr does not follow source().
source(system.file("benchmarks", "width.R", package = "cogtraj"))
for (name in c("events", "battery", "pace", "items")) source_cohort(name)
quietly <- function(code) suppressMessages(suppressWarnings(code))

whole_paper <- function() {
  paquid <- transform(lcmm::paquid, age65 = (age - 65) / 10)
  one <- growth_mixture(
    cbind(MMSE, IST) ~ age65 + I(age65^2) + CEP, paquid, "ID", 1, random = ~age65, time = "age",
    survival = Surv(age_init, agedem, dem) ~ CEP + male, seed = 1
  )
  comparison <- compare_classes(one, 1:5)
  fit <- comparison$fit[[which.min(comparison$BIC)]]
  list(class_predictors(fit, ~ CEP + male), risk_accuracy(fit, c(80, 85), 5))
}
record_in_lme4_fits(
  "combined: a whole paper on paquid", seconds_once(function() quietly(whole_paper())), 240, 60
)

event <- Surv(entry, exit, event) ~ male
mixture <- function(formula, ...) {
  function(data, brief) {
    growth_mixture(formula, data, "id", random = ~decade, seed = 1, starts = if (brief) 20, ...)
  }
}
progression <- function(formula, ...) {
  function(data, brief) disease_progression(formula, data, "id", ...)
}
two_tests <- cbind(memory, language) ~ year
seeded <- function(draw, ...) function(people) draw(people, 1, ...)

# For each model: a paper's number of people, how to draw them, and how to fit them. A `brief`
# fit has fewer starts or draws, and is for the largest sizes.
models <- list(
  "a bounded score" = list(876, draw_battery_cohort, mixture(mmse ~ decade)),
  "illness and death" = list(876, draw_illness_cohort, mixture(
    score ~ decade, time = "age",
    survival = illness_death(entry, last_well, first_ill, exit, died) ~ male
  )),
  "four outcomes and an event" = list(876, draw_battery_cohort, mixture(
    cbind(mmse, recall, fluency, speed) ~ decade, survival = event, time = "age"
  )),
  "an ordinal scale with serial correlation" =
    list(876, draw_battery_cohort, mixture(disability ~ decade, serial = "ar1")),
  "200 bounded visits each" = list(100, draw_daily_cohort, mixture(mmse ~ decade)),
  "a random pace" =
    list(2142, seeded(draw_pace_cohort, 0, 0.5), progression(score ~ year, random_pace = TRUE)),
  "a change point" =
    list(2142, seeded(draw_change_cohort), progression(score ~ year, curve = "change_point")),
  "a censored timeline and an event" = list(2142, draw_timeline_cohort, progression(
    pmin(round(score), 28) ~ age, survival = event, origin = 60
  )),
  "subtypes" = list(2142, seeded(draw_subtype_cohort), progression(two_tests, classes = 2)),
  "subtypes with a random pace" = list(
    2142, seeded(draw_subtype_cohort, pace_sd = 0.3),
    progression(two_tests, classes = 2, random_pace = TRUE)
  ),
  "two items with persistence" = list(
    652, function(people) withr::with_seed(1, draw_item_cohort(people)),
    function(data, brief) {
      mixed_membership(
        cbind(walking, bathing) ~ time, data, "id", 2, seed = 1, chains = if (brief) 2 else 4,
        draws = if (brief) 200 else 1000
      )
    }
  )
)

record_model <- function(name, people, draw, fit) {
  job <- function(share, threads = 2, brief = FALSE) {
    data <- draw(round(share * people))
    function() withr::with_options(list(cogtraj.threads = threads), quietly(fit(data, brief)))
  }
  timed <- function(share, ...) best_seconds(job(share, ...))
  label <- function(text) sprintf("combined: %s, %s", name, text)
  delayedAssign("paper", timed(1))
  record(label("usual: a tenth of the people"), timed(0.1), "s")
  record(label("usual: a paper's people"), paper, "s")
  record(label("usual: two threads against one"), time_ratio(job(1, 1), job(1)), "x", 1.7, 1.9)
  record(label("usual: ten times the people"), time_ratio(job(10), job(1), 3), "x", 12, 10, TRUE)
  record_methods(label("usual: methods"), paper, methods_of(attr(paper, "result")))
  delayedAssign("huge", timed(100, brief = TRUE))
  record(
    label("huge: a hundred times, against ten"), huge / timed(10, brief = TRUE), "x", 12, 10, TRUE,
    sprintf("%.0f s", huge)
  )
}

methods_of <- function(fit) {
  risks <- list(risks = function(fit) predict_risk(fit, fit$data, horizon = 2))
  own <- switch(class(fit)[1],
    growth_mixture = c(plot_methods(c("classes", "means", "observed")), membership = membership),
    disease_progression = c(plot_methods(c("timeline", "curve")), disease_time = disease_time),
    mixed_membership = c(plot_methods("profiles"), membership = membership)
  )
  c(
    own, if (inherits(fit, "cogtraj_likelihood")) likelihood_methods,
    if (!is.null(fit$arguments$survival)) risks
  )
}

for (name in names(models)) do.call(record_model, c(name, models[[name]]))

record(
  "combined: peak memory for 350,000 people, with a bounded score and an event",
  memory_mb(draw_battery_cohort(350000), quote(growth_mixture(
    mmse ~ decade, cohort, "id", random = ~decade, time = "age", starts = 2, seed = 1,
    survival = Surv(entry, exit, event) ~ male
  )))[["peak"]] / 1024, "GB", 4, 2, TRUE
)
# nolint end
