trial_analyses <- c("progression", "slope", "last_visit")

#' The power of a trial
#'
#' Simulates two-arm trials from a fit, in which a treatment slows disease time from the first
#' visit on, and counts how often each of three analyses finds that.
#'
#' Candidates have the baseline covariates and time of somebody in the fit, and new random effects.
#' They are screened by `entry` until both arms are full. If the fit has `survival`, a person's
#' visits also stop at their event, whose hazard the treatment does not change. The fit's estimates
#' are taken as true, so try other values of `slowing` and other fits too.
#'
#' @section The analyses:
#' * `"progression"`: the fit's own model with all its outcomes, fitted again to each trial. The
#'   test is the score test of `pace = ~ arm`, with a variance that holds even if the entry rule or
#'   the curve does not suit the model. For speed, it takes the scores of every family as points.
#' * `"slope"`: a linear mixed model with a random level and slope, and a test of the difference
#'   between the arms' slopes with a sandwich standard error.
#' * `"last_visit"`: the score at the last visit of those who reach it, adjusted for the first.
#'
#' Each test is two-sided. An analysis that cannot be computed counts as finding nothing.
#'
#' @param fit A fit from [disease_progression()].
#' @param people The number of people in both arms together. It may be a vector.
#' @param visits The times of the visits, counted from the first, in the fit's units.
#' @param slowing The share by which the treatment slows disease time: 0.25 is a quarter slower.
#' @param entry `NULL` to take everybody, or a rule such as `~ mmse >= 22 & status == "LMCI"`. It
#'   may use the scores at the first visit, the covariates of the scores, and the true
#'   `disease_time`.
#' @param dropout The share who leave, at random, before the last visit.
#' @param replicates The number of trials of each size.
#' @param outcome The outcome of the last two analyses. The default is the first.
#' @param alpha The level of each test.
#' @param seed A whole number, or `NULL` for one draw from R's generator.
#' @param threads The number of threads. With a [future::plan()], trials run on its workers instead.
#'   Neither changes the result.
#' @param x The result.
#' @param ... Not used.
#' @return A data frame with a row for each number of `people` and each `analysis`: its `power`, and
#'   the Monte Carlo error of that, `power_se`. `plot()` draws power against size.
#' @examples
#' fit <- disease_progression(adas ~ month, simulated_clinic, "id", stage = ~status)
#' power <- trial_power(
#'   fit, people = c(200, 600), visits = c(0, 6, 12, 18), slowing = 0.3,
#'   entry = ~ status == "dementia", dropout = 0.2, replicates = 40, seed = 1
#' )
#' power
#' plot(power)
#' @family progression
#' @concept progression
#' @export
trial_power <- function(fit, people, visits, slowing, entry = NULL, dropout = 0, replicates = 500,
                        outcome = NULL, alpha = 0.05, seed = NULL,
                        threads = getOption("cogtraj.threads", 2)) {
  fit <- check_people(check_fit(fit, "disease_progression"))
  if (!fit$converged) stop_input("A fit that did not converge cannot plan a trial.")
  people <- check_counts(people)
  if (min(people) < 20) stop_input("{.arg people} counts both arms, and must be at least 20.")
  check_limit(max(people), 1e5, "people in a trial")
  replicates <- check_count(replicates, upper = 1e5)
  check_level(alpha)
  outcomes <- fit$model$outcomes
  design <- list(
    fit = fit, visits = check_trial_visits(visits), seed = resolve_seed(seed),
    slowing = check_share(slowing, lower = -10), dropout = check_share(dropout),
    outcome = match(check_choice(outcome %||% outcomes[1], outcomes, "outcome"), outcomes),
    start = trial_start(fit)
  )
  design <- c(design, plan_entry(design, entry))
  check_memory(60 * max(people) * length(visits) * length(outcomes) / design$admitted, "A trial")

  # Trials are drawn in batches, of a size that does not depend on the threads.
  tasks <- do.call(rbind, lapply(people, function(size) {
    batch <- max(min(floor(2e4 * design$admitted / size), 20), 2)
    data.frame(people = size, trials = tabulate((seq_len(replicates) - 1) %/% batch + 1))
  }))
  p_values <-
    do.call(rbind, spread_tasks(nrow(tasks), run_trials, resolve_threads(threads), tasks, design))
  found <- p_values < alpha & !is.na(p_values)
  power <- c(t(rowsum(found + 0, rep(tasks$people, tasks$trials)))) / replicates
  new_estimates(kind = "trial_power", data.frame(
    people = rep(people, each = length(trial_analyses)), analysis = trial_analyses, power,
    power_se = sqrt(power * (1 - power) / replicates)
  ))
}

