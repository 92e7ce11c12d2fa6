# A small simulated cohort with a column of each kind.
toy_cohort <- function(people = 12, visits = 4) {
  withr::with_seed(1, {
    id <- rep(seq_len(people), each = visits)
    data.frame(
      id = id,
      time = round(rep(seq_len(visits) - 1, people) + runif(length(id), 0, 0.3), 2),
      score = round(rnorm(length(id), 25, 3), 1),
      educ = sample(8:20, people, replace = TRUE)[id],
      group = rep_len(c("CN", "MCI", "Dementia"), people)[id],
      died = rep_len(0:1, people)[id]
    )
  })
}

read_toy <- function(data, formula = score ~ time + educ + group, ...) {
  read_cohort(data, "id", list(outcome = outcome_part(formula), fixed = design_part(formula), ...))
}

# What an estimator would see.
toy_values <- function(...) {
  read_toy(...)[c("values", "person")]
}

with_value <- function(data, column, rows, value) {
  data[[column]][rows] <- value
  data
}

with_column <- function(data, column, value) {
  data[[column]] <- value
  data
}

# An input error whose message holds each of the strings in `...`.
expect_input_error <- function(code, ...) {
  error <- testthat::expect_error(code, class = "cogtraj_error_input")
  text <- gsub("\\s+", " ", conditionMessage(error))
  for (part in c(...)) testthat::expect_match(text, part, fixed = TRUE)
  invisible(error)
}
