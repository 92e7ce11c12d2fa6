# How many distinct values are looked at, at each end of a column.
tail_values <- 40L

#' Refuse values that stand apart from all the rest of their column
#'
#' They are codes such as -9 and 999, or slips such as a misplaced decimal point.
#'
#' @param columns Cleaned columns, on the cohort's rows.
#' @param cohort The arranged cohort, of which only `rows` is used.
#' @param parts Bound parts.
#' @param accepted Names of columns to pass.
#' @return The range of each column that was searched, widened to round numbers.
#' @noRd
check_stray_values <- function(columns, cohort, parts, accepted) {
  names <- setdiff(measured_columns(columns, parts), accepted)
  lapply(rlang::set_names(names), function(name) {
    x <- as.double(columns[[name]])
    tails <- lapply(c(-1, 1), function(sign) cohort_upper_tail(x, sign, tail_values))
    if (nrow(tails[[1]]) == 0) {
      return(c(-Inf, Inf))
    }
    # Codes at one end must not hide those at the other.
    plain_ends <- vapply(tails, function(tail) {
      c(tail[abs(tail[, 1]) < 10 | !is_code(tail[, 1]), 1], tail)[1]
    }, numeric(1))
    strays <- c(
      -stray_tail(tails[[1]], -plain_ends[2], -1, length(x)),
      stray_tail(tails[[2]], -plain_ends[1], 1, length(x)),
      -heaped_codes(tails[[1]], -1), heaped_codes(tails[[2]], 1)
    )
    if (length(strays) > 0) {
      stop_strays(name, x, x %in% strays, cohort, range(x[!x %in% strays], na.rm = TRUE))
    }
    range(pretty(c(-tails[[1]][1], tails[[2]][1]), 20))
  })
}

#' The names of the columns that are read as numbers
#' @inheritParams check_stray_values
#' @noRd
measured_columns <- function(columns, parts) {
  parts <- Filter(function(part) !part$kind %in% c("category", "event", "status", "weight"), parts)
  names <- unlist(lapply(parts, function(part) {
    if (part$outcome) part$columns else lapply(part$variables, unfactored_columns)
  }))
  numbers <- Filter(function(x) is.numeric(x) && !is_categorical(x), columns)
  as.character(intersect(names, names(numbers)))
}

#' Whether each number is one that is commonly written for a missing value
#' @param x Numbers.
#' @noRd
is_code <- function(x) {
  nines <- 10^(1:7) - 1
  codes <- c(nines, outer(nines[-1], 1:4, `-`), outer(nines[-1], 7:8) / 9, 99.9, 999.9, 99.99)
  x %in% c(codes, -codes, 7, 8, -8:-1)
}

#' The values at one end of a column that stand apart, as `sign` times themselves
#' @param tail The result of `cohort_upper_tail()`.
#' @param far_end `sign` times the column's other end.
#' @param sign 1 for the upper end, and -1 for the lower.
#' @param rows The column's length.
#' @noRd
stray_tail <- function(tail, far_end, sign, rows) {
  tail <- tail[tail[, 1] >= far_end, , drop = FALSE]
  values <- tail[, 1]
  is_apart <- function(count) {
    outer <- seq_len(count)
    rest <- tail[-outer, , drop = FALSE]
    few <- sum(tail[outer, 2]) <= rows / 20
    codes <- all(is_code(sign * values[outer]))
    (codes && codes_stand_apart(tail[outer, , drop = FALSE], rest, far_end, sign)) ||
      (few && is_distant(values[count], count, rest, far_end))
  }
  # Only a wide gap, or the step down from zero, can part strays from the rest.
  inner <- values[-1]
  outer <- values[-length(values)]
  open <- outer - inner > (inner - far_end) / 5 | (sign < 0 & inner <= 0 & outer > 0)
  values[seq_len(max(0, Filter(is_apart, which(open & inner > far_end))))]
}

#' @describeIn stray_tail The codes that many rows share, in a tail of fractions that few do.
#' @noRd
heaped_codes <- function(tail, sign) {
  code <- is_code(sign * tail[, 1]) & abs(tail[, 1]) >= 9
  # A heap at either end may be a cap, such as the age at which follow-up stopped.
  code[c(1, nrow(tail))] <- FALSE
  others <- tail[!code, , drop = FALSE]
  fractions <- nrow(others) > 20 && mean(others[, 1] == round(others[, 1])) < 0.3
  # Measurements that are rounded by hand heap on whole numbers, and on more than one.
  tail[code & fractions & tail[, 2] >= max(5, 3 * others[, 2]), 1]
}

