#' A linear mixed model by maximum likelihood, which is a growth mixture of one class
#' @param cohort The result of `linear_mixed_cohort()`.
#' @return A list of the `log_likelihood` and the fixed `coefficients`; or `NULL` if the likelihood
#'   has no maximum.
#' @noRd
linear_mixed_model <- function(cohort) {
  inputs <- linear_mixed_inputs(cohort)
  model <- inputs$model
  runs <- finish_from(inputs, numeric(), resolve_threads())
  # Where the intercepts hardly vary, each sign of their correlation with the slopes has a maximum.
  signs <- ifelse(model$table$block == "covariance" & model$table$link == "identity", -1, 1)
  runs <- vctrs::vec_rbind(runs, finish_from(inputs, signs * runs$point[[1]], resolve_threads()))
  if (length(best_run(runs)) > 0) {
    list(
      log_likelihood = runs$log_likelihood[best_run(runs)] + likelihood_shift(model, inputs$arrays),
      coefficients = mixture_to_estimates(model, best_solution(runs))[model$table$block == "shared"]
    )
  }
}

#' @describeIn linear_mixed_model What C++ takes of it.
#' @noRd
linear_mixed_inputs <- function(cohort) {
  arguments <- list(
    classes = 1L, covariance = "shared", residual = "shared", threads = resolve_threads(),
    control = list(), family = "gaussian"
  )
  model <- mixture_model(arguments, cohort, own = integer())
  mixture_inputs(model, cohort, mixture_plan(arguments, model, cohort))
}

#' @describeIn linear_mixed_model Its cohort.
#' @param visits Each person's number of visits.
#' @param values The matrices `outcome`, `fixed` (of full rank) and `random`, with named columns,
#'   and any `weights`.
#' @noRd
linear_mixed_cohort <- function(visits, values) {
  values$membership <- cbind("(Intercept)" = rep(1, length(visits)))
  list(visits = visits, values = values, ids = seq_along(visits), rows = seq_along(values$outcome))
}
