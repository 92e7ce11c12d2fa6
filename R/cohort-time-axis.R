#' A time column, and what follows from it
#' @param column Its name.
#' @param parts The bound design parts that may depend on it.
#' @param columns Cleaned columns.
#' @param constant The names of the columns that change within nobody.
#' @return A list: the `column`; its `followers`, as from `time_followers()`; and its `origin`,
#'   which is the per-person column that the formula always takes from it, or `NULL`.
#' @noRd
time_axis <- function(column, parts, columns, constant) {
  origins <- function(code) {
    if (!is.call(code)) {
      return(if (identical(code, as.name(column))) NA)
    }
    sides <- if (rlang::is_call(code, "-", n = 2)) vapply(code[-1], rlang::as_label, "")
    if (column %in% sides && any(sides %in% constant)) {
      return(setdiff(sides, column))
    }
    unlist(lapply(as.list(code)[-1], origins))
  }
  origin <- unique(unlist(lapply(parts, function(part) lapply(part$variables, origins))))
  others <- columns[setdiff(part_columns(parts), c(column, constant))]
  list(
    column = column, origin = if (length(origin) == 1 && !is.na(origin)) origin,
    followers = time_followers(as_kind(columns[[column]], "time", column), others)
  )
}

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

#' New data, with the functions of time that they lack
#' @inheritParams read_newdata
#' @param wanted The names of the columns that will be read.
#' @noRd
add_time_followers <- function(newdata, blueprint, wanted) {
  column <- blueprint$time$column
  absent <- setdiff(intersect(names(blueprint$time$followers), wanted), names(newdata))
  if (length(absent) == 0 || !column %in% names(newdata)) {
    return(newdata)
  }
  form <- list(units = blueprint$units[[column]])
  times <- as_kind(clean_column(newdata, column), "time", column, form)
  newdata <- plain_data_frame(newdata)
  for (name in absent) {
    follower <- blueprint$time$followers[[name]]
    seen <- follower$times
    unknown <- if (is_sparse(follower)) {
      !signif(times, 10) %in% c(signif(seen, 10), NA)
    } else if (!is_polynomial(follower)) {
      times < min(seen) | times > max(seen)
    }
    if (any(unknown, na.rm = TRUE)) {
      stop_input(c(
        "The fit does not know {.val {name}} where {.val {column}} is {times[which(unknown)[1]]}.",
        i = "Give {.arg newdata} that column too."
      ))
    }
    newdata[[name]] <- follow_time(follower, times)
  }
  newdata
}

#' For each term of a design, whether it depends on time and on nothing else
#' @param part A bound design part.
#' @param axis The result of `time_axis()`.
#' @noRd
is_time_term <- function(part, axis) {
  moving <- c(axis$column, names(axis$followers))
  is_time <- vapply(part$variables, function(code) {
    read <- intersect(all.vars(code), part$columns)
    any(read %in% moving) && all(read %in% c(moving, axis$origin))
  }, logical(1))
  uses <- attr(part$terms, "factors")
  if (length(uses) == 0) logical() else colSums(uses[!is_time, , drop = FALSE]) == 0
}

#' Times at which to draw curves: evenly spaced, unless the model has no values in between
#' @param times The observed times.
#' @param count How many.
#' @param part A learned design part.
#' @inheritParams is_time_term
#' @noRd
curve_times <- function(times, count, part, axis) {
  factors <- names(Filter(function(form) !is.null(form$levels), part$forms))
  is_category <- axis$column %in% unlist(lapply(part$variables[factors], all.vars))
  if (is_category || any(vapply(axis$followers, is_sparse, logical(1)))) {
    thin_evenly(sort(unique(times)), count)
  } else {
    seq(min(times), max(times), length.out = count)
  }
}
