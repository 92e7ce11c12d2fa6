#' The time against which to draw a growth mixture
#' @param fit A growth mixture.
#' @param time The name of a column that the model reads, or `NULL` for the fit's own time.
#' @return As from `time_axis()`.
#' @noRd
mixture_axis <- function(fit, time) {
  blueprint <- fit$cohort$blueprint
  if (is.null(time)) {
    if (is.null(blueprint$time$column)) stop_unclear_time(blueprint$time$candidates)
    return(blueprint$time)
  }
  if (!check_name(time) %in% part_columns(blueprint$parts[c("fixed", "random", "time")])) {
    stop_input(c(
      "{.arg time} must name a column that the model reads, not {.val {time}}.",
      i = "If the formula's terms are functions of it, give it as {.arg time} to {.fn update}."
    ))
  }
  time_axis(time, blueprint$parts["fixed"], fitted_columns(fit), blueprint$constant)
}

#' Each visit's place on a time axis
#' @inheritParams mixture_axis
#' @param axis Its result.
#' @noRd
axis_times <- function(fit, axis) {
  as.double(fitted_columns(fit, names = axis$column)[[1]]) - axis_origins(fit, axis)
}

#' @describeIn axis_times The time from which each visit's is counted.
#' @noRd
axis_origins <- function(fit, axis) {
  if (is.null(axis$origin)) {
    return(numeric(length(fit$cohort$rows)))
  }
  as.double(fitted_columns(fit, names = axis$origin)[[1]])
}

#' The points of the classes' curves that a fit prints, or `NULL` if it has no time
#' @inheritParams axis_times
#' @noRd
printed_class_curves <- function(fit) {
  axis <- fit$cohort$blueprint$time
  if (!is.null(axis$column)) {
    curves <- stack_outcomes(fit, function(view) mean_curves(view, axis, briefly = TRUE))
    classes <- if (count_classes(fit) > 1) paste0(", class", curves$class)
    data.frame(label = paste0(curves$measure, classes), curves[c("time", "estimate")])
  }
}

#' Each class's mean curve of the outcome in view, averaged over the covariates of its members
#'
#' @inheritParams axis_times
#' @param whole_range Whether every curve covers all the times.
#' @param scale As for `predict()`.
#' @param briefly Whether a few times will do, with no intervals.
#' @return A data frame of `class`, `time`, `estimate`, `lower` and `upper`. By default a curve
#'   covers the times at which the people most likely in its class were seen.
#' @noRd
mean_curves <- function(fit, axis, whole_range = FALSE, scale = "score", briefly = FALSE) {
  cohort <- fit$cohort
  times <- axis_times(fit, axis)
  grid <- curve_times(times, 40, cohort$blueprint$parts$fixed, axis)
  if (briefly) grid <- shown_times(axis, printed_times(shown_times(axis, grid)), back = TRUE)
  modal <- largest_column(fit$people$posterior)
  sample <- representatives(fit, modal, axis, times)
  people <- sample$people
  points <- grid_points(cohort$person, times, people, grid)
  weights <- sample$weights
  parts <- cohort$blueprint$parts[c("fixed", "random")]
  designs <- lapply(parts, grid_design, fit, axis, times, points)
  average <- function(values, k) {
    matrix(crossprod(proportions(weights[, k]), matrix(values, length(people))), length(grid))
  }
  classes <- seq_len(ncol(weights))
  family <- fit$model$families[viewed_outcome(fit)]
  mapped <- on_score_scale(fit, scale) && has_score_scale(family)
  if (fit$model$serial == "brownian") {
    designs$time <- grid_design(cohort$blueprint$parts$time, fit, axis, times, points)
  }
  if (mapped && !is.null(cohort$values$level)) {
    # A mean score depends on the residual variance, which is that of each person's nearest visit.
    designs$level <- cohort$values$level[points$nearest]
  }
  rows <- lapply(classes, function(k) list(values = list(fixed = average(designs$fixed, k))))
  compute <- function(x) {
    scores <- if (mapped) class_scores(x, list(values = designs))
    vapply(classes, function(k) {
      if (mapped) c(average(scores[, k], k)) else class_means(x, rows[[k]])[, k]
    }, grid)
  }
  found <- list(estimate = matrix(compute(fit), length(grid)))
  if (!briefly) {
    sds <- matrix(estimate_errors(fit, compute), length(grid))
    found <- c(found, curve_interval(fit, found$estimate, sds, mapped))
  }
  modal <- modal[cohort$person]
  curves <- lapply(classes, function(k) {
    seen <- range(if (any(modal == k) && !whole_range) times[modal == k] else times)
    own <- lapply(found, function(x) x[, k])
    curve <- data.frame(class = k, time = shown_times(axis, grid), own)
    curve[!is_later(seen[1], grid) & !is_later(grid, seen[2]), ]
  })
  do.call(rbind, curves)
}

