#' Check one argument, and return it
#'
#' @param x The argument's value.
#' @param name Its name, for the message.
#' @param lower,upper Inclusive bounds.
#' @noRd
check_number <- function(x, name = rlang::caller_arg(x), lower = -Inf, upper = Inf) {
  if (!is.numeric(x) || length(x) != 1 || !is.finite(x)) {
    stop_input("{.arg {name}} must be one finite number, not {.obj_type_friendly {x}}.")
  }
  if (x < lower) stop_input("{.arg {name}} must be at least {lower}, not {x}.")
  if (x > upper) stop_input("{.arg {name}} must be at most {upper}, not {x}.")
  as.double(x)
}

#' @describeIn check_number One or more finite numbers.
#' @noRd
check_numbers <- function(x, name = rlang::caller_arg(x), lower = -Inf) {
  if (!is.numeric(x) || length(x) == 0 || !all(is.finite(x))) {
    stop_input("{.arg {name}} must be one or more finite numbers, not {.obj_type_friendly {x}}.")
  }
  check_number(min(x), name, lower)
  as.double(x)
}

#' @describeIn check_number One whole number, returned as an integer.
#' @noRd
check_count <- function(x, name = rlang::caller_arg(x), lower = 1, upper = .Machine$integer.max) {
  if (check_number(x, name, lower, upper) %% 1 != 0) {
    stop_input("{.arg {name}} must be a whole number, not {x}.")
  }
  as.integer(x)
}

#' @describeIn check_number One or more whole numbers, returned sorted and without repeats.
#' @noRd
check_counts <- function(x, name = rlang::caller_arg(x)) {
  if (length(x) == 0) stop_input("{.arg {name}} must hold at least one number.")
  sort(unique(vapply(x, check_count, integer(1), name = name)))
}

#' @describeIn check_number A confidence level.
#' @noRd
check_level <- function(x, name = rlang::caller_arg(x)) {
  if (check_number(x, name) <= 0 || x >= 1) {
    stop_input("{.arg {name}} must lie between 0 and 1, such as 0.95, not {x}.")
  }
  x
}

#' @describeIn check_number `TRUE` or `FALSE`.
#' @noRd
check_flag <- function(x, name = rlang::caller_arg(x)) {
  if (!rlang::is_bool(x)) {
    stop_input("{.arg {name}} must be TRUE or FALSE, not {.obj_type_friendly {x}}.")
  }
  x
}

#' @describeIn check_number One of the strings in `choices`.
#' @noRd
check_choice <- function(x, choices, name = rlang::caller_arg(x)) {
  if (!rlang::is_string(x, choices)) {
    stop_input("{.arg {name}} must be one of {.val {choices}}.")
  }
  x
}

#' @describeIn check_number The name of a column.
#' @noRd
check_name <- function(x, name = rlang::caller_arg(x)) {
  if (!rlang::is_string(x) || !nzchar(x)) {
    stop_input("{.arg {name}} must be a column's name in quotes, not {.obj_type_friendly {x}}.")
  }
  x
}

#' @describeIn check_number A formula with one side or two.
#' @noRd
check_formula <- function(x, sides, name = rlang::caller_arg(x)) {
  if (!inherits(x, "formula") || length(x) != sides + 1) {
    example <- c("~ age + sex", "score ~ time")[sides]
    stop_input("{.arg {name}} must be a {c('one', 'two')[sides]}-sided formula, like {example}.")
  }
  x
}

#' @describeIn check_number A data frame with rows.
#' @noRd
check_data <- function(x, name = rlang::caller_arg(x)) {
  if (!is.data.frame(x)) {
    stop_input("{.arg {name}} must be a data frame, not {.obj_type_friendly {x}}.")
  }
  if (nrow(x) == 0) stop_input("{.arg {name}} has no rows.")
  x
}

#' Refuse arguments that a method would otherwise ignore
#' @param ... The method's dots.
#' @noRd
check_dots <- function(...) {
  unused <- rlang::names2(match.call(expand.dots = FALSE)$...)
  if (length(unused) > 0) {
    unused[unused == ""] <- "(unnamed)"
    known <- setdiff(names(formals(rlang::caller_fn() %||% identity))[-1], "...")
    stop_input(c(
      "Unknown argument{?s}: {.arg {unused}}.",
      i = if (length(known) > 0) "This method takes {.arg {known}}."
    ))
  }
}

#' Refuse arguments that were changed from their defaults, but have no effect in this call
#' @param idle The names of the caller's arguments that have none.
#' @param when A phrase that says when, such as `"without an interval"`.
#' @noRd
check_idle <- function(idle, when) {
  frame <- parent.frame()
  defaults <- formals(rlang::caller_fn())
  is_default <- function(name) isTRUE(all.equal(frame[[name]], eval(defaults[[name]], frame)))
  changed <- Filter(Negate(is_default), idle)
  if (length(changed) > 0) {
    stop_input("{.arg {changed}} {?has/have} no effect {when}. Leave {?it/them} out.")
  }
}

#' The seed to use: the one given, or one draw from R's generator
#' @param seed `NULL` or a whole number.
#' @noRd
resolve_seed <- function(seed) {
  if (is.null(seed)) {
    return(sample.int(.Machine$integer.max, 1))
  }
  check_count(seed, lower = -.Machine$integer.max)
}

#' Evaluate `code` under a seed, whatever generator the user has chosen, and then restore theirs
#' @param seed A result of `resolve_seed()`.
#' @noRd
with_fixed_seed <- function(seed, code) {
  force(seed)
  withr::with_seed(
    seed, code,
    .rng_kind = "Mersenne-Twister", .rng_normal_kind = "Inversion", .rng_sample_kind = "Rejection"
  )
}

#' The checked number of threads
#' @param threads A whole number.
#' @noRd
resolve_threads <- function(threads = getOption("cogtraj.threads", 2)) {
  check_count(threads, upper = 1024)
}

#' Defaults overridden by the user's `control`
#' @param control,defaults Named lists. The caller checks the values.
#' @noRd
resolve_control <- function(control, defaults) {
  if (!is.list(control) || !all(rlang::names2(control) %in% names(defaults))) {
    stop_input("{.arg control} must be a list with names among {.val {names(defaults)}}.")
  }
  replace(defaults, names(control), control)
}
