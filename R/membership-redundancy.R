#' Whether a profile adds nothing
#'
#' Two profiles duplicate each other in a draw if their state probabilities over the observed visits
#' are within a total variation distance of 0.15, in every item. A profile is nearly empty if its
#' expected weight is under 5%, and under that of 30 people. A spare profile wanders between these,
#' so what counts is whether any of them holds in most draws.
#'
#' @param inputs The result of `membership_inputs()`.
#' @param whitened Relabelled draws, a column each.
#' @return A list of a short `label` and a `note`, or `NULL` if every profile is needed.
#' @noRd
redundant_profiles <- function(inputs, whitened) {
  model <- inputs$model
  if (model$profiles == 1) {
    return(NULL)
  }
  some <- function(x) take_rows(x, thin_evenly(seq_len(nrow(x)), 200))
  draws <- asplit(some(t(whitened)), 1)
  pairs <- utils::combn(model$profiles, 2)
  data <- lapply(inputs$data[c("terms", "covariates")], some)
  membership <- profile_rows(model)$membership
  distances <- vapply(draws, function(draw) {
    by_item <- lapply(seq_along(model$states) - 1L, function(item) {
      c(stats::dist(t(membership_states(model, data$terms, draw, item)), "manhattan"))
    })
    do.call(pmax, by_item) / (2 * nrow(data$terms))
  }, numeric(ncol(pairs)))
  shares <- vapply(draws, function(draw) {
    coefficients <- matrix(draw, ncol = model$profiles)[membership, , drop = FALSE]
    colMeans(softmax(data$covariates %*% coefficients))
  }, numeric(model$profiles))
  found <- rbind(distances < 0.15, shares < min(0.05, 30 / length(inputs$data$visits)))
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
    "In %.0f%% of draws a profile is spare%s: most often, %s. Try fewer profiles.", 100 * spare,
    if (model$survival) ", apart from its hazards" else "", label
  ))
}
