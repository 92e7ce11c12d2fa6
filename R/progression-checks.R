#' The fixed asymptotes as a matrix of two rows and a column per outcome, with `NA` for free ones
#' @param asymptotes The fitter's argument.
#' @param outcomes The outcomes' names.
#' @noRd
check_asymptotes <- function(asymptotes, outcomes) {
  fixed <- matrix(NA_real_, 2, length(outcomes), dimnames = list(NULL, outcomes))
  if (is.null(asymptotes)) {
    return(fixed)
  }
  if (!is.list(asymptotes) && length(outcomes) == 1) {
    asymptotes <- rlang::set_names(list(asymptotes), outcomes)
  }
  is_pair <- function(x) {
    length(x) == 2 && all(is.na(x) | (is.numeric(x) & is.finite(x))) && !isTRUE(x[1] == x[2])
  }
  if (!all(rlang::names2(asymptotes) %in% outcomes, vapply(asymptotes, is_pair, logical(1)))) {
    stop_input(c(
      "{.arg asymptotes} must be two different scores, the curve's start and end, or {.code NA}.",
      i = "For several outcomes give a list of pairs, with names among {.val {outcomes}}."
    ))
  }
  fixed[, names(asymptotes)] <- as.double(unlist(asymptotes))
  fixed
}

#' Refuse a model that is too large, for the package or for the data
#' @param model A model.
#' @param cohort Its cohort.
#' @noRd
check_progression_size <- function(model, cohort) {
  check_limit(model$size, 600, "parameters")
  columns <- 3 + 3 * length(model$outcomes) + 2 * sum(lengths(model$terms))
  check_memory(length(cohort$rows) * columns, "The progression model")
  for (k in seq_along(model$outcomes)) {
    repeats <- function(rows) {
      scored <- rows[!is.na(cohort$values$outcome[rows, k])]
      any(diff(cohort$person[scored]) == 0 & diff(cohort$values$time[scored]) > 0)
    }
    # The last people have the most visits, and nearly always settle it.
    if (!repeats(utils::tail(seq_along(cohort$rows), 200)) && !repeats(seq_along(cohort$rows))) {
      stop_input(c(
        "Nobody has {.val {model$outcomes[k]}} at two different times.",
        i = "A timeline is estimated from change within people. Check {.arg id} and the time."
      ))
    }
  }
  free <- sum(
    model$table$reported & is.na(model$table$fixed)
  ) - model$subtypes * sum(!is.na(model$asymptotes))
  scores <- sum(cohort_summarise_columns(cohort$values$outcome)$count)
  if (scores <= free || length(cohort$ids) < 3 * model$subtypes) {
    stop_input(
      "The data are too few for a model of {free} parameters: {scores} scores from
       {length(cohort$ids)} {?person/people}."
    )
  }
}
