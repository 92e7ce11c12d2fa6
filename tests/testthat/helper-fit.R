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

# An object as another R process would read it from a file.
reloaded <- function(x) unserialize(serialize(x, NULL))

is_saved_with <- function(x, value) {
  bytes <- if (is.character(value)) charToRaw(value) else writeBin(value, raw(), endian = "big")
  length(grepRaw(bytes, serialize(x, NULL), fixed = TRUE)) > 0
}

quietly <- function(code) suppressMessages(code, classes = "cogtraj_message_rows")

# The calls that a message offers in backticks, of those that match `pattern`.
offered <- function(condition, pattern) {
  text <- gsub("\\s+", " ", cli::ansi_strip(conditionMessage(condition)))
  grep(pattern, gsub("`", "", regmatches(text, gregexpr("`[^`]+`", text))[[1]]), value = TRUE)
}

# Fits again with the arguments that a message offers, such as `time = "age"`.
with_offered <- function(condition, pattern, fit) {
  eval(str2lang(sprintf("fit(%s)", offered(condition, pattern)[1])))
}

# Expects `use(data)` to be refused, and returns its result once the data are accepted as offered.
accepted_after_refusal <- function(data, use, ...) {
  error <- expect_input_error(use(data), ...) # nolint: object_usage_linter.
  quietly(use(eval(str2lang(offered(error, "^accept_data")))))
}

# nolint start: object_usage_linter. These calls are evaluated where `fit` is.
# A call of every function that takes `fit`, each giving something that can be compared.
method_calls <- function(model) {
  plots <- function(...) lapply(c(...), function(x) bquote(ggplot2::layer_data(plot(fit, .(x)))))
  likelihood <- alist(
    logLik(fit), BIC(fit), AIC(fit, fit), fixef(fit), ranef(fit), VarCorr(fit), anova(fit, fit)
  )
  c(
    alist(
      coef(fit), vcov(fit), confint(fit), nobs(fit), tidy(fit), glance(fit), fitted(fit),
      residuals(fit), predict(fit), augment(fit), simulate(fit, seed = 1), coef(update(fit)),
      capture.output(print(summary(fit))), coef(strip_data(fit)), model.frame(fit)
    ),
    switch(model,
      mixture = c(likelihood, alist(
        membership(fit), classification_table(fit), class_table(fit, ~educ),
        compare_classes(fit, 1:2)$BIC, lmr_test(update(fit, classes = 1), fit),
        bootstrap_lrt(update(fit, classes = 1), fit, 2, seed = 1),
        coef(align_classes(list(fit))[[1]])
      ), plots(
        "classes", "means", "individuals", "observed", "classification", "residuals", "starts"
      )),
      progression = c(likelihood, alist(
        disease_time(fit), select_covariates(fit, level = ~status)$path,
        ggplot2::layer_data(plot(fit, "forecast", id = 1))
      ), plots("timeline", "effects", "residuals")),
      membership = c(alist(
        membership(fit), membership_effects(fit), profile_landmarks(fit), log_lik(fit),
        as.matrix(fit), loo::loo(fit)$estimates, coef(select_chains(fit, 1)),
        predictive_check(fit, replicates = 3, seed = 1),
        compare_profiles(fit, 1:2, NULL, 3)$elpd_loo
      ), plots("profiles", "patterns", "individuals", "survival", "simplex", "effects", "trace"))
    )
  )
}
# nolint end

# In paquid, three joint classes differ in their age at entry, and the fit says so.
uncautioned <- function(code) suppressWarnings(quietly(code), classes = "cogtraj_warning_search")
