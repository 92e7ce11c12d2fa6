#' Compare numbers of classes
#'
#' Fits the same model with each number of classes, and gives a row for each. Start from the lowest
#' BIC. Then check that the smallest class is large enough to describe, that the solution was
#' replicated, and that the classes make sense. Entropy says how clearly people are classified, and
#' is no guide to the number.
#'
#' Each search builds on the solution before it as well as starting afresh, and a solution that is
#' worse than one with fewer classes is never reported. If a number of classes has no proper
#' solution, its row is empty and a note says why.
#'
#' Classes of a Gaussian score may only describe its skew. So if BIC prefers several, one class with
#' a spline link (see [score_families]) is fitted too, and a note says if that does as well.
#'
#' For a progression fit the classes are subtypes. Each is searched afresh, BIC counts visits, the
#' searches are single starts, and there is no `"lmr"` test.
#'
#' @param fit A fit from [growth_mixture()] or [disease_progression()], which gives the model, the
#'   seed and the size of the search. Its own number of classes is searched again too. A constraint
#'   on a class applies wherever there is a class of that number.
#' @param classes The numbers of classes.
#' @inheritParams growth_mixture
#' @param test A test of each number of classes against one fewer:
#' * `"none"`.
#' * `"bootstrap"`: that of [bootstrap_lrt()], stopped as soon as its answer is clear. That is when
#'   10 replicates have reached the observed statistic, or none of the first 99 has (p = 0.01, the
#'   least that it gives), or after 199. The p-value allows for this rule.
#' * `"lmr"`: the adjusted [lmr_test()], which adds a class far too often.
#' @param x The result of `compare_classes()`.
#' @param ... Not used.
#' @return A data frame with a row for each number of `classes`:
#' * `log_likelihood` and `parameters`.
#' * `AIC`; `BIC`, which counts people; `SABIC`, which puts \eqn{(N + 2) / 24} in place of \eqn{N};
#'   and `ICL`, which is BIC plus twice the total entropy of the posterior probabilities.
#' * `entropy`, from 0 to 1 as Mplus reports it, and `smallest_class`, as a share of people by their
#'   most likely class.
#' * How many independent searches (`runs`) there were, how many `reached_best`, and whether the fit
#'   `converged`.
#' * With a test, `bootstrap_p_value` and `bootstrap_replicates`, or `lmr_statistic` and
#'   `lmr_p_value`.
#'
#' `comparison$fit` lists the fits, named by their numbers of classes. The table holds nobody's
#' data: once it has been saved and read back, those fits are as from [strip_data()]. To keep a fit
#' whole, save the fit itself.
#' @examples
#' fit <- growth_mixture(cognition ~ time, simulated_autopsy, "id", classes = 1, random = ~time)
#' comparison <- compare_classes(fit, 1:3)
#' comparison
#' plot(comparison)
#' comparison$fit[[2]]
#' @family growth mixtures
#' @concept mixture
#' @export
compare_classes <- function(fit, classes = 1:5, threads = getOption("cogtraj.threads", 2),
                            test = "none") {
  fit <- check_people(check_class_fit(fit))
  classes <- check_counts(classes)
  threads <- resolve_threads(threads)
  if (check_choice(test, c("none", "bootstrap", "lmr")) == "bootstrap") check_simple_sample(fit)
  if (!any(diff(classes) == 1)) check_idle("test", "unless two of `classes` are neighbours")
  refit <- class_refitter(fit, max(classes), threads, test)

  fits <- rows <- vector("list", length(classes))
  notes <- cautions <- character()
  previous <- NULL
  for (i in seq_along(classes)) {
    found <- refit(classes[i], previous)
    if (!is.character(found) && isTRUE(found$log_likelihood < previous$log_likelihood)) {
      found <- "No proper solution was found that is as good as the one with fewer classes."
    }
    remark <- function(sentences) sprintf("With %d classes: %s", classes[i], sentences)
    if (is.character(found)) {
      cautions <- c(cautions, remark(found))
      notes <- c(notes, remark(sub(" Check the scores of those who .*", "", found)))
      next
    }
    tested <- test_columns(test, previous, found, threads)
    rows[[i]] <- c(class_indices(found), tested)
    cautions <- c(cautions, remark(c(found$problems, class_cautions(found))))
    # The table's own notes name nobody.
    notes <- c(notes, remark(c(
      found$problems, class_cautions(without_people(found)), improvement_note(found, fit),
      attr(tested, "note")
    )))
    fits[[i]] <- previous <- found
  }

  empty <- lapply(c(class_indices(fit), test_columns(test, NULL, fit)), `[`, NA_integer_)
  table <- list2DF(do.call(Map, c(list(c), lapply(rows, function(row) row %||% empty))))
  table$classes <- classes
  notes <- c(notes, skew_note(fit, table, threads))
  kind <- if (all(table$converged %in% TRUE)) "search" else "convergence"
  warn_sentences("Some rows need care.", cautions, paste0("cogtraj_warning_", kind))
  new_result(
    table, "class_comparison", notes = notes,
    fits = carried_fits(rlang::set_names(fits, classes))
  )
}

#' @describeIn refit_classes The fit that some `code` gives, without warnings that the table
#'   repeats.
#' @noRd
fit_or_reason <- function(code) {
  tryCatch(
    suppressWarnings(code, classes = c("cogtraj_warning_convergence", "cogtraj_warning_search")),
    cogtraj_error_fit = function(error) {
      cli::ansi_strip(paste(c(error$message, error$body), collapse = " "))
    }
  )
}

#' @describeIn refit_classes A sentence, if the new search beat the user's own fit.
#' @noRd
improvement_note <- function(found, fit) {
  gain <- found$log_likelihood - fit$log_likelihood
  if (count_classes(found) == count_classes(fit) && gain > 0.01) {
    sprintf("This solution's log-likelihood is %.2f higher than that of the fit given.", gain)
  }
}

#' @describeIn refit_classes The columns of a test against the previous fit, if it is possible.
#' @noRd
test_columns <- function(test, previous, fit, threads) {
  possible <- !is.null(previous) && previous$converged && fit$converged &&
    count_classes(previous) == count_classes(fit) - 1 && keeps_constraints(previous, fit)
  if (test == "lmr") {
    found <- if (possible) lmr_test(previous, fit)
    list(
      lmr_statistic = found$adjusted_statistic %||% NA_real_,
      lmr_p_value = found$adjusted_p_value %||% NA_real_
    )
  } else if (test == "bootstrap") {
    found <- if (possible) sequential_bootstrap(previous, fit, threads)
    failed <- found$failed[found$failed > 0]
    structure(
      list(
        bootstrap_p_value = found$p_value %||% NA_real_,
        bootstrap_replicates = found$replicates %||% NA_integer_
      ),
      note = sprintf("Replicates left out, for having no proper solution: %d.", failed)
    )
  }
}

#' @describeIn refit_classes Those of the user's constraints that apply with the model's classes.
#' @noRd
constraints_in_use <- function(model) {
  used <- names(model$constraints) %in% constraint_names(model$table)
  if (any(used)) model$constraints[used]
}
