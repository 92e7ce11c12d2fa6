#' Convert a variable to the kind of value that a part needs
#'
#' @param x The evaluated variable.
#' @param kind A part's kind.
#' @param label The variable's name.
#' @param form What the fit saw, from `form_of()`, or `NULL` while fitting.
#' @noRd
as_kind <- function(x, kind, label, form = NULL) {
  if (inherits(x, "AsIs")) class(x) <- setdiff(class(x), "AsIs")
  if (inherits(x, c("Date", "POSIXt"))) stop_dates(label, x[!is.na(x)][1])
  if (inherits(x, "difftime")) x <- as.double(x, units = form$units %||% "auto")
  if (!is.null(form$levels)) {
    return(match_levels(x, form, label))
  }
  if (!is.null(form) && kind %in% c("design", "any")) kind <- "numbers"
  switch(kind,
    design = ,
    any = if (is_categorical(x)) as_category(x) else as_numbers(x, label),
    numbers = as_numbers(x, label),
    score = if (is.null(form) && is.ordered(x)) as_category(x) else as_number(x, label),
    number = ,
    time = as_number(x, label),
    weight = as_weight(as_number(x, label), label),
    event = as_event(x, label),
    status = as_status(x, label),
    category = as_category(x),
    state = as_state(x, label)
  )
}

#' What new data must match: a variable's levels, their codes and contrasts, or its unit of time
#' @param raw,converted The variable before and after `as_kind()`.
#' @noRd
form_of <- function(raw, converted) {
  list(
    levels = levels(converted),
    ordered = is.ordered(converted),
    codes = if (is.factor(converted)) attr(raw, "labels", exact = TRUE),
    contrasts = attr(converted, "contrasts"),
    units = if (inherits(raw, "difftime")) units(raw)
  )
}

#' @rdname as_kind
#' @noRd
is_categorical <- function(x) {
  is.factor(x) || is.character(x) || is.logical(x) || !is.null(attr(x, "labels", exact = TRUE))
}

#' @describeIn as_kind A factor of the levels that occur.
#' @noRd
as_category <- function(x) {
  labels <- attr(x, "labels", exact = TRUE)
  if (!is.null(labels)) {
    x <- factor(x, labels, names(labels))
  }
  if (is.factor(x) && all(tabulate(x, nlevels(x)) > 0)) x else factor(x)
}

#' @describeIn as_kind A numeric vector or matrix.
#' @noRd
as_numbers <- function(x, label) {
  if (!is.numeric(x) && !is.logical(x)) {
    example <- as.character(x[!is.na(x)][1])
    stop_input("{.val {label}} must be numeric, but holds categories such as {.val {example}}.")
  }
  if (is.matrix(x)) array(as.double(x), dim(x), list(NULL, colnames(x))) else as.double(x)
}

#' @describeIn as_kind A numeric vector.
#' @noRd
as_number <- function(x, label) {
  if (NCOL(x) != 1) stop_input("{.code {label}} must give one number per row, not {NCOL(x)}.")
  as.vector(as_numbers(x, label))
}

#' @describeIn as_kind Positive numbers.
#' @noRd
as_weight <- function(x, label) {
  if (any(x <= 0, na.rm = TRUE)) {
    stop_input(c(
      "The weights in {.val {label}} must be positive, but one is {x[which(x <= 0)[1]]}.",
      i = "Remove the people who should not count."
    ))
  }
  x
}

#' @describeIn as_kind Zeros and ones.
#' @noRd
as_event <- function(x, label, advice = NULL) {
  wrong <- if (is.numeric(x) || is.logical(x)) !x %in% c(0, 1, NA) else !is.na(x)
  if (any(wrong)) {
    stop_input(c(
      "{.val {label}} must be an event indicator (0 and 1, or FALSE and TRUE), but holds
       {.val {as.character(x[wrong][1])}}.",
      i = "Compare it with the code for the event, as in {.code status == 2}.", i = advice
    ))
  }
  as.double(x)
}

#' @describeIn as_kind An ordered factor of the states that occur.
#' @noRd
as_state <- function(x, label) {
  if (is.character(x) || (is.factor(x) && !is.ordered(x))) {
    states <- deparse1(utils::head(levels(factor(x)), 8))
    stop_input(c(
      "The states in {.val {label}} are text or an unordered factor, so their order is unknown.",
      i = "List them in order in {.code factor(x, levels = {states}, ordered = TRUE)}."
    ))
  }
  if (is.numeric(x) && (NCOL(x) != 1 || any(x %% 1 != 0, na.rm = TRUE))) {
    example <- c(x[which(x %% 1 != 0)], x)[1]
    stop_input(c(
      "The states in {.val {label}} must be whole numbers, not values like {example}.",
      i = "If these are codes for a few ordered states, wrap them in {.fn ordered}."
    ))
  }
  as.ordered(as_category(x))
}

#' @describeIn as_kind A factor with the fit's levels.
#' @noRd
match_levels <- function(x, form, label) {
  # Labelled categories may come back as their labels or as bare codes.
  coded <- !is.null(form$codes) && !is.factor(x) && all(x %in% c(form$codes, NA))
  given <- as_category(x)
  position <- if (coded && is.null(attr(x, "labels", exact = TRUE))) {
    match(names(form$codes), form$levels)[match(x, form$codes)]
  } else {
    match(levels(given), form$levels)[given]
  }
  unseen <- if (anyNA(position)) which(is.na(position) & !is.na(x))
  if (length(unseen) > 0) {
    stop_input(c(
      "{.val {label}} has the level {.val {as.character(given[unseen[1]])}}, not seen in the fit.",
      i = "The fit had {.val {form$levels}}."
    ))
  }
  structure(
    position,
    levels = form$levels, contrasts = form$contrasts,
    class = c(if (form$ordered) "ordered", "factor")
  )
}
