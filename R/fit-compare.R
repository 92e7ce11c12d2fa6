#' Refuse to compare fits of different data, and say how they differ
#' @param fits A list of checked fits whose cohorts have a part named `outcome`.
#' @noRd
check_same_rows <- function(fits) {
  cohorts <- lapply(fits, function(fit) check_people(fit)$cohort)
  agree <- function(form) {
    forms <- lapply(cohorts, form)
    all(vapply(forms, identical, logical(1), forms[[1]]))
  }
  check_same_events(fits)
  # Fits of one data frame usually hold it in one order, which is far quicker to check.
  if (agree(function(cohort) list(cohort$ids, cohort$visits, cohort$values$outcome))) {
    return(invisible())
  }
  by_person <- function(cohort) {
    ids <- format_ids(cohort$ids)
    people <- order(ids, method = "radix")
    list(ids[people], cohort$visits[people])
  }
  by_visit <- function(cohort) {
    outcome <- cohort$values$outcome
    scores <- lapply(order(colnames(outcome)), function(k) outcome[, k])
    lapply(scores, `[`, do.call(order_by_id, c(list(cohort), scores)))
  }
  if (agree(by_person) && agree(by_visit)) {
    return(invisible())
  }
  outcomes <- unique(vapply(cohorts, function(x) toString(sort(colnames(x$values$outcome))), ""))
  if (length(outcomes) > 1) {
    stop_input(c(
      "The fits are of different outcomes, {.code {outcomes}}, so they cannot be compared.",
      i = "A likelihood depends on the outcome's scale. Compare their residual plots instead."
    ))
  }
  stop_different_rows(vapply(fits, stats::nobs, integer(1)))
}

#' @describeIn check_same_rows Refuse those that model different events.
#' @noRd
check_same_events <- function(fits) {
  fates <- lapply(fits, function(fit) {
    people <- order(format_ids(fit$cohort$ids), method = "radix")
    values <- fit$cohort$values
    lapply(values[intersect(c("entry", fate_parts), names(values))], `[`, people)
  })
  same_size <- length(unique(vapply(fits, stats::nobs, integer(1)))) == 1
  if (length(unique(lengths(fates))) > 1 || (same_size && length(unique(fates)) > 1)) {
    stop_input(c(
      "The fits are not of the same events, so their likelihoods cannot be compared.",
      i = "Give each the same {.fn Surv} or {.fn illness_death}, or give none to any."
    ))
  }
}

#' @describeIn check_same_rows Say that the rows differ.
#' @param visits Each fit's number of visits.
#' @noRd
stop_different_rows <- function(visits) {
  stop_input(c(
    "The fits are not of the same outcome on the same rows, so they cannot be compared.",
    x = "They use {visits} visits{if (all(visits == visits[1])) ', with other ids or scores'}.",
    i = "Fit each to one data frame, without the rows that any of them would drop."
  ))
}

#' @rdname cogtraj_likelihood
#' @importFrom stats AIC
#' @export
AIC.cogtraj_likelihood <- function(object, ..., k = 2) {
  check_number(k, lower = 0)
  criterion_table(list(object, ...), match.call(), "AIC", function(x) stats::AIC(x, k = k))
}

#' @rdname cogtraj_likelihood
#' @importFrom stats BIC
#' @export
BIC.cogtraj_likelihood <- function(object, ...) {
  criterion_table(list(object, ...), match.call(), "BIC", stats::BIC)
}

#' An information criterion of one fit, or a table of it for several that can be compared
#' @param fits A list of fits. Those after the first may be another package's.
#' @param call The method's call.
#' @param name The criterion's name.
#' @param criterion A function of a `logLik` object.
#' @noRd
criterion_table <- function(fits, call, name, criterion) {
  not_models <- rlang::names2(fits)[!vapply(fits, is.object, logical(1))]
  if (length(not_models) > 0) stop_input("Unknown argument{?s}: {.arg {not_models}}.")
  likelihoods <- lapply(fits, stats::logLik)
  values <- vapply(likelihoods, criterion, numeric(1))
  if (length(fits) == 1) {
    return(values)
  }
  ours <- lapply(Filter(function(fit) inherits(fit, "cogtraj_fit"), fits), check_fit)
  if (length(unique(lapply(ours, fingerprint))) > 1) check_same_weights(ours)
  check_same_measure(ours)
  visits <- vapply(fits, stats::nobs, numeric(1))
  if (any(visits != visits[1])) stop_different_rows(visits)
  counted <- vapply(likelihoods, stats::nobs, numeric(1))
  if (name == "BIC" && any(counted != counted[1])) {
    stop_input(c(
      "These BICs cannot be compared: some count people and some visits ({counted}).",
      i = "Use {.fn AIC}."
    ))
  }
  call$k <- NULL
  labels <- vapply(as.list(call)[-1], rlang::as_label, character(1))
  table <- data.frame(df = vapply(likelihoods, attr, numeric(1), "df"), values)
  structure(table, names = c("df", name), row.names = make.unique(unname(labels)))
}

#' @describeIn check_same_rows The same, and refuse different sampling weights too.
#' @noRd
check_same_weights <- function(fits) {
  check_same_rows(fits)
  if (!all(vapply(fits[-1], has_same_weights, logical(1), fits[[1]]))) {
    stop_input("The fits have different sampling {.arg weights}, so they cannot be compared.")
  }
}

#' Where each person of one fit is in another of the same rows
#' @param fit,other Fits.
#' @noRd
match_people <- function(fit, other) {
  match(format_ids(fit$cohort$ids), format_ids(other$cohort$ids))
}

#' @describeIn match_people Whether the two give each person the same weight.
#' @noRd
has_same_weights <- function(fit, other) {
  weights <- person_weights(other$cohort)[match_people(fit, other)]
  isTRUE(all.equal(person_weights(fit$cohort), weights))
}

#' A hash that shows two fits to hold the same scores, events and weights, even once they are
#' stripped
#' @param fit A checked likelihood fit.
#' @noRd
fingerprint <- function(fit) {
  cohort <- fit$cohort
  values <- cohort$values[c("outcome", "weights", "entry", fate_parts)]
  fit$fingerprint %||% rlang::hash(c(cohort$visits, unlist(values, use.names = FALSE)))
}
