#' The columns that are functions of time, such as a square that was computed beforehand
#' @param time Numbers.
#' @param columns Cleaned columns of the same rows.
#' @return For each of them, the result of `time_function()`.
#' @noRd
time_followers <- function(time, columns) {
  if (length(columns) == 0) {
    return(list())
  }
  in_time <- order(time, na.last = NA)
  Filter(Negate(is.null), lapply(columns, function(x) {
    follows <- function(rows) time_function(take_rows(x, rows), time[rows])
    rows <- if (anyNA(x)) in_time[!is.na(x[in_time])] else in_time
    # Most columns fail on a few rows, which is quicker.
    if (length(rows) < 5000 || !is.null(follows(thin_evenly(rows, 1000)))) follows(rows)
  }))
}

#' A column as a function of time
#' @param x A cleaned column with no gaps, in order of time.
#' @param time Those times.
#' @return `NULL` if it is none. Otherwise a list of a polynomial's `coefficients` on the `ends` of
#'   the times; or else of the distinct `times` and the `values` at them.
#' @noRd
time_function <- function(x, time) {
  if (length(x) < 2) {
    return(NULL)
  }
  codes <- if (is_categorical(x)) match(x, unique(x)) else as.double(x)
  rounding <- 1e-6 * diff(range(codes))
  steps <- diff(codes)
  moves <- abs(steps) > rounding
  tied <- diff(time) <= 1e-9 * diff(range(time))
  # Where few times are tied, anything is a function of them, so it must also be smooth.
  turns <- sum(diff(sign(steps[moves])) != 0)
  if (any(moves & tied) || (mean(tied) < 0.8 && turns > sum(moves) / 10)) {
    return(NULL)
  }
  first <- c(TRUE, !tied)
  polynomial <- if (!is_categorical(x)) exact_polynomial(codes[first], time[first], rounding)
  polynomial %||% list(times = time[first], values = take_rows(x, first))
}

#' @describeIn time_function The polynomial of least degree, up to four, that gives `x`; or `NULL`.
#' @param rounding The most that it may be off.
#' @noRd
exact_polynomial <- function(x, time, rounding) {
  # With no value to spare, any would fit.
  for (degree in seq_len(max(0, min(4, length(x) - 2)))) {
    fit <- stats::.lm.fit(time_powers(time, range(time), degree), x)
    if (max(abs(fit$residuals)) <= rounding) {
      return(list(coefficients = fit$coefficients, ends = range(time)))
    }
  }
}

#' @describeIn time_function A polynomial's basis.
#' @noRd
time_powers <- function(time, ends, degree) {
  outer((time - mean(ends)) / diff(ends), 0:degree, `^`)
}

#' What kind of function of time a follower is
#' @param follower The result of `time_function()`.
#' @noRd
is_polynomial <- function(follower) {
  !is.null(follower$coefficients)
}

#' @describeIn is_polynomial Whether it is known at too few times to say what lies between them.
#' @noRd
is_sparse <- function(follower) {
  !is_polynomial(follower) && length(follower$times) < 50
}

#' @describeIn is_polynomial Its values at `times`. Past those it was seen at, a table stays level.
#' @noRd
follow_time <- function(follower, times) {
  if (is_polynomial(follower)) {
    degree <- length(follower$coefficients) - 1
    return(drop(time_powers(times, follower$ends, degree) %*% follower$coefficients))
  }
  values <- follower$values
  if (is_categorical(values) || is_sparse(follower) || length(unique(values)) < 10) {
    nearest <- stats::approx(follower$times, seq_along(values), times, rule = 2)$y
    return(take_rows(values, round(nearest)))
  }
  stats::approx(follower$times, as.double(values), times, rule = 2)$y
}

#' The columns that are interactions with time, computed beforehand
#' @param columns,times,traits Cleaned columns: those to explain, time and its followers, and those
#'   that change within nobody.
#' @return For each that is a product, the names of its two factors.
#' @noRd
time_products <- function(columns, times, traits) {
  numbers <- function(x) lapply(Filter(function(x) !is.factor(x) && !is.character(x), x), as.double)
  columns <- numbers(columns)
  if (length(columns) == 0) {
    return(list())
  }
  factors <- c(numbers(times), numbers(traits))
  pairs <- asplit(as.matrix(expand.grid(names(numbers(times)), names(numbers(traits)))), 1)
  some <- thin_evenly(seq_along(columns[[1]]), 20)
  Filter(Negate(is.null), lapply(columns, function(x) {
    agrees <- function(pair, rows) {
      gaps <- abs(x[rows] - factors[[pair[1]]][rows] * factors[[pair[2]]][rows])
      all(gaps <= 1e-6 * abs(x[rows]), na.rm = TRUE)
    }
    as.vector(Find(function(pair) agrees(pair, some) && agrees(pair, TRUE), pairs))
  }))
}
