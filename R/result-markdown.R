#' Text that Markdown shows as it is
#'
#' Entities serve where a backslash would not, since `\(` starts mathematics in R Markdown.
#' @param text A character vector or matrix.
#' @noRd
markdown_text <- function(text) {
  plain <- gsub("[[:cntrl:]]+", " ", trimws(enc2utf8(text)))
  marks <- gregexpr("[!-/:-@\\[-`{-~]", plain, perl = TRUE)
  regmatches(plain, marks) <- lapply(regmatches(plain, marks), function(found) {
    sprintf("&#%d;", utf8ToInt(paste(found, collapse = "")))
  })
  replace(text, seq_along(text), plain)
}

#' A display as lines of Markdown
#' @param parts A display.
#' @noRd
markdown_display <- function(parts) {
  unlist(lapply(parts[lengths(parts) > 0], function(part) {
    if (is.list(part)) markdown_table(part) else c("", paste(markdown_text(part), collapse = " "))
  }))
}

#' @describeIn markdown_display One of its tables.
#' @param part The result of `titled()`.
#' @noRd
markdown_table <- function(part) {
  labels <- rownames(part$cells)
  cells <- cbind(if (!is.null(labels)) c("", labels), rbind(colnames(part$cells), part$cells))
  # pandoc shares a wide table's room in proportion to these rules.
  rules <- strrep("-", pmin(apply(nchar(cells, "width"), 2, max), 45) + 3)
  in_words <- !apply(cells[-1, , drop = FALSE], 2, function(x) all(grepl("^(<?-?[0-9]|$)", x)))
  rules <- ifelse(in_words, paste0(":", rules), paste0(rules, ":"))
  rows <- apply(markdown_text(cells), 1, paste, collapse = "|")
  rows <- paste0("|", append(rows, paste(rules, collapse = "|"), 1), "|")
  c("", paste("Table:", markdown_text(part$title)), "", unname(rows))
}
