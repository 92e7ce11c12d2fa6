#' How many coefficients the exact sum goes through for a person with so many factors
#' @param factors Visits, plus one for a survival part.
#' @param profiles The number of profiles.
#' @noRd
exact_sum_size <- function(factors, profiles) {
  choose(factors + profiles, profiles)
}

#' The most factors for which the exact sum is within a size, and within the range of a double
#' @inheritParams exact_sum_size
#' @param size The largest `exact_sum_size()`. The default takes 130 MB a thread.
#' @noRd
most_exact_factors <- function(profiles, size = 2e6) {
  if (profiles == 1) {
    return(.Machine$integer.max)
  }
  factors <- seq_len(640 / log(profiles))
  max(factors[exact_sum_size(factors, profiles) <= size])
}

#' Refuse an exact sum over too many visits
#' @inheritParams membership_table
#' @param visits Each person's number of visits.
#' @noRd
check_exact_sum <- function(model, visits) {
  most <- most_exact_factors(model$profiles) - model$survival
  if (max(visits) > most) {
    stop_cogtraj(c(
      "The Hamiltonian sampler sums exactly over each person's visits. With {model$profiles}
       profiles the limit is {most} visits, and somebody has {max(visits)}.",
      i = "Use `sampler = \"gibbs\"`."
    ), "cogtraj_error_limit")
  }
}
