#' What `simulate()` returns for a likelihood fit
#' @param cohort The cohort to draw for.
#' @param nsim,seed The user's arguments.
#' @param draw A function of those two, once checked, that gives a list of matrices: one for each
#'   simulation, with a row per visit and a column per outcome.
#' @noRd
simulation_table <- function(cohort, nsim, seed, draw) {
  outcomes <- length(cohort$blueprint$parts$outcome$variables)
  check_memory(3 * as.double(check_count(nsim)) * cohort$n_rows * outcomes, "The simulation")
  seed <- resolve_seed(seed)
  cohorts <- lapply(draw(nsim, seed), visit_results, cohort = cohort)
  names(cohorts) <- paste0("sim_", seq_len(nsim))
  structure(cohorts, class = "data.frame", row.names = .set_row_names(cohort$n_rows), seed = seed)
}

#' A matrix by used visit on the rows of the data, as a vector if it has one column
#' @param cohort A cohort.
#' @param values The matrix.
#' @noRd
visit_results <- function(cohort, values) {
  to_data_rows(cohort, if (ncol(values) == 1) values[, 1] else values)
}
