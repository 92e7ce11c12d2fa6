#' Summarise and compare progression fits
#'
#' `summary()` adds intervals and p-values to the printed fit. [disease_progression()] says what
#' each coefficient means.
#'
#' @param object,x A fit from [disease_progression()], or for the second `print()` its summary.
#' @param level The confidence level.
#' @param digits Significant digits to print.
#' @param sigma It belongs to nlme's generic, and must stay 1.
#' @param ... For `anova()`, further fits of the same rows. Otherwise not used.
#' @return `summary()` gives an object whose `coefficients` are the table from [tidy()]. It also
#'   tries a random pace on a sample of the people, and says if that fits clearly better.
#'
#'   `fixef()` gives the coefficients of the curve and the covariates. `ranef()` gives each person's
#'   random effects, as posterior means. The pace's is a log. `VarCorr()` gives their covariance
#'   matrix, with the attributes `stddev` and `correlation`, and the standard deviations `brownian`
#'   and `noise`.
#'
#'   `anova()` gives likelihood ratio tests. It tests only fits that differ by nested covariates or
#'   constraints, with the same curve (not a spline) and the same standard deviations held
#'   at zero. Compare others by AIC or BIC. Without a random pace, it would overstate the evidence
#'   for a `pace` covariate, so take that test from `summary()`.
#' @examples
#' fit <- disease_progression(adas ~ month, simulated_clinic, "id", stage = ~status)
#' summary(fit)
#' VarCorr(fit)
#' anova(fit, update(fit, level = ~sex))
#' @family progression
#' @concept progression
#' @export
summary.disease_progression <- function(object, level = 0.95, ...) {
  check_dots(...)
  object <- check_fit(object)
  table <- tidy(object, conf.int = TRUE, conf.level = check_level(level))
  structure(
    list(
      fit = carried_fit(object), coefficients = table, level = level, advice = pace_advice(object)
    ),
    class = "summary.disease_progression"
  )
}

#' @rdname summary.disease_progression
#' @export
fixef.disease_progression <- function(object, ...) {
  check_dots(...)
  coefficients <- stats::coef(object)
  coefficients[seq_len(match("sd:shift", names(coefficients)) - 1)]
}

#' @rdname summary.disease_progression
#' @export
ranef.disease_progression <- function(object, ...) {
  check_dots(...)
  object <- check_people(check_fit(object))
  cohort <- object$cohort
  means <- function(target) forecast_cohort(object, cohort, target)$estimate
  effects <- cbind(
    person_shifts(object, cohort), means("level"), if (object$model$random_pace) means("pace")
  )
  colnames(effects) <- random_effect_names(object)
  person_table(cohort, effects)
}

#' @rdname summary.disease_progression
#' @export
VarCorr.disease_progression <- function(x, sigma = 1, ...) {
  check_dots(...)
  check_no_sigma(sigma)
  x <- check_fit(x)
  effects <- random_effects(x)
  sds <- rlang::set_names(effects$sds, random_effect_names(x))
  covariance <- effects$correlation * outer(sds, sds)
  within <- function(block) rlang::set_names(x$estimates[x$model$at[[block]]], x$model$outcomes)
  structure(
    covariance,
    stddev = sds, correlation = covariance / tcrossprod(sds),
    brownian = within("brownian"), noise = within("noise")
  )
}

#' @export
coefficient_kinds.disease_progression <- function(fit) { # nolint: object_name_linter.
  blocks <- reported_column(fit, "block")
  is_ratio <- (blocks == "rate" & reported_column(fit, "linear")) |
    blocks %in% c("pace", "membership", log_ratio_blocks)
  others <- which(blocks %in% c("link", baseline_blocks, log_ratio_blocks))
  replace(ifelse(is_ratio, "log_ratio", "other"), -c(seq_along(fixef(fit)), others), "variance")
}

#' Names for the shift, each outcome's level and any random pace
#' @param fit A fit.
#' @noRd
random_effect_names <- function(fit) {
  outcomes <- fit$model$outcomes
  c(
    "shift", if (length(outcomes) == 1) "level" else paste0("level_", outcomes),
    if (fit$model$random_pace) "pace"
  )
}

#' @rdname summary.disease_progression
#' @export
anova.disease_progression <- function(object, ...) {
  # A spline's knots move with the covariates, and a variance of zero is on the boundary.
  testable <- function(smaller, larger) {
    form <- function(model) {
      list(
        model[c("curve", "brownian", "asymptotes", "random_pace", "subtypes")],
        model$table$name[model$table$link == "log" & model$table$fixed %in% 0],
        if (length(smaller$model$terms$rate) > 1) model$rate_origin,
        if (!all(is.na(model$asymptotes))) model$control$asymptotes_at
      )
    }
    isTRUE(all.equal(form(smaller$model), form(larger$model))) &&
      all(
        smaller$model$curve != "spline", smaller$converged, larger$converged,
        !overstates_pace(smaller$model, larger$model)
      ) &&
      keeps_constraints(smaller, larger) && has_nested_hazards(smaller, larger) &&
      spans_designs(larger$cohort, smaller$cohort)
  }
  heading <- "Only fits with nested covariates or constraints are tested: see the help page."
  likelihood_anova(list(object, ...), testable, heading)
}

#' Whether one cohort's time and covariates can stand for those of another of the same rows
#' @param larger,smaller Cohorts.
#' @noRd
spans_designs <- function(larger, smaller) {
  by_id <- function(cohort) order_by_id(cohort, cohort$values$time, cohort$values$outcome[, 1])
  as_held <- function(cohort) c(cohort[c("ids", "visits")], cohort$values[c("time", "outcome")])
  same_order <- identical(as_held(larger), as_held(smaller))
  rows <- if (same_order) TRUE else by_id(smaller)[order(by_id(larger))]
  spans <- function(part) {
    if (same_order && identical(smaller$values[[part]], larger$values[[part]])) {
      return(TRUE)
    }
    inner <- take_rows(cbind(1, smaller$values[[part]]), rows)
    left <- stats::.lm.fit(cbind(1, larger$values[[part]]), inner)$residuals
    all(colSums(as.matrix(left)^2) <= 1e-12 * colSums(inner^2))
  }
  all(vapply(c("time", progression_designs), spans, logical(1)))
}

#' Whether the likelihood ratio of two models would overstate the evidence for a pace
#' @param smaller,larger Models.
#' @noRd
overstates_pace <- function(smaller, larger) {
  free <- function(model) sum(is.na(model$table$fixed[model$at$pace]))
  wants_sandwich(larger) && free(larger) > free(smaller)
}
