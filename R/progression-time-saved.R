#' The time that a slower pace saves
#'
#' Puts a `pace` coefficient into units of time. If a treatment slows disease time by a quarter,
#' then after 18 months those treated are where the others were at 13.5, and have saved 4.5.
#'
#' @param fit A fit from [disease_progression()].
#' @param term A pace coefficient, such as `"pace:armtreated"`. The `pace:` may be left out, and so
#'   may a factor's level if it has only two. For a number, the effect is that of one unit more.
#'   In an interaction, it is the effect where the other term is zero.
#' @param at Lengths of time since the first visit, in the fit's units.
#' @param level The intervals' coverage.
#' @return A data frame with a row for each of `at`: the time saved, as `estimate`, `lower` and
#'   `upper`; and the same as percentages, in `percent`, `percent_lower` and `percent_upper`. A
#'   faster pace gives negative numbers.
#' @examples
#' fit <- disease_progression(adas ~ month, simulated_clinic, "id", stage = ~status, pace = ~sex)
#' time_saved(fit, "sex", at = c(12, 24))
#' @family progression
#' @concept progression
#' @export
time_saved <- function(fit, term, at, level = 0.95) {
  fit <- check_fit(fit, "disease_progression")
  terms <- fit$model$terms$pace
  if (length(terms) == 0) {
    stop_input(
      "{.arg fit} has no {.arg pace} covariate. Fit it with one, as in {.code pace = ~arm}."
    )
  }
  wanted <- sub("^pace:", "", check_name(term))
  labels <- attr(fit$cohort$blueprint$parts$pace$terms, "term.labels")
  position <- match(wanted, terms)
  # Under contrasts of its own, a factor's coefficient need not be the difference of its levels.
  coded <- !is.null(fit$cohort$blueprint$parts$pace$forms[[wanted]]$contrasts)
  if (is.na(position) && wanted %in% labels && !coded) {
    position <- which(startsWith(terms, wanted) & !grepl(":", substring(terms, nchar(wanted) + 1)))
  }
  if (length(position) != 1 || is.na(position)) {
    stop_input("{.arg term} must name one pace coefficient: {.or {.val {paste0('pace:', terms)}}}.")
  }
  check_numbers(at, lower = 0)
  name <- fit$model$table$name[fit$model$at$pace[position]]
  shares <- -expm1(c(fit$coefficients[[name]], rev(stats::confint(fit, name, level))))
  new_estimates(kind = "time_saved", level = level, data.frame(
    at, estimate = at * shares[1], lower = at * shares[2], upper = at * shares[3],
    percent = 100 * shares[1], percent_lower = 100 * shares[2], percent_upper = 100 * shares[3]
  ))
}
