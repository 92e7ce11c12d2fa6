#' Sentences on why a converged growth mixture may mislead
#' @param fit A growth mixture. If it is stripped, they name nobody.
#' @noRd
mixture_cautions <- function(fit) {
  named <- function(people) {
    if (is.null(fit$people)) "" else paste0(" (", name_people(fit$cohort, people), ")")
  }
  sizes <- if (is.null(fit$people)) fit$overview$sizes else colSums(fit$people$posterior)
  small <- which(sizes < few_people & length(sizes) > 1)
  members <- lapply(small, function(k) if (!is.null(fit$people)) class_members(fit$people, k))
  c(
    sprintf(paste(
      "A few people%s draw class %d to themselves, so it describes them and not a population.",
      "Check their scores, and fit again without them or with fewer classes."
    ), vapply(members, named, character(1)), small),
    if (length(fit$people$spoiled) > 0 || isTRUE(fit$overview$spoiled)) {
      paste0(
        "Most runs were discarded because a few people", named(fit$people$spoiled), " drew a ",
        "class to themselves. Check their scores, and fit again without them."
      )
    },
    if (is_open_ended(fit$plan)) unconfirmed_search(fit$runs, fit$plan),
    if (is.null(fit$people)) fit$overview$selection else entry_cautions(fit)
  )
}

#' @describeIn mixture_cautions The positions of the people who make up a small class.
#' @param people As in src/mixture/people.h.
#' @param class The class's number.
#' @noRd
class_members <- function(people, class) {
  posterior <- people$posterior[, class]
  which(posterior >= max(posterior) / 2 & posterior > 0.05)
}

#' Some people's ids, as a phrase
#' @param cohort A cohort.
#' @param people Their positions.
#' @noRd
name_people <- function(cohort, people) {
  ids <- format_ids(cohort$ids[intersect(cohort$id_order, people)])
  paste(cohort$blueprint$id, list_some(ids, 10))
}

#' The positions of the people in the smallest class of the best run that was too small
#' @inheritParams search_mixture
#' @param solutions A table of solutions.
#' @noRd
people_apart <- function(solutions, inputs) {
  point <- best_solution(solutions, "too small")
  people <- mixture_people(inputs, point, execution(1))
  class_members(people, which.min(colSums(people$posterior)))
}

#' A sentence, if too few searches agree on the best value
#' @param runs The result of `describe_runs()`.
#' @param plan The plan that they followed.
#' @noRd
unconfirmed_search <- function(runs, plan) {
  count <- count_searches(runs)
  if (count[["total"]] > 0 && !is_confirmed(runs)) {
    sprintf(paste(
      "The best log-likelihood was reached by %d of %d independent searches, so there may be a",
      "higher one, and another seed may give other classes. Try `starts = %.0f`%s."
    ), count[["reached"]], count[["total"]], max(default_starts, signif(15 * nrow(runs), 1)),
    if (is_open_ended(plan)) ", or fewer classes" else "")
  }
}

#' @describeIn unconfirmed_search The same as a mere note, if the user chose a small search.
#' @noRd
limited_search_note <- function(runs, plan) {
  if (!is_open_ended(plan)) unconfirmed_search(runs, plan)
}

#' Say why no run gave a proper solution
#' @inheritParams people_apart
#' @param cohort The cohort being fitted.
#' @noRd
stop_no_solution <- function(solutions, inputs, cohort) {
  shape <- inputs$model$shape
  counts <- tabulate(solutions$flaw, 4)
  apart <- if (counts[2] > 0) people_apart(solutions, inputs)
  least <- unique(c(inputs$plan$min_class_size, inputs$plan$min_tight_size))
  reasons <- c(
    x = paste0(
      "In {counts[1]}, a class collapsed on tied scores, as at a test's ceiling or floor",
      if (!is.null(inputs$model$events)) ", or its hazard became unbounded", "."
    ),
    x = paste0(
      "In {counts[2]}, a class had fewer than {least[1]} people",
      if (length(least) > 1) ", or fewer than {least[2]} who lay close to one curve", "."
    ),
    x = "In {counts[3]}, two classes were the same.",
    x = "In {counts[4]}, the likelihood could not be computed."
  )
  stop_fit(c(
    "No proper solution with {shape$classes} class{?es} was found in {sum(counts)} run{?s}.",
    reasons[counts > 0],
    i = if (counts[1] > 0 && shape$class_residual) "Try {.code residual = \"shared\"}.",
    i = unmet_constraints(inputs$model),
    i = if (shape$classes > 1) "The data may not support so many classes. Try fewer.",
    i = if (length(apart) %in% seq_len(few_people)) {
      "Check the scores of those who drew a class to themselves: {name_people(cohort, apart)}."
    }
  ))
}
