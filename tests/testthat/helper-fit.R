# One small case per model, for what must hold of all three. `fit` passes its dots to the fitter.
first_people <- function(data, columns, step) {
  data <- data[data$id %in% unique(data$id)[c(TRUE, logical(step - 1))], c("id", columns)]
  `rownames<-`(as.data.frame(data), NULL)
}

model_cases <- list(
  mixture = list(
    data = first_people(simulated_autopsy, c("time", "cognition", "educ", "male"), 6),
    outcome = "cognition", time = "time", covariate = "educ",
    fit = function(data, ..., formula = cognition ~ time + educ + male, seed = 1) {
      growth_mixture(formula, data, "id", classes = 2, random = ~time, seed = seed, ...)
    }
  ),
  progression = list(
    data = first_people(simulated_clinic, c("month", "adas", "status"), 8),
    outcome = "adas", time = "month", covariate = "status",
    fit = function(data, ..., formula = adas ~ month, seed = 1) {
      disease_progression(formula, data, "id", stage = ~status, seed = seed, ...)
    }
  ),
  membership = list(
    data = first_people(simulated_community, c("age", "diagnosis", "exit_age", "died", "apoe4"), 6),
    outcome = "diagnosis", time = "age", covariate = "apoe4",
    # Short chains keep this quick, and are reported as not converged.
    fit = function(data, ..., formula = diagnosis ~ age, seed = 1) {
      suppressWarnings(classes = "cogtraj_warning_convergence", mixed_membership(
        formula, data, "id",
        profiles = 2, membership = ~apoe4, survival = ~ Surv(exit_age, died), origin = 70,
        chains = 2, draws = 100, seed = seed, ...
      ))
    }
  )
)

# Runs `check(case, fit)` as one test per model, where `fit` is the fit of the case's clean data.
for_each_model <- local({
  clean_fits <- list()
  function(description, check) {
    for (model in names(model_cases)) {
      testthat::test_that(paste0(model, ": ", description), {
        case <- model_cases[[model]]
        clean_fits[[model]] <<- clean_fits[[model]] %||% case$fit(case$data)
        check(c(case, model = model), clean_fits[[model]])
      })
    }
  }
})

# The numbers that a user would publish.
published <- function(fit) {
  list(coef(fit), vcov(fit))
}
