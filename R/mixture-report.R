#' @export
report_contents.growth_mixture <- function(fit, results) { # nolint: object_name_linter.
  several <- count_classes(fit) > 1
  timed <- !is.null(fit$cohort$blueprint$time$column)
  list(
    title = mixture_kind(fit), cautions = mixture_cautions(without_people(fit)),
    methods = list(
      c(mixture_mean_sentences(fit), family_sentences(fit), mixture_variance_sentences(fit)),
      c(event_sentences(fit, "the class"), if (several && has_events(fit)) {
        sprintf("The classes had %s baseline hazards.", fit$model$events$by_class)
      }),
      data_sentences(fit),
      c(
        search_sentences(fit), inference_sentences(fit, is_robust(fit$arguments)),
        comparison_sentences(results, "classes"), software_sentences(fit)
      )
    ),
    findings = c(
      list(c(likelihood_sentence(fit), if (several) {
        sprintf("Entropy %.3f.", fit$overview$indices$entropy)
      })),
      if (several) class_size_tables(fit$overview), mixture_findings(fit, fit$overview)
    ),
    figures = c(if (timed) {
      list(
        "Mean curves, with 95% confidence bands." = plot(fit, "means"),
        "Observed means with 95% intervals, and those predicted." = plot(fit, "observed")
      )
    }, link_figure(fit)),
    checklist = grolts_display(fit, results)
  )
}

#' Sentences on a growth mixture's classes and mean curves
#' @param fit A growth mixture.
#' @noRd
mixture_mean_sentences <- function(fit) {
  model <- fit$model
  classes <- count_classes(fit)
  terms <- sub("(Intercept)", "the intercept", model$labels$fixed, fixed = TRUE)
  c(
    sprintf(
      "We fitted a %s with %d %s to %s.", tolower(mixture_kind(fit)), classes,
      if (classes > 1) "classes" else "class", join_items(names(model$families), "and")
    ),
    listing("Time was measured by %s.", time_metric(fit)),
    if (classes == 1) {
      listing("The mean depended on %s.", without_intercept(model$labels$fixed))
    } else {
      c(
        listing("Each class had its own coefficients for %s.", terms[model$own]),
        listing("The classes shared the effects of %s.", terms[model$shared]),
        listing(
          "The odds of each class depended on %s, by multinomial logistic regression.",
          without_intercept(model$labels$membership)
        )
      )
    }
  )
}

#' @describeIn mixture_mean_sentences Its time, and how that was made from any column that is drawn.
#' @noRd
time_metric <- function(fit) {
  axis <- fit$cohort$blueprint$time
  line <- axis$shown$line
  if (!is.null(line)) {
    sprintf("%s, which is (%s - %g) / %g", axis$column, axis$shown$column, line[1], line[2])
  } else if (!is.null(axis$column)) {
    axis_label(axis)
  }
}

#' @describeIn mixture_mean_sentences Sentences on its random effects and residuals.
#' @noRd
mixture_variance_sentences <- function(fit) {
  model <- fit$model
  effects <- sub("(Intercept)", "the intercept", model$labels$random, fixed = TRUE)
  kind <- if (model$diagonal) "uncorrelated" else if (length(effects) > 1) "correlated"
  across <- c(
    class = "differed between classes", shared = "was the same in all classes",
    proportional = "was proportional across classes"
  )
  c(
    listing(paste(c("People had", kind, "normal random effects on %s."), collapse = " "), effects),
    if (length(effects) == 0 && model$outcomes != "common") "There were no random effects.",
    if (count_classes(fit) > 1) {
      sprintf(
        "The %s %s.", c("covariance of the random effects", "residual variance"),
        across[c(model$covariance, if (model$shape$class_residual) "class" else "shared")]
      )[c(length(effects) > 0, TRUE)]
    },
    listing("Each level of %s had its own residual variance.", fit$arguments$residual_by),
    outcome_sentence(fit),
    switch(model$serial,
      ar1 = "Scores also had a serial part, whose correlation fell exponentially with time apart.",
      brownian = "Scores also had a serial part, which was Brownian motion."
    )
  )
}

#' @describeIn mixture_mean_sentences A sentence on how several outcomes are tied.
#' @noRd
outcome_sentence <- function(fit) {
  model <- fit$model
  if (length(model$families) == 1) {
    NULL
  } else if (model$outcomes == "common") {
    "The outcomes measured one process, each with its own offset, loading and random level."
  } else if (has_correlated_outcomes(model)) {
    "Each outcome had its own coefficients and random effects, and all effects were correlated."
  } else {
    "Each outcome had its own coefficients, and the outcomes were independent within a class."
  }
}

#' @describeIn mixture_mean_sentences Sentences on how its maximum was found.
#' @noRd
search_sentences <- function(fit) {
  indices <- fit$overview$indices
  finals <- sum(fit$runs$start != "given")
  c("Parameters were estimated by maximum likelihood.", if (indices$runs > 0) {
    sprintf(
      paste(
        "Of %d independent searches, %d reached the highest maximum. They ran %s starts",
        "to convergence, each from among %d short runs. Of those, %d were fresh, and the rest",
        "varied a search's best solution so far (seed %d)."
      ),
      indices$runs, indices$reached_best, format_count(finals), fit$plan$round_size,
      sum(fit$runs$start == "random"),
      fit$arguments$seed
    )
  } else if (count_classes(fit) > 1) {
    "The search ran only from the starting values that were given."
  })
}
