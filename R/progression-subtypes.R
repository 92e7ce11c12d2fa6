most_subtypes <- 8

#' A fit that takes everybody to be of one subtype
#' @param fit A fit.
#' @param subtype Its number.
#' @noRd
as_subtype <- function(fit, subtype) {
  fit$model$known_subtype <- as.integer(subtype)
  fit
}

#' @describeIn as_subtype The share of each.
#' @noRd
subtype_shares <- function(fit) {
  c(softmax(rbind(c(0, fit$estimates[fit$model$at$membership]))))
}

#' A new fit with its people's subtypes, and a warning if those may mislead
#' @param fit A fit.
#' @param runs How many starts `reached` its maximum, and their `total`; or `NULL` if it had one.
#' @noRd
with_subtypes <- function(fit, runs) {
  fit$people <- list(posterior = subtype_probabilities(fit, fit$cohort))
  fit$runs <- runs
  small <- which(colSums(fit$people$posterior) < few_people)
  fit$cautions <- c(
    sprintf(
      "Subtype %d has under %d people, so it describes them and not a population.", small,
      few_people
    ),
    if (isTRUE(runs[["reached"]] < 2)) {
      sprintf(
        "Only one of %d starts reached this maximum, so there may be a higher one.", runs[["total"]]
      )
    }
  )
  warn_sentences("These subtypes may mislead.", fit$cautions, "cogtraj_warning_search")
  fit
}

#' @describeIn with_subtypes Each of a `cohort`'s people's probabilities.
#' @noRd
subtype_probabilities <- function(fit, cohort) {
  unname(forecast_cohort(fit, cohort, "subtype")$estimate)
}

#' @rdname membership.growth_mixture
#' @export
membership.disease_progression <- function(fit, newdata = NULL, ...) { # nolint: object_name_linter.
  check_dots(...)
  fit <- check_fit(fit)
  cohort <- known_rows(fit, newdata)
  posterior_table(cohort, subtype_probabilities(fit, cohort), count_scores(cohort))
}
