# A sequential bootstrap stops at the tenth replicate that reaches the observed statistic, or after
# 99 if none has, and otherwise after 199.
sequential_rule <- list(reached = 10, clear = 99, most = 199)

#' The bootstrap test of one more class, stopped as soon as its answer is clear
#' @param smaller,larger Checked fits.
#' @param threads A checked thread count.
#' @return A list: the `p_value`, the `replicates` that it rests on, and how many more `failed`.
#' @noRd
sequential_bootstrap <- function(smaller, larger, threads) {
  rule <- sequential_rule
  seed <- larger$arguments$seed
  test <- bootstrap_design(smaller, larger, seed, threads)
  statistics <- numeric()
  repeat {
    reached <- cumsum(statistics[!is.na(statistics)] >= test$observed)
    used <- stopping_point(reached)
    if (!is.na(used) || length(statistics) > 3 * rule$most) break
    so_far <- max(0, reached)
    wanted <- min(
      if (so_far == 0) rule$clear - length(reached) else rule$most - length(reached),
      max(rule$reached - so_far, (rule$reached - so_far) * length(reached) / (2 * so_far + 2), 4)
    )
    numbers <- length(statistics) + seq_len(ceiling(wanted))
    statistics <- c(statistics, draw_statistics(test, numbers, seed, threads))
  }
  if (is.na(used)) {
    return(list(p_value = NA_real_, replicates = length(reached), failed = sum(is.na(statistics))))
  }
  list(
    p_value = sequential_p_value(used, reached[used]), replicates = used,
    failed = which(!is.na(statistics))[used] - used
  )
}

#' The number of replicates after which the rule stops, or `NA` if it has not yet
#' @param reached After each replicate, how many have reached the observed statistic.
#' @noRd
stopping_point <- function(reached) {
  rule <- sequential_rule
  drawn <- seq_along(reached)
  which(reached == rule$reached | (drawn == rule$clear & reached == 0) | drawn == rule$most)[1]
}

#' The chance, under the smaller model, of an end to the rule at least as unfavourable to it
#'
#' There the observed statistic is exchangeable with the replicates, so at most `x` of `n` reach it
#' with probability `(x + 1) / (n + 1)` (Besag and Clifford 1991). To that is added the chance of
#' an early stop with none, on a path that would have gone on to more than `x`.
#'
#' @param drawn The number of replicates at the stop.
#' @param reached How many of them reached the observed statistic.
#' @noRd
sequential_p_value <- function(drawn, reached) {
  rule <- sequential_rule
  # The last replicate is what stopped the rule, and is no evidence.
  last <- reached == rule$reached
  n <- drawn - last
  x <- reached - last
  overtaken <- choose(max(n - rule$clear, 0), x + 1) / choose(n + 1, x + 1)
  (x + 1) / (n + 1) + overtaken / (rule$clear + 1)
}
