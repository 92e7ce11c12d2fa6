#' What a model needs of time
#' @param column The user's `time`: a column's name, or `NULL` to find it.
#' @param among The names of the design parts whose columns may be time.
#' @param hints Columns to prefer, where several behave as time does.
#' @param required Whether the model is impossible without a time.
#' @noRd
time_request <- function(column, among, hints = character(), required = FALSE) {
  if (!is.null(column)) check_name(column, "time")
  list(column = column, among = among, hints = hints, required = required)
}

#' @describeIn time_request The part that reads that column.
#' @noRd
time_part <- function(column) {
  value_part(as.name(column), "time")
}

#' Settle which column is time
#' @param request The result of `time_request()`.
#' @param parts Bound parts.
#' @param columns Cleaned columns.
#' @param person Each row's person.
#' @param constant The names of the columns that change within nobody.
#' @return As from `time_axis()`; or, if no number is clearly time, a list of the `candidates` and
#'   of any categories that number the `waves`.
#' @noRd
find_time <- function(request, parts, columns, person, constant) {
  designs <- parts[request$among]
  is_number <- function(x) inherits(x, "difftime") || (is.numeric(x) && !is_categorical(x))
  numbers <- names(Filter(is_number, columns[part_columns(designs)]))
  # With one visit each nothing changes within people, and yet there may be a time.
  exempt <- if (anyDuplicated(person) == 0) c(request$column, if (request$required) numbers)
  constant <- setdiff(constant, exempt)
  changing <- setdiff(numbers, constant)
  found <- request$column %||% time_candidates(columns[changing], person, request)
  doubtful <- isTRUE(attr(found, "doubtful"))
  found <- as.character(found)
  if (length(found) != 1 || doubtful) {
    if (request$required) stop_unclear_time(found)
    waves <- wave_columns(columns[setdiff(part_columns(designs), c(constant, numbers))], person)
    return(list(candidates = found, waves = waves))
  }
  axis <- time_axis(found, designs, columns, constant)
  needs_term <- request$required || length(changing) > 0
  check_time_axis(axis, constant, if (needs_term) part_columns(designs) else found)
}

#' Refuse a time that does not pass, or that nothing in the formula follows
#' @param axis The result of `time_axis()`, which is returned.
#' @inheritParams find_time
#' @param read The names of the formula's columns.
#' @noRd
check_time_axis <- function(axis, constant, read) {
  if (axis$column %in% constant) {
    stop_input("{.arg time} is {.val {axis$column}}, which does not change within anybody.")
  }
  if (!any(c(axis$column, names(axis$followers)) %in% read)) {
    stop_input(c(
      "{.arg time} is {.val {axis$column}}, but the formula has neither it nor a function of it.",
      i = "Put it in the formula, or name as {.arg time} a column that is there."
    ))
  }
  axis
}

#' The columns that could be time, which are one if it is clear
#'
#' Time differs at each of a person's visits, and by fairly even steps. A score or an exposure, once
#' sorted, has ties and near ties.
#'
#' @inheritParams find_time
#' @param columns The numeric columns that change within people.
#' @return Names, with the attribute `doubtful`, which says that none of them is clearly a time.
#' @noRd
time_candidates <- function(columns, person, request) {
  if (length(columns) == 0) {
    return(character())
  }
  rows <- which(person %in% thin_evenly(seq_len(max(person, na.rm = TRUE)), 500))
  columns <- lapply(columns, function(x) as.double(x[rows]))
  person <- person[rows]
  spacing <- vapply(columns, visit_spacing, numeric(2), person)
  pool <- names(columns)[spacing["crowded", ] < 0.1]
  # In a small cohort, noise can lack near ties by chance, but its steps are still uneven.
  if (any(spacing["uneven", pool] < 0.4)) pool <- pool[spacing["uneven", pool] < 0.45]
  even <- length(pool) > 0
  if (even) {
    in_step <- vapply(columns, moves_with, logical(1), columns[[pool[1]]], person)
    pool <- union(pool, names(columns)[in_step])
  } else {
    graded <- vapply(columns, function(x) length(unique(x[!is.na(x)])) > 2, logical(1))
    pool <- names(columns)[graded | !any(graded)]
    # Irregular visits look like any measurement, so the name is all that is left to go on.
    if (any(has_time_name(pool))) pool <- pool[has_time_name(pool)]
  }
  pool <- drop_time_followers(columns[pool], spacing["uneven", pool])
  hinted <- pool %in% request$hints
  if (any(hinted)) pool <- pool[hinted]
  doubtful <- !(even || any(hinted) || request$required || any(has_time_name(pool)))
  # A message offers the first.
  distinct <- vapply(columns[pool], vctrs::vec_unique_count, integer(1))
  structure(pool[order(!has_time_name(pool), -distinct, pool)], doubtful = doubtful)
}

