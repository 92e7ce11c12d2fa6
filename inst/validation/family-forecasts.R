# Forecasts of paquid's real MMSE. In five folds, each held-out person's first two scores forecast
# the rest. Cells are root mean square errors, by years ahead.

library(cogtraj)
paquid <- transform(subset(lcmm::paquid, !is.na(MMSE)), years = age - age_init)
paquid$later <- ave(paquid$years, paquid$ID, FUN = rank) > 2
last_seen <- ave(ifelse(paquid$later, -Inf, paquid$years), paquid$ID, FUN = max)
ahead <- cut(paquid$years - last_seen, c(0, 3.5, 7.5, 12.5))

progression <- function(formula, family = "auto", ...) {
  function(train, test) {
    fit <- disease_progression(formula, train, "ID", ~ I(age_init - 75), family = family, ...)
    test[test$later, c("MMSE", "IST", "BVRT")] <- NA
    found <- predict(fit, test, interval = "prediction")
    limits <- range(found[c("estimate", "lower", "upper")], na.rm = TRUE)
    stopifnot(family == "gaussian" || (limits[1] >= 0 && limits[2] <= 30))
    cbind(found$estimate, found$lower, found$upper)
  }
}

mixed_model <- function(train, test) {
  fit <- lme4::lmer(MMSE ~ (years + I(years^2)) * age_init + (years | ID), train)
  mean <- predict(fit, test, re.form = NA)
  design <- cbind(1, test$years)
  covariance <- design %*% lme4::VarCorr(fit)$ID %*% t(design) * outer(test$ID, test$ID, "==")
  seen <- !test$later
  weights <- solve(covariance[seen, seen] + diag(sigma(fit)^2, sum(seen)), (test$MMSE - mean)[seen])
  cbind(mean + covariance[, seen] %*% weights, NA, NA)
}

methods <- list(
  gaussian = progression(MMSE ~ years, "gaussian"), default = progression(MMSE ~ years),
  "three tests" = progression(cbind(MMSE, IST, BVRT) ~ years),
  pace = progression(MMSE ~ years, random_pace = TRUE),
  "three tests, pace" = progression(cbind(MMSE, IST, BVRT) ~ years, random_pace = TRUE),
  "three tests, change point" = progression(cbind(MMSE, IST, BVRT) ~ years, curve = "change_point"),
  lme4 = mixed_model
)
forecasts <- lapply(methods, function(method) {
  found <- matrix(NA, nrow(paquid), 3)
  for (fold in 0:4) {
    held_out <- paquid$ID %% 5 == fold
    found[held_out, ] <- suppressMessages(method(paquid[!held_out, ], paquid[held_out, ]))
  }
  found
})
by_years <- function(score) sapply(forecasts, function(x) tapply(score(x), ahead, mean))
print(round(sqrt(by_years(function(x) (x[, 1] - paquid$MMSE)^2)), 2))
cat("\nCoverage of the 95% prediction intervals\n")
print(round(100 * by_years(function(x) x[, 2] <= paquid$MMSE & paquid$MMSE <= x[, 3])))
