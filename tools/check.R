# Runs R CMD check --as-cran, and fails on an error or a warning. The tests are left to test.R, and
# the vignettes run once, while the package is built.

# These checks need a network beyond the package registries, or LaTeX.
Sys.setenv("_R_CHECK_CRAN_INCOMING_REMOTE_" = "false", "_R_CHECK_SYSTEM_CLOCK_" = "false")
rcmdcheck::rcmdcheck(
  args = c("--as-cran", "--no-manual", "--no-tests", "--no-vignettes"),
  error_on = "warning"
)
