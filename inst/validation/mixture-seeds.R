# Does every seed give one answer on a real cohort? Each of paquid's four tests is fitted with two
# to five classes, on a line and on a parabola with covariates.
#   Rscript inst/validation/mixture-seeds.R [seeds]

library(cogtraj)
paquid <- transform(lcmm::paquid, decades = (age - 65) / 10)
seeds <- seq_len(as.integer(c(commandArgs(TRUE), 20)[1]))

study_model <- function(test, terms, classes) {
  fits <- lapply(seeds, function(seed) {
    suppressWarnings(suppressMessages(growth_mixture(
      reformulate(terms, test), paquid, "ID", classes, random = ~decades, seed = seed,
      family = "gaussian"
    )))
  })
  heights <- vapply(fits, function(fit) c(logLik(fit)), numeric(1))
  cautioned <- vapply(fits, function(fit) any(grepl("another seed", capture.output(fit))), TRUE)
  lower <- heights < max(heights) - 0.01
  data.frame(
    test, terms, classes, best = max(heights), lower = sum(lower), cautioned = sum(cautioned),
    lower_unawares = sum(lower & !cautioned)
  )
}

options(width = 1000)
models <- expand.grid(
  test = c("MMSE", "CESD", "IST", "BVRT"),
  terms = c("decades", "decades + I(decades^2) + CEP + male"), classes = 2:5,
  stringsAsFactors = FALSE
)
results <- do.call(rbind, do.call(Map, c(study_model, models)))
print(results, row.names = FALSE)
print(colSums(results[c("lower", "cautioned", "lower_unawares")]))
