# Every model in a covariate search is the widest one with some coefficients held at zero, so all of
# them share one set of visits.

#' The widest model of a covariate search, and its terms
#' @param fit The fit to start from.
#' @param data The data frame that holds the candidates.
#' @param candidates A formula for each of `progression_designs`.
#' @noRd
selection_scope <- function(fit, data, candidates) {
  arguments <- source_arguments(fit)
  for (part in progression_designs) {
    more <- check_formula(candidates[[part]], 1, part)
    check_plain_formula(more)
    more[[2]] <- call("+", quote(.), call("(", more[[2]]))
    arguments[[part]] <- revise_formula(arguments[[part]], more)
  }
  parts <- progression_parts(arguments)
  terms <- do.call(rbind, lapply(progression_designs, function(part) {
    variables <- term_variables(parts[[part]]$terms)
    kept <- term_keys(parts[[part]]$terms) %in% term_keys(stats::terms(fit$arguments[[part]]))
    list2DF(list(
      part = rep(part, length(kept)), position = seq_along(kept), kept = kept,
      label = attr(parts[[part]]$terms, "term.labels"), variables = variables
    ))
  }))
  if (all(terms$kept)) {
    stop_input(
      "Give {.arg stage}, {.arg rate}, {.arg level} or {.arg pace} a term that is not in the fit."
    )
  }
  cohort <- read_joint_cohort(data, parts, arguments)
  model <- progression_model(cohort, arguments)
  list(
    terms = terms, arguments = arguments, parts = parts, data = data,
    model = model, visits = progression_visits(model, cohort),
    assign = lapply(cohort$values[progression_designs], attr, "assign")
  )
}

#' The positions of the terms that may be added next
#' @param terms The scope's terms.
#' @param included Which of them are in the model.
#' @noRd
open_terms <- function(terms, included) {
  waits <- function(term) {
    others <- setdiff(which(!included & terms$part == terms$part[term]), term)
    within <- function(other) all(names(other) %in% names(terms$variables[[term]]))
    any(vapply(terms$variables[others], within, logical(1)))
  }
  Filter(Negate(waits), which(!included))
}

#' The positions of the parameters that belong to terms which are left out
#' @param included Which of the scope's terms are in the model.
#' @param scope The result of `selection_scope()`.
#' @noRd
excluded_parameters <- function(included, scope) {
  unlist(lapply(progression_designs, function(part) {
    left_out <- scope$terms$position[!included & scope$terms$part == part]
    as.matrix(scope$model$at[[part]])[scope$assign[[part]] %in% left_out, ]
  }))
}

#' A start for one candidate
#' @inheritParams excluded_parameters
#' @param last The estimate of the step before.
#' @noRd
candidate_start <- function(included, scope, last) {
  list(
    model = last$model, parameters = leave_boundaries(last),
    held = excluded_parameters(included, scope)
  )
}

#' The model with some of the scope's terms, on the rows that have all of them
#' @inheritParams excluded_parameters
#' @return A list: its `arguments`, `cohort` and `model`.
#' @noRd
selection_model <- function(scope, included) {
  arguments <- scope$arguments
  join <- function(operator, pieces) Reduce(function(a, b) call(operator, a, b), pieces)
  for (part in progression_designs) {
    variables <- scope$terms$variables[included & scope$terms$part == part]
    terms <- lapply(variables, join, operator = ":")
    arguments[[part]][[2]] <- join("+", terms) %||% 1
  }
  parts <- c(progression_parts(arguments), candidates = scope$parts[progression_designs])
  # Reading the widest model has already said which rows are dropped.
  cohort <- suppressMessages(read_joint_cohort(scope$data, parts, arguments))
  cohort$values[startsWith(names(cohort$values), "candidates")] <- NULL
  cohort$blueprint$parts[startsWith(names(cohort$blueprint$parts), "candidates")] <- NULL
  list(arguments = arguments, cohort = cohort, model = progression_model(cohort, arguments))
}
