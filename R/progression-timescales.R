#' Does disease time order other measures better than study time?
#'
#' The check of Raket (2020, Table 1 and Figure 3). Each measure is fitted twice by a linear mixed
#' model: with one cubic curve in disease time, and with a cubic curve in study time for each group.
#' Both have a random intercept and slope in study time, and use maximum likelihood on the same
#' rows. A timeline that captures the disease fits measures that it has not seen with fewer
#' parameters.
#'
#' The two models are not nested, so they are compared by AIC and BIC, which counts visits. Disease
#' times are treated as known. The fit's own outcomes would favour disease time, and are refused.
#'
#' @param fit A fit from [disease_progression()].
#' @param variables A one-sided formula of numeric measures in the fit's data. Visits without a
#'   score are used too, for people who have one.
#' @param group The name of a column of baseline groups, or `NULL` for one curve in study time.
#' @param x The result.
#' @param people The most people to draw for each measure.
#' @param ... Not used.
#' @return A data frame with a row per measure: its `people` and `visits`, and the `df`, `logLik`,
#'   `AIC` and `BIC` of each model, ending in `_study` and `_disease`. `plot()` gives a ggplot of
#'   the measures and both sets of curves, for the rows that are in `x`.
#' @examples
#' fit <- disease_progression(adas ~ month, simulated_clinic, "id", stage = ~status)
#' comparison <- compare_timescales(fit, ~ hippocampus + nfl, group = "status")
#' comparison
#' plot(comparison)
#' @family progression
#' @concept progression
#' @export
compare_timescales <- function(fit, variables, group = NULL) {
  check_fit(fit, "disease_progression")
  if (!fit$curved) stop_fit("{no_curvature_text}")
  measures <- cohort_variables(fit$cohort, fit$data, check_formula(variables, 1), "visit")
  check_measures(measures, fit$model$outcomes)
  cohort <- suppressMessages(progression_rows(fit, fit$data, with_scores = TRUE))
  visits <- data.frame(
    person = cohort$person, study = cohort$values$time, disease = visit_disease_times(fit, cohort),
    group = person_groups(cohort, fit$data, group)[cohort$person]
  )
  usable <- count_scores(cohort)[cohort$person] > 0 & !is.na(visits$group)
  lost <- sum(Reduce(`|`, lapply(measures, Negate(is.na)))[-cohort$rows[usable]])
  if (lost > 0) {
    inform_cogtraj(
      "Dropped {lost} row{?s} with a measure but no disease time or group.", "cogtraj_message_rows"
    )
  }
  results <- Map(function(values, name) {
    visits$value <- values[cohort$rows]
    compare_one_measure(visits[usable & !is.na(visits$value), ], name)
  }, measures, names(measures))
  table <- do.call(rbind, unname(lapply(results, `[[`, "row")))
  structure(
    table,
    class = c("timescale_comparison", "data.frame"), group = group,
    details = lapply(results, `[`, c("visits", "curves"))
  )
}

#' Refuse measures that cannot be compared
#' @param measures A named list of vectors.
#' @param outcomes The names of the fit's outcomes.
#' @noRd
check_measures <- function(measures, outcomes) {
  if (length(measures) == 0) stop_input("{.arg variables} must name at least one measure.")
  for (name in names(measures)) {
    if (!is.numeric(measures[[name]])) stop_input("{.val {name}} must be numeric.")
    if (name %in% outcomes) {
      stop_input("Disease time was estimated from {.val {name}}, which is thus no check on it.")
    }
  }
}

#' Each person's group, as a factor
#' @param cohort A cohort.
#' @param data The data frame that it was read from.
#' @param group A column's name, or `NULL` to put everybody in one group.
#' @noRd
person_groups <- function(cohort, data, group) {
  if (is.null(group)) {
    return(factor(rep("All", length(cohort$ids))))
  }
  formula <- rlang::new_formula(NULL, as.name(check_name(group)), baseenv())
  groups <- factor(cohort_variables(cohort, data, formula)[[1]])
  check_limit(nlevels(groups), 30, paste("groups of", group))
  groups
}

#' Both models of one measure
#' @param visits A data frame of `person`, `group`, `value`, and `study` and `disease` time.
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
    disease = fit_cubics(visits, visits$disease, factor(rep("All", nrow(visits))), name)
  )
  criteria <- lapply(names(models), function(scale) {
    df <- models[[scale]]$df
    deviance <- models[[scale]]$deviance
    values <- list(df, -deviance / 2, deviance + 2 * df, deviance + log(nrow(visits)) * df)
    rlang::set_names(values, paste0(c("df", "logLik", "AIC", "BIC"), "_", scale))
  })
  row <- data.frame(
    variable = name, people = length(unique(visits$person)), visits = nrow(visits), criteria
  )
  list(row = row, visits = visits, curves = lapply(models, `[[`, "curves"))
}

#' A mixed model with a cubic curve for each group
#' @inheritParams compare_one_measure
#' @param time,group A number and a factor for each visit.
#' @noRd
fit_cubics <- function(visits, time, group, name) {
  scaling <- column_scaling(time)
  design <- function(time, group) {
    powers <- outer((time - scaling$centre) / scaling$spread, 0:3, "^")
    do.call(cbind, lapply(levels(group), function(level) powers * (group == level)))
  }
  model <- fit_random_lines(design(time, group), visits$value, visits$study, visits$person, name)
  grids <- lapply(split(time, group), function(x) seq(min(x), max(x), length.out = 50))
  curves <- data.frame(time = unname(unlist(grids)), group = rep(sort(unique(group)), each = 50))
  curves$value <- as.vector(design(curves$time, curves$group) %*% model$coefficients)
  c(model, list(curves = curves))
}

#' @rdname compare_timescales
#' @export
print.timescale_comparison <- function(x, ...) {
  if (is.null(attr(x, "details")) || nrow(x) == 0) {
    return(NextMethod())
  }
  cat("A curve per group in study time, against one curve in disease time\n\n")
  pair <- function(first, second) as.vector(rbind(first, second))
  criteria <- lapply(rlang::set_names(c("df", "logLik", "AIC", "BIC")), function(name) {
    round(pair(x[[paste0(name, "_study")]], x[[paste0(name, "_disease")]]), 1)
  })
  lower <- pair(x$BIC_study < x$BIC_disease, x$BIC_disease < x$BIC_study)
  print(row.names = FALSE, data.frame(
    Measure = pair(x$variable, ""), Visits = pair(x$visits, ""), Time = names(timescales), criteria,
    " " = ifelse(lower, "<- lower BIC", ""), check.names = FALSE
  ))
  invisible(x)
}

#' @rdname compare_timescales
#' @export
plot.timescale_comparison <- function(x, people = 150, ...) {
  check_dots(...)
  details <- attr(x, "details")[x$variable]
  if (length(details) == 0) stop_input("{.arg x} has lost its measures. Keep all of its columns.")
  gather <- function(build) {
    do.call(rbind, lapply(names(details), function(name) {
      data.frame(build(details[[name]]), measure = factor(name, names(details)))
    }))
  }
  paths <- gather(function(one) on_both_timescales(one$visits, check_count(people)))
  curves <- lapply(rlang::set_names(names(timescales)), function(scale) {
    gather(function(one) data.frame(one$curves[[scale]], scale = timescale_factor(scale)))
  })
  plot_timescales(paths, curves$disease, attr(x, "group")) + ggplot2::geom_line(
    ggplot2::aes(colour = .data$group, linetype = .data$group), curves$study,
    linewidth = 1
  )
}
