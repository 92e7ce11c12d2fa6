#' The rows of a parameter table that the outcomes' links take
#' @param families The result of `resolve_families()`.
#' @noRd
link_blocks <- function(families) {
  Map(function(family, k) {
    scale <- if (family$link$kind == "beta") "log" else "identity"
    parameter_block("link", family$link$names, outcome = k, link = scale, linear = FALSE)
  }, families, seq_along(families))
}

#' @describeIn link_blocks For each outcome, whether its score is other than Gaussian.
#' @noRd
is_latent <- function(families) {
  vapply(families, `[[`, logical(1), "latent")
}

#' @describeIn link_blocks Whether any is.
#' @noRd
has_latent_scale <- function(families) {
  any(is_latent(families))
}

#' @describeIn link_blocks Whether any forecast differs from that on the latent scale.
#' @noRd
has_score_scale <- function(families) {
  has_latent_scale(families) || any(is.finite(vapply(families, `[[`, numeric(1), "lower")))
}

#' @describeIn link_blocks For each outcome, whether it has two values, which leave no unit.
#' @noRd
is_binary <- function(families) {
  vapply(families, function(family) length(family$values) == 2, logical(1))
}

#' @describeIn link_blocks A matrix of `scores` as latent points, for scaling and for starts.
#' @noRd
stand_in_scores <- function(families, scores) {
  for (k in which(is_latent(families))) {
    scores[, k] <- family_stand_ins(families[[k]], scores[, k])
  }
  scores
}

#' @describeIn link_blocks Refuse new `scores` that are outside a range that the user gave, or that
#'   a link does not reach. One past a range that was only observed counts as at its end.
#' @noRd
check_new_scores <- function(families, scores) {
  for (k in seq_along(families)) {
    family <- families[[k]]
    if (is.null(family$why) && family$name != "ordinal") {
      check_in_range(scores[, k], family, names(families)[k])
    }
  }
}

#' Refuse to compare likelihoods that are not of the same kind
#' @param fits A list of checked likelihood fits of the same outcomes.
#' @noRd
check_same_measure <- function(fits) {
  field <- function(fit, name) {
    families <- fit$model$families
    toString(vapply(families[order(names(families))], `[[`, character(1), name))
  }
  if (length(unique(vapply(fits, field, character(1), "measure"))) > 1) {
    names <- unique(vapply(fits, field, character(1), "name"))
    stop_input(c(
      "These fits' families ({names}) take different scores as exact, so their likelihoods cannot
       be compared.",
      i = "Gaussian fits compare with transformed ones, and bounded fits with ordinal ones.
           Otherwise compare their residuals or forecasts."
    ))
  }
}

#' Whether two fits' scores have the same families, as they must for one to be nested in the other
#' @param fit,other Checked likelihood fits.
#' @noRd
has_same_families <- function(fit, other) {
  form <- function(x) {
    lapply(x$model$families[order(names(x$model$families))], function(family) {
      if (family$latent) family[c("name", "measure", "values", "link")]
    })
  }
  isTRUE(all.equal(form(fit), form(other)))
}
