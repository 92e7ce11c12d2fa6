#' The column that serves as time
#' @param fit A growth mixture.
#' @return The name of the first numeric column that changes within people, looking first among the
#'   random effects and then among the class-specific terms; or `NULL`.
#' @noRd
time_column <- function(fit) {
  parts <- fit$cohort$blueprint$parts
  candidates <- c(parts$random$columns, all.vars(fit$arguments$mixture), parts$fixed$columns)
  candidates <- intersect(candidates, c(parts$random$columns, parts$fixed$columns))
  is_number <- function(name) is.numeric(fit$data[[name]]) || inherits(fit$data[[name]], "difftime")
  Find(is_number, setdiff(candidates, fit$cohort$blueprint$constant))
}

#' A column of a fit's data as plain numbers, on its cohort's rows
#' @inheritParams time_column
#' @param name The column's name.
#' @noRd
visit_column <- function(fit, name) {
  as_kind(plain_column(fit$data, name), "number", name)[fit$cohort$rows]
}

#' Each class's mean curve, averaged over the covariates of its members
#'
#' @inheritParams time_column
#' @param time The name of the time column.
#' @param whole_range Whether every curve covers all the times.
#' @return A data frame of `class`, `time`, `estimate`, `lower` and `upper`. By default a curve
#'   covers the times at which the people most likely in its class were seen.
#' @noRd
mean_curves <- function(fit, time, whole_range = FALSE) {
  cohort <- fit$cohort
  times <- visit_column(fit, time)
  grid <- sort(unique(times))
  # A time that the formula treats as a category has no values in between.
  part <- cohort$blueprint$parts$fixed
  factors <- names(Filter(function(form) !is.null(form$levels), part$forms))
  is_category <- time %in% unlist(lapply(part$variables[factors], all.vars))
  grid <- if (is_category) thin_evenly(grid, 40) else seq(min(times), max(times), length.out = 40)

  modal <- largest_column(fit$people$posterior)
  people <- unlist(lapply(split(seq_along(modal), modal), thin_evenly, 300))
  represents <- (tabulate(modal) / tabulate(modal[people]))[modal]
  design <- grid_design(fit, people, time, times, grid)
  weights <- (fit$people$posterior * person_weights(cohort) * represents)[people, , drop = FALSE]
  modal <- modal[cohort$person]
  curves <- lapply(seq_len(ncol(weights)), function(k) {
    average <- matrix(crossprod(weights[, k] / sum(weights[, k]), design), length(grid))
    sd <- sqrt(delta_variance(fit, working_fixed(fit, average), working_positions(fit, k)))
    estimate <- drop(average %*% fixed_by_class(fit)[, k])
    seen <- range(if (any(modal == k) && !whole_range) times[modal == k] else times)
    curve <- data.frame(class = k, time = grid, estimate, normal_interval(estimate, sd, 0.95))
    curve[grid >= seen[1] & grid <= seen[2], ]
  })
  do.call(rbind, curves)
}

#' The fixed design of some people at every time of a grid
#'
#' Other numeric columns that change within people, such as a squared time that was computed
#' beforehand, follow their mean at each time. Categories keep the person's first value.
#'
#' @inheritParams mean_curves
#' @param people Indices of people.
#' @param times,grid The observed times, and those wanted.
#' @return A matrix with a row per person, and a column for each time within each design column.
#' @noRd
grid_design <- function(fit, people, time, times, grid) {
  cohort <- fit$cohort
  part <- cohort$blueprint$parts$fixed
  first <- first_visits(cohort)[people]
  columns <- fitted_columns(fit, list(part))
  bins <- findInterval(times, grid)
  bin_means <- function(x) drop(rowsum(x, bins) / rowsum(rep(1, length(x)), bins))

  frame <- Map(function(x, name) {
    if (name == time) {
      return(rep(grid, each = length(people)))
    }
    varies <- is.numeric(x) && !name %in% cohort$blueprint$constant && length(unique(x)) > 10
    if (!varies || length(unique(bins)) < 2) {
      return(take_rows(x, rep(first, length(grid))))
    }
    trend <- stats::approx(bin_means(times), bin_means(x), grid, rule = 2)$y
    rep(trend, each = length(people))
  }, columns, names(columns))
  visits <- list(rows = seq_len(length(people) * length(grid)))
  matrix(part_value(part, frame, visits), length(people))
}
