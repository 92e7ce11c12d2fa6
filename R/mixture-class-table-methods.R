#' @export
result_rows.class_table <- function(x) { # nolint: object_name_linter.
  rows <- rbind(x$overall, x$estimates)
  group <- seq_len(nrow(x$overall))
  rows <- vctrs::vec_slice(rows, order(c(group, rep(group, each = length(x$sizes)))))
  rows$class <- ifelse(is.na(rows$class), "overall", paste0("class", rows$class))
  tests <- x$tests[c("baseline", "test", "p_value", "bch_p_value")]
  cbind(rows, vctrs::vec_slice(tests, match(rows$variable, x$tests$variable)))
}

#' @rdname class_table
#' @export
format.class_table <- function(x, ...) {
  check_dots(...)
  cells <- observed_class_cells(x)
  data.frame(Variable = rownames(cells), cells, row.names = NULL, check.names = FALSE)
}

#' @export
display.class_table <- function(x, ...) { # nolint: object_name_linter.
  check_dots(...)
  rows <- x$estimates
  is_share <- !is.na(rows$count)
  cells <- ifelse(
    is_share, with_spread(format_percent(rows$bch_mean), sub("%", "", format_percent(rows$bch_se))),
    with_spread(format_number(rows$bch_mean), format_number(rows$bch_se, 2))
  )
  held <- is_share & !is.na(rows$bch_mean) & is.na(rows$bch_se)
  corrected <- matrix(cells, ncol = length(x$sizes), byrow = TRUE, dimnames = list(
    class_row_labels(x), paste0("class", seq_along(x$sizes))
  ))
  used <- split(x$tests$variable, x$tests$test)
  list(
    titled("By most likely class", observed_class_cells(x)),
    titled(
      "Corrected for misclassification (BCH): mean (SE) or % (SE)",
      cbind(corrected, p = class_p_cells(x, "bch_p_value"))
    ),
    c(
      paste0(
        "Tests by most likely class: ",
        paste(names(used), "for", vapply(used, toString, ""), collapse = "; "), "."
      ),
      if (anyNA(x$tests$bch_p_value)) "A blank p means that there are too few people for its test.",
      if (x$weighted) "All but the counts are weighted.",
      if (any(held)) "The correction overshot where a percentage has no SE, and was held in range.",
      if (x$stars) sprintf("* below the Bonferroni threshold of %s.", format_number(x$threshold))
    )
  )
}

#' The text of a class table's first part
#' @param x A class table.
#' @noRd
observed_class_cells <- function(x) {
  rows <- result_rows(x)
  by_class <- function(cells) matrix(cells, nrow(x$overall), byrow = TRUE)
  means <- by_class(ifelse(
    is.na(rows$count), with_spread(format_number(rows$mean), format_number(rows$sd, 2)),
    with_spread(format_count(rows$count), format_percent(rows$mean))
  ))
  quartiles <- paste(format_number(rows$q1), "to", format_number(rows$q3))
  medians <- by_class(with_spread(format_number(rows$median), quartiles))
  is_number <- is.na(x$overall$count)
  labels <- class_row_labels(x)
  known <- format_count(x$overall$n)
  partial <- x$overall$n < sum(x$sizes) & !duplicated(x$overall$variable)
  labels <- ifelse(partial, sprintf("%s [%s known]", labels, known), labels)
  cells <- rbind(
    c(format_count(c(sum(x$sizes), x$sizes)), ""), cbind(means, class_p_cells(x, "p_value")),
    cbind(medians, "")[is_number, , drop = FALSE]
  )
  dimnames(cells) <- list(
    c(
      "People", paste0(labels, ifelse(is_number, ", mean (SD)", "")),
      rep("  median (quartiles)", sum(is_number))
    ),
    c("Overall", paste0("class", seq_along(x$sizes)), "p")
  )
  cells[order(c(0, seq_along(labels), which(is_number))), , drop = FALSE]
}

#' @describeIn observed_class_cells A label for each variable and level.
#' @noRd
class_row_labels <- function(x) {
  rows <- x$overall
  when <- ifelse(rows$variable %in% x$tests$variable[x$tests$baseline], " at baseline", "")
  paste0(rows$variable, when, ifelse(is.na(rows$level), "", paste0(": ", rows$level)))
}

#' @describeIn observed_class_cells One `column` of p-values, on each variable's first row.
#' @noRd
class_p_cells <- function(x, column) {
  p <- x$tests[[column]][match(x$overall$variable, x$tests$variable)]
  stars <- if (x$stars) ifelse((p < x$threshold) %in% TRUE, "*", " ")
  replace(paste0(format_p_value(p), stars), duplicated(x$overall$variable), "")
}
