# On fresh cohorts of the paper's design: does the default search find what 5,000 starts find, and
# how many classes does each criterion pick?
#   Rscript inst/validation/mixture-search.R [cohorts]

# nolint start: object_usage_linter. lintr does not follow source().

library(cogtraj)
source(system.file("cohorts", "mixture.R", package = "cogtraj"))

study_cohort <- function(seed) {
  cohort <- draw_autopsy_cohort(876, 1000 + seed, markers = FALSE)
  fit <- growth_mixture(autopsy_formula, cohort, "id", 4, ~ time + I(time^2), ~time, seed = seed)
  wide <- update(fit, starts = 5000, seed = -seed)
  table <- suppressWarnings(compare_classes(fit, 1:5, test = "lmr"), "cogtraj_warning_search")
  c(
    shortfall = c(logLik(wide) - logLik(fit)),
    vapply(table[c("AIC", "BIC", "SABIC", "ICL")], which.min, integer(1)),
    LMR = c(which(table$lmr_p_value >= 0.05) - 1, 5)[1]
  )
}

seeds <- seq_len(as.integer(c(commandArgs(TRUE), 20)[1]))
results <- t(vapply(seeds, study_cohort, numeric(6)))
cat(sprintf(
  "The default search came within 0.01 of the wide one in %d of %d; worst shortfall %.2g.\n",
  sum(results[, "shortfall"] < 0.01), length(seeds), max(results[, "shortfall"])
))
print(table(criterion = colnames(results)[-1][col(results[, -1])], classes = results[, -1]))

# nolint end
