default_starts <- 150L

# A fit's searches come in a fixed sequence: some quick ones, and then patient ones. A search ends
# when as many rounds as its patience have failed in a row. A larger `starts` only goes further
# along the sequence, and so cannot give a worse result.
quick_searches <- 8L
quick_patience <- 3L
most_searches <- 32L

#' How to search, as C++ reads it
#' @param arguments The checked arguments of [growth_mixture()].
#' @param model A model.
#' @param cohort The cohort being fitted.
#' @noRd
mixture_plan <- function(arguments, model, cohort) {
  control <- resolve_control(arguments$control, list(
    em_iterations = 3, short_iterations = 10, max_iterations = 2000, min_class_size = 2
  ))
  plan <- Map(check_count, control, names(control))
  by_default <- is.null(arguments$control$min_class_size)
  plan$min_tight_size <- if (by_default && model$shape$class_residual) 5L else plan$min_class_size
  people <- length(cohort$ids)
  classes <- model$shape$classes
  if (classes > 1 && people < classes * plan$min_tight_size) {
    stop_input(c(
      "{people} people cannot fill {classes} classes of at least {plan$min_tight_size} each.",
      i = "Use fewer {.arg classes}."
    ))
  }
  plan$rounding_variance <- numeric(length(model$families))
  # Close enough to rank solutions.
  plan$tolerance <- if (has_latent_scale(model$families)) 1e-5 else 1e-6
  resize_plan(plan, arguments[["starts"]] %||% default_starts, arguments$finals)
}

#' A plan with other numbers of starts and finals
#' @param plan The result of `mixture_plan()`.
#' @param starts,finals Counts. `NULL` gives a final for every five starts.
#' @noRd
resize_plan <- function(plan, starts, finals = NULL) {
  if (isTRUE(finals > starts)) {
    stop_input("{.arg finals} ({finals}) cannot be more than {.arg starts} ({starts}).")
  }
  plan$starts <- starts
  plan$finals <- finals %||% ceiling(starts / 5)
  plan$round_size <- if (is.null(finals)) 5 else ceiling(starts / finals)
  plan
}

#' The patience of each of the first searches of the sequence
#' @param count How many.
#' @param classes The number of classes.
#' @noRd
search_patience <- function(count, classes) {
  ifelse(seq_len(count) <= quick_searches, quick_patience, 4L * as.integer(classes))
}

#' @describeIn search_patience Those of the searches that make up a plan's finals.
#' @param plan The result of `mixture_plan()`.
#' @noRd
planned_searches <- function(plan, classes) {
  patience <- search_patience(plan$finals, classes)
  # A search has at least one round more than its patience.
  left <- plan$finals - c(0, cumsum(patience + 1))[seq_along(patience)]
  if (!is_open_ended(plan)) patience <- pmin(patience, left - 1)
  as.integer(patience[left > 0])
}

#' Whether a plan goes on until its best value is confirmed, as one of the default size does
#' @param plan The result of `mixture_plan()`.
#' @noRd
is_open_ended <- function(plan) {
  plan$finals >= default_starts / 5
}

#' The variance of rounding to the outcome's grid, at its most common value
#' @param outcome Scores.
#' @return Zero if they have no ties to speak of.
#' @noRd
rounding_variance <- function(outcome) {
  values <- vctrs::vec_count(outcome[!is.na(outcome)], sort = "none")
  mode <- min(values$key[values$count == max(values$count)])
  if (max(values$count) < 5) 0 else min(abs(values$key[values$key != mode] - mode))^2 / 12
}
