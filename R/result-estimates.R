# Results that are plain tables of estimates. Each is shown with a title, headings and a note.

estimate_tables <- list(
  predicted_risks = list(
    title = "Risk of the event, for those who have had none at the start",
    headings = c(
      time = "By time", cause = "Cause", estimate = "Risk", from = "Start", scores = "Scores used"
    )
  ),
  risk_accuracy = list(
    title = "Accuracy of the risks, on people whom the fit had not seen",
    headings = c(
      from = "From", horizon = "Horizon", cause = "Cause", people = "People", events = "Events",
      auc = "AUC", auc_se = "SE", brier = "Brier", brier_se = "SE", null_brier = "Null Brier",
      predicted = "Mean risk", observed = "Observed", slope = "Slope"
    ),
    note = paste(
      "An AUC of 0.5 is guessing. The Brier score should be below the null one, which gives all",
      "the same risk. Calibrated risks have a mean near the observed one, and a slope near 1."
    )
  ),
  time_saved = list(
    title = "Time saved by the slower pace",
    headings = c(
      at = "After", estimate = "Time saved", percent = "Slowing, %", percent_lower = "Lower",
      percent_upper = "Upper"
    ),
    note = "Negative values mean a faster pace."
  ),
  trial_power = list(
    title = "Power in simulated trials",
    headings = c(
      people = "People in both arms", analysis = "Analysis", power = "Power",
      power_se = "Monte Carlo SE"
    )
  ),
  membership_effects = list(
    title = "Effects of covariates on closeness to the profiles",
    headings = c(
      term = "Covariate", profile = "Toward", versus = "Away from", sd = "SD",
      excludes_zero = "Excludes 0"
    ),
    note = "Each is the change in the log ratio of two profiles' mean weights, per unit."
  ),
  profile_landmarks = list(
    title = "Landmark times of each profile",
    headings = c(
      item = "Item", profile = "Profile", state = "State", landmark = "Landmark", estimate = "Time"
    ),
    note = paste(
      "At its peak a middle state is most probable. At half, the end state has a probability of",
      "0.5. Inf means later than the times observed, and -Inf earlier."
    )
  )
)

#' Mark a data frame as one of `estimate_tables`
#' @param rows It.
#' @param kind Its name there.
#' @param level The coverage of any intervals.
#' @noRd
new_estimates <- function(rows, kind, level = NULL) {
  new_result(rows, c(kind, "cogtraj_estimates"), level = level)
}

#' @export
display.cogtraj_estimates <- function(x, digits = 3, # nolint: object_name_linter.
                                      row.names = FALSE, ...) { # nolint: object_name_linter.
  check_dots(...)
  form <- estimate_tables[[intersect(class(x), names(estimate_tables))]]
  table <- titled_rows(form$title, x, form$headings, digits = digits)
  if (check_flag(row.names) && is.list(table)) rownames(table$cells) <- rownames(x)
  list(table, form$note)
}
