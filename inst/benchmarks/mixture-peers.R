# Other packages' growth mixtures of paquid's IST, with a quadratic mean by class and a random
# intercept and slope whose variances the classes share. Each function makes `starts` random starts
# on one thread, and returns the best log-likelihood.

fit_with_lcmm <- function(formula, data, classes, starts) {
  # gridsearch() evaluates its model by name, from the global environment.
  withr::local_package("lcmm")
  model <- bquote(hlme(
    .(formula), random = ~age65, subject = "ID", data = .(data), verbose = FALSE
  ))
  single <- eval(model)
  model$mixture <- quote(~ age65 + I(age65^2))
  model$ng <- classes
  eval(bquote(gridsearch(.(model), rep = .(starts), maxiter = 30, minit = .(single))))$loglik
}

fit_with_flexmix <- function(data, classes, starts) {
  model <- flexmix::FLXMRlmm(random = ~age65, varFix = c(Random = TRUE, Residual = TRUE))
  flexmix::stepFlexmix(
    IST ~ age65 + I(age65^2) | ID, data = data, k = classes, nrep = starts, model = model,
    control = list(minprior = 0), verbose = FALSE
  )@logLik
}

# One row a person, with the ages as definition variables.
openmx_data <- function(data) {
  cell <- cbind(match(data$ID, unique(data$ID)), ave(data$ID, data$ID, FUN = seq_along))
  widen <- function(values, empty, prefix) {
    wide <- matrix(empty, max(cell[, 1]), max(cell[, 2]))
    wide[cell] <- values
    setNames(as.data.frame(wide), paste0(prefix, seq_len(ncol(wide))))
  }
  cbind(widen(data$IST, NA_real_, "y"), widen(data$age65, 0, "t"))
}

openmx_class <- function(name, wide, means) {
  waves <- ncol(wide) / 2
  algebra <- function(name, text) OpenMx::mxAlgebraFromString(text, name = name)
  OpenMx::mxModel(
    name,
    OpenMx::mxMatrix("Full", waves, 1, labels = paste0("data.t", seq_len(waves)), name = "age"),
    OpenMx::mxMatrix("Unit", waves, 1, name = "ones"),
    OpenMx::mxMatrix("Full", 3, 1, TRUE, means, name = "beta"),
    OpenMx::mxMatrix("Lower", 2, 2, TRUE, c(5, -1, 2), paste0("l", 1:3), name = "L"),
    OpenMx::mxMatrix("Diag", waves, waves, TRUE, 10, "noise", lbound = 1e-3, name = "R"),
    algebra("ZL", "cbind(ones, age) %*% L"),
    algebra("V", "ZL %*% t(ZL) + R"),
    algebra("mu", "t(cbind(ones, age, age * age) %*% beta)"),
    OpenMx::mxExpectationNormal("V", "mu", names(wide)[seq_len(waves)]),
    OpenMx::mxFitFunctionML(vector = TRUE)
  )
}

fit_with_openmx <- function(data, classes, starts) {
  withr::local_package("OpenMx")
  OpenMx::mxOption(NULL, "Number of Threads", 1)
  wide <- openmx_data(data)
  pooled <- coef(lm(IST ~ age65 + I(age65^2), data))
  names <- paste0("class", seq_len(classes))
  run_start <- function() {
    parts <- lapply(names, function(name) openmx_class(name, wide, pooled + rnorm(3, sd = 3:1)))
    model <- OpenMx::mxModel(
      "mixture", parts, OpenMx::mxData(wide, "raw"),
      OpenMx::mxMatrix("Full", 1, classes, seq_len(classes) > 1, 0, name = "weights"),
      OpenMx::mxExpectationMixture(names, scale = "softmax"), OpenMx::mxFitFunctionML(),
      OpenMx::mxComputeGradientDescent()
    )
    OpenMx::mxRun(model, silent = TRUE, suppressWarnings = TRUE)$output$fit / -2
  }
  max(replicate(starts, run_start()))
}
