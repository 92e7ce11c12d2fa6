# Prints the share of lines that the tests run, in R and in C++, and the files with the least. Fails
# if either share is under 95%.

Sys.setenv(NOT_CRAN = "true", MAKEFLAGS = "-j2", COGTRAJ_DEBUG = "-g1")
# The vector kernels are too slow to test without optimisation. Without __OPTIMIZE__ only one width
# of each is built.
options(covr.flags = c(CXX17FLAGS = "-O1 -U__OPTIMIZE__ --coverage", LDFLAGS = "--coverage"))
coverage <- covr::package_coverage(line_exclusions = c("R/RcppExports.R", "src/RcppExports.cpp"))
lines <- covr::tally_coverage(coverage, by = "line")
percent <- function(by) round(100 * tapply(lines$value > 0, by, mean), 1)
print(head(sort(percent(lines$filename)), 15))
shares <- print(percent(ifelse(startsWith(lines$filename, "R/"), "R", "C++")))
stopifnot(shares >= 95)
