# What a second thread gains on this machine in pure arithmetic, for jobs as long as the fits.

# nolint start: object_usage_linter. lintr does not follow source().
source(system.file("benchmarks", "harness.R", package = "cogtraj"))
withr::with_envvar(
  c(PKG_CXXFLAGS = "-march=native -pthread"),
  Rcpp::sourceCpp(system.file("benchmarks", "ceiling.cpp", package = "cogtraj"))
)

rounds_per_second <- 1e7 / seconds(function() arithmetic(1e7, FALSE))
for (duration in c(0.02, 0.2, 2)) {
  job <- function(two_threads) function() arithmetic(duration * rounds_per_second, two_threads)
  ratio <- time_ratio(job(FALSE), job(TRUE), if (duration < 1) 21 else 3)
  record(sprintf("machine: two threads against one, for %g s of arithmetic", duration), ratio, "x")
}
# nolint end
