#' The measures of one set of risks
#' @param risks Each person's.
#' @param seen The result of `observed_fates()`, for the same people.
#' @param end The time by which the event would come.
#' @param sampling Their sampling weights.
#' @param error The standard error of a total, as a function of each person's part in it.
#' @noRd
score_risks <- function(risks, seen, end, sampling, error = function(x) sqrt(sum(x^2))) {
  case <- seen$case & seen$time <= end
  # Of tied times, the events are taken to come first.
  rank <- 2 * vctrs::vec_rank(pmin(seen$time, end), ties = "dense") + (seen$lost | seen$time > end)
  lost <- seen$lost & seen$time < end
  weights <- sampling * (!lost) / still_followed(rank, lost, risks, sampling)
  weights <- weights / sum(weights)
  observed <- sum(weights * case)
  errors <- (case - risks)^2
  data.frame(
    people = length(risks), events = sum(case), weighted_auc(risks, case, weights, error),
    brier = sum(weights * errors),
    brier_se = error(weights * (errors - sum(weights * errors))),
    null_brier = observed * (1 - observed), predicted = stats::weighted.mean(risks, sampling),
    observed = observed, slope = calibration_slope(risks, case, weights)
  )
}

#' @describeIn score_risks The risks, kept off zero and one.
#' @noRd
inner_risks <- function(risks) {
  pmin(pmax(risks, 1e-4), 1 - 1e-4)
}

#' @describeIn score_risks Each person's probability of not being `lost` before their own `time`.
#' @noRd
still_followed <- function(time, lost, risks, sampling) {
  log_hazards <- log(-log1p(-inner_risks(risks)))
  log_hazards <- log_hazards - mean(log_hazards)
  # With only a few people lost, the slope could be anything.
  slope <- if (sum(lost) >= 10 && stats::sd(log_hazards) > 1e-8) {
    stats::coef(suppressWarnings(
      survival::coxph(survival::Surv(time, lost) ~ log_hazards, weights = sampling, robust = FALSE)
    ))
  }
  ratios <- exp(log_hazards * max(min(sum(slope, na.rm = TRUE), 3), -3))
  totals <- rowsum(sampling * cbind(lost, ratios), time)
  hazards <- pmin(totals[, 1] / rev(cumsum(rev(totals[, 2]))), 0.99)
  usual <- c(1, cumprod(1 - hazards))[vctrs::vec_rank(time, ties = "dense")]
  # Nobody may count for more than ten of their peers.
  pmax(usual^ratios, usual / 10)
}

#' @describeIn score_risks The area under the ROC curve, and DeLong's standard error.
#' @noRd
weighted_auc <- function(risks, case, weights, error) {
  level <- vctrs::vec_rank(risks, ties = "dense")
  shares <- cbind(weights * case / sum(weights * case), weights * (!case) / sum(weights * !case))
  if (anyNA(shares)) {
    return(list(auc = NA_real_, auc_se = NA_real_))
  }
  totals <- rowsum(shares, level)
  below <- function(x) (cumsum(x) - x / 2)[level]
  placement <- ifelse(case, below(totals[, 2]), 1 - below(totals[, 1]))
  auc <- sum(shares[, 1] * placement)
  list(auc = auc, auc_se = error(rowSums(shares) * (placement - auc)))
}

#' @describeIn score_risks The slope of a logistic regression of the events on the risks' logits.
#' @noRd
calibration_slope <- function(risks, case, weights) {
  if (anyNA(weights) || length(unique(case[weights > 0])) < 2) {
    return(NA_real_)
  }
  found <- suppressWarnings(stats::glm.fit(
    cbind(1, stats::qlogis(inner_risks(risks))), case, weights * length(weights),
    family = stats::quasibinomial()
  ))
  if (found$converged) found$coefficients[[2]] else NA_real_
}
