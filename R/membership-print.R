#' @rdname summary.mixed_membership
#' @export
print.mixed_membership_summary <- function(x, digits = 3, ...) {
  check_dots(...)
  fit <- check_fit(x$fit)
  print_membership_heading(fit)
  table <- x$parameters
  shown <- cbind(
    format_number(as.matrix(table[c("mean", "median", "sd", "lower", "upper")]), digits),
    rhat = sprintf("%.3f", table$rhat), round(as.matrix(table[c("ess_bulk", "ess_tail")]))
  )
  print_fit_body(fit, list(
    titled(sprintf("Parameters, with %g%% credible intervals", 100 * x$level), shown),
    if (!is.null(x$modes)) titled("Medians in each mode", format_number(x$modes, digits))
  ), fit$cautions)
  invisible(x)
}

#' @rdname summary.mixed_membership
#' @export
print.mixed_membership <- function(x, digits = 3, ...) {
  check_dots(...)
  x <- check_fit(x)
  print_membership_heading(x)
  names <- matrix(x$model$table$name, ncol = x$model$profiles)
  cells <- with_spread(
    format_number(x$coefficients[names], digits), format_number(sqrt(diag(x$covariance))[names], 2)
  )
  labels <- list(sub(",1]$", "]", sub("\\[1]$", "", names[, 1])), profile_labels(x))
  medians <- titled("Medians (standard deviations)", matrix(cells, nrow(names), dimnames = labels))
  print_fit_body(x, c(membership_findings(x, digits), list(medians)), x$cautions)
  invisible(x)
}

#' The display of a fit's profiles and of its covariates' effects
#'
#' Chains in different modes get none, since their average describes no mode.
#' @param fit A mixed membership fit.
#' @param digits Significant digits.
#' @noRd
membership_findings <- function(fit, digits = 3) {
  if (max(fit$chain_modes) > 1) {
    return(NULL)
  }
  fit$overview <- overview(fit)
  curves <- stack_items(fit, function(one) {
    found <- profile_curves(one, NULL, printed_times(fit$overview$grid))
    data.frame(found[c("profile", "time", "estimate")], state = one$states[one$end_state])
  })
  curves$label <- paste0(curves$profile, ": ", paste(curves$item %||% "state", curves$state))
  blueprint <- fit$cohort$blueprint
  title <- paste("Probability of the end state by", part_label(fit$cohort, "time"))
  c(
    list(titled_curves(title, curves, format_percent), c(
      if (fit$model$profiles > 1) "Profiles are extremes, and a person may lie between them.",
      if (!all(is_time_term(blueprint$parts$trajectory, blueprint$time))) {
        "Other terms are at their medians or commonest levels."
      },
      origin_sentence(fit, NULL), path_sentence(fit)
    )),
    if (fit$model$covariates > 1) display(membership_effects(fit), digits)
  )
}

#' The model, its data and how the sampling went
#' @param fit A mixed membership fit.
#' @noRd
print_membership_heading <- function(fit) {
  arguments <- fit$arguments
  count <- fit$model$profiles
  print_fit_heading(fit, cli::pluralize("Mixed membership trajectories with {count} profile{?s}"))
  print_wrapped(indent = 2, c(
    describe_states(fit), describe_persistence(fit),
    paste("Time:", part_label(fit$cohort, "time")),
    describe_events(fit),
    if (arguments$prior_only) "DRAWS FROM THE PRIORS ALONE" else describe_sampling(fit)
  ))
}

#' @describeIn print_membership_heading Sentences on the states.
#' @noRd
describe_states <- function(fit) {
  states <- item_states(fit$cohort)
  orders <- vapply(states, paste, character(1), collapse = " < ")
  ends <- unlist(Map(`[`, states, fit$end_state))
  if (!has_items(fit)) {
    return(sprintf("States: %s. Profiles go from slowest to fastest toward %s.", orders, ends))
  }
  c(
    sprintf("States of %s: %s, ending in %s", names(states), orders, ends),
    "Profiles go from slowest to fastest toward those ends."
  )
}

#' @describeIn print_membership_heading Two sentences on the chains.
#' @noRd
describe_sampling <- function(fit) {
  settings <- fit$settings
  worst <- worst_diagnostics(fit)
  c(
    sprintf(
      "%s sampler: %d x %s draws%s%s", if (settings$gibbs) "Gibbs" else "Hamiltonian",
      settings$chains, format_count(settings$draws),
      if (settings$thin > 1) sprintf(", thinned by %d", settings$thin) else "",
      if (isTRUE(settings$jumps)) ", with jumps between modes" else ""
    ),
    sprintf(
      "Worst R-hat %.3f, bulk ESS %.0f, tail ESS %.0f; divergences: %.0f",
      worst[["rhat"]], worst[["ess_bulk"]], worst[["ess_tail"]], worst[["divergences"]]
    )
  )
}

#' @describeIn print_membership_heading What tables and plots call the profiles.
#' @noRd
profile_labels <- function(fit) paste("Profile", seq_len(fit$model$profiles))

#' @describeIn print_membership_heading A column of medians per mode, or `NULL` if there is one.
#' @noRd
mode_medians <- function(fit) {
  groups <- split(seq_along(fit$chain_modes), fit$chain_modes)
  if (length(groups) > 1) {
    names(groups) <- paste("chains", vapply(groups, toString, character(1)))
    median_of <- function(chains) apply(fit$draws[, chains, , drop = FALSE], 3, stats::median)
    vapply(groups, median_of, fit$coefficients)
  }
}
