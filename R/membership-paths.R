# With persistence, the chance of a state depends on the visits that led to it. So a prediction
# follows a path of visits at the usual spacing: from the last state seen, or else from the usual
# entry.

#' The paths to some of a cohort's rows, as the C++ code reads them
#' @param fit A fit of one item.
#' @param cohort A cohort, which has states only if they are to be used.
#' @param rows Its rows.
#' @return A list: each path's number of `visits` and first `state`, and its visits' `times` and
#'   `terms`.
#' @noRd
visit_paths <- function(fit, cohort, rows) {
  design <- cohort$values$trajectory[, -1, drop = FALSE]
  times <- as.double(cohort$values$time)
  paths <- list(
    visits = rep(1L, length(rows)), state = rep(-1L, length(rows)), times = times[rows],
    terms = take_rows(design, rows)
  )
  if (!fit$model$persistent) {
    return(paths)
  }
  columns <- cohort$columns %||% fitted_columns(fit)
  start <- path_starts(fit, cohort, columns, rows)
  known <- !is.na(start$row)
  spacing <- fit$model$usual_spacing
  length <- pmax(paths$times - start$time, 0)
  # From a state the steps are even. From entry the first takes what is left over.
  steps <- ifelse(known, pmax(round(length / spacing), 1), ceiling(length / spacing))
  check_limit(max(steps), 1000, "usual spacings between a prediction and the start of its path")
  owner <- rep(seq_along(rows), steps + 1)
  back <- steps[owner] + 1 - sequence(steps + 1)
  at <-
    paths$times[owner] - pmin(back * ifelse(known, length / steps, spacing)[owner], length[owner])

  source <- ifelse(back == 0, rows[owner], ifelse(back == steps[owner], start$row[owner], NA))
  terms <- take_rows(design, source)
  new <- which(is.na(source))
  if (length(new) > 0) {
    visits <- rows_at_times(columns, rows[owner[new]], at[new], cohort)
    visits <- accept_data(visits, names(visits), copies = TRUE)
    read <- suppressMessages(read_newdata(cohort$blueprint, visits, "trajectory", need_id = FALSE))
    terms[new, ] <- to_data_rows(read, read$values$trajectory)[, -1]
  }
  list(visits = as.integer(steps + 1), state = start$state, times = at, terms = terms)
}

#' @describeIn visit_paths Each path's first `time`, and its `row` and `state` if it starts from
#'   one.
#' @param columns The cohort's cleaned columns.
#' @noRd
path_starts <- function(fit, cohort, columns, rows) {
  origin <- cohort$blueprint$time$origin
  entry <- overview(fit)$entry + if (is.null(origin)) 0 else as.double(columns[[origin]])[rows]
  start <- list(
    time = rep_len(entry, length(rows)), row = rep(NA_integer_, length(rows)),
    state = rep(-1L, length(rows))
  )
  if (is.null(cohort$values$outcome)) {
    return(start)
  }
  item <- shown_item(fit$model)
  codes <- state_codes(cohort)[, item]
  times <- as.double(cohort$values$time)
  last <- last_seen_rows(cohort)[rows, item]
  # A first state that was seen is a first visit, as it is in the likelihood.
  start$time[!is.na(codes[rows])] <- Inf
  list(
    time = ifelse(is.na(last), start$time, times[last]), row = last,
    state = replace(codes[last] - 1L, is.na(last), -1L)
  )
}

#' The median time of a first visit, counted from each person's origin if they have one
#' @param fit A fit with its people.
#' @noRd
usual_entry <- function(fit) {
  origin <- fit$cohort$blueprint$time$origin
  since <- as.double(fit$cohort$values$time)
  if (!is.null(origin)) since <- since - as.double(fitted_columns(fit)[[origin]])
  stats::median(since[first_visits(fit$cohort)])
}

#' How far some people's weights spread about their means: see src/membership/curves.cpp
#' @inheritParams weight_posterior
#' @return A row per draw and a column per person, or `NULL` if it does not matter.
#' @noRd
weight_spread <- function(fit, data, people, draws) {
  model <- fit$model
  if (model$persistent && model$profiles > 1) {
    concentrations <- lapply(seq_len(model$profiles), function(k) {
      coefficients <- take_rows(draws, block_rows(model$table, "membership", k))
      exp(take_rows(data$covariates, people) %*% coefficients)
    })
    t(1 + Reduce(`+`, concentrations) + data$visits[people])^-0.5
  }
}

#' A sentence on the visits that a fit's curves assume, if it has persistence
#' @param fit A fit.
#' @noRd
path_sentence <- function(fit) {
  if (fit$model$persistent) {
    sprintf(
      "Curves are for somebody first seen at %s %s, and then every %s.",
      axis_label(fit$cohort$blueprint$time), format_number(overview(fit)$entry),
      format_number(fit$model$usual_spacing)
    )
  }
}
