# Sentences of a methods paragraph that are true of any model's fit.

#' A sentence that lists some items, or `NULL` if there are none
#' @param template A format for `sprintf()`, whose one `%s` takes the list.
#' @param items Text.
#' @noRd
listing <- function(template, items) {
  if (length(items) > 0) sprintf(template, join_items(items, "and"))
}

#' @describeIn listing The labels of some terms, without an intercept.
#' @noRd
without_intercept <- function(items) {
  setdiff(items, "(Intercept)")
}

#' Sentences on which data were used
#' @param fit A checked fit.
#' @noRd
data_sentences <- function(fit) {
  cohort <- fit$cohort
  left_out <- function(counts, why) {
    if (any(counts > 0)) {
      visits <- paste(format_count(counts[[1]]), if (counts[[1]] == 1) "visit" else "visits")
      people <- if (counts[[2]] > 0) sprintf(" (people lost: %s)", format_count(counts[[2]]))
      paste0("We left out ", visits, " ", why, people, ".")
    }
  }
  visits <- stats::quantile(cohort$visits, c(0.5, 0, 1), names = FALSE)
  c(
    sprintf(
      "The analysis used %s visits of %s people (median %g each, range %g to %g).",
      format_count(cohort$size[["visits"]]), format_count(cohort$size[["people"]]),
      visits[1], visits[2], visits[3]
    ),
    left_out(cohort$dropped[c("rows", "people")], "with incomplete data"),
    left_out(cohort$late[c("visits", "people")], "that came after the event or its follow-up"),
    listing("Missing values of %s were taken from the person's other rows.", names(cohort$filled)),
    missing_sentence(fit)
  )
}

#' @describeIn data_sentences What is assumed of missed visits.
#' @noRd
missing_sentence <- function(fit) {
  paste0(
    "Missed visits were assumed to be missing at random",
    if (has_events(fit)) ", apart from those that a modelled event prevented", "."
  )
}

#' @describeIn data_sentences Sentences on how each score is distributed.
#' @noRd
family_sentences <- function(fit) {
  families <- fit$model$families
  unlist(Map(families, names(families), USE.NAMES = FALSE, f = function(family, name) {
    switch(family$name,
      gaussian = sprintf("We took %s to be normally distributed.", name),
      censored = sprintf("We took %s to be normal, but %s.", name, family$label),
      sprintf(
        "We modelled %s as %s; its coefficients are on a latent normal scale.", name, family$label
      )
    )
  }))
}

#' @describeIn data_sentences Sentences on the events, if there are any.
#' @param given What ties them to the visits.
#' @noRd
event_sentences <- function(fit, given) {
  events <- fit$model$events
  if (is.null(events)) {
    return(NULL)
  }
  time <- part_label(fit$cohort, "time")
  knots <- join_items(format_number(events$basis$knots + events$origin), "and")
  hazards <- if (events$illness) chartr("_", " ", events$hazards) else events$hazards
  c(
    listing(
      "Events were modelled jointly with the visits: %s.",
      sprintf("%s (n = %s)", hazards, format_count(events$counts))
    ),
    if (events$illness) {
      "They formed an illness-death model, in which onset was known only to lie between visits."
    } else if (length(hazards) > 1) {
      "They were competing risks, each with its own hazard."
    },
    switch(events$baseline,
      weibull = sprintf("Baseline hazards were Weibull, counted from %s %g.", time, events$origin),
      piecewise = sprintf("Baseline hazards were constant between %s %s.", time, knots),
      spline = sprintf("Baseline hazards were cubic splines with knots at %s %s.", time, knots)
    ),
    sprintf("Events and visits were independent, given the covariates and %s.", given),
    listing("Hazards were proportional in %s.", events$covariates),
    if (isFALSE(fit$arguments$delayed_entry)) {
      "No allowance was made for delayed entry."
    } else if (any(fit$cohort$values$entry > events$start)) {
      "The likelihood was conditional on being free of events at entry."
    },
    if (identical(fit$arguments$after_event, "keep")) "Any scores after an event were kept."
  )
}

#' @describeIn data_sentences Sentences on a likelihood fit's constraints and standard errors.
#' @param sandwich Whether those are the sandwich's.
#' @noRd
inference_sentences <- function(fit, sandwich) {
  held <- fit$arguments$constraints
  anchors <- link_anchors(fit)
  columns <- unlist(fit$arguments[survey_arguments])
  c(
    listing("The latent units were set by %s.", sprintf("%s = %g", names(anchors), anchors)),
    listing("We held %s.", sprintf("%s at %g", names(held), as.double(held))),
    if (length(columns) > 0) {
      listing(
        "Estimates and standard errors allowed for the survey's design: its %s.",
        sprintf("%s (%s)", sub("cluster", "clusters", names(columns)), columns)
      )
    } else if (sandwich) {
      "Standard errors came from the sandwich estimator."
    } else {
      "Standard errors came from the observed information."
    }
  )
}

#' @describeIn data_sentences Sentences on convergence and the software.
#' @noRd
software_sentences <- function(fit) {
  c(
    if (!fit$converged) "THE FIT DID NOT CONVERGE, so these results should not be published.",
    sprintf("We used the R package %s.", software_name(fit))
  )
}

#' @describeIn data_sentences The package's name, with the version that made the fit.
#' @noRd
software_name <- function(fit) {
  paste("cogtraj, version", fit$version)
}

#' @describeIn data_sentences Sentences on a comparison of `kind` among the `results`, if any.
#' @noRd
comparison_sentences <- function(results, kind) {
  comparison <- Find(function(x) inherits(x, "class_comparison"), results)
  if (!is.null(comparison)) {
    tests <- c(
      bootstrap_p_value = "the bootstrap likelihood-ratio test",
      lmr_p_value = "the Lo-Mendell-Rubin test"
    )
    criteria <- c(BIC = "BIC", AIC = "AIC", SABIC = "sample-size-adjusted BIC", ICL = "ICL")
    best <- vapply(names(criteria), function(name) {
      toString(comparison$classes[which.min(comparison[[name]])])
    }, character(1))
    c(
      sprintf("We compared models with %s %s.", join_items(comparison$classes, "and"), kind),
      listing("The criteria were lowest at %s.", sprintf("%s (%s)", best, criteria)),
      listing("We also used %s.", tests[names(tests) %in% names(comparison)])
    )
  }
}

#' @describeIn data_sentences The figure of a likelihood fit's links, if it estimates any.
#' @noRd
link_figure <- function(fit) {
  if (any(fit$model$table$block == "link")) {
    list("The estimated link between the score and its latent scale." = plot(fit, "link"))
  }
}

# How further results were found, by their class.
result_methods <- c(
  class_table = paste(
    "Classes were described by each person's most likely class, and again with the correction of",
    "Bolck, Croon and Hagenaars for misclassification."
  ),
  class_regression = paste(
    "Regressions of or on the classes used the two-step method of Bakk and Kuha (2018), which",
    "allows for uncertain classes. Any predictors of the classes had a multinomial logistic model."
  ),
  risk_accuracy = paste(
    "Risks were validated within this cohort, by cross-validation. People who were lost before",
    "the horizon were allowed for by inverse probability weights."
  ),
  trial_power = "Power was found by simulating trials from the fit, with its estimates as true.",
  covariate_selection = paste(
    "Covariates were added one at a time by AIC, and the step with the lowest BIC was kept.",
    "Standard errors do not allow for that search."
  )
)
