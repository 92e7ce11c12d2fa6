#' Does disease time order other measures better than study time?
#'
#' If a measure has a lower BIC in disease time than in study time, the timeline has captured
#' something real about the disease.
#'
#' This is the check of Raket (2020, Table 1). Each measure is fitted twice by a linear mixed
#' model: with one cubic curve in disease time, and with a cubic curve in study time for each group.
#' Both have a random intercept and slope in study time, and use maximum likelihood on the same
#' rows. A timeline that captures the disease fits measures that it has not seen with fewer
#' parameters.
#'
#' The two models are not nested, so they are compared by AIC and BIC, which counts visits. Disease
#' times are treated as known. The fit's own outcomes would favour disease time, and are refused.
#' Any sampling weights of the fit are used.
#'
#' @param fit A fit from [disease_progression()].
#' @param variables A one-sided formula of numeric measures in the data. Visits without a
#'   score are used too, for people who have one.
#' @param group The name of a column of baseline groups, or `NULL` for one curve in study time.
#' @param data A data frame of visits with the model's columns and the measures. The default is the
#'   one that was fitted, of which a saved fit keeps only its model's columns.
#' @param x The result.
#' @param people The most people to draw for each measure.
#' @param ... Not used.
#' @return A data frame with a row per measure: its `people` and `visits`, and the `df`, `logLik`,
#'   `AIC` and `BIC` of each model, ending in `_study` and `_disease`. `plot()` gives a ggplot of
#'   the measures and both sets of curves, for the rows that are in `x`. People's measures are not
#'   saved with the table, so plot it in the R process that made it.
#' @examples
#' fit <- disease_progression(adas ~ month, simulated_clinic, "id", stage = ~status)
#' comparison <- compare_timescales(fit, ~ hippocampus + nfl, group = "status")
#' comparison
#' plot(comparison)
#' @family progression
#' @concept progression
#' @export
compare_timescales <- function(fit, variables, group = NULL, data = NULL) {
  fit <- check_fit(fit, "disease_progression")
  data <- source_data(fit, data)
  if (!fit$curved) stop_fit("{no_curvature_text}")
  measures <- cohort_variables(fit$cohort, data, check_formula(variables, 1), "visit")
  scores <- score_columns(fit$cohort$blueprint$parts)
  check_measures(measures, intersect(all.vars(variables), scores))
  cohort <- suppressMessages(scored_rows(fit, data))
  weights <- fit$arguments$weights
  visits <- data.frame(
    person = cohort$person, study = cohort$values$time, disease = visit_disease_times(fit, cohort),
    group = person_groups(cohort, data, group)[cohort$person],
    weight = if (is.null(weights)) 1 else value_by_person(cohort, data, weights)[cohort$person]
  )
  usable <- count_scores(cohort)[cohort$person] > 0 & stats::complete.cases(visits)
  lost <- sum(Reduce(`|`, lapply(measures, Negate(is.na)))[-cohort$rows[usable]])
  if (lost > 0) {
    inform_cogtraj(
      "Dropped {lost} row{?s} with a measure but no disease time or group.", "cogtraj_message_rows"
    )
  }
  results <- Map(function(values, name) {
    visits$value <- values[cohort$rows]
    compare_one_measure(vctrs::vec_slice(visits, usable & !is.na(visits$value)), name)
  }, measures, names(measures))
  table <- do.call(rbind, unname(lapply(results, `[[`, "row")))
  new_result(
    table, "timescale_comparison", group = group,
    details = hold(lapply(results, `[`, c("visits", "curves")))
  )
}

#' Refuse measures that cannot be compared
#' @param measures A named list of vectors.
#' @param outcomes The columns that both they and the fit's outcomes read.
#' @noRd
check_measures <- function(measures, outcomes) {
  if (length(measures) == 0) stop_input("{.arg variables} must name at least one measure.")
  for (name in names(measures)) {
    if (!is.numeric(measures[[name]])) stop_input("{.val {name}} must be numeric.")
  }
  if (length(outcomes) > 0) {
    stop_input("Disease time was estimated from {.val {outcomes}}, which is thus no check on it.")
  }
}

