#' Give every draw's profiles the same meaning, and number them from slowest to fastest
#' @param whitened A column per draw.
#' @param problem The result of `membership_problem()`.
#' @param threads A checked thread count.
#' @noRd
relabel_draws <- function(whitened, problem, threads) {
  ends_highest <- problem$end_state > 1
  membership_relabel(problem$model, problem$probes, whitened, ends_highest, execution(threads))
}

#' The visits and survival times at which profiles are compared (see src/membership/relabel.h)
#' @param data The result of `membership_data()`.
#' @param time Each visit's time.
#' @noRd
relabelling_probes <- function(data, time) {
  list(
    terms = take_rows(data$terms, thin_evenly(order(time), 64)),
    times = thin_evenly(sort(data$exit[data$exit > 0]), 16)
  )
}