#' The names of the categories that stand for time, by their names or by differing at every visit
#' @inheritParams find_time
#' @param columns The categorical columns that change within people.
#' @noRd
wave_columns <- function(columns, person) {
  differs <- vapply(columns, function(x) {
    mean(vctrs::vec_duplicate_detect(list2DF(list(person = person, x = unclass(x))))) < 0.1
  }, logical(1))
  names(columns)[differs | has_time_name(as.character(names(columns)))]
}

#' Whether each name is one that people give to time
#' @param names Names of columns.
#' @noRd
has_time_name <- function(names) {
  words <- "(^|[^a-z])(t|age|yrs?|(obs|fu)?time|(day|week|month|year|wave|visit)s?)($|[^a-z])"
  grepl(words, gsub("([a-z])([A-Z])", "\\1_\\2", names), ignore.case = TRUE)
}

#' How a column's sorted values are spaced within people
#' @param x Numbers.
#' @inheritParams find_time
#' @return The share of steps that are `crowded`, at under a quarter of the usual one; and how
#'   `uneven` they are.
#' @noRd
visit_spacing <- function(x, person) {
  rows <- order(person, x, na.last = NA)
  steps <- diff(x[rows])[diff(person[rows]) == 0]
  if (!any(steps > 0)) {
    return(c(crowded = 1, uneven = Inf))
  }
  c(crowded = mean(steps <= stats::median(steps) / 4), uneven = mean(abs(steps / mean(steps) - 1)))
}

#' @describeIn visit_spacing Whether `x` nearly always moves one way as `time` rises.
#' @noRd
moves_with <- function(x, time, person) {
  rows <- order(person, time, x, na.last = NA)
  isTRUE(abs(mean(sign(diff(x[rows]))[diff(person[rows]) == 0])) > 0.9)
}

#' The names of the columns that are left, when those that are functions of another are taken out
#' @param columns A named list of numbers.
#' @param uneven How unevenly each is spaced.
#' @noRd
drop_time_followers <- function(columns, uneven) {
  if (length(columns) < 2 || length(columns) > 10) {
    return(names(columns))
  }
  families <- lapply(columns, function(time) time_followers(time, columns))
  powers <- vapply(families, function(maps) sum(vapply(maps, is_polynomial, logical(1))), 0L)
  left <- names(columns)
  left <- left[order(-lengths(families), -powers, !has_time_name(left), signif(uneven, 6), left)]
  for (name in left) {
    if (name %in% left) left <- setdiff(left, setdiff(names(families[[name]]), name))
  }
  left
}

#' Ask which column is time
#' @param candidates Names of columns.
#' @param otherwise A further way out, as a cli template.
#' @noRd
stop_unclear_time <- function(candidates, otherwise = NULL) {
  if (length(candidates) == 0) {
    stop_input(c(
      "The formula has no time: none of its columns is a number that changes within people.",
      i = "Add one, as in {.code ~ age}, or name with {.arg time} the column that its terms follow."
    ))
  }
  stop_input(c(
    "It is not clear which column is time. It could be {.or {.val {candidates}}}.",
    i = "Say which, as in {.code time = {deparse1(candidates[[1]])}}.", i = otherwise
  ))
}

#' The column that a centred time was made from, if the data hold it
#'
#' It must be a straight line in time, and be called age or else begin time's name, as `age` does
#' for `age65`.
#' @param data The user's data frame.
#' @param axis The result of `find_time()`.
#' @return `NULL`, or a list of that `column` and the `line` that gives it.
#' @noRd
natural_time <- function(data, axis) {
  time <- if (!is.null(axis$column) && is.null(axis$origin)) data[[axis$column]]
  if (!is.numeric(time) || tolower(axis$column) == "age") {
    return(NULL)
  }
  names <- setdiff(names(data), axis$column)
  begins <- startsWith(axis$column, names) & has_time_name(names)
  for (name in sort(names[tolower(names) == "age" | begins], method = "radix")) {
    line <- if (is.numeric(data[[name]])) exact_line(as.double(time), as.double(data[[name]]))
    if (!is.null(line)) {
      return(list(column = name, line = line))
    }
  }
}

#' @describeIn natural_time The intercept and positive slope that give `y` from `x`, if any do.
#' @noRd
exact_line <- function(x, y) {
  ends <- c(which.min(x), which.max(x))
  slope <- diff(y[ends]) / diff(x[ends])
  line <- signif(c(y[ends[1]] - slope * x[ends[1]], slope), 10)
  errors <- abs(line[1] + line[2] * x - y)[!is.na(x)]
  if (isTRUE(slope > 0 && max(errors) < 1e-6 * diff(y[ends]))) line
}
