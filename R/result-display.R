# A display is how a result reads: a list of parts, each some plain sentences or a `titled()` table.
# The console, knitr and write_report() all show the same one.

#' Results as tables
#'
#' @description
#' Comparisons, class tables, regressions, effects, tests, risks and power all work alike:
#'
#' * `print()` shows a table with headings in words, and says beneath it how to read them.
#' * In R Markdown or Quarto, the same appears as a formatted table.
#' * `as.data.frame()` gives the numbers, unrounded, with the names on the result's own help page.
#' * `tidy()` gives them as a tibble with broom's names, such as `conf.low` and `p.value`.
#'
#' [write_report()] puts results into a Word or HTML document with their fit.
#'
#' @param x A result.
#' @param row.names,optional As for [as.data.frame()].
#' @param ... For `print()` of a table of estimates, `digits`; and of a regression, also `level`.
#'   For `as.data.frame()`, `stringsAsFactors`.
#' @return A data frame or a tibble. `print()` returns `x`.
#' @examples
#' fit <- growth_mixture(cognition ~ time, simulated_autopsy, "id", 2, random = ~time, seed = 1)
#' table <- class_table(fit, ~ age + male)
#' table
#' tidy(table)
#' @concept shared
#' @name cogtraj_results
NULL

#' @rdname cogtraj_results
#' @export
print.cogtraj_result <- function(x, ...) {
  print_display(display(x, ...))
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.cogtraj_result <- function(x, options = NULL, # nolint: object_name_linter.
                                      inline = FALSE, ...) {
  knitr::asis_output(paste(c("", markdown_display(display(x, ...)), ""), collapse = "\n"))
}

#' @rdname cogtraj_results
#' @export
as.data.frame.cogtraj_result <- function(x, row.names = NULL, # nolint: object_name_linter.
                                         optional = FALSE, ...) {
  settings <- list(...)
  do.call(check_dots, settings[rlang::names2(settings) != "stringsAsFactors"])
  as.data.frame(result_rows(x), row.names, optional)
}

#' @rdname cogtraj_results
#' @export
tidy.cogtraj_result <- function(x, ...) {
  check_dots(...)
  rows <- result_rows(x)
  broom <- c(
    lower = "conf.low", upper = "conf.high", p_value = "p.value", log_likelihood = "logLik",
    sd = if ("estimate" %in% names(rows)) "std.error"
  )
  names(rows) <- ifelse(names(rows) %in% names(broom), broom[names(rows)], names(rows))
  tibble::as_tibble(rows)
}

#' A result's display, and its numbers as a plain data frame
#' @param x A `cogtraj_result`.
#' @param ... Settings such as `digits`.
#' @noRd
display <- function(x, ...) {
  UseMethod("display")
}

#' @rdname display
#' @noRd
result_rows <- function(x) {
  UseMethod("result_rows")
}

#' @export
result_rows.data.frame <- function(x) { # nolint: object_name_linter.
  structure(lapply(x, identity), class = "data.frame", row.names = attr(x, "row.names"))
}

#' Mark a list or a data frame as a result
#' @param x It.
#' @param class Its own class.
#' @param ... Attributes.
#' @noRd
new_result <- function(x, class, ...) {
  structure(x, class = c(class, "cogtraj_result", if (is.data.frame(x)) "data.frame"), ...)
}

#' A table of a display, or `NULL` if it is empty
#' @param title Plain text.
#' @param cells A character matrix with column names, and perhaps row names.
#' @noRd
titled <- function(title, cells) {
  if (length(cells) > 0) list(title = title, cells = cells)
}

#' @describeIn titled One from a data frame, with headings in words for the columns that have them.
#' @param rows A data frame.
#' @param headings Those, named by column. `NA` hides a column.
#' @param decimals For some columns, how many to show.
#' @param digits The significant digits of other numbers.
#' @noRd
titled_rows <- function(title, rows, headings, decimals = NULL, digits = 3) {
  limits <- attr(rows, "level")
  limits <- if (is.null(limits)) c("Lower", "Upper") else limit_labels(limits)
  headings <- c(headings, estimate = "Estimate", lower = limits[1], upper = limits[2])
  rows <- result_rows.data.frame(rows)
  cells <- Map(rows, names(rows), f = function(x, name) {
    text <- if (name %in% names(decimals)) {
      formatC(x, decimals[[name]], format = "f")
    } else if (endsWith(name, "p_value")) {
      format_p_value(x)
    } else if (name == "id") {
      format_ids(x)
    } else if (is.logical(x)) {
      c("no", "yes")[x + 1]
    } else if (is.numeric(x)) {
      format_number(x, digits)
    } else {
      as.character(x)
    }
    replace(text, is.na(x), "")
  })
  labels <- ifelse(names(rows) %in% names(headings), headings[names(rows)], names(rows))
  cells <- array(as.character(unlist(cells)), dim(rows), list(NULL, labels))
  titled(title, cells[, !is.na(labels), drop = FALSE]) %||% paste0(title, ": no rows")
}

#' @describeIn titled One of estimates with their intervals and any p-values.
#' @param table As from `tidy()`, with intervals.
#' @param measure The estimates' heading.
#' @param level The intervals' coverage.
#' @noRd
titled_estimates <- function(title, table, measure = "Estimate", level = 0.95, digits = 3) {
  numbers <- as.matrix(table[c("estimate", "conf.low", "conf.high")])
  cells <- format_number(numbers, digits)
  dimnames(cells) <- list(table$term, c(measure, limit_labels(level)))
  titled(title, cbind(cells, p = if (!is.null(table[["p.value"]])) format_p_value(table$p.value)))
}

#' Print a display on the console
#' @param parts A display.
#' @param apart Whether a blank line comes before it.
#' @noRd
print_display <- function(parts, apart = FALSE) {
  for (part in parts[lengths(parts) > 0]) {
    if (apart) cat("\n")
    apart <- TRUE
    print_wrapped(if (is.list(part)) part$title else part)
    if (is.list(part)) {
      rownames(part$cells) <- rownames(part$cells) %||% character(nrow(part$cells))
      print(part$cells, quote = FALSE, right = TRUE)
    }
  }
}
