#' @export
draw_scores.growth_mixture <- function(fit, cohort, nsim, seed) { # nolint: object_name_linter.
  draw_in_classes(fit, cohort, integer(), nsim, seed, resolve_threads())
}

#' Latent draws as from `draw_scores()`, which are missing wherever the cohort's scores are
#' @inheritParams draw_scores
#' @param classes Each person's class, or none to draw those too.
#' @param threads A checked thread count.
#' @noRd
draw_in_classes <- function(fit, cohort, classes, nsim, seed, threads) {
  inputs <- mixture_inputs(fit$model, cohort, fit$plan)
  drawn <-
    mixture_simulate(inputs, mixture_point(fit), classes - 1L, nsim, seed, execution(threads))
  missing <- which(is.na(cohort$values$outcome))
  lapply(seq_len(nsim), function(j) {
    `colnames<-`(replace(class_columns(drawn, j, nsim), missing, NA), names(fit$model$families))
  })
}
