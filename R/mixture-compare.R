#' @export
class_refitter.growth_mixture <- function(fit, most, threads, test) { # nolint: object_name_linter.
  largest <- replace(fit$arguments, c("classes", "threads"), list(most, threads))
  model <- mixture_model(replace(largest, "constraints", list(NULL)), fit$cohort)
  model$constraints <- fit$arguments$constraints
  mixture_plan(fit$arguments, model, fit$cohort)
  function(classes, previous) refit_classes(fit, with_classes(model, classes), previous, threads)
}

#' A fit's model with another number of classes
#' @inheritParams compare_classes
#' @param model The model, with that number.
#' @param previous `NULL`, or a fit with fewer classes to build on.
#' @return A fit, or else a sentence on why there is none.
#' @noRd
refit_classes <- function(fit, model, previous, threads) {
  classes <- model$shape$classes
  arguments <- source_arguments(fit)
  arguments[c("classes", "start", "threads")] <- list(classes, NULL, threads)
  arguments["constraints"] <- list(constraints_in_use(model))
  if (isTRUE(arguments[["starts"]] == 0)) arguments["starts"] <- list(NULL)
  base <- if (!is.null(previous)) {
    list(point = mixture_point(previous), classes = previous$model$shape$classes)
  }
  known <- if (classes == fit$model$shape$classes && classes > 1) mixture_point(fit)
  fit_or_reason(estimate_mixture(arguments, source_data(fit), fit$cohort, model, base, known))
}

#' @describeIn refit_classes A sentence, if skew explains a Gaussian score as well as classes do.
#' @param table The table of the comparison.
#' @noRd
skew_note <- function(fit, table, threads) {
  best <- which.min(table$BIC)
  gaussian <- inherits(fit, "growth_mixture") && !has_latent_scale(fit$model$families)
  if (!gaussian || !isTRUE(table$classes[best] > 1)) {
    return(NULL)
  }
  arguments <- replace(
    source_arguments(fit), c("classes", "family", "constraints", "threads"),
    list(1L, transformed_score(), NULL, threads)
  )
  skewed <- tryCatch(
    refit_classes(fit, mixture_model(arguments, fit$cohort), NULL, threads),
    cogtraj_error = conditionMessage
  )
  if (!is.character(skewed) && stats::BIC(skewed) <= table$BIC[best]) {
    sprintf(paste(
      "Skew alone fits these scores as well as Gaussian classes do: one class of a transformed",
      "score has a BIC of %.1f. Compare the classes again with family = transformed_score()."
    ), stats::BIC(skewed))
  }
}
