# A link is a list: its `kind` and the fields that C++ reads for that; its coordinates' `start`; the
# `names` of its coefficients; and a `label`. It starts as the map that makes the scores normal.

#' The distribution of an outcome over all visits
#' @param scores The scores that are known.
#' @return A list: the distinct `values`; the `cuts` halfway between them, the share `below` each
#'   and its `normal` quantile; and the two `anchors` among those, near the 10th and 90th centiles.
#' @noRd
score_margin <- function(scores) {
  tally <- vctrs::vec_count(scores, sort = "key")
  below <- utils::head(cumsum(tally$count), -1) / length(scores)
  anchors <- c(which.min(abs(below - 0.1)), which.min(abs(below - 0.9)))
  list(
    values = tally$key, cuts = tally$key[-1] - diff(tally$key) / 2, below = below,
    normal = stats::qnorm(below), anchors = distinct_pair(anchors, length(below))
  )
}

#' @describeIn score_margin Two positions among `count`, moved apart if they are the same.
#' @noRd
distinct_pair <- function(pair, count) {
  if (pair[1] < pair[2]) pair else pmin(pair[1], count - 1) + 0:1
}

#' @describeIn score_margin The `centre` and `sd` of a normal scale that keeps those anchors.
#' @noRd
latent_moments <- function(margin) {
  sd <- diff(margin$cuts[margin$anchors]) / diff(margin$normal[margin$anchors])
  list(centre = margin$cuts[margin$anchors[1]] - sd * margin$normal[margin$anchors[1]], sd = sd)
}

#' The links
#' @param origin The score that is zero on the latent scale.
#' @param margin The result of `score_margin()`.
#' @param knots All of a cubic spline's knots.
#' @param ends The range of the scores.
#' @param states The labels of the distinct scores.
#' @noRd
shift_link <- function(origin) {
  list(kind = "shift", origin = origin, start = numeric(), names = character())
}

#' @rdname shift_link
#' @noRd
spline_link <- function(margin, knots) {
  repeated <- knots[c(1, 1, 1, seq_along(knots), rep(length(knots), 3))]
  # A spline with these as its coefficients is the identity.
  places <- rowMeans(stats::embed(repeated[-c(1, length(repeated))], 3))
  nearest <- vapply(margin$cuts[margin$anchors], function(x) which.min(abs(places - x)), 1L)
  anchors <- distinct_pair(nearest, length(places))
  normal <- stats::approx(margin$cuts, margin$normal, places, rule = 2)$y
  # The straight part keeps every rise above zero.
  shape <- normal + 0.3 * (places - places[1]) / diff(range(places))
  link <- anchored_spline(repeated, places, shape, anchors, paste0("link:", seq_along(places)))
  c(link, label = paste("a spline link with knots at", toString(signif(knots, 3))))
}

#' @rdname shift_link
#' @noRd
threshold_link <- function(margin, states) {
  cuts <- margin$cuts
  names <- sprintf("threshold:%s|%s", states[-length(states)], states[-1])
  knots <- c(cuts[1], cuts, cuts[length(cuts)])
  link <- anchored_spline(knots, cuts, margin$normal, margin$anchors, names)
  c(link, list(held = rlang::set_names(cuts, names)[margin$anchors]))
}

#' @rdname shift_link
#' @noRd
beta_link <- function(margin, ends) {
  list(
    kind = "beta", range = ends + c(-0.5, 0.5), anchors = margin$cuts[margin$anchors],
    start = c(0, 0), names = c("link:shape1", "link:shape2"), label = "a beta link"
  )
}

#' A spline link, of any degree
#' @param knots With the ends repeated.
#' @param places The score that goes with each coefficient.
#' @param shape The first coefficients, on any scale.
#' @param anchors The two coefficients that stay at their places.
#' @param names Those of all the coefficients.
#' @noRd
anchored_spline <- function(knots, places, shape, anchors, names) {
  unit <- diff(places[anchors]) / diff(shape[anchors])
  list(
    kind = "spline", knots = knots, low = anchors[1], high = anchors[2],
    coefficients = places[anchors[1]] + unit * (shape - shape[anchors[1]]),
    reference = anchors[1] - 1 + which.max(diff(shape[anchors[1]:anchors[2]])),
    start = rep(1, length(places) - 2), names = names[-anchors]
  )
}

#' A spline's knots
#'
#' Knots at the scores' quantiles would tie, and would leave a long tail without any. So they are
#' at the quantiles of a blend, in which each distinct value also counts once. A heap at an end
#' draws none, since nothing there could determine the spline.
#'
#' @inheritParams shift_link
#' @param knots The user's argument.
#' @param name The outcome's name.
#' @noRd
place_knots <- function(knots, margin, ends, name) {
  distinct <- length(margin$values)
  count <- if (length(knots) > 1) length(knots) else knots %||% max(min(6, distinct %/% 2 - 1), 2)
  if (count + 3 > distinct) {
    stop_input(c(
      "{.val {name}} has {distinct} distinct values, too few for a spline with {count} knots.",
      i = "Use {.fn ordinal_score}{if (distinct > 4) ', or fewer `knots`' else ''}."
    ))
  }
  if (length(knots) > 1) {
    return(as.double(knots))
  }
  to_unit <- function(x) (x - x[1]) / diff(range(x))
  blend <- (to_unit(margin$below) + to_unit(seq_along(margin$below))) / 2
  c(ends[1], stats::approx(blend, margin$cuts, seq_len(count - 2) / (count - 1))$y, ends[2])
}
