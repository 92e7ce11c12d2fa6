#' A family with all that an outcome's scores settle, as src/family_bindings.cpp reads it
#'
#' @param asked The result of `new_family()`.
#' @param scores The scores that are known.
#' @param observed The outcome's `name` and any `levels`.
#' @return A list: the fields of a `Family` (see src/family/family.h); its `name`, `label` and the
#'   reason `why` it was chosen; and the `measure` of its likelihood, which comparable fits share.
#' @noRd
resolve_family <- function(asked, scores, observed) {
  if (!is.null(observed$levels) && asked$name != "ordinal") {
    stop_input(c(
      "{.val {observed$name}} is an ordered factor, so its family must be {.fn ordinal_score}.",
      i = "For another family, give its scores as numbers."
    ))
  }
  family <- list(
    name = asked$name, why = asked$why, levels = observed$levels, latent = TRUE,
    lower = as.double(asked$lower %||% -Inf), upper = as.double(asked$upper %||% Inf),
    censors = FALSE, values = numeric(), link = shift_link(0), measure = "density",
    centre = mean(scores), sd = stats::sd(scores)
  )
  check_in_range(scores, family, observed$name)
  built <- family_builders[[asked$name]](asked, scores, observed)
  replace(family, names(built), built)
}

#' Refuse scores that are outside a family's range
#' @inheritParams resolve_family
#' @param family Its result.
#' @param name The outcome's name.
#' @noRd
check_in_range <- function(scores, family, name) {
  outside <- scores[which(scores < family$lower | scores > family$upper)]
  if (length(outside) > 0) {
    stop_input(c(
      "{.val {name}} has the score {outside[1]}, outside its family's range of {family$lower} to
       {family$upper}.",
      i = "If that is a code for a missing score, make it {.code NA}."
    ))
  }
}

#' The fields in which each family differs from a censored one with no bounds
#' @inheritParams resolve_family
#' @noRd
build_gaussian <- function(asked, scores, observed) {
  limits <- if (isTRUE(is.finite(asked$lower))) {
    sprintf(", with forecasts kept within %g to %g", asked$lower, asked$upper)
  }
  list(latent = FALSE, label = paste0("Gaussian", limits))
}

#' @rdname build_gaussian
#' @noRd
build_censored <- function(asked, scores, observed) {
  bounds <- c(asked$lower, asked$upper)
  reached <- bounds[bounds %in% scores]
  list(
    censors = TRUE, measure = paste(c("density", reached), collapse = " "),
    label = paste("censored at", paste(signif(bounds[is.finite(bounds)]), collapse = " and "))
  )
}

#' @rdname build_gaussian
#' @noRd
build_transformed <- function(asked, scores, observed) {
  ends <- range(if (length(asked$knots) > 1) asked$knots else scores)
  check_in_range(scores, list(lower = ends[1], upper = ends[2]), observed$name)
  margin <- score_margin(scores)
  link <- if (asked$kind == "beta") {
    beta_link(margin, ends)
  } else {
    spline_link(margin, place_knots(asked$knots, margin, ends, observed$name))
  }
  list(lower = ends[1], upper = ends[2], link = link, label = paste("transformed by", link$label))
}

#' @rdname build_gaussian
#' @noRd
build_bounded <- function(asked, scores, observed) {
  margin <- score_margin(scores)
  ends <- c(asked$lower, asked$upper)
  values <- grid_values(margin$values, ends, asked$step) %||% stop_input(c(
    "The scores of {.val {observed$name}} are not on a grid of at most 2,000 equal steps from
     {ends[1]} to {ends[2]}.",
    i = "Round them, or use {.fn censored_score}."
  ))
  link <- spline_link(margin, place_knots(asked$knots, margin, ends, observed$name))
  c(latent_moments(margin), list(
    values = values, link = link, measure = "probability",
    label = sprintf("bounded from %g to %g, with %s", ends[1], ends[2], link$label)
  ))
}

#' @rdname build_gaussian
#' @noRd
build_ordinal <- function(asked, scores, observed) {
  margin <- score_margin(scores)
  values <- margin$values
  check_limit(length(values), 100, paste("ordinal states of", observed$name))
  family <- list(values = values, lower = min(values), upper = max(values), measure = "probability")
  if (length(values) == 2) {
    # Random effects add to the residual variance of one.
    probit <- list(link = shift_link(mean(values)), centre = -1.5 * margin$normal, sd = 1.5)
    return(c(family, probit, label = "binary, with a probit link"))
  }
  c(family, latent_moments(margin), list(
    link = threshold_link(margin, observed$levels %||% signif(values)),
    label = sprintf("ordinal, with %d states", length(values))
  ))
}

family_builders <- list(
  gaussian = build_gaussian,
  censored = build_censored,
  transformed = build_transformed,
  bounded = build_bounded,
  ordinal = build_ordinal
)
