# A visit records one item or several. With one, a cohort's `outcome` is an ordered factor and a
# fit's `states` are its levels. With several, they are a matrix of codes and a named list.

#' A cohort's states as codes from 1, with a column for each item
#' @param cohort A cohort.
#' @noRd
state_codes <- function(cohort) {
  outcome <- cohort$values$outcome
  matrix(as.integer(outcome), NROW(outcome))
}

#' @describeIn state_codes A list of each item's states.
#' @noRd
item_states <- function(cohort) {
  lapply(cohort$blueprint$parts$outcome$forms, `[[`, "levels")
}

#' @describeIn state_codes For each visit and item, the row at which the person was last seen in a
#'   state of it, or `NA`.
#' @noRd
last_seen_rows <- function(cohort) {
  seen <- !is.na(state_codes(cohort))
  rows <- seq_len(nrow(seen))
  last <- matrix(apply(seen, 2, function(x) c(0L, cummax(rows * x))[rows]), nrow(seen))
  replace(last, last < first_visits(cohort)[cohort$person], NA)
}

#' The state of each item that people drift toward: 1 or its number of states
#' @inheritParams state_codes
#' @noRd
find_end_states <- function(cohort) {
  codes <- state_codes(cohort)
  vapply(seq_len(ncol(codes)), function(i) {
    rows <- which(!is.na(codes[, i]))
    code <- codes[rows, i]
    time <- cohort$values$time[rows]
    person <- vctrs::vec_group_id(cohort$person[rows])
    centred <- time - (rowsum(time, person)[, 1] / tabulate(person))[person]
    within <- sum(centred * (code - code[!duplicated(person)][person]))
    drift <- if (within != 0) within else stats::cov(time, code)
    if (drift < 0) 1L else max(code)
  }, integer(1))
}

#' A fit whose curves are those of one item
#' @param fit A fit.
#' @param item Its number.
#' @noRd
as_item <- function(fit, item) {
  if (has_items(fit)) {
    fit[c("states", "end_state")] <- list(fit$states[[item]], fit$end_state[item])
    fit$model$shown <- item
  }
  fit
}

#' @describeIn as_item Whether a fit has several, of which none has been picked.
#' @noRd
has_items <- function(fit) {
  is.list(fit$states)
}

#' @describeIn as_item The number of the one that a `model`'s curves are of.
#' @noRd
shown_item <- function(model) {
  model$shown %||% 1L
}

#' @describeIn as_item The same for the user's `item`, which may be `NULL`.
#' @param state The user's argument.
#' @noRd
pick_item <- function(fit, item, state = NULL) {
  names <- names(item_states(fit$cohort))
  if (!is.null(item)) {
    return(as_item(fit, match(check_choice(item, names), names)))
  }
  if (has_items(fit) && !is.null(state)) {
    stop_input("{.arg state} needs an {.arg item}, one of {.val {names}}.")
  }
  fit
}

#' @describeIn as_item The data frames that `build` gives for each item's fit, one below another and
#'   headed by a column `item` if there are several.
#' @noRd
stack_items <- function(fit, build) {
  if (!has_items(fit)) {
    return(build(fit))
  }
  names <- names(fit$states)
  do.call(rbind, lapply(seq_along(names), function(i) {
    cbind(item = factor(names[i], names), build(as_item(fit, i)))
  }))
}

#' @describeIn as_item The same side by side, where all columns but the first `shared` end in their
#'   item's name.
#' @noRd
spread_items <- function(fit, build, shared = 0) {
  if (!has_items(fit)) {
    return(build(fit))
  }
  tables <- lapply(seq_along(fit$states), function(i) build(as_item(fit, i)))
  own <- Map(tables, names(fit$states), f = function(table, name) {
    table <- table[seq_along(table) > shared]
    rlang::set_names(table, paste0(names(table), "_", name))
  })
  do.call(cbind, c(list(tables[[1]][seq_len(shared)]), own))
}
