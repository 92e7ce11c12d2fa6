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

#' Rows of cleaned columns as a data frame, moved to other times along with all that follows time
#' @param columns The result of `fitted_columns()`.
#' @param rows Indices.
#' @param times A number for each.
#' @inheritParams part_label
#' @noRd
rows_at_times <- function(columns, rows, times, cohort) {
  moved <- lapply(columns, take_rows, rows)
  part <- cohort$blueprint$parts$time
  if (is.symbol(part$variables[[1]])) {
    moved[[part$columns]] <- as_time_column(times, cohort)
  } else {
    name <- setdiff(part$columns, constant_columns(columns[part$columns], cohort$person))[1]
    # Time is computed, as in I(age - entry), and its one changing column is solved for.
    time_at <- function(step) {
      moved[[name]] <- moved[[name]] + step
      as.double(evaluate_variable(part$variables[[1]], moved, part$env))
    }
    moved[[name]] <- moved[[name]] + (times - time_at(0)) / (time_at(1) - time_at(0))
  }
  list2DF(move_in_time(moved, times, cohort$blueprint$time))
}

#' Numbers as a `difftime` if the visit times were one
#' @inheritParams rows_at_times
#' @noRd
as_time_column <- function(times, cohort) {
  units <- cohort$blueprint$parts$time$forms[[1]]$units
  if (is.null(units)) times else as.difftime(times, units = units)
}

#' New data with the time that they lack, if they have a column that is a straight line in it
#' @inheritParams add_time_followers
#' @noRd
add_time <- function(newdata, blueprint, wanted) {
  axis <- blueprint$time
  is_line <- function(follower) is_polynomial(follower) && length(follower$coefficients) == 2
  lines <- intersect(names(Filter(is_line, axis$followers)), names(newdata))
  if (length(lines) == 0 || !isTRUE(axis$column %in% setdiff(wanted, names(newdata)))) {
    return(newdata)
  }
  ends <- follow_time(axis$followers[[lines[1]]], 0:1)
  newdata <- plain_data_frame(newdata)
  newdata[[axis$column]] <-
    (as_number(clean_column(newdata, lines[1]), lines[1]) - ends[1]) / diff(ends)
  newdata
}

#' @describeIn axis_times The name of the axis that is drawn.
#' @noRd
axis_label <- function(axis) {
  axis$shown$column %||% paste(c(axis$column, axis$origin), collapse = " - ")
}

#' @describeIn axis_times The name of the model's time, and that of the axis if it is another.
#' @noRd
describe_axis <- function(axis) {
  paste0(if (!is.null(axis$shown)) paste0(axis$column, ", drawn as "), axis_label(axis))
}

#' @describeIn axis_times Some `times` on the axis that is drawn, or else `back` from it.
#' @noRd
shown_times <- function(axis, times, back = FALSE) {
  line <- axis$shown$line %||% c(0, 1)
  if (back) (times - line[1]) / line[2] else line[1] + line[2] * times
}
