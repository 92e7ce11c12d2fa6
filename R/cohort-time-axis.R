#' A time column, and what follows from it
#' @param column Its name.
#' @param parts The bound design parts that may depend on it.
#' @param columns Cleaned columns.
#' @param constant The names of the columns that change within nobody.
#' @return A list: the `column`; its `followers`, as from `time_followers()`; its `products`, as
#'   from `time_products()`; and its `origin`, which is the per-person column that the formula
#'   always takes from it, or `NULL`.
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
  followers <- time_followers(as_kind(columns[[column]], "time", column), others)
  list(
    column = column, origin = if (length(origin) == 1 && !is.na(origin)) origin,
    followers = followers, products = time_products(
      others[setdiff(names(others), names(followers))], columns[c(column, names(followers))],
      columns[intersect(part_columns(parts), constant)]
    )
  )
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

#' The names of the columns that can be computed from time
#' @param axis The result of `time_axis()`.
#' @noRd
following_columns <- function(axis) {
  c(names(axis$followers), names(axis$products))
}

#' Columns moved to other times, along with all that follows time
#' @param columns A list of cleaned columns, with the traits that any products need.
#' @param times A number for each of their rows.
#' @inheritParams following_columns
#' @param wanted The names of the following columns to compute.
#' @noRd
move_in_time <- function(columns, times, axis, wanted = following_columns(axis)) {
  followers <- intersect(names(axis$followers), wanted)
  columns[followers] <- lapply(axis$followers[followers], follow_time, times)
  for (name in intersect(names(axis$products), wanted)) {
    pair <- axis$products[[name]]
    timing <- if (pair[1] == axis$column) times else columns[[pair[1]]]
    columns[[name]] <- as.double(timing) * as.double(columns[[pair[2]]])
  }
  columns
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
  absent <- setdiff(intersect(following_columns(blueprint$time), wanted), names(newdata))
  if (length(absent) == 0 || !column %in% names(newdata)) {
    return(newdata)
  }
  form <- list(units = blueprint$units[[column]])
  times <- as_kind(clean_column(newdata, column), "time", column, form)
  for (name in intersect(absent, names(blueprint$time$followers))) {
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
        i = "Give that column too, or keep to times that the fit has seen."
      ))
    }
  }
  factors <- unlist(blueprint$time$products[absent])
  factors <- lapply(rlang::set_names(setdiff(as.character(factors), absent)), function(name) {
    as_kind(clean_column(newdata, name), "number", name)
  })
  newdata <- plain_data_frame(newdata)
  newdata[absent] <- move_in_time(factors, times, blueprint$time, absent)[absent]
  newdata
}

#' For each term of a design, whether it depends on time and on nothing else
#' @param part A bound design part.
#' @param axis The result of `time_axis()`.
#' @noRd
is_time_term <- function(part, axis) {
  moving <- c(axis$column, axis$waves, names(axis$followers))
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
