# The three analyses of `trial_power()`. Each gives p-values, or `NA` where it has none.

#' The start of each trial's fit: the planning fit, with one more pace term that is held at zero
#' @param fit A fit.
#' @noRd
trial_start <- function(fit) {
  model <- fit$model
  model$terms$pace <- c(model$terms$pace, "(everybody)")
  model$scaling$pace <- Map(c, model$scaling$pace, list(0, 1))
  model$design_effect <- 1
  working <- working_parameters(fit)
  working$parameters <- leave_boundaries(working)
  start <- extend_start(working, without_events(model))
  position <- max(start$model$at$pace)
  c(start, list(position = position, constraints = progression_constraints(start$model, position)))
}

#' The score test of an arm's pace
#'
#' With no effect, a person's score in the pace has nothing to do with their arm, whether or not the
#' model is right. So the arms' scores are compared as two samples.
#' @param trials A list of trials.
#' @param design The list that `trial_power()` builds.
#' @param threads A checked thread count.
#' @noRd
test_paces <- function(trials, design, threads) {
  start <- design$start
  cohorts <- lapply(trials, function(trial) {
    trial$values$pace <- cbind(trial$values$pace, 1)
    as_gaussian(progression_visits(start$model, trial))
  })
  scores <- progression_scores(cohorts, start, start$position, 20L, 0.05, execution(threads))
  mapply(function(x, trial) test_last_term(cbind(1, trial$treated), x), scores, trials)
}

#' @describeIn test_paces The test of one `trial`'s last scores, adjusted for its first.
#' @noRd
test_last_visit <- function(trial, design) {
  scores <- matrix(trial$values$outcome[, design$outcome], length(design$visits))
  stayed <- !is.na(scores[nrow(scores), ])
  test_last_term(
    cbind(1, scores[1, ], trial$treated)[stayed, , drop = FALSE], scores[nrow(scores), stayed]
  )
}

#' @describeIn test_paces The t test of the last column of `x`, in a regression of `y`.
#' @noRd
test_last_term <- function(x, y) {
  last <- ncol(x)
  df <- length(y) - last
  if (df < 2 || !all(is.finite(y))) {
    return(NA_real_)
  }
  fit <- stats::.lm.fit(x, y)
  statistic <- abs(fit$effects[match(last, fit$pivot)]) / sqrt(sum(fit$residuals^2) / df)
  if (match(last, fit$pivot) <= fit$rank) 2 * stats::pt(-statistic, df) else NA_real_
}

#' @describeIn test_paces The tests of the arms' slopes.
#' @noRd
test_slopes <- function(trials, design) {
  cohorts <- lapply(trials, slope_cohort, design)
  # The trials are so alike that the first one's scaling and maximum serve as a start for all.
  first <- tryCatch(linear_mixed_inputs(cohorts[[1]]), cogtraj_error = function(error) NULL)
  if (is.null(first)) {
    return(c(NA, if (length(trials) > 1) test_slopes(trials[-1], design)))
  }
  start <- finish_from(first, numeric(), 1L)$point[[1]]
  last <- max(block_rows(first$model$table, "shared"))
  # That coefficient is linear in its own coordinate alone.
  line <- mixture_to_estimates(first$model, matrix(c(0, 1), length(start), 2, byrow = TRUE))[last, ]
  vapply(cohorts, function(cohort) {
    first$arrays <- mixture_arrays(first$model, cohort)
    found <- mixture_conclude(first, start, integer(), TRUE, execution(1))
    if (found$flaw > 0 || length(found$scores) == 0) {
      return(NA_real_)
    }
    people <- length(cohort$visits)
    influence <- standardise(found, "scores") %*% standardise(found, "directions")[last, ]
    error <- diff(line) * sqrt(sum(influence^2) * people / (people - 2))
    2 * stats::pt(-abs(line[1] + diff(line) * found$point[last]) / error, people - 2)
  }, numeric(1))
}

#' @describeIn test_paces One `trial` as `linear_mixed_inputs()` takes it.
#' @noRd
slope_cohort <- function(trial, design) {
  scores <- trial$values$outcome[, design$outcome]
  rows <- which(!is.na(scores))
  person <- rep(seq_along(trial$visits), trial$visits)[rows]
  time <- rep_len(design$visits, length(scores))[rows]
  treated <- trial$treated[person]
  linear_mixed_cohort(tabulate(person), list(
    outcome = cbind(score = scores[rows]), random = cbind(level = 1, time),
    fixed = cbind(level = 1, time, treated, slope = time * treated)
  ))
}
