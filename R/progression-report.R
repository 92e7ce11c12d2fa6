#' @export
report_contents.disease_progression <- function(fit, results) { # nolint: object_name_linter.
  model <- fit$model
  covariates <- part_columns(fit$cohort$blueprint$parts[progression_designs])
  staged <- !is.null(fit$overview$timeline)
  list(
    title = "Disease progression model", cautions = with_curvature_caution(fit)$cautions,
    methods = list(
      c(timeline_sentences(fit), family_sentences(fit), progression_effect_sentences(fit)),
      c(event_sentences(fit, "the shift"), if (has_events(fit)) {
        "Each log hazard was also linear in how far ahead the person was in disease time."
      }),
      data_sentences(fit),
      c(
        "Parameters were estimated by maximum likelihood, integrating over the random effects.",
        if (any(vapply(model$families, function(x) x$measure != "density", logical(1)))) {
          "Scores that stand for intervals entered by an approximation, expectation propagation."
        },
        inference_sentences(fit, wants_sandwich(model)), comparison_sentences(results, "subtypes"),
        software_sentences(fit)
      )
    ),
    findings = c(
      list(c(likelihood_sentence(fit), subtype_sentence(fit))),
      progression_findings(fit, titled_estimates("", tidy(fit, conf.int = TRUE))$cells)
    ),
    figures = c(
      if (staged) list("The curve in disease time, with its 95% band." = plot(fit, "curve")),
      if (staged && model$subtypes == 1 && length(covariates) > 0) {
        list("The curve at several values of each covariate." = plot(fit, "effects"))
      },
      link_figure(fit)
    )
  )
}

#' Sentences on a progression fit's timeline and curve
#' @param fit A progression fit.
#' @noRd
timeline_sentences <- function(fit) {
  model <- fit$model
  shape <- c(
    exponential = "an exponential curve", logistic = "a generalised logistic curve",
    spline = "a monotone cubic spline", change_point = "a line that bent into another"
  )[[model$curve]]
  c(
    sprintf(
      "We fitted a disease progression model (Raket, 2020) to %s.",
      join_items(model$outcomes, "and")
    ),
    sprintf(
      "Disease time was a visit's time (%s) plus the person's shift, and %s was fitted by %s.",
      part_label(fit$cohort, "time"), if (length(model$outcomes) > 1) "each score" else "the score",
      shape
    ),
    if (!all(is.na(model$asymptotes))) {
      listing("Asymptotes were fixed at %s.", signif(model$asymptotes[!is.na(model$asymptotes)]))
    },
    if (model$subtypes > 1) {
      sprintf("Each of %d latent subtypes had its own curves, rates and levels.", model$subtypes)
    }
  )
}

#' @describeIn timeline_sentences Sentences on its covariates and random effects.
#' @noRd
progression_effect_sentences <- function(fit) {
  model <- fit$model
  terms <- lapply(model$terms, without_intercept)
  c(
    listing("The shift depended on %s.", terms$stage),
    listing("The pace of disease time after the first score depended on %s.", terms$pace),
    listing("The curve's rate depended on %s.", terms$rate),
    if (length(terms$rate) > 0) {
      sprintf("Rates stretched the curve about disease time %s.", format_number(fit$rate_origin))
    },
    listing("The level of the score depended on %s.", terms$level),
    listing("People had jointly normal random effects on %s.", c(
      "the shift", if (length(model$outcomes) > 1) "each score's level" else "the level",
      if (model$random_pace) "the log of the pace"
    )),
    paste0(
      "Within a person, scores varied by ", if (model$brownian) "Brownian motion and ",
      "independent normal noise."
    )
  )
}