#' Whether code-like values are too far out, or too many, to be measurements
#' @param codes,rest Their rows of the tail, and the others.
#' @inheritParams stray_tail
#' @noRd
codes_stand_apart <- function(codes, rest, far_end, sign) {
  nearest <- codes[nrow(codes), 1]
  gap <- nearest - rest[1, 1]
  width <- rest[1, 1] - far_end
  isolated <- gap > 2 * max(-diff(rest[, 1]), 0)
  graded <- nrow(rest) > 8
  # A scale that starts at zero or above has no negative scores, unless they merely continue it.
  if (sign < 0 && rest[1, 1] <= 0 && graded) {
    return(isolated || codes[nrow(codes), 2] > max(3 * rest[1:3, 2], 9))
  }
  large <- abs(nearest) >= 9
  fractions <- graded && any(rest[, 1] != round(rest[, 1]))
  heaped <- all(sum(codes[, 2]) >= 3, nrow(rest) > 2, large | fractions)
  # The less likely a code is to be a coincidence, the narrower the gap may be.
  gap >= width * min(2, c(1, 1 / 2, 1 / 4)[isolated & c(graded, fractions && large, heaped)])
}

#' Whether a value is much further out than even a heavy tail would put it
#'
#' In a Pareto tail, the i-th gap between logs, times i, has the same exponential distribution for
#' every i. So the gaps among the rest say how wide the outer one may be.
#'
#' @inheritParams stray_tail
#' @param nearest The distant value that is nearest to the rest.
#' @param count How many distinct values lie so far out.
#' @param rest The rest of the tail.
#' @noRd
is_distant <- function(nearest, count, rest, far_end) {
  if (nrow(rest) < 6 || nearest - rest[1, 1] < 2 * (rest[1, 1] - far_end)) {
    return(FALSE)
  }
  upper <- rest[seq_len(nrow(rest) %/% 2), ]
  logs <- log(c(nearest, utils::head(rep(upper[, 1], pmin(upper[, 2], 20)), 20)) - far_end)
  gaps <- -diff(logs) * (count - 1 + seq_along(logs[-1]))
  gaps[1] > 9 * mean(gaps[-1])
}

#' Refuse values in new data that are far outside those of the fit
#' @inheritParams check_stray_values
#' @param blueprint The fit's blueprint.
#' @noRd
check_new_values <- function(columns, cohort, parts, blueprint) {
  scores <- score_columns(parts)
  scored <- is_scored(columns[scores])
  times <- c(blueprint$parts$time$columns, following_columns(blueprint$time))
  names <- intersect(measured_columns(columns, parts), names(blueprint$ranges))
  for (name in setdiff(names, blueprint$accepted$values)) {
    x <- as.double(columns[[name]])
    range <- blueprint$ranges[[name]]
    beyond <- pmax(range[1] - x, x - range[2]) / diff(range)
    # A forecast may be for any time.
    odd <- which(beyond > 0 & (scored | !name %in% times))
    reach <- if (name %in% scores) 0.25 else 1
    code <- is_code(x[odd]) & (beyond[odd] > reach | (x[odd] < 0 & range[1] >= 0))
    stray <- odd[code | (beyond > 4 & scored)[odd]]
    if (length(stray) > 0) stop_strays(name, x, seq_along(x) %in% stray, cohort, range)
  }
}

#' Name the rows that hold stray values
#' @param name,x A column's name, and its numbers on the cohort's rows.
#' @param stray Which of them stand apart.
#' @inheritParams check_stray_values
#' @param range That of the others.
#' @noRd
stop_strays <- function(name, x, stray, cohort, range) {
  values <- list_some(format_number(sort(unique(x[stray])), 6))
  stop_input(c(
    "Column {.val {name}} holds {values}, unlike its other values, which run from
     {format_number(range[1])} to {format_number(range[2])}.",
    x = "{sum(stray)} row{?s}: {list_some(sort(cohort$rows[stray]))}.",
    i = "Set codes and slips to NA. If they are real, use {.code {accepting('values', name)}}."
  ))
}
