#' Read and check the data of a mixed membership model
#' @param data The user's data frame.
#' @param arguments The checked arguments of `mixed_membership()`.
#' @param threads A checked thread count.
#' @return A cohort with the parts `outcome`, `time`, `trajectory`, `membership` and, if they are
#'   given, `entry`, `exit` and `died`.
#' @noRd
read_membership_cohort <- function(data, arguments, threads = 1L) {
  check_data(data)
  parts <- list(
    outcome = outcome_part(arguments$formula, "state"),
    trajectory = design_part(arguments$formula),
    membership = design_part(arguments$membership, per = "person")
  )
  for (name in c("trajectory", "membership")) {
    if (attr(parts[[name]]$terms, "intercept") == 0) {
      stop_input("The {name} formula needs its intercept. Remove the {.code 0} or {.code - 1}.")
    }
  }
  time <- time_request(arguments$time, "trajectory", required = TRUE)
  parts <- c(parts, survival_parts(arguments$survival))
  cohort <- read_cohort(data, arguments$id, parts, threads, time)

  check_limit(nlevels(cohort$values$outcome), 20, "states")
  if (arguments$profiles > length(cohort$ids)) {
    stop_input("{length(cohort$ids)} {?person/people} cannot carry {arguments$profiles} profiles.")
  }
  if (!is.null(arguments$survival)) {
    check_not_from_future(cohort$blueprint$parts)
    cohort <- complete_follow_up(cohort, arguments$origin)
    check_one_time_scale(cohort)
    if (!any(cohort$values$died == 1)) {
      stop_input(c(
        "Nobody dies in {.val {part_label(cohort, 'died')}}, so survival cannot be estimated.",
        i = "Leave out {.arg survival}, with any {.arg origin} and {.arg delayed_entry}."
      ))
    }
  }
  cohort
}

#' What the user called a one-variable part
#' @param cohort A cohort.
#' @param part The part's name.
#' @noRd
part_label <- function(cohort, part) {
  names(cohort$blueprint$parts[[part]]$variables)[1]
}

#' The state that people drift toward: 1 or the number of states
#' @inheritParams part_label
#' @noRd
find_end_state <- function(cohort) {
  time <- cohort$values$time
  code <- as.integer(cohort$values$outcome)
  centred <- time - (rowsum(time, cohort$person)[, 1] / cohort$visits)[cohort$person]
  within <- sum(centred * (code - code[first_visits(cohort)][cohort$person]))
  drift <- if (within != 0) within else stats::cov(time, code)
  if (drift < 0) 1L else nlevels(cohort$values$outcome)
}

#' Rows of cleaned columns as a data frame, moved to other times along with all that follows time
#' @param columns The result of `fitted_columns()`.
#' @param rows Indices.
#' @param times A number for each.
#' @inheritParams part_label
#' @noRd
rows_at_times <- function(columns, rows, times, cohort) {
  moved <- lapply(columns, take_rows, rows)
  name <- cohort$blueprint$parts$time$columns
  moved[[name]] <- as_time_column(times, cohort)
  list2DF(move_in_time(moved, times, cohort$blueprint$time))
}

#' Numbers as a `difftime` if the visit times were one
#' @inheritParams rows_at_times
#' @noRd
as_time_column <- function(times, cohort) {
  units <- cohort$blueprint$parts$time$forms[[1]]$units
  if (is.null(units)) times else as.difftime(times, units = units)
}
