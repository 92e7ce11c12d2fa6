#' A linear mixed model by maximum likelihood, which is a growth mixture of one class
#' @param cohort A list of each person's number of `visits`, and of `values`: the matrices
#'   `outcome`, `fixed` (of full rank) and `random`, with named columns, and any `weights`.
#' @return A list of the `log_likelihood` and the fixed `coefficients`; or `NULL` if the likelihood
#'   has no maximum.
#' @noRd
linear_mixed_model <- function(cohort) {
  cohort$values$membership <- cbind("(Intercept)" = rep(1, length(cohort$visits)))
  cohort[c("ids", "rows")] <- list(seq_along(cohort$visits), seq_along(cohort$values$outcome))
  arguments <- list(
    classes = 1L, covariance = "shared", residual = "shared", threads = resolve_threads(),
    control = list(), family = "gaussian"
  )
  model <- mixture_model(arguments, cohort, own = integer())
  inputs <- mixture_inputs(model, cohort, mixture_plan(arguments, model, cohort))
  runs <- finish_from(inputs, numeric(), arguments$threads)
  # Where the intercepts hardly vary, each sign of their correlation with the slopes has a maximum.
  signs <- ifelse(model$table$block == "covariance" & model$table$link == "identity", -1, 1)
  runs <- vctrs::vec_rbind(runs, finish_from(inputs, signs * runs$point[[1]], arguments$threads))
  if (length(best_run(runs)) > 0) {
    list(
      log_likelihood = runs$log_likelihood[best_run(runs)] + likelihood_shift(model, inputs$arrays),
      coefficients = mixture_to_estimates(model, best_solution(runs))[model$table$block == "shared"]
    )
  }
}
