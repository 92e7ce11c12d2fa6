# Standard errors against lcmm's on paquid. lcmm starts at our solution and converges from there, so
# that both describe the same maximum.
#
# lcmm's errors come from differences that are lost in rounding when a parameter is near zero. So
# ours are also checked against the curvature of lcmm's likelihood, with steps that suit it.
#   Rscript inst/validation/mixture-lcmm.R

library(cogtraj)
library(lcmm, include.only = "hlme")

paquid <- transform(subset(lcmm::paquid, !is.na(IST)), decades = (age - 65) / 10)
formula <- IST ~ decades + I(decades^2) + CEP + male

# Our estimates as lcmm orders and scales them. Its reference class is the last.
as_lcmm <- function(values, classes, predictors) {
  by_class <- function(label, first = NA) {
    names <- if (classes > 1) paste0("class", seq_len(classes), ":", label) else label
    ifelse(names %in% names(values), values[names], first)
  }
  odds <- lapply(paste0("membership:", predictors), by_class, first = 0)
  ratios <- by_class("covariance_ratio", first = 1)
  unlist(c(
    lapply(odds, function(x) x[-classes] - x[classes]),
    lapply(c("(Intercept)", "decades", "I(decades^2)"), by_class), values[c("CEP", "male")],
    values[c("var((Intercept))", "cov((Intercept),decades)", "var(decades)")] * ratios[classes],
    if (any(grepl("ratio", names(values)))) sqrt(ratios[-classes] / ratios[classes]),
    sqrt(values["var(residual)"])
  ))
}

compare <- function(classes, covariance = "shared", membership = ~1) {
  fit <- growth_mixture(
    formula, paquid, "ID", classes, ~ decades + I(decades^2), ~decades, covariance, "shared",
    membership = membership, seed = 1
  )
  convert <- function(values) as_lcmm(values, classes, c("(Intercept)", all.vars(membership)))
  slopes <- numDeriv::jacobian(function(x) convert(setNames(x, names(coef(fit)))), coef(fit))
  ours <- sqrt(diag(slopes %*% vcov(fit) %*% t(slopes)))

  run_lcmm <- function(values, iterations) {
    mixed <- list(
      mixture = ~ decades + I(decades^2), ng = classes, nwg = covariance == "proportional",
      classmb = membership
    )
    do.call("hlme", c(if (classes > 1) mixed, list(
      fixed = formula, random = ~decades, subject = "ID", data = paquid, verbose = FALSE,
      B = unname(convert(values)), maxiter = iterations
    )))
  }
  # Along this direction, a right standard error gives a curvature of one.
  implied_ratio <- function(j) {
    step <- 0.02 * vcov(fit)[, j] / sqrt(vcov(fit)[j, j])
    values <- vapply(-1:1, function(side) run_lcmm(coef(fit) + side * step, 0)$loglik, 0)
    sqrt(-diff(values, differences = 2)) / 0.02
  }

  peer <- run_lcmm(coef(fit), 100)
  theirs <- sqrt(diag(lcmm::VarCov(peer)))
  # lcmm's own errors for the random effects are of a Cholesky factor.
  capture.output(random <- lcmm::VarCovRE(peer))
  theirs[startsWith(names(peer$best), "varcov")] <- random[, 2]
  data.frame(
    classes, covariance, membership = deparse(membership),
    nearest_zero = min(abs(c(peer$best[!startsWith(names(peer$best), "varcov")], peer$cholesky))),
    log_likelihood_gap = c(logLik(fit)) - peer$loglik,
    percent_from_errors = 100 * max(abs(ours / theirs - 1)),
    percent_from_curvature = 100 * max(abs(vapply(seq_along(ours), implied_ratio, 0) - 1))
  )
}

print(digits = 2, rbind(
  compare(1), compare(2), compare(3), compare(4), compare(2, membership = ~male),
  compare(4, membership = ~male), compare(3, "proportional"), compare(3, "proportional", ~CEP)
))