#' Each person's group, as a factor
#' @param cohort A cohort.
#' @param data The data frame that it was read from.
#' @param group A column's name, or `NULL` to put everybody in one group.
#' @noRd
person_groups <- function(cohort, data, group) {
  if (is.null(group)) {
    return(gl(1, length(cohort$ids), labels = "All"))
  }
  groups <- factor(value_by_person(cohort, data, check_name(group)))
  check_limit(nlevels(groups), 30, paste("groups of", group))
  groups
}

#' @describeIn person_groups Each person's value in the column of this `name`.
#' @noRd
value_by_person <- function(cohort, data, name) {
  cohort_variables(cohort, data, rlang::new_formula(NULL, as.name(name), baseenv()))[[1]]
}

#' Both models of one measure
#' @param visits A data frame of `person`, `group`, `weight`, `value`, `study` and `disease`.
#' @param name The measure's name.
#' @return A list: its `row` of the table, its `visits`, and points on the fitted `curves`.
#' @noRd
compare_one_measure <- function(visits, name) {
  if (nrow(visits) < 10 + 4 * nlevels(visits$group)) {
    stop_input("{.val {name}} has too few values to compare: {nrow(visits)}.")
  }
  if (min(visits$value) == max(visits$value)) stop_constant(name, visits$value[1])
  models <- list(
    study = fit_cubics(visits, visits$study, droplevels(visits$group), name),
    disease = fit_cubics(visits, visits$disease, gl(1, nrow(visits), labels = "All"), name)
  )
  criteria <- lapply(names(models), function(scale) {
    df <- models[[scale]]$df
    deviance <- models[[scale]]$deviance
    values <- list(df, -deviance / 2, deviance + 2 * df, deviance + log(nrow(visits)) * df)
    rlang::set_names(values, paste0(c("df", "logLik", "AIC", "BIC"), "_", scale))
  })
  people <- vctrs::vec_unique_count(visits$person)
  row <- data.frame(variable = name, people, visits = nrow(visits), criteria)
  list(row = row, visits = visits, curves = lapply(models, `[[`, "curves"))
}

#' A mixed model with a cubic curve for each group, and a random line for each person
#' @inheritParams compare_one_measure
#' @param time,group A number and a factor for each visit.
#' @return A list: the `deviance`, the parameters' number `df`, and points on the `curves`.
#' @noRd
fit_cubics <- function(visits, time, group, name) {
  ranges <- unname(vapply(split(time, group), range, numeric(2)))
  halves <- pmax((ranges[2, ] - ranges[1, ]) / 2, 1e-300)
  counts <- vctrs::vec_unrep(visits$person)$times
  place <- (time - colMeans(ranges)[group]) / halves[group]
  # A group seen at under four times has fewer terms.
  distinct <- tapply(round(place, 6), group, vctrs::vec_unique_count)
  kept <- outer(1:4, distinct, `<=`)
  powers <- cbind(1, place, place * place, place * place * place)
  fixed <- powers[, row(kept)[kept], drop = FALSE] * outer(as.integer(group), col(kept)[kept], `==`)
  colnames(fixed) <- seq_len(ncol(fixed))
  line <- visits$study - mean(visits$study)
  found <- linear_mixed_model(linear_mixed_cohort(counts, list(
    outcome = cbind(value = visits$value), fixed = fixed, weights = visits$weight[cumsum(counts)],
    random = cbind(level = rep(1, length(line)), slope = if (stats::sd(visits$study) > 0) line)
  )))
  if (is.null(found)) {
    stop_fit(c(
      "The mixed model of {.val {name}} could not be fitted.",
      i = "It must vary around a straight line within people."
    ))
  }
  grid <- seq(-1, 1, length.out = 50)
  list(deviance = -2 * found$log_likelihood, df = sum(kept) + 4L, curves = data.frame(
    time = c(outer(grid, halves)) + rep(colMeans(ranges), each = 50),
    group = gl(nlevels(group), 50, labels = levels(group)),
    value = c(outer(grid, 0:3, `^`) %*% replace(0 * kept, kept, found$coefficients))
  ))
}
