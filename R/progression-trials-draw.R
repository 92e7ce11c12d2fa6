# A trial is a cohort in which everybody has a row for every planned visit, with no scores once they
# have left. It also says who is `treated`.

#' How candidates are screened
#' @param design The list that `trial_power()` builds.
#' @param entry The user's rule.
#' @return A list: the `rule`, with the `columns` that it reads of each person in the fit; the
#'   `chances` that each is a candidate's model; and about the share who are `admitted`.
#' @noRd
plan_entry <- function(design, entry) {
  fit <- design$fit
  cohort <- fit$cohort
  plan <- list(chances = person_weights(cohort), admitted = 1)
  if (is.null(entry)) {
    return(plan)
  }
  data <- fitted_template(fit)$columns
  drawn <- c(simulated_names(fit)$outcome, "disease_time")
  used <- all.vars(check_formula(entry, 1))
  later <-
    intersect(used, setdiff(part_columns(cohort$blueprint$parts[c("outcome", fate_parts)]), drawn))
  if (length(later) > 0) {
    stop_input("{.arg entry} cannot use {.val {later}}. The simulated columns are {.val {drawn}}.")
  }
  unknown <-
    Filter(function(name) !exists(name, environment(entry)), setdiff(used, c(drawn, names(data))))
  if (length(unknown) > 0) stop_no_column(unknown[1], source_data(fit))
  parts <- cohort$blueprint$parts[c("time", progression_designs)]
  modelled <- c(drawn, cohort$blueprint$id, part_columns(parts))
  unmodelled <- setdiff(intersect(used, names(data)), modelled)
  if (length(unmodelled) > 0) {
    stop_input(c(
      "{.arg entry} uses {.val {unmodelled}}, and the fit does not say how that goes with decline.",
      i = "Add it to the fit as an outcome or a {.arg stage} covariate."
    ))
  }
  plan$rule <- capture_formula(entry, list2DF(data), TRUE)
  plan$columns <- lapply(
    data[intersect(setdiff(used, drawn), names(data))], vctrs::vec_slice, first_visits(cohort)
  )
  pilot <- with_fixed_seed(1, draw_candidates(c(design, plan), logical(5000)))
  if (mean(pilot$admitted) < 0.01) {
    stop_input(
      "{.arg entry} admits {sum(pilot$admitted)} of 5,000 candidates, and must admit 1 in 100."
    )
  }
  if (!any(used %in% drawn)) {
    # A rule of covariates alone settles in advance whom to draw from.
    everybody <- admit(plan, plan$columns, length(cohort$ids))
    return(list(chances = plan$chances * everybody, admitted = 1))
  }
  replace(plan, "admitted", mean(pilot$admitted))
}

#' @describeIn plan_entry Whether each of so many candidates with these `columns` meets the rule.
#' @noRd
admit <- function(design, columns, count) {
  passed <- eval(rlang::f_rhs(design$rule), columns, environment(design$rule))
  if (!is.logical(passed) || length(passed) != count) {
    stop_input(
      "{.arg entry} must give TRUE or FALSE for each candidate, as {.code ~ mmse > 20} does."
    )
  }
  passed %in% TRUE
}

#' People who are screened for a trial
#' @inheritParams plan_entry
#' @param treated Whether each would be.
#' @return A trial, which also says who is `admitted`.
#' @noRd
draw_candidates <- function(design, treated) {
  fit <- design$fit
  count <- length(treated)
  each <- length(design$visits)
  sources <- sample.int(length(design$chances), count, TRUE, design$chances)
  rows <- rep(first_visits(fit$cohort)[sources], each = each)
  cohort <- subset_cohort(fit$cohort, rows, rep(each, count))
  cohort$values[c("outcome", "weights")] <- NULL
  cohort$values$time <- as.vector(cohort$values$time) + design$visits
  cohort$values$speed <- rep(1 - design$slowing * treated, each = each)
  if (has_events(fit)) {
    cohort$values$exit <- cohort$values$time[last_visits(cohort)]
    drawn <- draw_with_events(fit, cohort)
    held <- observe_fates(fit, cohort, drawn$fates)$held
  } else {
    drawn <- list(scores = draw_progression_scores(fit, complete_cohort(fit$model, cohort)))
    held <- TRUE
  }
  scores <- draws_to_scores(fit, drawn$scores)

  first <- first_visits(cohort)
  admitted <- rep(TRUE, count)
  if (!is.null(design$rule)) {
    baseline <-
      lapply(seq_len(ncol(scores)), function(k) drawn_scores(fit, drawn$scores[first, k], k))
    columns <- c(
      rlang::set_names(baseline, simulated_names(fit)$outcome),
      list(disease_time = attr(scores, "disease_time")[first]),
      lapply(design$columns, vctrs::vec_slice, sources)
    )
    admitted <- admit(design, columns, count)
  }
  # People leave at a constant rate.
  stays <- stats::rexp(count) / abs(log1p(-design$dropout)) * max(design$visits)
  scores[!(held & design$visits <= stays[cohort$person]), ] <- NA
  cohort$values <-
    c(cohort$values[c("time", progression_designs)], list(outcome = scores[, , drop = FALSE]))
  c(cohort[c("visits", "values")], list(treated = treated, admitted = admitted))
}

#' @describeIn draw_candidates A list of so many `trials`, each of so many `people`.
#' @noRd
draw_trials <- function(design, people, trials) {
  arms <- rep_len(c(FALSE, TRUE), people)
  wanted <- trials * c(sum(!arms), sum(arms))
  margin <- if (design$admitted < 1) 1.1 else 1
  repeat {
    pool <- draw_candidates(design, rep(c(FALSE, TRUE), ceiling(margin * wanted / design$admitted)))
    places <- split(which(pool$admitted), factor(pool$treated[pool$admitted], c(FALSE, TRUE)))
    if (all(lengths(places) >= wanted)) break
    margin <- 1.5 * margin
  }
  chosen <-
    do.call(rbind, Map(function(x, count) matrix(x[seq_len(count)], ncol = trials), places, wanted))
  lapply(seq_len(trials), function(j) {
    rows <- rows_of_people(pool$visits, chosen[, j])
    list(
      visits = pool$visits[chosen[, j]], values = lapply(pool$values, take_rows, rows),
      treated = pool$treated[chosen[, j]]
    )
  })
}
