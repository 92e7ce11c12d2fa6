# Saves one small fit per model in the current format, for the tests of later versions to open.
# Run it once for each new format. It never replaces a file.

library(cogtraj)
source("tests/testthat/helper-fit.R")

for (model in names(model_cases)) {
  case <- model_cases[[model]]
  fit <- case$fit(case$data)
  file <- sprintf("tests/testthat/fixtures/%s-format-%d.rds", model, fit$format)
  if (file.exists(file)) next
  newdata <- head(case$data, 20)
  saveRDS(compress = "xz", file = file, list(
    fit = fit, tidy = tidy(fit, conf.int = TRUE), fitted = fitted(fit),
    newdata = newdata, predicted = predict(fit, newdata, type = "population")$estimate
  ))
}
