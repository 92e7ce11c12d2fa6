#' Print plain sentences, each wrapped to the console
#' @param lines A character vector.
#' @param indent Spaces before each.
#' @noRd
print_wrapped <- function(lines, indent = 0) {
  writeLines(strwrap(lines, getOption("width"), indent = indent, exdent = indent + 2))
}

#' Whole numbers with thousands separators
#' @param counts Numbers.
#' @noRd
format_count <- function(counts) {
  formatC(counts, format = "d", big.mark = ",")
}

#' Numbers to so many significant digits each, whatever the size of their neighbours
#'
#' Trailing zeros are kept, since they say how precise a number is. Whole numbers get none.
#'
#' @param x A numeric vector or matrix, whose shape is kept. `NA` becomes blank.
#' @param digits Significant digits.
#' @noRd
format_number <- function(x, digits = 3) {
  check_count(digits, upper = 22)
  format_one <- function(value) {
    if (is.na(value)) {
      return("")
    }
    decimals <- if (value != round(value)) digits - 1 - floor(log10(abs(signif(value, digits))))
    format(value, digits = digits, scientific = 2, nsmall = min(max(decimals, 0), 20))
  }
  replace(x, seq_along(x), vapply(x, format_one, character(1)))
}

#' Shares as percentages
#' @param shares Numbers. `NA` becomes blank.
#' @noRd
format_percent <- function(shares) {
  ifelse(is.na(shares), "", sprintf("%.1f%%", 100 * shares))
}

#' P-values as a journal prints them
#' @param p Probabilities. `NA` becomes blank.
#' @noRd
format_p_value <- function(p) {
  ifelse(is.na(p), "", ifelse(p < 0.001, "<0.001", sprintf("%.3f", p)))
}

#' Headings for the two limits of an interval
#' @param level Its coverage.
#' @noRd
limit_labels <- function(level) {
  paste0(c("Lower ", "Upper "), format(100 * level), "%")
}

#' Text with more text in brackets, where each is given
#' @param centre,spread Character vectors.
#' @noRd
with_spread <- function(centre, spread) {
  ifelse(centre == "" | spread == "", centre, sprintf("%s (%s)", centre, spread))
}
