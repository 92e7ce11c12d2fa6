# Bias, and coverage of the default 95% intervals, over cohorts of the paper's design.
#   Rscript inst/validation/mixture-coverage.R [cohorts]

# nolint start: object_usage_linter. lintr does not follow source().

library(cogtraj)
source(system.file("cohorts", "mixture.R", package = "cogtraj"))

truth <- autopsy_truth()

# Numbers a fit's classes as the true classes that they mostly hold.
match_true_classes <- function(fit, cohort) {
  overlap <- rowsum(as.matrix(membership(fit)[2:5]), cohort$true_class[!duplicated(cohort$id)])
  orders <- as.matrix(expand.grid(rep(list(1:4), 4)))
  orders <- orders[apply(orders, 1, anyDuplicated) == 0, ]
  matched <- apply(orders, 1, function(order) sum(overlap[cbind(1:4, order)]))
  cogtraj:::renumber_classes(fit, unname(orders[which.max(matched), ]))
}

study_cohort <- function(seed) {
  cohort <- draw_autopsy_cohort(876, 2000 + seed, markers = FALSE)
  fit <- growth_mixture(autopsy_formula, cohort, "id", 4, ~ time + I(time^2), ~time, seed = seed)
  table <- tidy(match_true_classes(fit, cohort), conf.int = TRUE)
  true <- unname(truth[table$term])
  data.frame(
    term = table$term, error = table$estimate - true, se = table$std.error,
    covered = table$conf.low < true & true < table$conf.high, converged = fit$converged
  )
}

cohorts <- as.integer(c(commandArgs(TRUE), 500)[1])
results <- do.call(rbind, lapply(seq_len(cohorts), study_cohort))
by_term <- do.call(rbind, lapply(split(results, results$term)[names(truth)], function(rows) {
  data.frame(
    bias = mean(rows$error), bias_in_sds = mean(rows$error) / sd(rows$error),
    se_over_sd = mean(rows$se, na.rm = TRUE) / sd(rows$error),
    # An estimate on its boundary has no interval, which counts as a miss.
    coverage = 100 * mean(rows$covered %in% TRUE), no_interval = sum(is.na(rows$covered))
  )
}))
print(by_term, digits = 3)
cat(sprintf(
  "Coverage %.1f to %.1f%%, mean %.1f%% (Monte Carlo SE %.1f each); %.0f fits did not converge.\n",
  min(by_term$coverage), max(by_term$coverage), mean(by_term$coverage),
  100 * sqrt(0.95 * 0.05 / cohorts), cohorts * mean(!results$converged)
))

# nolint end
