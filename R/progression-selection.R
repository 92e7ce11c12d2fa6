#' Choose covariates for a progression model
#'
#' The search of Raket (2020). Starting from `fit`, it adds the term that lowers AIC most, for as
#' long as one does, and then chooses the step with the lowest BIC.
#'
#' Terms that are in `fit` are kept throughout, so put there any that must stay. A factor enters as
#' a whole, an interaction only after its main effects, and with several outcomes a rate or level
#' term enters for all of them. Every model uses the rows that have all the candidates.
#'
#' Each step's candidates start from the last model and run on threads, or on the workers of a
#' [future::plan()] if one is set. The chosen fit's standard errors do not allow for the search.
#' The fit's constraints and survey design hold throughout; see [cogtraj_likelihood] on AIC there.
#'
#' @param fit A fit from [disease_progression()].
#' @param stage,rate,level,pace One-sided formulas of the terms that may be added to each parameter.
#'   Those of the pace need a fit with `random_pace = TRUE`.
#' @param threads The number of threads.
#' @inheritParams compare_timescales
#' @return A list: `fit`, the chosen fit; `path`, a data frame with a row per step; and
#'   `candidates`, one with a row for every model that was tried.
#' @examples
#' fit <- disease_progression(adas ~ month, simulated_clinic, "id", stage = ~status)
#' search <- select_covariates(fit, stage = ~sex, rate = ~sex, level = ~ sex + age)
#' search
#' coef(search$fit)
#' @family progression
#' @concept progression
#' @export
select_covariates <- function(fit, stage = ~1, rate = ~1, level = ~1,
                              threads = getOption("cogtraj.threads", 2), data = NULL, pace = ~1) {
  fit <- check_fit(fit, "disease_progression")
  threads <- resolve_threads(threads)
  candidates <- list(stage = stage, rate = rate, level = level, pace = pace)
  scope <- selection_scope(fit, source_data(fit, data), candidates)
  check_pace_candidates(fit$model, scope$terms)
  running <- execution(threads, "Selecting covariates")

  included <- scope$terms$kept
  first <- selection_model(scope, included)
  found <- search_progression(first$model, progression_visits(first$model, first$cohort), running)
  kept <- c("log_likelihood", "converged", "free_parameters")
  steps <- list(c(extend_start(found, scope$model), found[kept]))
  tried <- list(path <- selection_rows(scope, steps, NA_integer_, 0L))
  while (length(open <- open_terms(scope$terms, included)) > 0) {
    sets <- lapply(open, function(term) replace(included, term, TRUE))
    starts <- lapply(sets, candidate_start, scope, steps[[length(steps)]])
    found <- spread_tasks(length(starts), fit_candidates, threads, scope$visits, starts)
    rows <- selection_rows(scope, found, open, length(steps))
    tried <- c(tried, list(rows))
    best <- which.min(rows$AIC)
    if (!isTRUE(rows$AIC[best] < min(path$AIC))) break
    included <- sets[[best]]
    steps <- c(steps, found[best])
    path <- rbind(path, rows[best, ], make.row.names = FALSE)
  }
  finish_selection(scope, steps, path, do.call(rbind, tried), running)
}

#' Refuse a search among terms of the pace whose likelihood ratios would be too large
#' @param model The fit's model.
#' @param terms The scope's terms.
#' @noRd
check_pace_candidates <- function(model, terms) {
  if (any(!terms$kept & terms$part == "pace") && overstates_any_pace(model)) {
    stop_input(c(
      "Without a random pace, AIC and BIC would choose terms of {.arg pace} that have no effect.",
      i = "Search from {.code update(fit, random_pace = TRUE)}."
    ))
  }
}

#' Candidate fits, for `spread_tasks()`
#' @param indices Which of `starts` to fit from.
#' @param threads A thread count.
#' @param visits The visits, with every candidate's columns.
#' @param starts A list of starts.
#' @noRd
fit_candidates <- function(indices, threads, visits, starts) {
  maximise_progression(visits, starts[indices], execution(threads, "Fitting candidates"))
}

#' Rows of the table of models
#' @param scope The result of `selection_scope()`.
#' @param estimates A list of estimates.
#' @param added For each, the position of the newest term.
#' @param step The step's number.
#' @noRd
selection_rows <- function(scope, estimates, added, step) {
  model <- scope$model
  df <- vapply(estimates, `[[`, 0L, "free_parameters")
  log_likelihood <- unscaled_likelihood(model, vapply(estimates, `[[`, 0, "log_likelihood"))
  data.frame(
    step = step, parameter = scope$terms$part[added], term = scope$terms$label[added],
    df = df, logLik = log_likelihood, AIC = 2 * df - 2 * log_likelihood,
    BIC = log(sum(scope$visits$counts)) * df - 2 * log_likelihood,
    converged = vapply(estimates, `[[`, logical(1), "converged"), added = added
  )
}

#' Fit the step with the lowest BIC in full, and assemble the result
#' @inheritParams selection_rows
#' @param steps The estimate at each step.
#' @param path,tried Tables from `selection_rows()`.
#' @param running The result of `execution()`.
#' @noRd
finish_selection <- function(scope, steps, path, tried, running) {
  if (!all(tried$converged)) {
    warn_cogtraj(c(
      "{sum(!tried$converged)} of the {nrow(tried)} models did not converge.",
      i = "Their criteria may be too high. See {.field candidates} in the result."
    ), "cogtraj_warning_convergence")
  }
  best <- which.min(path$BIC)
  chosen <- selection_model(scope, replace(scope$terms$kept, path$added[seq_len(best)][-1], TRUE))
  visits <- progression_visits(chosen$model, chosen$cohort)
  conclude <- if (is.null(chosen$model$events)) conclude_search else conclude_with_events
  found <- conclude(sort_subtypes(extend_start(steps[[best]], chosen$model)), visits, running)
  path$chosen <- seq_len(nrow(path)) == best
  path$added <- tried$added <- NULL
  fit <- new_progression_fit(chosen$arguments, scope$data, chosen$cohort, found, running)
  new_result(list(fit = fit, path = path, candidates = tried), "covariate_selection")
}

#' @export
display.covariate_selection <- function(x, ...) { # nolint: object_name_linter.
  check_dots(...)
  rows <- x$path
  rows$term <- c("(start)", paste0(rows$parameter, ": ", rows$term)[-1])
  rows$chosen <- trimws(paste(
    ifelse(rows$chosen, "<- lowest BIC", ""), ifelse(rows$converged, "", "NOT CONVERGED")
  ))
  headings <- c(
    step = "Step", term = "Added", df = "Parameters", chosen = "", parameter = NA, converged = NA
  )
  title <- paste("Forward search by AIC, on", format_count(nobs(x$fit)), "visits")
  formulas <- x$fit$arguments[progression_designs]
  if (length(x$fit$model$at$pace) == 0) formulas$pace <- NULL
  list(
    titled_rows(title, rows, headings, c(logLik = 1, AIC = 1, BIC = 1)),
    c("Chosen model:", paste(names(formulas), "=", vapply(formulas, deparse1, ""))),
    c(fit_warnings(x$fit, x$fit$cautions), sprintf("Note: %s", x$fit$notes))
  )
}

#' @export
result_rows.covariate_selection <- function(x) { # nolint: object_name_linter.
  x$path
}
