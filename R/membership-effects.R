#' Effects of covariates on closeness to each profile
#'
#' For each covariate and pair of profiles, the change in the log of the ratio of their expected
#' weights, per unit of the covariate. A positive effect moves people toward `profile` and away from
#' `versus`.
#'
#' @param fit A fit from [mixed_membership()], with covariates and two or more profiles.
#' @param level The probability of the central credible intervals.
#' @return A data frame: `term`, `profile`, `versus`, the posterior mean `estimate`, `sd`, `lower`,
#'   `upper`, and `excludes_zero`, which says whether the interval does.
#' @examples
#' \donttest{
#' fit <- mixed_membership(
#'   diagnosis ~ age, simulated_community, "id",
#'   profiles = 3, membership = ~ white + apoe4, chains = 2, seed = 1
#' )
#' membership_effects(fit)
#' }
#' @family mixed membership
#' @concept membership
#' @export
membership_effects <- function(fit, level = 0.95) {
  fit <- warn_if_modes_differ(check_fit(fit, "mixed_membership"))
  model <- fit$model
  if (model$covariates < 2) {
    stop_input("Effects need two or more profiles, and covariates in {.arg membership}.")
  }
  pairs <- utils::combn(model$profiles, 2)
  table <- data.frame(
    term = rep(model$covariate_names[-1], each = ncol(pairs)),
    profile = pairs[1, ], versus = pairs[2, ]
  )
  draws <- as.matrix(fit)
  of <- function(k) unname(draws[, sprintf("membership[%s,%d]", table$term, k), drop = FALSE])
  contrasts <- of(table$profile) - of(table$versus)
  table <- data.frame(
    table,
    estimate = colMeans(contrasts), sd = apply(contrasts, 2, stats::sd),
    draw_intervals(contrasts, check_level(level))
  )
  table$excludes_zero <- table$lower > 0 | table$upper < 0
  new_estimates(table, "membership_effects", level)
}
