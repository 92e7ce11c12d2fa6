#' Class membership of each person
#'
#' Posterior probabilities of the classes, given each person's scores and covariates. A fit with
#' `survival` also uses their events. New people whose events are not given count as having had none
#' by their last score, or by their first with `after_event = "keep"`.
#'
#' @param fit A fit from [growth_mixture()] or, for `membership()`, from [disease_progression()].
#' @param newdata Visits of people who need not be in the fit, or `NULL` for the fit's own.
#' @param ... Not used.
#' @return `membership()` gives a data frame with the id, each class's probability, and the most
#'   likely `class`. A person in `newdata` who has no score gets `NA`.
#'
#'   `classification_table()` gives a matrix of mean posterior probabilities, with a row for the
#'   people who are most likely in each class. A diagonal near one means clear classes.
#' @examples
#' fit <- growth_mixture(cognition ~ time, simulated_autopsy, "id", classes = 3, random = ~time)
#' head(membership(fit))
#' membership(fit, data.frame(id = "new", time = 0:3, cognition = c(0.2, 0.1, -0.4, -0.9)))
#' classification_table(fit)
#' @family growth mixtures
#' @concept mixture
#' @export
membership.growth_mixture <- function(fit, newdata = NULL, ...) { # nolint: object_name_linter.
  check_dots(...)
  fit <- check_fit(fit)
  cohort <- read_histories(fit, newdata, fate_parts)
  if (!is.null(newdata) && has_events(fit)) cohort <- known_follow_up(fit, cohort)
  people <- if (is.null(newdata)) fit$people else infer_people(fit, cohort)
  posterior_table(cohort, people$posterior, people$scores)
}

#' @rdname membership.growth_mixture
#' @export
classification_table <- function(fit) {
  fit <- check_fit(fit, "growth_mixture")
  fit$overview$classification %||% mean_posteriors(fit)
}

#' @describeIn classification_table The table, from the fit's people.
#' @noRd
mean_posteriors <- function(fit) {
  posterior <- fit$people$posterior
  assigned <- assignment_matrix(posterior) * person_weights(fit$cohort)
  table <- crossprod(assigned, posterior) / colSums(assigned)
  table[is.nan(table)] <- NA
  dimnames(table) <- list(`most likely` = class_names(fit), `mean probability` = class_names(fit))
  table
}