#' The people over whom curves are averaged
#'
#' The members of a large class are sorted by their mean, and one stands for each slice of them.
#' @inheritParams grid_design
#' @param modal Each person's most likely class.
#' @return A list: the `people`, and the `weights` in each class of those whom they stand for.
#' @noRd
representatives <- function(fit, modal, axis, times) {
  most <- if (has_latent_scale(fit$model$families)) 100 else 1000
  everybody <- seq_along(modal)
  weights <- person_weights(fit$cohort)
  if (max(tabulate(modal)) <= most) {
    return(list(people = everybody, weights = fit$people$posterior * weights))
  }
  fixed <- fit$cohort$blueprint$parts$fixed
  points <- grid_points(fit$cohort$person, times, everybody, stats::median(times))
  design <- grid_design(fixed, fit, axis, times, points)
  means <- class_means(fit, list(values = list(fixed = design)))[cbind(everybody, modal)]
  sorted <- order(modal, means)
  shares <- stats::ave(weights[sorted], modal[sorted], FUN = function(x) {
    (cumsum(x) - x / 2) / sum(x)
  })
  slices <- vctrs::vec_identify_runs(cbind(modal[sorted], floor(most * shares)))
  sizes <- tabulate(slices)
  list(
    people = sorted[cumsum(sizes) - (sizes - seq_along(sizes) %% 2) %/% 2],
    weights = rowsum((fit$people$posterior * weights)[sorted, , drop = FALSE], slices)
  )
}

#' @describeIn mean_curves Their 95% limits, from `estimates` and `sds` that may be `mapped` to
#'   scores.
#' @noRd
curve_interval <- function(fit, estimates, sds, mapped) {
  z <- interval_reach(fit, 0.95)
  if (mapped) {
    mean_score_interval(fit, estimates, sds, z, viewed_outcome(fit))
  } else {
    normal_interval(estimates, sds, z)
  }
}

#' A design of some people at every time of a grid
#'
#' Functions of time follow it. Anything else is as at the person's nearest visit, from which a
#' measurement that changes within people moves as the cohort's mean does.
#'
#' @inheritParams mean_curves
#' @param part The design's part.
#' @param times The observed times.
#' @param points The result of `grid_points()`.
#' @return A matrix with a row for each of those.
#' @noRd
grid_design <- function(part, fit, axis, times, points) {
  cohort <- fit$cohort
  nearest <- points$nearest
  columns <- fitted_columns(fit, c(cohort$blueprint$parts[c("fixed", "random")], list(part)))
  moments <- points$time + axis_origins(fit, axis)[first_visits(cohort)[cohort$person[nearest]]]
  frame <- Map(function(x, name) {
    if (name == axis$column) {
      return(moments)
    }
    varies <- is.numeric(x) && !name %in% cohort$blueprint$constant && length(unique(x)) > 10
    if (varies) moved_values(x, cohort, times, nearest, points$time) else take_rows(x, nearest)
  }, columns, names(columns))
  frame <- move_in_time(frame, moments, axis)
  part_value(part, frame, list(rows = seq_along(nearest)))
}

#' @describeIn grid_design A measurement `x` of a `cohort`, moved from the `nearest` visits to the
#'   times `wanted`.
#' @noRd
moved_values <- function(x, cohort, times, nearest, wanted) {
  changes <- change_from_first(cbind(times, x), cohort)
  slope <- sum(changes[, 1] * changes[, 2]) / sum(changes[, 1]^2)
  # A second clock, such as age beside the time in the study, keeps step with the first.
  if (isTRUE(sum((changes[, 2] - slope * changes[, 1])^2) < 0.05 * sum(changes[, 2]^2))) {
    return(x[nearest] + slope * (wanted - times[nearest]))
  }
  bins <- findInterval(times, stats::quantile(times, 1:9 / 10, names = FALSE), left.open = TRUE)
  if (length(unique(bins)) < 2) {
    return(x[nearest])
  }
  bin_means <- function(x) drop(rowsum(x, bins) / rowsum(rep(1, length(x)), bins))
  trend <- stats::approxfun(bin_means(times), bin_means(x), rule = 2)
  # A term such as a logarithm may not exist outside the values seen.
  pmin(pmax(x[nearest] + trend(wanted) - trend(times[nearest]), min(x)), max(x))
}

#' Some people at every time of a grid
#' @param person,times Those of each visit.
#' @param people Indices of people.
#' @param grid The times wanted.
#' @return For each person within each time: that `time`, and their `nearest` visit.
#' @noRd
grid_points <- function(person, times, people, grid) {
  # On one line, people lie further apart than any two times.
  width <- max(diff(range(times, grid)), 1e-300)
  place <- function(who, when) 3 * who + (when - times[1]) / width
  visits <- order(person, times)
  places <- place(person, times)[visits]
  halfway <- (places[-1] + places[-length(places)]) / 2
  time <- rep(grid, each = length(people))
  list(time = time, nearest = visits[findInterval(place(people, time), halfway) + 1])
}
