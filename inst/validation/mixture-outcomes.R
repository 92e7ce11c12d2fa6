# Do mixtures of several outcomes find the classes that are there, and no others? The cohorts of the
# first two parts are simulated, by inst/cohorts/domains.R.
#   Rscript inst/validation/mixture-outcomes.R [one] [three] [seeds]

# nolint start: object_usage_linter. lintr does not follow source().
library(cogtraj)
source(system.file("cohorts", "domains.R", package = "cogtraj"))
parts <- commandArgs(trailingOnly = TRUE)
if (length(parts) == 0) parts <- c("one", "three", "seeds")

fit_domains <- function(cohort, classes, ...) {
  suppressWarnings(growth_mixture(
    cbind(memory, fluency, speed) ~ time + educ, cohort, "id", classes, random = ~time, seed = 1,
    ...
  ))
}
chosen <- function(fit, classes) {
  table <- suppressWarnings(compare_classes(fit, classes))
  table$classes[which.min(table$BIC)]
}

if ("one" %in% parts) {
  picks <- vapply(1:50, function(seed) {
    cohort <- draw_domain_cohort(300, seed, domain_classes[1, ])
    c(
      correlated = chosen(fit_domains(cohort, 1), 1:2),
      independent = chosen(fit_domains(cohort, 1, outcomes = "independent"), 1:2)
    )
  }, numeric(2))
  cat("\nOf 50 cohorts of one population, those in which BIC picks one class\n")
  print(rowSums(picks == 1))
}

if ("three" %in% parts) {
  terms <- paste0(rep(domain_names, each = 2), ":", c("(Intercept)", "time"))
  own <- t(domain_classes[paste0(rep(domain_names, each = 2), c("", "_slope"))])
  in_classes <- function(terms, classes = 1:3) {
    paste0("class", rep(classes, each = length(terms)), ":", terms)
  }
  moments <- which(upper.tri(domain_covariance, diag = TRUE))
  truth <- list(
    curves = setNames(c(own), in_classes(terms)),
    education = setNames(domain_education, paste0(domain_names, ":educ")),
    noise = setNames(rep(domain_noise^2, 3), in_classes(paste0(domain_names, ":var(residual)"))),
    shares = setNames(
      log(domain_classes$share[-1] / domain_classes$share[1]),
      in_classes("membership:(Intercept)", 2:3)
    )
  )
  runs <- lapply(1:200, function(seed) {
    fit <- fit_domains(draw_domain_cohort(500, 100 + seed), 3)
    limits <- confint(fit)
    of_effects <- grep("^[^(]*(var|cov)[(][^r]", rownames(limits), value = TRUE)
    truth$covariance <- setNames(domain_covariance[moments], of_effects)
    list(
      covered = lapply(
        truth, function(x) (limits[names(x), 1] < x & x < limits[names(x), 2]) %in% TRUE
      ),
      classes = if (seed <= 10) chosen(fit, 2:4)
    )
  })
  cat("\nCoverage of 95% intervals, in 200 cohorts of three classes\n")
  print(round(t(vapply(names(runs[[1]]$covered), function(kind) {
    each <- 100 * rowMeans(sapply(runs, function(run) run$covered[[kind]]))
    c(parameters = length(each), mean = mean(each), least = min(each), most = max(each))
  }, numeric(4))), 1))
  cat("\nThe number of classes that BIC picks, in the first 10\n")
  print(table(unlist(lapply(runs, `[[`, "classes"))))
}

if ("seeds" %in% parts) {
  cat("\nThe default call on paquid, with five seeds\n")
  for (classes in 1:4) {
    seconds <- system.time(values <- vapply(1:5, function(seed) {
      c(logLik(suppressMessages(growth_mixture(
        cbind(MMSE, IST, BVRT, CESD) ~ I((age - 65) / 10) + CEP, lcmm::paquid, "ID", classes,
        seed = seed
      ))))
    }, numeric(1)))[["elapsed"]]
    cat(classes, sprintf("%.3f", values), sprintf("(%.1f s each)\n", seconds / 5))
  }
}
# nolint end
