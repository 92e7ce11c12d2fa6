#' One column of the user's data, as a plain vector
#'
#' @param data A data frame.
#' @param name The column's name.
#' @param as_codes Whether the formula makes a factor of it, so that text of any look is fine.
#' @return Numbers (perhaps with `labels`), logicals, text, a factor, a difftime or dates.
#' @noRd
clean_column <- function(data, name, as_codes = FALSE) {
  x <- plain_column(data, name)
  if (inherits(x, "integer64")) x <- as.double(x)
  if (is.character(x) || is.factor(x)) {
    return(clean_text(x, name, as_codes))
  }
  if (is.double(x) && any(is.infinite(x))) {
    row <- which(is.infinite(x))[1]
    stop_input("Column {.val {name}} has an infinite value, in row {row}.")
  }
  x
}

#' A column with its declared missing values made `NA`, and haven's class taken off
#' @inheritParams clean_column
#' @noRd
plain_column <- function(data, name) {
  x <- find_column(data, name)
  if (inherits(x, "POSIXlt")) x <- as.POSIXct(x)
  if (!is.null(names(x))) x <- unname(x)
  # scale() leaves a matrix of one column.
  if (is.array(x) && length(x) == nrow(data)) x <- as.vector(x)
  if (is.array(x) || !typeof(x) %in% c("logical", "integer", "double", "character")) {
    stop_input("Column {.val {name}} must hold one value per row, not {.obj_type_friendly {x}}.")
  }
  if (inherits(x, "integer64")) loadNamespace("bit64")
  if (inherits(x, "haven_labelled")) x <- unlabel(x, name, name %in% accepted_faults(data)$values)
  x
}

#' The one column that has this name
#' @inheritParams clean_column
#' @noRd
find_column <- function(data, name) {
  position <- which(names(data) == name)
  if (length(position) == 0) stop_no_column(name, data)
  if (length(position) > 1) stop_input("The data have more than one column named {.val {name}}.")
  .subset2(data, position)
}

#' @describeIn find_column Say that there is none.
#' @noRd
stop_no_column <- function(name, data) {
  stop_input(c(
    "The data have no column {.val {name}}.",
    i = if (isTRUE(attr(data, "cogtraj_reduced"))) {
      "A saved fit holds only the columns that its model uses. Give the cohort as {.arg data}."
    }
  ))
}

#' A haven-labelled vector's codes, keeping the labels only if they describe categories
#' @param x A `haven_labelled` vector.
#' @param name The column's name.
#' @param accepted Whether the user has said that its values are real.
#' @noRd
unlabel <- function(x, name, accepted) {
  codes <- as.vector(unclass(x))
  range <- attr(x, "na_range")
  codes[codes %in% attr(x, "na_values")] <- NA
  if (!is.null(range)) codes[which(codes >= range[1] & codes <= range[2])] <- NA

  labels <- attr(x, "labels", exact = TRUE)
  labels <- labels[!is.na(labels) & labels %in% codes]
  if (length(labels) == 0) {
    return(codes)
  }
  unlabelled <- codes[!is.na(codes) & !codes %in% labels]
  if (length(unlabelled) == 0) {
    return(structure(codes, labels = sort(labels)))
  }
  if (is.numeric(codes) && !accepted) check_undeclared_missing(labels, unlabelled, name)
  codes
}

#' Refuse a labelled code among measurements that seems to stand for a missing value
#' @param labels The named codes that occur.
#' @param measured The values that have no label.
#' @param name The column's name.
#' @noRd
check_undeclared_missing <- function(labels, measured, name) {
  suspect <- reads_as_missing(names(labels))
  if (length(measured) > 0) {
    reach <- range(measured) + c(-1, 1) * max(diff(range(measured)), 1)
    suspect <- suspect | labels < reach[1] | labels > reach[2] | (labels < 0 & min(measured) >= 0)
  }
  if (any(suspect)) {
    code <- labels[suspect][1]
    stop_input(c(
      "Column {.val {name}} holds {unname(code)}, labelled {.val {names(code)}}, among its values.",
      i = "Set that code to NA. If it is a real value, use {.code {accepting('values', name)}}."
    ))
  }
}

#' @describeIn check_undeclared_missing Whether each label says that there was no answer.
#' @noRd
reads_as_missing <- function(labels) {
  words <- paste0(
    "\\bmiss|refus|unknown|(n.t|not) know|applicable|not (done|asked|assessed|available|recorded)|",
    "no (answer|response|data)"
  )
  grepl(words, labels, ignore.case = TRUE)
}

#' The columns that parts read, cleaned
#' @param data A data frame.
#' @param parts Bound parts.
#' @param names The columns to read.
#' @noRd
clean_columns <- function(data, parts, names = part_columns(parts)) {
  open <- unlist(lapply(parts, function(part) {
    if (!part$kind %in% c("category", "status")) lapply(part$variables, unfactored_columns)
  }))
  columns <- lapply(rlang::set_names(names), function(name) {
    clean_column(data, name, !name %in% open)
  })
  # "Unknown" can be a covariate's category, but neither a score nor a state.
  scales <- intersect(unlist(lapply(parts, scale_columns)), names)
  for (name in setdiff(scales, accepted_faults(data)$values)) {
    x <- columns[[name]]
    labels <- attr(x, "labels", exact = TRUE)
    if (is.ordered(x)) labels <- rlang::set_names(seq_along(levels(x)), levels(x))[unique(x)]
    if (!is.null(labels)) check_undeclared_missing(labels, NULL, name)
  }
  columns
}

#' The columns whose values a part puts on a scale, and does not merely tell apart
#' @param part A bound part.
#' @noRd
scale_columns <- function(part) {
  if (part$kind %in% c("design", "category")) {
    converts <- function(code) any(c("as.numeric", "as.double", "as.integer") %in% all.names(code))
    return(unlist(lapply(Filter(converts, part$variables), all.vars)))
  }
  part$columns
}

#' The names in an expression, apart from those that it wraps straight in `factor()`
#' @param code A symbol or call.
#' @noRd
unfactored_columns <- function(code) {
  if (!is.call(code)) {
    return(all.vars(code))
  }
  if (is_factor_call(code) && is.symbol(code[[2]])) {
    return(character())
  }
  unlist(lapply(as.list(code)[-1], unfactored_columns))
}

#' @rdname unfactored_columns
#' @noRd
is_factor_call <- function(code) {
  rlang::is_call(code, c("factor", "as.factor", "ordered", "as.ordered")) && length(code) > 1
}

#' The names of the columns that any of `parts` reads
#' @param parts Bound parts.
#' @noRd
part_columns <- function(parts) {
  unique(as.character(unlist(lapply(parts, `[[`, "columns"))))
}

#' @describeIn part_columns Those that the outcomes read.
#' @noRd
score_columns <- function(parts) {
  part_columns(Filter(function(part) part$outcome, parts))
}

#' Whether each row has any score; a lone `FALSE` if there are no such columns
#' @param scores The outcomes' cleaned columns.
#' @noRd
is_scored <- function(scores) {
  Reduce(`|`, lapply(scores, Negate(is.na)), FALSE)
}
