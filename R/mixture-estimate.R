#' Search for a model's maximum, and build the fit
#'
#' @param arguments The checked arguments of [growth_mixture()].
#' @param data The user's data frame.
#' @param cohort The cohort that was read from it.
#' @param model The result of `mixture_model()`.
#' @param base `NULL`, or a solution with fewer classes to build on, as for `search_mixture()`.
#' @param known `NULL`, or the point of a solution that the result must not fall below.
#' @noRd
estimate_mixture <- function(arguments, data, cohort, model, base = NULL, known = NULL) {
  threads <- arguments$threads
  inputs <- mixture_inputs(model, cohort, mixture_plan(arguments, model, cohort))
  solutions <- finish_from(inputs, numeric(), threads)
  one_class <- best_solution(solutions) %||% stop_exact_fit(inputs)
  start <- if (!is.null(arguments[["start"]])) start_point(arguments[["start"]], model, one_class)

  if (model$shape$classes > 1) {
    inputs$plan$rounding_variance <- spike_variance(model, cohort, one_class)
    if (isTRUE(start$classes == model$shape$classes)) {
      known <- start$point
      inputs$plan <- resize_plan(inputs$plan, arguments[["starts"]] %||% 0, arguments$finals)
    } else {
      base <- base %||% start
    }
    if (is.null(known) && inputs$plan$starts == 0) {
      stop_input("With {.code starts = 0}, {.arg start} must have values for every class.")
    }
    given <- if (!is.null(known)) finish_from(inputs, known, threads)
    solutions <- search_mixture(inputs, one_class, base, given, arguments$seed, threads)
  } else if (!is.null(start)) {
    solutions <- vctrs::vec_rbind(solutions, finish_from(inputs, start$point, threads))
  }
  result <- polish_best_run(inputs, solutions, cohort, is_robust(arguments), threads)
  fit <- build_mixture(arguments, data, cohort, inputs, result)
  warn_sentences("These classes may mislead.", mixture_cautions(fit), "cogtraj_warning_search")
  fit
}

#' @describeIn estimate_mixture The solution from `point` or, if that is empty, of one class.
#' @noRd
finish_from <- function(inputs, point, threads) {
  found <- mixture_finish(inputs, point, execution(threads))
  solution_table(found)
}

#' @describeIn estimate_mixture Say that even one class has no maximum.
#' @noRd
stop_exact_fit <- function(inputs) {
  if (inputs$model$shape$classes == 1 && !is.null(inputs$constraints)) {
    stop_fit(c("The likelihood has no maximum.", i = unmet_constraints(inputs$model)))
  }
  stop_fit(c(
    "The model fits each person's scores exactly, so its likelihood has no maximum.",
    i = "A residual SD under a thousandth of the outcome's counts as zero. Look for wild values and
         for scores that never change, or use fewer random effects or levels of
         {.arg residual_by}.",
    i = if (!is.null(inputs$model$events)) "Or else a cause's events all come at about one time."
  ))
}

#' @describeIn estimate_mixture For each outcome, the working variance below which a class's noise
#'   marks a spike.
#' @noRd
spike_variance <- function(model, cohort, one_class) {
  single <- with_classes(model, 1)
  noise <- mixture_to_estimates(single, one_class)[single$table$block == "residual"]
  noise <- apply(matrix(noise, model$shape$levels), 2, min)
  rounding <- if (model$shape$class_residual) apply(cohort$values$outcome, 2, rounding_variance)
  # On a coarse scale, the whole cohort's noise may be no more than that of rounding.
  unname(pmin(rounding %||% 0, 0.1 * noise)) / model$scaling$outcome^2
}

#' @describeIn estimate_mixture What turns a working log-likelihood into the user's.
#' @noRd
likelihood_shift <- function(model, arrays) {
  if (has_latent_scale(model$families) || !is_packed(model)) {
    return(0)
  }
  -sum(arrays$weights * arrays$visits) * log(model$scaling$outcome)
}

#' Polish the best solution that stays proper when polished
#' @inheritParams search_mixture
#' @param solutions A table of solutions.
#' @param cohort The cohort being fitted.
#' @param with_scores Whether people's scores are wanted, for the sandwich.
#' @return What `mixture_conclude()` gives, with the search's `runs`, and the people who most often
#'   `spoiled` them.
#' @noRd
polish_best_run <- function(inputs, solutions, cohort, with_scores, threads) {
  repeat {
    point <- best_solution(solutions) %||% stop_no_solution(solutions, inputs, cohort)
    result <- mixture_conclude(inputs, point, integer(), with_scores, execution(threads))
    if (result$flaw == 0) break
    solutions$flaw[best_run(solutions)] <- result$flaw
  }
  result$runs <- describe_runs(solutions, likelihood_shift(inputs$model, inputs$arrays))
  result$spoiled <- if (mean(result$runs$outcome == "too small") > 0.5) {
    people_apart(solutions, inputs)
  }
  if (length(result$spoiled) > few_people) result$spoiled <- NULL
  result
}

#' Build the fit
#' @inheritParams estimate_mixture
#' @param inputs The result of `mixture_inputs()`.
#' @param result The result of `polish_best_run()`.
#' @noRd
build_mixture <- function(arguments, data, cohort, inputs, result) {
  model <- inputs$model
  table <- model$table
  free <- table$reported & is.na(table$fixed)
  estimates <- mixture_to_estimates(model, result$point)
  estimates <- rlang::set_names(ifelse(is.na(table$fixed), estimates, table$fixed), table$name)
  check_precision(model, estimates)
  boundaries <- mixture_boundaries(result$point, estimates, model)
  hazards <- hazard_boundaries(result, table)
  result$curvatures[hazards$directions] <- estimates[hazards$zeros] <- 0
  boundaries <- Map(c, boundaries, hazards[c("positions", "note")])
  result$directions <- mixture_slopes(model, result$point, matrix(result$directions, length(free)))
  unidentified <- setdiff(which(is_unidentified(result) & free), boundaries$positions)
  root <- information_root(result, cohort$design)
  root[!is.na(table$fixed), ] <- 0
  people <- mixture_people(inputs, result$point, execution(arguments$threads %||% 1))

  new_likelihood_fit(
    "growth_mixture", arguments, data, cohort, model, estimates, tcrossprod(root),
    unknown = c(boundaries$positions, unidentified),
    problems = mixture_failures(result, table$name[unidentified], model),
    notes = c(
      boundaries$notes, limited_search_note(result$runs, inputs$plan), approximation_note(model)
    ),
    log_likelihood = result$log_likelihood + likelihood_shift(model, inputs$arrays),
    n_parameters = sum(free), n_bic = length(cohort$ids), estimates = estimates, root = root,
    people = c(people, list(scores = count_scores(cohort), spoiled = result$spoiled)),
    plan = inputs$plan, runs = result$runs
  )
}

#' Refuse estimates that have lost so many digits that no method could use them
#' @inheritParams estimate_mixture
#' @param estimates All of the model's, on the user's scale.
#' @noRd
check_precision <- function(model, estimates) {
  if (!all(is.finite(mixture_to_point(model, estimates)))) {
    stop_fit(c(
      "The covariance of the random effects is lost in rounding error at this origin of time.",
      i = "Subtract a value near its mean from time, as in {.code I(year - 2000)}."
    ))
  }
}
