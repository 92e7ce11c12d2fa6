# What "auto" takes for few values, for a grid, and for a heap at an end. In a large cohort a small
# share is enough to give a false class: see inst/validation/family-heaps.R.
auto_rules <- list(
  few_values = 7, grid_steps = 200, heap_share = 0.03, heap_count = 5, pile_count = 30
)

#' Each outcome's family, with all that its scores settle
#' @param family The fitter's argument.
#' @param cohort The cohort being fitted.
#' @param for_heaps The family that `"auto"` gives a score on a grid, with a heap at an end.
#' @return A list of results of `resolve_family()`, named by outcome.
#' @noRd
resolve_families <- function(family, cohort, for_heaps) {
  outcomes <- colnames(cohort$values$outcome)
  family <- families_by_outcome(family, outcomes)
  Map(function(outcome, k) {
    scores <- cohort$values$outcome[, k]
    observed <- list(name = outcome, levels = cohort$blueprint$parts$outcome$forms[[k]]$levels)
    if (anyNA(scores)) scores <- scores[!is.na(scores)]
    asked <- family[[outcome]] %||% "auto"
    if (identical(asked, "auto")) asked <- choose_family(scores, observed$levels, for_heaps)
    resolve_family(if (is.character(asked)) new_family(asked) else asked, scores, observed)
  }, outcomes, seq_along(outcomes))
}

#' The checked `family` argument, as a list by outcome
#' @inheritParams resolve_families
#' @param outcomes The outcomes' names.
#' @noRd
families_by_outcome <- function(family, outcomes) {
  is_family <- function(x) inherits(x, "score_family") || rlang::is_string(x, c("auto", "gaussian"))
  if (is_family(family)) family <- rlang::rep_named(outcomes, list(family))
  if (!rlang::is_bare_list(family) || !all(vapply(family, is_family, logical(1))) ||
        !rlang::is_dictionaryish(family) || !all(names(family) %in% outcomes)) {
    stop_input(c(
      "{.arg family} must be {.val auto}, {.val gaussian}, or a family such as
       {.code bounded_score(0, 30)}: see {.help cogtraj::score_families}.",
      i = "Or give a list of those, with names among {.val {outcomes}}."
    ))
  }
  family
}

#' The family that `"auto"` chooses, with the reason `why`
#' @inheritParams resolve_families
#' @param scores The scores that are known.
#' @param levels Their labels, if they were an ordered factor.
#' @noRd
choose_family <- function(scores, levels, for_heaps) {
  most <- auto_rules$grid_steps + 1
  tally <- cohort_upper_tail(scores, 1, most + 1)
  values <- rev(tally[, 1])
  if (!is.null(levels)) {
    return(new_family("ordinal", why = "it is an ordered factor"))
  }
  if (length(values) <= auto_rules$few_values) {
    return(new_family("ordinal", why = sprintf("it has %d values", length(values))))
  }
  least <- cohort_upper_tail(scores, -1, 2)
  ends <- c(-least[1, 1], tally[1, 1])
  counts <- c(least[1, 2], tally[1, 2])
  heaps <- counts >= max(auto_rules$heap_share * length(scores), auto_rules$heap_count) |
    counts >= pmax(auto_rules$pile_count, c(least[2, 2], tally[2, 2]))
  on_grid <- length(values) <= most && length(grid_values(values, ends, most = most)) > 0
  if (!any(heaps)) {
    limits <- if (on_grid) ends else c(-Inf, Inf)
    why <- "it has no heap at either end"
    return(new_family("gaussian", lower = limits[1], upper = limits[2], why = why))
  }
  percentages <- signif(100 * counts / length(scores), 2)
  why <- sprintf("%g%% of its values are %s", percentages, signif(ends))[heaps]
  if (!on_grid) ends[!heaps] <- c(-Inf, Inf)[!heaps]
  name <- if (on_grid) for_heaps else "censored"
  new_family(name, lower = ends[1], upper = ends[2], why = paste(why, collapse = " and "))
}

#' The evenly spaced values that some scores are among, or `NULL` if there are none such
#' @param values The distinct scores, in order.
#' @param ends The first and last of the grid.
#' @param step The spacing, or `NULL` for the least between those.
#' @param most The most values that a grid may have.
#' @noRd
grid_values <- function(values, ends, step = NULL, most = 2001) {
  values <- c(ends[1], values, ends[2])
  gaps <- diff(values)
  steps <- round(diff(ends) / (step %||% min(gaps[gaps > 1e-8 * diff(ends)])))
  positions <- (values - ends[1]) / diff(ends) * steps
  # Thirds of a point are often rounded to two decimals.
  if (steps < most && all(abs(positions - round(positions)) < 0.02)) {
    seq(ends[1], ends[2], length.out = steps + 1)
  }
}

#' A line for each outcome, on its family
#' @param families The result of `resolve_families()`.
#' @noRd
describe_families <- function(families) {
  unlist(Map(function(family, outcome) {
    reason <- if (!is.null(family$why)) paste0(" (chosen because ", family$why, ")")
    paste0("Family", if (length(families) > 1) paste(" of", outcome), ": ", family$label, reason)
  }, families, names(families)), use.names = FALSE)
}
