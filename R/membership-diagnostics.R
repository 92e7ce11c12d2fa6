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
#' @inheritParams diagnose_draws
#' @param diagnostics Its result.
#' @noRd
group_chains <- function(draws, diagnostics) {
  suspects <- draws[, , which(diagnostics$rhat > 1.1), drop = FALSE]
  if (dim(draws)[2] == 1 || length(suspects) == 0) {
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
        "), so pooled summaries describe none of them. Compare them with summary() and ",
        "plot(type = \"trace\"), and try fewer profiles."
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

#' Profiles that add nothing
#'
#' Two profiles duplicate each other in a draw if their state probabilities over the observed visits
#' are within a total variation distance of 0.1. A profile is empty in a draw if it has under 2% of
#' the expected weight. Either is reported if it holds in most draws.
#'
#' @param problem The result of `membership_problem()`.
#' @param whitened Relabelled draws, a column each.
#' @return A data frame with a short `label` and a `note` for each finding.
#' @noRd
redundant_profiles <- function(problem, whitened) {
  model <- problem$model
  if (model$profiles == 1) {
    return(data.frame(label = character(), note = character()))
  }
  some <- function(x) x[thin_people(seq_len(nrow(x)), 200), , drop = FALSE]
  draws <- asplit(some(t(whitened)), 1)
  pairs <- utils::combn(model$profiles, 2)
  data <- lapply(problem$data[c("terms", "covariates")], some)
  distances <- vapply(draws, profile_distances, numeric(ncol(pairs)), model, data$terms)
  shares <- vapply(draws, mean_weights, numeric(model$profiles), model, data$covariates)
  alike <- pairs[, rowMeans(rbind(distances) < 0.1) > 0.5, drop = FALSE]
  empty <- which(rowMeans(shares < 0.02) > 0.5)
  data.frame(
    label = c(sprintf("%d and %d alike", alike[1, ], alike[2, ]), sprintf("%d empty", empty)),
    note = c(
      sprintf("Profiles %d and %d duplicate each other. Try fewer.", alike[1, ], alike[2, ]),
      sprintf("Profile %d has under 2%% of the weight. Try fewer profiles.", empty)
    )
  )
}

#' The mean total variation distance between each pair of profiles, in the order of `combn()`
#' @inheritParams threshold_logits
#' @noRd
profile_distances <- function(parameters, model, terms) {
  above <- matrix(stats::plogis(threshold_logits(parameters, model, terms)), ncol = model$profiles)
  edge <- matrix(0, nrow(terms), model$profiles)
  chances <- rbind(edge + 1, above) - rbind(above, edge)
  as.vector(stats::dist(t(chances), "manhattan")) / (2 * nrow(terms))
}

#' Each profile's expected weight, averaged over people
#' @inheritParams threshold_logits
#' @param covariates The membership design.
#' @noRd
mean_weights <- function(parameters, model, covariates) {
  coefficients <- matrix(parameters, ncol = model$profiles)[parameter_rows(model)$membership, ]
  logs <- covariates %*% matrix(coefficients, ncol = model$profiles)
  weights <- exp(logs - logs[cbind(seq_len(nrow(logs)), max.col(logs, "first"))])
  colMeans(weights / rowSums(weights))
}
