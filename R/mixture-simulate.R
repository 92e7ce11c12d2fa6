#' @export
draw_scores.growth_mixture <- function(fit, cohort, nsim, seed) { # nolint: object_name_linter.
  inputs <- mixture_inputs(fit$model, cohort, fit$plan)
  how <- execution(resolve_threads())
  outcomes <- mixture_simulate(inputs, mixture_point(fit), integer(), nsim, seed, how)
  lapply(seq_len(nsim), function(j) outcomes[, j, drop = FALSE])
}
