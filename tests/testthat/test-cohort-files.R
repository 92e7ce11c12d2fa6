# Each cohort is saved in untidy ways and read back. The fit must be the clean one, or else there
# must be an error that names the cause.

as_text <- function(data) {
  data.frame(lapply(data, function(x) ifelse(is.na(x), "", as.character(x))))
}

as_lines <- function(text, separator = ",") {
  c(paste(names(text), collapse = separator), do.call(paste, c(text, sep = separator)))
}

# Each form gives a file's lines, and the text that an error must hold (none for the clean result).
untidy_forms <- function(case) {
  text <- as_text(case$data)
  edit <- function(column, rows, value) {
    as_lines(replace(text, column, list(replace(text[[column]], rows, value))))
  }
  blanks <- strrep(",", ncol(text) - 1)
  dates <- format(as.Date("2001-01-01") + seq_len(nrow(text)), "%d/%m/%Y")
  list(
    plain = list(as_lines(text)),
    windows = list(paste0(as_lines(text), "\r")),
    quoted = list(as_lines(data.frame(lapply(text, function(x) paste0("\"", x, "\""))))),
    padded = list(as_lines(text, ", ")),
    empty_rows = list(append(as_lines(text), c("", blanks), 9)),
    empty_columns = list(paste0(as_lines(text), ",,")),
    reversed = list(as_lines(text[rev(seq_len(nrow(text))), rev(names(text))])),
    merged_covariate = list(edit(case$covariate, duplicated(text$id), "")),
    merged_id = list(edit("id", duplicated(text$id), ""), "id"),
    semicolons = list(as_lines(text, ";"), "no column"),
    title = list(c(paste0("Cohort export", blanks), as_lines(text)), "no column"),
    second_header = list(append(as_lines(text), as_lines(text)[1], 30), "text"),
    total_row = list(c(as_lines(text), paste0(",Total", strrep(",", ncol(text) - 2))), case$time),
    dot = list(edit(case$time, 4, "."), case$time),
    formula_error = list(edit(case$covariate, 4, "#N/A"), case$covariate),
    unit = list(edit(case$time, 4, "3 years"), case$time),
    censored = list(edit(case$time, 4, "<5"), case$time),
    date = list(edit(case$time, TRUE, dates), "dates")
  )
}

# A file holds no order of levels, so users state it after reading.
restore_levels <- function(data, clean) {
  for (name in intersect(names(Filter(is.factor, clean)), names(data))) {
    values <- trimws(data[[name]])
    if (all(values %in% c(levels(clean[[name]]), "", NA))) {
      data[[name]] <- factor(values, levels(clean[[name]]), ordered = is.ordered(clean[[name]]))
    }
  }
  data
}

for_each_model("untidy CSV files give the clean result or a named error", function(case, fit) {
  skip_if_not_installed("readr")
  file <- withr::local_tempfile(fileext = ".csv")
  readers <- list(
    read.csv,
    function(file) read.csv(file, stringsAsFactors = TRUE),
    function(file) suppressWarnings(readr::read_csv(file, show_col_types = FALSE, guess_max = 1e5))
  )
  forms <- untidy_forms(case)
  for (form in names(forms)) {
    writeLines(forms[[form]][[1]], file)
    for (reader in readers) {
      refit <- function() suppressMessages(case$fit(restore_levels(reader(file), case$data)))
      if (length(forms[[form]]) == 1) {
        expect_equal(published(refit()), published(fit), label = form)
      } else {
        expect_input_error(refit(), forms[[form]][[2]])
      }
    }
  }
})

for_each_model("decimal commas give the clean result or an error", function(case, fit) {
  file <- withr::local_tempfile(fileext = ".csv")
  write.csv2(case$data, file, row.names = FALSE)
  expect_equal(published(case$fit(restore_levels(read.csv2(file), case$data))), published(fit))
  misread <- restore_levels(read.csv(file, sep = ";"), case$data)
  expect_input_error(case$fit(misread), "stored as text")
})

for_each_model("SPSS and Stata files give the clean result", function(case, fit) {
  skip_if_not_installed("haven")
  file <- withr::local_tempfile()
  data <- case$data[c(1, seq_len(nrow(case$data))), ]
  time <- data[[case$time]]

  data[[case$time]] <- haven::labelled_spss(replace(time, 1, -9), c(refused = -9), na_values = -9)
  haven::write_sav(data, file)
  for (user_na in c(FALSE, TRUE)) {
    expect_message(other <- case$fit(haven::read_sav(file, user_na = user_na)), "1 row")
    expect_identical(published(other), published(fit))
  }

  data[[case$time]] <- replace(time, 1, haven::tagged_na("a"))
  haven::write_dta(data, file)
  expect_message(other <- case$fit(haven::read_dta(file)), "1 row")
  expect_identical(published(other), published(fit))
  expect_equal(predict(other, case$data)$estimate, predict(fit, case$data)$estimate)
})
