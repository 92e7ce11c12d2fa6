#' Each person's log-likelihood, and leave-one-person-out cross-validation
#'
#' `loo()` estimates how well the model would predict a new person: the higher `elpd_loo`, the
#' better. [compare_profiles()] uses it to choose the number of profiles.
#'
#' `log_lik()` integrates each person's weights out, so leaving a person out leaves nothing
#' of theirs behind. `loo()` passes the result to [loo::loo()], which uses Pareto-smoothed
#' importance sampling.
#'
#' The integral is exact up to the numbers of visits in [mixed_membership()]. For longer series it
#' comes from importance sampling, and `log_lik()` has each person's Monte Carlo error as its
#' attribute `"errors"`. `loo()` says what those add up to, and counts them in its own.
#'
#' @param object,x A fit from [mixed_membership()].
#' @param newdata Other people, with all of the fit's columns, or `NULL` for the fit's own.
#' @param draws The most posterior draws to use. By default all are.
#' @param ... For `loo()`, `save_psis`, `cores` or `is_method`, as for [loo::loo()].
#' @return `log_lik()` gives a matrix with a row per draw, chain after chain, and a column per
#'   person, in order of id. `loo()` gives a `psis_loo` object.
#' @examples
#' \donttest{
#' fit <- mixed_membership(diagnosis ~ age, simulated_community, "id", profiles = 1, seed = 1)
#' dim(log_lik(fit))
#' loo::loo(fit, draws = 1000)
#' }
#' @family mixed membership
#' @concept membership
#' @method log_lik mixed_membership
#' @export
log_lik.mixed_membership <- function(object, newdata = NULL, draws = NULL, ...) {
  check_dots(...)
  object <- warn_if_modes_differ(check_fit(object))
  cohort <- object$cohort
  if (is.null(newdata)) {
    check_people(object)
  } else {
    cohort <- read_before_events(newdata, function(data) {
      read <- read_newdata(cohort$blueprint, data, names(cohort$blueprint$parts))
      if (has_events(object)) complete_follow_up(in_visit_units(read)) else read
    })
    warn_if_impossible(cohort, object$model)
  }
  draws <- model_draws(object, if (is.null(draws)) Inf else check_count(draws))
  check_memory(2 * ncol(draws) * length(cohort$ids), "A value for each draw and person")
  values <- membership_log_lik(
    object$model, membership_data(cohort, object$model, object$arguments), draws,
    most_exact_factors(object$model$profiles), object$arguments$seed,
    execution(resolve_threads(), "Log-likelihoods", length(cohort$ids))
  )
  errors <- attr(values, "errors")[cohort$id_order]
  values <- values[, cohort$id_order, drop = FALSE]
  colnames(values) <- format_ids(cohort$ids[cohort$id_order])
  structure(values, errors = if (any(errors > 0)) errors)
}

#' @rdname log_lik.mixed_membership
#' @importFrom loo loo
#' @export
loo.mixed_membership <- function(x, draws = NULL, ...) {
  x <- check_people(check_fit(x))
  # loo itself passes over an argument that it does not know.
  given <- list(...)
  do.call(check_dots, given[!rlang::names2(given) %in% c("save_psis", "cores", "is_method")])
  if (x$arguments$prior_only) {
    stop_input("Leave-one-out needs a posterior, but this fit has {.code prior_only = TRUE}.")
  }
  check_loo_memory(x, if (is.null(draws)) Inf else check_count(draws))
  values <- log_lik(x, draws = draws)
  # The efficiency sets only loo's tail length and Monte Carlo error, and is slow to estimate from
  # every draw. The cap keeps a noisy estimate from shortening the tail.
  first <- t(utils::head(values, 400))
  likelihoods <- t(exp(first - first[cbind(seq_len(nrow(first)), largest_column(first))]))
  efficiency <- loo::relative_eff(likelihoods, rep(1, nrow(likelihoods)), cores = 1)
  found <- loo::loo(values, r_eff = pmin(efficiency, 1, na.rm = TRUE), ...)
  errors <- attr(values, "errors")
  if (!is.null(errors)) {
    found$pointwise[, "mcse_elpd_loo"] <- sqrt(found$pointwise[, "mcse_elpd_loo"]^2 + errors^2)
    inform_cogtraj(
      "Sampling the weights of long series adds a Monte Carlo error of
       {signif(sqrt(sum(errors^2)), 2)} to elpd.", "cogtraj_message_sampled"
    )
  }
  found
}

#' Refuse a cross-validation that would not fit in memory
#' @param fit A mixed membership fit.
#' @param draws The most draws that it would use.
#' @noRd
check_loo_memory <- function(fit, draws) {
  draws <- min(draws, prod(dim(fit$draws)[1:2]))
  check_memory(6 * draws * length(fit$cohort$ids), sprintf("loo() with `draws = %.0f`", draws))
}

#' @importFrom rstantools log_lik
#' @export
rstantools::log_lik
