#' Posterior predictive check of a mixed membership fit
#'
#' Compares a statistic of the real cohort with its distribution over cohorts replicated as by
#' [simulate.mixed_membership()]. A p-value near 0 or 1 says that the model misses that feature.
#'
#' @param fit A fit from [mixed_membership()].
#' @param statistic A function that takes a cohort's data frame and returns one or more numbers,
#'   which may be named. The default counts the people ever seen in a middle state or, if there are
#'   only two states, in the end state. It adds up the counts of several items.
#' @param replicates The number of replicated cohorts.
#' @inheritParams simulate.mixed_membership
#' @param x A predictive check.
#' @return A list with `print()` and `plot()` methods: the `observed` statistics; `replicated`, a
#'   matrix with a row per replicate; and each `p_value`, the share of replicates above the observed
#'   value, with ties counted as half.
#' @examples
#' fit <- mixed_membership(diagnosis ~ age, simulated_community, "id", profiles = 1, seed = 1)
#' check <- predictive_check(fit, replicates = 200, seed = 1)
#' check
#' plot(check)
#' predictive_check(fit, function(cohort) c(visits = nrow(cohort)), replicates = 200, seed = 1)
#' @family mixed membership
#' @concept membership
#' @export
predictive_check <- function(fit, statistic = NULL, replicates = 1000, seed = NULL,
                             stop_at_end = NULL, data = NULL) {
  fit <- warn_if_modes_differ(check_fit(fit, "mixed_membership"))
  template <- fitted_template(fit, data)
  statistic <- statistic %||% ever_in_middle(fit, template)
  if (!is.function(statistic)) stop_input("{.arg statistic} must be a function of a data frame.")
  seed <- resolve_seed(seed)
  if (template$reduced) statistic <- insist_on_columns(statistic)
  values <- fit$cohort$values
  states <- decode_states(overview(fit)$codes, state_codes(fit$cohort))
  real <- fill_template(template, rep(TRUE, length(fit$cohort$rows)), states, values)
  observed <- with_fixed_seed(seed, statistic(real))
  checked <- function(value) {
    numbers <- (is.numeric(value) || is.logical(value)) && !anyNA(value)
    if (!numbers || length(value) != max(1, length(observed))) {
      stop_input("{.arg statistic} must give as many numbers for every cohort, and none missing.")
    }
    as.double(value)
  }
  labels <- rlang::names2(observed)
  labels <- make.unique(replace(labels, labels == "", "statistic"))
  observed <- stats::setNames(checked(observed), labels)
  replicated <- do.call(rbind, map_replicates(
    fit, template, check_count(replicates), seed, stop_at_end,
    function(cohort) checked(statistic(cohort))
  ))
  colnames(replicated) <- labels
  reference <- rep(observed, each = replicates)
  p_value <- colMeans((replicated > reference) + (replicated == reference) / 2)
  new_result(
    list(observed = observed, replicated = replicated, p_value = p_value), "predictive_check"
  )
}

#' A statistic that gets an error, and not `NULL`, from a column that a saved fit has let go
#' @inheritParams predictive_check
#' @noRd
insist_on_columns <- function(statistic) {
  force(statistic)
  function(cohort) {
    statistic(structure(cohort, class = c("reduced_cohort", class(cohort)), cogtraj_reduced = TRUE))
  }
}

#' @export
`[[.reduced_cohort` <- function(x, i, ...) {
  if (is.character(i) && ...length() == 0) find_column(x, i) else NextMethod()
}

#' @export
`$.reduced_cohort` <- function(x, name) {
  find_column(x, name)
}

#' The default statistic
#' @inheritParams predictive_check
#' @param template The result of `replicate_template()`.
#' @noRd
ever_in_middle <- function(fit, template) {
  states <- item_states(fit$cohort)
  middles <-
    Map(function(x, end) if (length(x) > 2) 2:(length(x) - 1) else end, states, fit$end_state)
  codes <- Map(function(x, middle) unclass(x)[middle], overview(fit)$codes, middles)
  label <- paste("people ever", paste(states[[1]][middles[[1]]], collapse = " or "))
  if (has_items(fit)) {
    state <- if (all(lengths(states) == 2)) "affected" else "in a middle state (or a yes)"
    label <- paste0("people ever ", state, ", summed over items")
  }
  id <- fit$cohort$blueprint$id
  function(cohort) {
    counts <- Map(template$names[["outcome"]], codes, f = function(name, own) {
      vctrs::vec_unique_count(vctrs::vec_slice(cohort[[id]], unclass(cohort[[name]]) %in% own))
    })
    stats::setNames(sum(unlist(counts)), label)
  }
}

#' @export
result_rows.predictive_check <- function(x) { # nolint: object_name_linter.
  limits <- unname(apply(x$replicated, 2, stats::quantile, c(0.5, 0.025, 0.975)))
  data.frame(
    statistic = names(x$observed), observed = unname(x$observed), median = limits[1, ],
    lower = limits[2, ], upper = limits[3, ], p_value = unname(x$p_value)
  )
}

#' @export
display.predictive_check <- function(x, ...) { # nolint: object_name_linter.
  check_dots(...)
  title <- paste("Predictive check with", format_count(nrow(x$replicated)), "replicated cohorts")
  headings <- c(
    statistic = "", observed = "Observed", median = "Median", lower = "2.5%", upper = "97.5%",
    p_value = "P(above)"
  )
  list(
    titled_rows(title, result_rows(x), headings, c(p_value = 3)),
    "P(above) is the share of replicates above the observed value. Near 0 or 1 it shows misfit."
  )
}

#' @rdname predictive_check
#' @export
plot.predictive_check <- function(x, ...) {
  check_dots(...)
  labels <- sprintf("%s (p = %.2f)", names(x$observed), x$p_value)
  labels <- factor(labels, labels)
  replicated <- data.frame(label = labels[col(x$replicated)], value = as.vector(x$replicated))
  # Counts get bins of a whole width, or some would hold more possible values than others.
  width <- function(values) {
    wanted <- diff(range(values)) / 25
    if (all(values %% 1 == 0) || wanted == 0) max(1, round(wanted)) else wanted
  }
  ggplot2::ggplot(replicated, ggplot2::aes(.data$value)) +
    ggplot2::geom_histogram(binwidth = width, center = 0.01, fill = "grey65", colour = "white") +
    ggplot2::geom_vline(
      ggplot2::aes(xintercept = .data$value), data.frame(label = labels, value = x$observed),
      colour = group_colours(2)[2], linewidth = 1
    ) +
    ggplot2::facet_wrap(ggplot2::vars(.data$label), scales = "free") +
    ggplot2::labs(x = "Replicated values; the line is the observed one", y = "Replicates") +
    theme_cogtraj()
}
