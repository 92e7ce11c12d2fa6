#' @export
report_contents.mixed_membership <- function(fit, results) { # nolint: object_name_linter.
  if (fit$arguments$prior_only) stop_input("Draws from the priors alone have no results to report.")
  comparison <- Find(function(x) inherits(x, "profile_comparison"), results)
  list(
    title = "Mixed membership trajectory model", cautions = fit$cautions,
    methods = list(
      c(profile_sentences(fit), persistence_sentences(fit)),
      c(event_sentences(fit, "the weights"), if (has_events(fit)) {
        "Each profile had its own hazards and ratios."
      }),
      data_sentences(fit), prior_sentences(fit),
      c(
        sampling_sentences(fit),
        listing(
          "We compared models with %s profiles by leave-one-person-out cross-validation.",
          comparison$profiles
        ),
        software_sentences(fit)
      )
    ),
    findings = c(
      if (max(fit$chain_modes) == 1) {
        headings <- c(
          profile = "Profile", people = "People closest to it", share = "Their share",
          mean_weight = "Mean weight"
        )
        sizes <- summary(membership(fit))
        sizes$share <- format_percent(sizes$share)
        list(titled_rows("The profiles' sizes", sizes, headings, c(mean_weight = 2)))
      },
      membership_findings(fit)
    ),
    figures = c(
      list("Each profile's state probabilities, with 95% credible bands." = plot(fit)),
      if (has_events(fit)) {
        list("Each profile's chance of no event, at typical covariates." = plot(fit, "survival"))
      }
    )
  )
}

#' Sentences on a mixed membership fit's states, profiles and weights
#' @param fit A mixed membership fit.
#' @noRd
profile_sentences <- function(fit) {
  model <- fit$model
  states <- item_states(fit$cohort)
  orders <- sprintf("%s (%s)", names(states), vapply(states, paste, "", collapse = " < "))
  c(
    sprintf(
      "We fitted a Bayesian mixed membership trajectory model (Lecci and others, 2015) to %s.",
      join_items(orders, "and")
    ),
    sprintf(
      "It had %d %s, in which the states followed an ordinal logistic regression on %s.",
      model$profiles, if (model$profiles > 1) "profiles" else "profile",
      join_items(without_intercept(model$term_names), "and")
    ),
    if (model$profiles > 1) {
      "Each person was a mixture of the profiles, with weights from a Dirichlet distribution."
    },
    listing("Its parameters were log-linear in %s.", without_intercept(model$covariate_names))
  )
}

#' @describeIn profile_sentences Sentences on its persistence.
#' @noRd
persistence_sentences <- function(fit) {
  chosen <- identical(fit$arguments$persistence, "auto")
  if (!fit$model$persistent) {
    return(paste0(
      "Given the weights, visits were independent",
      if (chosen) ", since the data did not clearly need persistence between them", "."
    ))
  }
  c(
    "Each state also depended on the last one seen and the time since, through Plackett's copula.",
    "The regression thus gave the states' probabilities at a first visit.", path_sentence(fit),
    if (chosen) "We included that because its approximate log Bayes factor exceeded 5.",
    listing("Nobody left %s, which was taken as absorbing.", absorbing_states(fit)),
    listing("Nobody moved back in %s, which was taken as irreversible.", irreversible_items(fit))
  )
}

#' @describeIn profile_sentences Sentences on its priors.
#' @noRd
prior_sentences <- function(fit) {
  model <- fit$model
  priors <- complete_priors(fit$arguments$priors, model$persistent)
  used <- c(
    intercept = TRUE, slope = TRUE, gap = any(model$states > 2), concentration = model$profiles > 1,
    effect = model$covariates > 1 || length(model$events$covariates) > 0
  )
  parts <- c(
    "the curves' intercepts", "their slopes", "the gaps between thresholds (cut at zero)",
    "the log Dirichlet parameters", "covariates' effects"
  )
  c(
    listing(
      "Priors were normal with mean 0, and SD %s.",
      sprintf("%g for %s", unlist(priors[names(used)]), parts)[used]
    ),
    if (priors$standardise) "They applied to standardised terms.",
    if (identical(model$events$baseline, "weibull")) {
      sprintf(
        "Weibull shapes had the prior %s, and scales %s%s.", describe_positive_prior(priors$shape),
        describe_positive_prior(priors$scale),
        if (priors$standardise) " in units of the geometric mean time to exit" else ""
      )
    } else if (has_events(fit)) {
      "The baseline hazards' log weights had a random-walk prior with steps of SD 1."
    },
    if (model$persistent) {
      terms <- unique(t(persistence_priors(model)))
      listing(
        "The terms of persistence had normal priors: %s.",
        sprintf("mean %g and SD %g for %s", terms[, 1], terms[, 2], rownames(terms))
      )
    }
  )
}

#' @describeIn profile_sentences Sentences on its chains.
#' @noRd
sampling_sentences <- function(fit) {
  settings <- fit$settings
  worst <- worst_diagnostics(fit)
  c(
    sprintf(
      "We kept %s draws from each of %d chains of %s%s%s (seed %d).", format_count(settings$draws),
      settings$chains, if (settings$gibbs) "a Gibbs sampler" else "the no-U-turn sampler",
      if (isTRUE(settings$jumps)) " with jumps between modes" else "",
      if (settings$thin > 1) sprintf(", thinned by %d", settings$thin) else "", settings$seed
    ),
    sprintf(
      "The largest R-hat was %.3f and the smallest effective size %.0f, with %.0f divergences.",
      worst[["rhat"]], min(worst[c("ess_bulk", "ess_tail")]), worst[["divergences"]]
    ),
    "We give posterior medians of parameters and landmarks, and means of curves and contrasts."
  )
}
