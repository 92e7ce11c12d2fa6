#' Align the classes of fits to imputed data, so that they can be pooled
#'
#' Classes are numbered by size, so class 2 in one imputation may be class 3 in another, and pooling
#' them would average different things. This renumbers each fit's classes to match the first fit's,
#' by who is in them. If the classes do not correspond one to one, it is an error. [mice::pool()]
#' warns when it is given fits that have not been through it.
#'
#' @param fits A list of fits from [growth_mixture()], of one model to the same people; or a `mira`
#'   object that holds them.
#' @return `fits`, with their classes renumbered.
#' @examplesIf rlang::is_installed("mice")
#' last <- !duplicated(simulated_autopsy$id, fromLast = TRUE)
#' people <- simulated_autopsy[last, c("id", "time", "cognition", "isolation")]
#' imputed <- mice::complete(mice::mice(people, m = 3, printFlag = FALSE, seed = 1), "all")
#' fits <- lapply(imputed, function(complete) {
#'   visits <- simulated_autopsy
#'   visits$isolation <- complete$isolation[match(visits$id, complete$id)]
#'   growth_mixture(cognition ~ time, visits, "id", 2, random = ~time, membership = ~isolation)
#' })
#' summary(mice::pool(align_classes(fits)))
#' @family growth mixtures
#' @concept mixture
#' @export
align_classes <- function(fits) {
  if (inherits(fits, "mira")) {
    fits$analyses <- align_classes(fits$analyses)
    return(fits)
  }
  if (!is.list(fits) || inherits(fits, "cogtraj_fit") || length(fits) == 0) {
    stop_input("{.arg fits} must be a list of growth mixtures, not {.obj_type_friendly {fits}}.")
  }
  for (i in seq_along(fits)) {
    fits[[i]] <- check_people(check_fit(fits[[i]], "growth_mixture", sprintf("fits[[%d]]", i)))
    fits[[i]] <- renumber_classes(fits[[i]], matching_classes(fits[[1]], fits[[i]], i))
    fits[[i]]$aligned <- TRUE
  }
  fits
}

#' For each class of one fit, the class of another that holds the same people
#' @param reference,fit Growth mixtures.
#' @param position The place of `fit` in the user's list.
#' @noRd
matching_classes <- function(reference, fit, position) {
  people <- match_people(reference, fit)
  if (!identical(names(stats::coef(fit)), names(stats::coef(reference))) || anyNA(people)) {
    stop_input("Fit {position} is not of the same model and people as the first.")
  }
  unit_columns <- function(posterior) t(t(posterior) / sqrt(colSums(posterior^2)))
  similarity <- crossprod(
    unit_columns(reference$people$posterior),
    unit_columns(fit$people$posterior[people, , drop = FALSE])
  )
  order <- largest_column(similarity)
  if (anyDuplicated(order) || min(similarity[cbind(seq_along(order), order)]) < 0.75) {
    stop_fit(c(
      "The classes of fit {position} are not those of the first, so they cannot be pooled.",
      i = "Use fewer classes, or keep to one solution by fitting with {.code start = fits[[1]]}."
    ))
  }
  order
}

#' A fit with its classes in another order
#' @param fit A growth mixture.
#' @param order Its classes, in the order wanted.
#' @noRd
renumber_classes <- function(fit, order) {
  if (!is.unsorted(order)) {
    return(fit)
  }
  inputs <- mixture_inputs(fit$model, fit$cohort, fit$plan)
  how <- execution(resolve_threads())
  result <- mixture_conclude(inputs, mixture_point(fit), order - 1L, is_robust(fit$arguments), how)
  change <- result$log_likelihood + likelihood_shift(fit$model, inputs$arrays) - fit$log_likelihood
  if (!is.null(inputs$constraints) && abs(change) > 1e-3) {
    stop_fit("The {.arg constraints} fall on different classes in these fits.")
  }
  result$runs <- fit$runs
  result$spoiled <- fit$people$spoiled
  build_mixture(source_arguments(fit), source_data(fit), fit$cohort, inputs, result)
}

#' Warn that classes may be pooled with other classes of the same number
#' @param x A checked fit of any model, or a regression on classes.
#' @noRd
warn_if_unaligned <- function(x) {
  advice <- if (inherits(x, "class_regression")) {
    "Run the regressions on the fits from {.code align_classes(fits)}, even if there is only one."
  } else if (inherits(x, "growth_mixture") && count_classes(x) > 1) {
    "Use {.code mice::pool(align_classes(fits))}."
  } else if (inherits(x, "disease_progression") && count_classes(x) > 1) {
    "Check that {.code plot(fit, \"curve\")} shows the same subtypes in each."
  }
  if (!is.null(advice) && !isTRUE(x$aligned)) {
    warn_cogtraj(
      c("Class numbers need not mean the same in different imputations.", i = advice),
      "cogtraj_warning_unaligned"
    )
  }
}
