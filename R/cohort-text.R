missing_markers <- c(
  ".", "..", "-", "--", "?", "na", "n/a", "n.a.", "nan", "null", "#n/a", "#null!", "#value!",
  "#div/0!", "#ref!", "#num!"
)

#' Text or a factor with blanks made `NA` and stray spaces trimmed, or an error if it is suspect
#' @param x A character vector or factor.
#' @param name The column's name.
#' @param as_codes Whether the user has said that these are categories.
#' @noRd
clean_text <- function(x, name, as_codes) {
  given <- if (is.factor(x)) levels(x) else unique(x)
  position <- if (is.factor(x)) as.integer(x) else match(x, given)
  trimmed <- trim_text(given, name)
  present <- !is.na(trimmed) & tabulate(position, length(given)) > 0

  if (!as_codes) {
    check_not_dates(trimmed[present], name)
    check_not_numbers(trimmed[present], name, is.factor(x))
  }
  check_no_markers(trimmed[present], name)
  check_distinct_text(given[present], trimmed[present], name)
  if (is.character(x)) {
    return(structure(trimmed[position], labels = attr(x, "labels", exact = TRUE)))
  }
  if (!identical(trimmed, given) || anyNA(trimmed)) {
    x <- factor(trimmed[position], unique(trimmed), ordered = is.ordered(x))
  }
  x
}

#' Distinct values without surrounding space, and `NA` for those that are blank
#' @param values A character vector.
#' @param name The column's name.
#' @noRd
trim_text <- function(values, name) {
  if (!all(validEnc(values))) {
    example <- iconv(values[!validEnc(values)][1], "", "ASCII", sub = "byte")
    stop_input(c(
      "Column {.val {name}} has text in the wrong encoding, such as {.val {example}}.",
      i = "Read the file again with its encoding, such as {.code fileEncoding = \"latin1\"}."
    ))
  }
  trimmed <- trimws(enc2utf8(values), whitespace = "[\\h\\v]")
  replace(trimmed, !nzchar(trimmed), NA)
}

#' Refuse numbers that arrived as text
#'
#' A factor is taken at its word if its levels are few, or are all plain whole numbers.
#'
#' @param values The distinct, trimmed values.
#' @param name The column's name.
#' @param is_factor Whether they are a factor's levels.
#' @noRd
check_not_numbers <- function(values, name, is_factor) {
  written <- "^[('$\u20ac\u00a3]?[-+\u2212]?[.,]?[0-9][0-9.,'\u2019\\h]*([eE][-+]?[0-9]+)?[%)]?$"
  numeric <- grepl(enc2utf8(written), enc2utf8(values), perl = TRUE)
  marker <- tolower(values) %in% missing_markers
  censored <- grepl("^[<>]=? ?[0-9.,]+$", values)
  many <- sum(numeric) > 12 && sum(numeric) >= length(values) / 2
  suspect <- if (is_factor) {
    many && !all(grepl("^[0-9]+$", values))
  } else {
    many || (any(numeric) && all(numeric | marker | censored)) ||
      (sum(numeric) > 3 && mean(numeric) > 2 / 3)
  }
  if (suspect) {
    unreadable <- is.na(suppressWarnings(as.numeric(values)))
    example <- c(values[unreadable], values)[1]
    stop_input(c(
      "Column {.val {name}} looks like numbers but is stored as text, such as {.val {example}}.",
      i = "Convert it to numbers, with NA for missing values, or use {.fn factor} for categories."
    ))
  }
}

#' Refuse dates that arrived as text
#' @inheritParams check_not_numbers
#' @noRd
check_not_dates <- function(values, name) {
  month <- "([0-9]{1,2}|[A-Za-z]{3})"
  written <- paste0("^[0-9]{1,4}([-/.])", month, "\\1[0-9]{1,4}([ T][0-9:.Z]+)?$")
  if (length(values) > 0 && mean(grepl(written, values, perl = TRUE)) > 0.5) {
    stop_dates(name, values[1])
  }
}

#' Say how to get time since baseline from dates
#' @param name The variable's name.
#' @param example One of its values.
#' @noRd
stop_dates <- function(name, example) {
  stop_input(c(
    "{.val {name}} holds dates, such as {.val {format(example)}}, where a number is needed.",
    i = "For years since each person's baseline, make {.code days <- as.numeric(as.Date(date))},
         and then the column {.code (days - ave(days, id, FUN = min)) / 365.25}."
  ))
}

#' Refuse a category that is probably a spelling of "missing"
#' @inheritParams check_not_numbers
#' @noRd
check_no_markers <- function(values, name) {
  marker <- values[tolower(values) %in% missing_markers]
  # Plus and minus are a real pair of categories, as in a carrier status.
  if ("+" %in% values) marker <- setdiff(marker, "-")
  if (length(marker) > 0) {
    stop_input(c(
      "Column {.val {name}} holds the text {.val {marker[1]}}, which may mean a missing value.",
      i = "Set it to NA, or rename it if it is a real value."
    ))
  }
}

#' Refuse values that differ only by case, spaces, stray punctuation or their Unicode form
#' @param given,trimmed The distinct values, as given and trimmed.
#' @param name The column's name.
#' @noRd
check_distinct_text <- function(given, trimmed, name) {
  folded <- utf8::utf8_normalize(
    trimmed,
    map_case = TRUE, map_compat = TRUE, map_quote = TRUE, remove_ignorable = TRUE
  )
  folded <- gsub("\\h+|^['\"]+|[.,;:'\"]+$", "", folded, perl = TRUE)
  repeated <- anyDuplicated(folded)
  if (repeated > 0) {
    twins <- encodeString(given[folded == folded[repeated]][1:2], quote = "\"")
    stop_input(c(
      "Column {.val {name}} has values that differ only by case, spaces, punctuation or Unicode
       form: {twins}.",
      i = "Spell them alike if they are the same, and rename one if they are not."
    ))
  }
}
