# A simulated cohort with an event and a battery of scores that are not normal. It adds to
# draw_joint_cohort() of events.R, whose `score` has two classes.

# nolint start: object_usage_linter. lintr does not follow source().
draw_battery_cohort <- function(count, seed = 1) {
  cohort <- draw_joint_cohort(count, seed)
  withr::local_seed(seed)
  people <- max(cohort$id)
  decline <- c(0, -0.6)[cohort$class] + c(-0.3, -1.4)[cohort$class] * cohort$decade
  domain <- function(noise) {
    decline + rnorm(people, 0, 0.7)[cohort$id] + rnorm(people, 0, 0.25)[cohort$id] * cohort$decade +
      noise
  }
  white <- function() rnorm(nrow(cohort), 0, 0.5)
  lasting <- ave(white(), cohort$id, FUN = function(x) stats::filter(x, 0.6, "recursive"))
  cohort$mmse <- round(30.4 * plogis(0.45 * (cohort$score - 22)))
  cohort$recall <- pmin(pmax(round(11 + 2.5 * domain(white())), 0), 15)
  cohort$fluency <- 28 + 6 * domain(white())
  cohort$speed <- domain(white())
  cohort$disability <- findInterval(-domain(lasting + white()), c(0, 1, 2))
  cohort
}

# Two classes, and 200 visits each.
draw_daily_cohort <- function(count, seed = 1) {
  withr::local_seed(seed)
  cohort <- data.frame(id = rep(seq_len(count), each = 200), decade = 1:200 / 200)
  cohort$class <- 1 + cohort$id %% 2
  transform(add_class_scores(cohort), mmse = round(30.4 * plogis(0.45 * (score - 22))))
}
# nolint end
