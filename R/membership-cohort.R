#' Read and check the data of a mixed membership model
#' @param data The user's data frame.
#' @param arguments The checked arguments of `mixed_membership()`.
#' @param threads A checked thread count.
#' @return A cohort with the parts `outcome`, `time`, `trajectory`, `membership` and any of
#'   `event_parts`.
#' @noRd
read_membership_cohort <- function(data, arguments, threads = 1L) {
  check_data(data)
  parts <- list(
    outcome = outcome_part(arguments$formula, "state", several = TRUE),
    trajectory = design_part(arguments$formula),
    membership = design_part(arguments$membership, per = "person")
  )
  check_limit(length(parts$outcome$variables), 12, "items")
  for (name in c("trajectory", "membership")) {
    if (attr(parts[[name]]$terms, "intercept") == 0) {
      stop_input("The {name} formula needs its intercept. Remove the {.code 0} or {.code - 1}.")
    }
  }
  time <- time_request(arguments$time, "trajectory", required = TRUE)
  cohort <- read_joint_cohort(data, parts, arguments, threads, time, first_visit_enters = TRUE)
  check_limit(max(lengths(item_states(cohort))), 20, "states")
  if (arguments$profiles > length(cohort$ids)) {
    stop_input("{length(cohort$ids)} {?person/people} cannot carry {arguments$profiles} profiles.")
  }
  cohort
}