#' Check a trial's arguments
#' @inheritParams trial_power
#' @noRd
check_trial_visits <- function(visits) {
  usable <- is.numeric(visits) && length(visits) >= 3 && all(is.finite(visits))
  if (!usable || visits[1] != 0 || any(diff(visits) <= 0)) {
    stop_input(
      "{.arg visits} must be three or more increasing times from 0, as in {.code c(0, 6, 12)}."
    )
  }
  check_limit(length(visits), 200, "visits")
  as.double(visits)
}

#' @rdname check_trial_visits
#' @noRd
check_share <- function(x, lower = 0, name = rlang::caller_arg(x)) {
  if (check_number(x, name, lower = lower) >= 1) {
    stop_input("{.arg {name}} is a share, such as 0.25 for 25%, and must be below 1.")
  }
  x
}

#' Some batches of trials, for `spread_tasks()`
#' @param indices Which rows of `tasks`.
#' @param threads A checked thread count.
#' @param tasks A data frame of the `people` in each trial, and the number of `trials`.
#' @param design The list that `trial_power()` builds.
#' @return For each batch, a matrix of p-values with a column for each of `trial_analyses`.
#' @noRd
run_trials <- function(indices, threads, tasks, design) {
  withr::local_options(cogtraj.threads = threads)
  report <- progress_reporter("Simulating trials", length(indices))
  lapply(seq_along(indices), function(i) {
    report(i - 1)
    task <- tasks[indices[i], ]
    seed <- task_seed(design$seed, indices[i])
    trials <- with_fixed_seed(seed, draw_trials(design, task$people, task$trials))
    cbind(
      test_paces(trials, design, threads), test_slopes(trials, design),
      vapply(trials, test_last_visit, numeric(1), design)
    )
  })
}

#' @rdname trial_power
#' @export
plot.trial_power <- function(x, ...) {
  check_dots(...)
  points <- data.frame(unclass(x))
  labels <- c("Progression model", "Slope", "Last visit")
  points$analysis <- factor(points$analysis, trial_analyses, labels)
  points$lower <- pmax(points$power - 1.96 * points$power_se, 0)
  points$upper <- pmin(points$power + 1.96 * points$power_se, 1)
  mapping <-
    ggplot2::aes(.data$people, .data$power, colour = .data$analysis, shape = .data$analysis)
  apart <- ggplot2::position_dodge(0.03 * max(diff(range(points$people)), 1))
  ggplot2::ggplot(points, mapping) +
    ggplot2::geom_hline(yintercept = 0.8, colour = "grey60", linetype = "42") +
    list(if (length(unique(points$people)) > 1) ggplot2::geom_line(position = apart)) +
    ggplot2::geom_pointrange(
      ggplot2::aes(ymin = .data$lower, ymax = .data$upper), position = apart, size = 0.4
    ) +
    ggplot2::scale_x_continuous(breaks = unique(points$people)) +
    ggplot2::expand_limits(y = 0:1) +
    scale_groups(length(labels)) +
    ggplot2::labs(
      x = "People in both arms", y = "Power", caption = "Bars are 95% Monte Carlo intervals."
    ) +
    theme_cogtraj()
}
