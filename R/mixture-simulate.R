#' @export
draw_scores.growth_mixture <- function(fit, cohort, nsim, seed) { # nolint: object_name_linter.
  inputs <- mixture_inputs(fit$model, cohort, fit$plan)
  outcomes <- mixture_simulate(inputs, mixture_point(fit), nsim, seed, execution(resolve_threads()))
  lapply(seq_len(nsim), function(j) outcomes[, j, drop = FALSE])
}
