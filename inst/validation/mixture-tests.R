# Size and power of the tests of the number of classes at 5%, and how often BIC adds the class.
# Every cohort is on the paper's schedule, with its 21 covariate effects.
#   Rscript inst/validation/mixture-tests.R [scenario numbers]

# nolint start: object_usage_linter. lintr does not follow source().

library(cogtraj)
source(system.file("cohorts", "mixture.R", package = "cogtraj"))

# With 19 replicates the test rejects at exactly 5% if none reaches the statistic, so it can stop at
# the first that does.
bootstrap_rejects <- function(smaller, larger, seed) {
  batches <- c(2, 2, 3, 4, 8)
  for (batch in seq_along(batches)) {
    test <- bootstrap_lrt(smaller, larger, batches[batch], seed = 10 * seed + batch)
    if (any(test$replicates >= test$statistic, na.rm = TRUE)) return(FALSE)
  }
  TRUE
}

study_cohort <- function(seed, people, truth, classes) {
  cohort <- draw_autopsy_cohort(people, 3000 + seed, truth, markers = FALSE)
  smaller <- growth_mixture(
    autopsy_formula, cohort, "id", classes, ~ time + I(time^2), ~time, seed = seed
  )
  larger <- update(smaller, classes = classes + 1)
  if (!smaller$converged || !larger$converged) return(rep(NA, 4))
  c(
    bootstrap = bootstrap_rejects(smaller, larger, seed),
    lmr_mplus = lmr_test(smaller, larger)$adjusted_p_value < 0.05,
    lmr_vuong = lmr_test(smaller, larger, "vuong")$adjusted_p_value < 0.05,
    bic = BIC(larger) < BIC(smaller)
  )
}

report <- function(label, cohorts, people, truth, classes) {
  results <- parallel::mclapply(seq_len(cohorts), study_cohort, people, truth, classes)
  results <- vapply(results, identity, logical(4))
  rate <- rowMeans(results, na.rm = TRUE)
  used <- sum(!is.na(results[1, ]))
  cat(sprintf("%s, %d people (%d of %d converged)\n", label, people, used, cohorts))
  cat(sep = "", sprintf(
    "  %-10s %5.1f%% (SE %.1f)\n", names(rate), 100 * rate, 100 * sqrt(rate * (1 - rate) / used)
  ))
}

close_pair <- transform(autopsy_classes[c(2, 2), ], quadratic = c(-0.012, -0.018))
parallel_lines <- transform(autopsy_classes[2, ], covariance = 0, slope_variance = 0)
scenarios <- list(
  list("Size, 2 against 3", 400, 200, autopsy_classes[1:2, ], 2),
  list("Size, 1 against 2", 600, 200, autopsy_classes[2, ], 1),
  list("Size, 1 against 2, with no variance of slopes", 600, 200, parallel_lines, 1),
  list("Size, 3 against 4", 200, 876, autopsy_classes[1:3, ], 3),
  list("Power, 1 against 2 close classes", 100, 200, close_pair, 1)
)
chosen <- as.integer(commandArgs(TRUE))
for (scenario in if (length(chosen) > 0) scenarios[chosen] else scenarios) do.call(report, scenario)

# nolint end
