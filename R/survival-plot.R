#' Fitted cumulative incidence beside the Aalen-Johansen estimate
#' @param fit A checked fit.
#' @param shares A matrix with each person's share in each group.
#' @param labels The groups' names.
#' @param known For each group, `NULL` or what its people are, as for `person_risks()`.
#' @noRd
plot_incidence <- function(fit, shares = matrix(1, length(fit$cohort$ids)), labels = "All",
                           known = list(NULL)) {
  cohort <- check_people(check_events(fit))$cohort
  values <- cohort$values
  # The estimate is wild while only the first few people are at risk.
  start <- stats::quantile(values$entry, 0.05, names = FALSE, type = 1)
  times <- seq(start, stats::quantile(values$exit, 0.99, names = FALSE), length.out = 40)
  shares <- shares * person_weights(cohort)
  people <- thin_evenly(seq_along(cohort$ids), 1000)
  # A mean over many people needs few draws.
  if (!is.null(fit$draws)) {
    fit$draws <- fit$draws[thin_evenly(seq_len(nrow(fit$draws)), 6), , , drop = FALSE]
  }
  some <- scores_until(subset_cohort(cohort, first_visits(cohort)[people]), -Inf)
  causes <- fit$model$events$causes
  by_group <- function(find) {
    table <-
      do.call(rbind, lapply(seq_along(labels), function(k) cbind(find(k), group = labels[k])))
    transform(table, group = factor(table$group, labels), cause = factor(table$cause, causes))
  }
  fitted <- by_group(function(k) {
    ends <- matrix(times, length(times), length(people))
    risks <- person_risks(fit, some, rep(start, length(people)), ends, NULL, known[[k]])
    risks <- array(risks[, "estimate"], c(length(causes), dim(ends)))
    followed <-
      outer(times[-1], some$values$entry, `>`) & outer(times[-length(times)], some$values$exit, `<`)
    risks <-
      expected_incidence(risks, t(t(followed + 1e-9) * shares[people, k]), has_illness(cohort))
    data.frame(time = rep(times, each = length(causes)), cause = causes, risk = c(risks))
  })
  observed <- by_group(function(k) observed_incidence(cohort, shares[, k], range(times), causes))
  ggplot2::ggplot(fitted, ggplot2::aes(.data$time, .data$risk, colour = .data$group)) +
    ggplot2::geom_step(data = observed, linewidth = 0.35) +
    ggplot2::geom_line(ggplot2::aes(linetype = .data$group), linewidth = 1) +
    ggplot2::facet_wrap("cause") +
    scale_groups(length(labels)) +
    ggplot2::labs(x = part_label(cohort, "time"), y = "Cumulative incidence", caption = paste0(
      "Thick: fitted. Steps: observed", if (length(labels) > 1) ", weighted by class probability",
      ". For people with no event at ", format_number(start), ".",
      if (has_illness(cohort)) {
        "\nObserved illness is too low: it misses those who fell ill and then died or left."
      }
    )) +
    theme_cogtraj() +
    ggplot2::theme(legend.position = if (length(labels) > 1) "bottom" else "none")
}

#' The cumulative incidence that a fit expects of those who were still being followed
#'
#' Like the Aalen-Johansen estimate, it adds up hazards among the people at risk. So the two agree
#' under a true model, even if entry or censoring depends on the covariates.
#' @param risks An array of causes by times by people.
#' @param weights Each person's weight in each interval between those times, as a column.
#' @param illness Whether people stay in follow-up after the first cause.
#' @return A matrix of causes by times.
#' @noRd
expected_incidence <- function(risks, weights, illness) {
  ending <- !(illness & seq_len(nrow(risks)) == 1)
  left <- pmax(1 - colSums(risks[ending, , , drop = FALSE]), 1e-9)[-ncol(risks), ]
  steps <- apply(risks, 1, function(own) rowSums(weights * diff(own) / left) / rowSums(weights))
  remaining <- cumprod(c(1, 1 - rowSums(steps[, ending, drop = FALSE])))[-ncol(risks)]
  t(rbind(0, apply(steps * remaining, 2, cumsum)))
}

