#' Compare numbers of classes
#'
#' Fits the same model with each number of classes. Each search builds on the solution before it as
#' well as starting afresh, and a solution that is worse than one with fewer classes is never
#' reported. If a number of classes has no proper solution, its row is empty and a note says why.
#'
#' @param fit A fit from [growth_mixture()], which gives the model, the seed and the size of the
#'   search. Its own number of classes is searched again too.
#' @param classes The numbers of classes.
#' @inheritParams growth_mixture
#' @param x The result of `compare_classes()`.
#' @param ... Not used.
#' @return A data frame with a row for each number of `classes`:
#' * `log_likelihood` and `parameters`.
#' * `AIC`; `BIC`, which counts people; `SABIC`, which puts \eqn{(N + 2) / 24} in place of \eqn{N};
#'   and `ICL`, which is BIC plus twice the total entropy of the posterior probabilities.
#' * `entropy`, from 0 to 1 as Mplus reports it, and `smallest_class`, as a share of people by their
#'   most likely class.
#' * How many of the search's `runs` `reached_best`, and whether the fit `converged`.
#' * `lmr_statistic` and `lmr_p_value`: the adjusted [lmr_test()] against one class fewer.
#' * `fit`: a list of the fits, named by their numbers of classes.
#' @examples
#' fit <- growth_mixture(cognition ~ time, simulated_autopsy, "id", classes = 1, random = ~time)
#' comparison <- compare_classes(fit, 1:3)
#' comparison
#' plot(comparison)
#' comparison$fit[[2]]
#' @family growth mixtures
#' @concept mixture
#' @export
compare_classes <- function(fit, classes = 1:5, threads = getOption("cogtraj.threads", 2)) {
  check_fit(fit, "growth_mixture")
  classes <- check_counts(classes)
  threads <- resolve_threads(threads)
  largest <- with_classes(fit$model, max(classes))
  check_mixture_model(largest, fit$cohort)
  mixture_plan(fit$arguments, largest, fit$cohort)

  fits <- rows <- vector("list", length(classes))
  notes <- character()
  previous <- NULL
  for (i in seq_along(classes)) {
    found <- refit_classes(fit, classes[i], previous, threads)
    remarks <- if (is.character(found)) found else c(found$problems, improvement_note(found, fit))
    notes <- c(notes, sprintf("With %d classes: %s", classes[i], remarks))
    if (is.character(found)) next
    rows[[i]] <- c(mixture_indices(found), lmr_columns(previous, found))
    fits[[i]] <- previous <- found
  }

  empty <- lapply(c(mixture_indices(fit), lmr_columns(NULL, fit)), `[`, NA_integer_)
  table <- list2DF(do.call(Map, c(list(c), lapply(rows, function(row) row %||% empty))))
  table$classes <- classes
  table$fit <- structure(fits, names = classes, class = c("mixture_fits", "list"))
  if (!all(table$converged %in% TRUE)) {
    warn_cogtraj(
      "There is no proper, converged fit with {classes[!table$converged %in% TRUE]} classes.",
      "cogtraj_warning_convergence"
    )
  }
  structure(table, class = c("class_comparison", "data.frame"), notes = notes)
}

#' A fit's model with another number of classes
#' @inheritParams compare_classes
#' @param previous `NULL`, or a fit with fewer classes to build on.
#' @return A fit, or else a sentence on why there is none.
#' @noRd
refit_classes <- function(fit, classes, previous, threads) {
  arguments <- fit$arguments
  arguments[c("classes", "start", "threads")] <- list(classes, NULL, threads)
  if (isTRUE(arguments[["starts"]] == 0)) arguments["starts"] <- list(NULL)
  base <- if (!is.null(previous)) {
    list(point = previous$point, classes = previous$model$shape$classes)
  }
  known <- if (classes == fit$model$shape$classes) fit$point
  found <- tryCatch(
    suppressWarnings(classes = "cogtraj_warning_convergence", estimate_mixture(
      arguments, fit$data, fit$cohort, with_classes(fit$model, classes), base, known
    )),
    cogtraj_error_fit = function(error) {
      cli::ansi_strip(paste(c(error$message, error$body), collapse = " "))
    }
  )
  if (!is.character(found) && isTRUE(found$log_likelihood < previous$log_likelihood)) {
    return("No proper solution was found that is as good as the one with fewer classes.")
  }
  found
}

#' @describeIn refit_classes A sentence, if the new search beat the user's own fit.
#' @noRd
improvement_note <- function(found, fit) {
  gain <- found$log_likelihood - fit$log_likelihood
  if (found$model$shape$classes == fit$model$shape$classes && gain > 0.01) {
    sprintf("This solution's log-likelihood is %.2f higher than that of the fit given.", gain)
  }
}

#' @describeIn refit_classes The Lo-Mendell-Rubin test against the previous fit, if it is possible.
#' @noRd
lmr_columns <- function(previous, fit) {
  possible <- !is.null(previous) && previous$converged && fit$converged &&
    previous$model$shape$classes == fit$model$shape$classes - 1
  test <- if (possible) lmr_test(previous, fit)
  list(
    lmr_statistic = test$adjusted_statistic %||% NA_real_,
    lmr_p_value = test$adjusted_p_value %||% NA_real_
  )
}
