test_that("argument checks name the argument", {
  classes <- 2.5
  expect_input_error(check_count(classes), "classes", "whole")
  expect_input_error(check_count(0, "classes"), "at least 1")
  expect_input_error(check_count(9, "classes", upper = 8), "at most 8")
  expect_input_error(check_number("1", "origin"), "origin", "string")
  expect_input_error(check_counts(NULL, "classes"), "at least one")
  expect_input_error(check_level(95, "level"), "0.95")
  expect_input_error(check_flag(NA, "brownian"), "TRUE or FALSE")
  expect_input_error(check_choice("a", c("b", "c"), "curve"), "curve", "\"b\"")
  expect_input_error(check_name(1, "id"), "in quotes")
  expect_input_error(check_formula(y ~ x, 1, "random"), "one-sided")
  expect_input_error((function(...) check_dots(...))(levle = 1), "levle")
  expect_input_error(resolve_control(list(a = 1), list(b = 2)), "control")
  expect_equal(resolve_control(list(a = 1), list(a = 2, b = 3)), list(a = 1, b = 3))
  expect_identical(check_counts(c(3, 1, 3)), c(1L, 3L))
})

test_that("a seed costs one draw from R's generator, or none if it is given", {
  after <- function(code) withr::with_seed(1, list(code, runif(1))[[2]])
  expect_equal(after(resolve_seed(5)), after(NULL))
  expect_equal(after(with_fixed_seed(5, rnorm(3))), after(NULL))
  expect_equal(after(with_fixed_seed(resolve_seed(NULL), rnorm(3))), after(resolve_seed(NULL)))
})

test_that("a progress bar is shown only when interactive", {
  withr::local_options(cli.progress_show_after = 0, cli.dynamic = FALSE)
  job <- function() {
    report <- execution(1, "Working", 10)$report
    if (!is.null(report)) {
      for (done in c(5, 10, 10)) report(done)
      cli::cli_progress_update(id = environment(report)$bar, inc = 0, force = TRUE)
    }
  }
  expect_silent(job())
  rlang::local_interactive()
  expect_match(capture_messages(job()), "Working", all = FALSE)
})

test_that("printed numbers keep the zeros that are significant", {
  expect_equal(
    format_number(c(27.003, -0.03101, 0.9996, 1234.5, 45, 0, NA, Inf)),
    c("27.0", "-0.0310", "1.00", "1234", "45", "0", "", "Inf")
  )
})
