#' Whether a profile adds nothing
#'
#' Two profiles duplicate each other in a draw if their state probabilities over the observed visits
#' are within a total variation distance of 0.15. A profile is nearly empty if its expected weight
#' is under 5%, and under that of 30 people. A spare profile wanders between these, so what
#' counts is whether any of them holds in most draws.
#'
#' @param problem The result of `membership_problem()`.
#' @param whitened Relabelled draws, a column each.
#' @return A list of a short `label` and a `note`, or `NULL` if every profile is needed.
#' @noRd
redundant_profiles <- function(problem, whitened) {
  model <- problem$model
  if (model$profiles == 1) {
    return(NULL)
  }
  some <- function(x) take_rows(x, thin_evenly(seq_len(nrow(x)), 200))
  draws <- asplit(some(t(whitened)), 1)
  pairs <- utils::combn(model$profiles, 2)
  data <- lapply(problem$data[c("terms", "covariates")], some)
  distances <- vapply(draws, profile_distances, numeric(ncol(pairs)), model, data$terms)
  shares <- vapply(draws, mean_weights, numeric(model$profiles), model, data$covariates)
  found <- rbind(distances < 0.15, shares < min(0.05, 30 / length(problem$data$visits)))
  spare <- mean(colSums(found) > 0)
  if (spare <= 0.5) {
    return(NULL)
  }
  labels <- c(
    sprintf("%d and %d are duplicates", pairs[1, ], pairs[2, ]),
    sprintf("%d is nearly empty", seq_len(model$profiles))
  )
  often <- rowSums(found)
  leading <- order(often, decreasing = TRUE)[1:2]
  label <- paste(labels[leading[often[leading] >= max(often) / 2]], collapse = ", or ")
  list(label = label, note = sprintf(
    "In %.0f%% of draws a profile is spare: most often, %s. Try fewer profiles.", 100 * spare, label
  ))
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
  colMeans(softmax(covariates %*% matrix(coefficients, ncol = model$profiles)))
}
