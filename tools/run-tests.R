# Runs the tests on the installed package: all of them, or the files whose names start with $TOPIC.

Sys.setenv(NOT_CRAN = "true")
results <- as.data.frame(testthat::test_dir(
  "tests/testthat", filter = paste0("^", Sys.getenv("TOPIC")),
  package = "cogtraj", load_package = "installed", reporter = "check", stop_on_failure = FALSE
))
failed <- sum(results$failed, results$error)
cat(sprintf("%d passed, %d failed\n", sum(results$passed), failed))
quit(status = as.integer(failed > 0))
