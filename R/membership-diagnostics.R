#' Draws together with their diagnostics
#' @param draws,transitions Arrays of iterations by chains by parameters, and by statistics.
#' @param settings The result of `membership_settings()`.
#' @noRd
diagnosed_run <- function(draws, transitions, settings) {
  diagnostics <- diagnose_draws(draws)
  list(
    draws = draws, transitions = transitions, settings = settings, diagnostics = diagnostics,
    chain_modes = group_chains(draws, diagnostics)
  )
}

#' R-hat and effective sizes
#' @param draws An array of iterations by chains by variables.
#' @return A data frame with a row per variable.
#' @noRd
diagnose_draws <- function(draws) {
  measures <- list(
    rhat = posterior::rhat, ess_bulk = posterior::ess_bulk, ess_tail = posterior::ess_tail
  )
  # posterior warns when it caps an effective size that is far above the number of draws.
  values <- suppressWarnings(lapply(measures, function(measure) apply(draws, 3, measure)))
  data.frame(values, row.names = dimnames(draws)[[3]])
}

#' The worst of each diagnostic, and the number of divergences
#' @param run A run or a fit.
#' @noRd
worst_diagnostics <- function(run) {
  c(
    rhat = max(run$diagnostics$rhat), ess_bulk = min(run$diagnostics$ess_bulk),
    ess_tail = min(run$diagnostics$ess_tail), divergences = sum(run$transitions[, , "divergent__"])
  )
}

#' Whether R-hat and the effective sizes are good enough
#' @param worst The result of `worst_diagnostics()`.
#' @noRd
has_mixed <- function(worst) {
  isTRUE(worst[["rhat"]] < 1.01 && min(worst[c("ess_bulk", "ess_tail")]) >= 400)
}

#' Number the chains by the mode that each settled in
#'
#' Two chains are apart if, for some parameter, one's median is outside the other's 95% interval.
#' Very short chains differ too much by chance for that to mean anything.
#' @inheritParams diagnose_draws
#' @param diagnostics Its result.
#' @noRd
group_chains <- function(draws, diagnostics) {
  suspects <- draws[, , which(diagnostics$rhat > 1.1), drop = FALSE]
  if (dim(draws)[1] < 100 || dim(draws)[2] == 1 || length(suspects) == 0) {
    return(rep(1L, dim(draws)[2]))
  }
  limits <- apply(suspects, 2:3, stats::quantile, c(0.025, 0.5, 0.975))
  outside <- function(a, b) any(limits[2, a, ] < limits[1, b, ], limits[2, a, ] > limits[3, b, ])
  apart <- function(a, b) outside(a, b) || outside(b, a)
  chains <- seq_len(dim(draws)[2])
  distances <- stats::as.dist(outer(chains, chains, Vectorize(apart)))
  stats::cutree(stats::hclust(distances), h = 0.5)
}

#' Sentences on how sampling failed, if it did
#' @param run The result of `summarise_run()`.
#' @noRd
sampling_problems <- function(run) {
  worst <- worst_diagnostics(run)
  groups <- vapply(split(seq_along(run$chain_modes), run$chain_modes), toString, character(1))
  as.character(c(
    if (length(groups) > 1) {
      paste0(
        "The chains settled in different modes (chains ", paste(groups, collapse = " against "),
        "), so pooled summaries describe none of them. Compare them with summary(), keep one ",
        "with select_chains(), or try another number of profiles."
      )
    },
    if (!has_mixed(worst)) {
      sprintf(paste(
        "The largest R-hat is %.3f and the smallest effective size %.0f, where below 1.01 and at",
        "least 400 are needed. Try more `draws`, `control = list(thin = %d)` or fewer profiles."
      ), worst[["rhat"]], min(worst[c("ess_bulk", "ess_tail")]), 5L * run$settings$thin)
    },
    if (worst[["divergences"]] > 0) {
      sprintf(
        "Divergent transitions: %.0f. Try `control = list(acceptance = 0.95)` or narrower priors.",
        worst[["divergences"]]
      )
    }
  ))
}