#' The Aalen-Johansen estimate of each cause's cumulative incidence
#' @param cohort A cohort with events.
#' @param weights Each person's.
#' @param range From when to when.
#' @param causes Their names.
#' @noRd
observed_incidence <- function(cohort, weights, range, causes) {
  spells <- spells_of(cohort$values)
  estimate <- function(spells) aalen_johansen(spells, weights, range, causes, has_illness(cohort))
  table <- estimate(spells)
  if (!has_illness(cohort)) {
    return(table)
  }
  # Deaths go on being heard of after visits stop, but the illness does not.
  seen <- observed_fates(cohort, 1)
  first <- spells[!spells$ill, ]
  first[c("exit", "hazard")] <- list(seen$time, first$hazard * !seen$lost)
  illness <- estimate(first)
  rbind(illness[illness$cause == causes[1], ], table[table$cause != causes[1], ])
}

#' @describeIn observed_incidence The same from some `spells`, which may be of an `illness`.
#' @noRd
aalen_johansen <- function(spells, weights, range, causes, illness) {
  spells <- spells[spells$exit[spells$person] > range[1], ]
  spells$entry <- pmax(spells$entry, range[1])
  spells <- spells[spells$exit > spells$entry, ]
  states <- 0:max(length(causes), 3 * illness)
  found <- survival::survfit(
    survival::Surv(entry, exit, factor(hazard, states)) ~ 1, spells,
    weights = pmax(weights[spells$person], 1e-12), id = spells$person, se.fit = FALSE,
    timefix = FALSE
  )
  chances <- rbind(0, found$pstate[, match(states[-1], found$states), drop = FALSE])
  if (illness) chances <- chances[, 1:2] + chances[, 3]
  table <- data.frame(
    time = c(range[1], found$time), cause = rep(causes, each = nrow(chances)), risk = c(chances)
  )
  table[table$time <= range[2], ]
}

#' Some people's risks over the same length of time from each of their visits
#' @param fit A checked fit.
#' @param newdata Their visits, or `NULL` for people in the fit.
#' @param id Which of them, or `NULL` for all of `newdata`.
#' @param horizon The length of time, or `NULL` for about a seventh of the range of follow-up.
#' @param level The intervals' coverage.
#' @noRd
plot_risks <- function(fit, newdata, id, horizon, level) {
  check_events(fit)
  cohort <- if (is.null(newdata)) check_people(fit)$cohort else read_risk_people(fit, newdata)
  people <- chosen_people(cohort, id, !is.null(newdata), "A plot of risk")
  horizon <- horizon %||% signif(diff(fit$model$events$range) / 7, 1)
  horizon <- check_number(on_time_scale(horizon, fit, "horizon", lower = 0), "horizon")
  visits <- rows_of_people(cohort$visits, people)
  if (is.null(newdata)) {
    visits <-
      visits[cohort$values$time[visits] <= observed_fates(cohort, 1)$time[cohort$person[visits]]]
  }
  if (length(visits) == 0) stop_input("These people have no visit before their event.")
  person <- cohort$person[visits]
  starts <- cohort$values$time[visits]
  copies <- subset_cohort(cohort, rows_of_people(cohort$visits, person), cohort$visits[person])
  table <- risk_table(fit, scores_until(copies, starts), starts, rbind(starts + horizon), level)
  table$id <- factor(format_ids(table$id), format_ids(cohort$ids[people]))
  table$cause <- factor(table$cause, fit$model$events$causes)
  limits <- ggplot2::aes(ymin = .data$lower, ymax = .data$upper)
  ggplot2::ggplot(table, ggplot2::aes(.data$from, .data$estimate)) +
    ggplot2::geom_linerange(limits, colour = group_colours(1), alpha = 0.5, na.rm = TRUE) +
    ggplot2::geom_line(
      data = table[table$id %in% table$id[duplicated(table[c("id", "cause")])], ],
      colour = group_colours(1)
    ) +
    ggplot2::geom_point(colour = group_colours(1)) +
    ggplot2::facet_grid(
      cause ~ id, scales = "free_x", labeller = ggplot2::labeller(id = function(x) paste("id", x))
    ) +
    ggplot2::expand_limits(y = 0) +
    ggplot2::labs(
      x = paste(part_label(cohort, "time"), "at the visit"),
      y = sprintf("Risk by %s + %g", part_label(cohort, "time"), horizon),
      caption = sprintf(
        "Each risk uses the scores up to that visit. Bars are %g%% intervals.", 100 * level
      )
    ) +
    theme_cogtraj()
}
