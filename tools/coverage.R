# Prints the share of lines that the tests run, in R and in C++, and the files with the least. Fails
# if either share is under 95%. The environment variable UNCOVERED may name a file for the rest.

Sys.setenv(NOT_CRAN = "true", MAKEFLAGS = "-j2", COGTRAJ_DEBUG = "-g1")
# The vector kernels are too slow to test without optimisation. Without __OPTIMIZE__ only one width
# of each is built.
flags <- "-O1 -U__OPTIMIZE__ -march=native --coverage"
options(covr.flags = c(CXX17FLAGS = flags, LDFLAGS = "--coverage"))
# Run in this way, a failed test does not cost the figures.
report <- tempfile()
tests <- bquote(testthat::test_dir(
  .(normalizePath("tests/testthat")), package = "cogtraj", load_package = "installed",
  reporter = testthat::CheckReporter$new(file = .(report)), stop_on_failure = FALSE
))
coverage <- covr::package_coverage(type = "none", code = deparse(tests))
writeLines(readLines(report))
lines <- covr::tally_coverage(coverage, by = "line")
if (nzchar(Sys.getenv("UNCOVERED"))) write.csv(lines[lines$value == 0, ], Sys.getenv("UNCOVERED"))
percent <- function(by) round(100 * tapply(lines$value > 0, by, mean), 1)
print(head(sort(percent(lines$filename)), 15))
shares <- print(percent(ifelse(startsWith(lines$filename, "R/"), "R", "C++")))
stopifnot(shares >= 95, any(grepl("[ FAIL 0 ", readLines(report), fixed = TRUE)))
