#' Simulate scores from a maximum-likelihood fit
#'
#' Draws new people, with new classes, random effects and noise, at the visits and covariates of the
#' fit or of `newdata`. Unless the fit has `survival`, follow-up is not shortened for those who
#' decline fast, as it is in most cohorts.
#'
#' @section With events:
#' Events are drawn too, and a person's visits stop at theirs as they did in the fit. Each cohort is
#' then a whole data frame, to which the model can be fitted again. Everybody is free of the event
#' at their first visit. Somebody who lasts longer than they really did borrows further visits, and
#' the length of their follow-up, from people who were followed for longer. Other columns keep
#' their values from the last real visit. With `newdata`, its rows are the planned visits, and
#' follow-up ends at the last.
#'
#' @param object A fit from [growth_mixture()] or [disease_progression()].
#' @param nsim The number of cohorts.
#' @param seed A whole number, or `NULL` for one draw from R's generator.
#' @param newdata People's visits, with the id, time and covariates; or `NULL` for the fit's own.
#' @param scale `"score"` for the score's own points, or `"latent"`: see [score_families].
#' @param ... Not used.
#' @return A data frame with the rows of the data and a column per cohort: `sim_1`, `sim_2` and so
#'   on. For several outcomes each column is a matrix. Without `newdata`, scores that the fit did
#'   not use are `NA`.
#'
#'   With events, a list of `nsim` data frames. An outcome or time that the fit computed, such as
#'   `exit - entry`, is a column of that name.
#' @examples
#' fit <- disease_progression(adas ~ month, simulated_clinic, "id", stage = ~status)
#' simulate(fit, 2, seed = 1, newdata = data.frame(id = 1, month = c(0, 24), status = "LMCI"))
#' @concept shared
#' @aliases simulate.growth_mixture simulate.disease_progression
#' @importFrom stats simulate
#' @export
simulate.cogtraj_likelihood <- function(object, nsim = 1, seed = NULL, newdata = NULL,
                                        scale = "score", ...) {
  check_dots(...)
  object <- check_fit(object)
  mapped <- on_score_scale(object, scale)
  if (has_events(object)) {
    return(simulate_with_events(object, check_count(nsim), resolve_seed(seed), newdata, mapped))
  }
  parts <- object$cohort$blueprint$parts
  cohort <- if (is.null(newdata)) {
    check_people(object)$cohort
  } else {
    # A time that was found among the columns enters only through the other parts, or a serial one.
    unused <- c("outcome", survey_arguments, if (identical(object$model$serial, "none")) "time")
    needed <- setdiff(names(parts), unused)
    read_newdata(object$cohort$blueprint, newdata, needed)
  }
  outcomes <- length(parts$outcome$variables)
  check_memory(3 * as.double(check_count(nsim)) * cohort$n_rows * outcomes, "The simulation")
  seed <- resolve_seed(seed)
  cohorts <- lapply(draw_scores(object, cohort, nsim, seed), function(values) {
    if (mapped && outcomes == 1) {
      return(to_data_rows(cohort, drawn_scores(object, values[, 1], 1)))
    }
    for (k in seq_len(outcomes * mapped)) values[, k] <- to_scores(object, values[, k], k = k)
    visit_results(cohort, values)
  })
  names(cohorts) <- paste0("sim_", seq_len(nsim))
  structure(cohorts, class = "data.frame", row.names = .set_row_names(cohort$n_rows), seed = seed)
}

#' Each model's latent draws: `nsim` matrices, with a row per visit and a column per outcome
#' @param fit A checked fit.
#' @param cohort The cohort to draw for.
#' @param nsim,seed Checked values.
#' @noRd
draw_scores <- function(fit, cohort, nsim, seed) {
  UseMethod("draw_scores")
}

#' One outcome's latent draws as scores, which are an ordered factor if the outcome was
#' @inheritParams to_scores
#' @noRd
drawn_scores <- function(fit, latent, k) {
  levels <- fit$model$families[[k]]$levels
  scores <- to_scores(fit, latent, k = k)
  if (is.null(levels)) scores else ordered(scores, seq_along(levels), levels)
}

#' A matrix by used visit on the rows of the data, as a vector if it has one column
#' @param cohort A cohort.
#' @param values The matrix.
#' @noRd
visit_results <- function(cohort, values) {
  to_data_rows(cohort, if (ncol(values) == 1) values[, 1] else values)
}
