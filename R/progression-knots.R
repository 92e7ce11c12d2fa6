# A spline's knots are laid over the disease times, which in turn depend on the curve. So they are
# first laid over several guesses, and then again over the spline's own until the two agree.

#' The best maxima of a spline, with knots that suit its own disease times
#' @param model A model.
#' @param timelines The exponential curve's timeline, followed by the crude ones.
#' @param exponential The estimate under that curve.
#' @param pilot The result of `pilot_visits()`.
#' @param running The result of `execution()`.
#' @return As from `distinct_maxima()`. Each has its own knots.
#' @noRd
spline_maxima <- function(model, timelines, exponential, pilot, running) {
  on_knots <- function(timeline, ranges) {
    start_on_timeline(timeline, replace(model, "knot_ranges", list(ranges)), pilot)
  }
  # Without curvature the exponential's timeline is arbitrary, and the straightest guess is better.
  guides <- timelines[c(if (exponential$curved) 1, 2, 4)]
  starts <- unlist(recursive = FALSE, lapply(guides, function(timeline) {
    ends <- timeline_ends(timeline)
    list(
      on_knots(timeline, knot_ranges(model, ends, ends[1])),
      on_knots(timeline, knot_ranges(model, ends, NA))
    )
  }))
  if (exponential$curved) {
    # The exponential curve is flat until about five e-fold times before its end.
    ends <- timeline_ends(timelines[[1]])
    onsets <- ends[2] - 5 * exp(exponential$parameters[exponential$model$at$rate[1, ]])
    starts <- c(starts, lapply(timelines[1:3], on_knots, knot_ranges(model, ends, onsets)))
  }
  maxima <- utils::head(maximise_roughly(starts, pilot, running), 3)

  settled <- list()
  for (round in 1:4) {
    own <- lapply(maxima, fitted_timeline, pilot, running)
    wanted <- Map(own_knot_ranges, maxima, own)
    suit <- mapply(knots_suit, maxima, wanted) | round == 4
    settled <- c(settled, maxima[suit])
    if (all(suit)) break
    maxima <- maximise_roughly(Map(on_knots, own[!suit], wanted[!suit]), pilot, running)
  }
  distinct_maxima(settled)
}

#' The span of all but the most extreme of a timeline's disease times
#' @param timeline A timeline.
#' @noRd
timeline_ends <- function(timeline) {
  stats::quantile(timeline$time, c(0.005, 0.998), names = FALSE) + c(-0.01, 0.01)
}

#' Where each outcome's spline starts to move, and where it becomes straight
#' @param model A model.
#' @param ends The result of `timeline_ends()`.
#' @param onsets For each outcome, the time until which it is flat; or `NA` if it is already moving
#'   at the first end, so that the spline's flat start must come before that.
#' @return A matrix of two rows and a column per outcome, in scaled disease time.
#' @noRd
knot_ranges <- function(model, ends, onsets) {
  onsets <- pmin(pmax(onsets, ends[1]), ends[2] - 0.2 * diff(ends))
  before <- ends[1] - 1.5 * diff(ends) / (model$slopes - 1)
  rbind(rep_len(replace(onsets, is.na(onsets), before), length(model$outcomes)), ends[2])
}

#' @describeIn knot_ranges Those that a spline's own timeline calls for.
#' @param maximum An estimate.
#' @param timeline Its timeline.
#' @noRd
own_knot_ranges <- function(maximum, timeline) {
  ends <- timeline_ends(timeline)
  laid <- maximum$model$knot_ranges
  early <- laid[1, ] < ends[1] - 0.5 * (laid[2, ] - laid[1, ]) / (maximum$model$slopes + 0.5)
  knot_ranges(maximum$model, ends, replace(laid[1, ], early, NA))
}

#' @describeIn knot_ranges Whether a spline's knots are within one interval of those `wanted`.
#' @noRd
knots_suit <- function(maximum, wanted) {
  spacing <- (wanted[2, ] - wanted[1, ]) / (maximum$model$slopes + 0.5)
  all(t(abs(maximum$model$knot_ranges - wanted)) < spacing)
}
