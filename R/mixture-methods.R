#' More methods for growth mixtures
#'
#' @param object,x A fit from [growth_mixture()].
#' @param sigma It belongs to nlme's generic, and must stay 1.
#' @param ... For `anova()`, more fits of the same rows. Otherwise not used.
#' @return
#' * `fixef()`: the fixed effects, named as by [coef()].
#' * `ranef()`: a data frame of each person's most likely `class`, and their random effects in it.
#' * `VarCorr()`: for each class, the `covariance` of its random effects and its `residual`
#'   variances. Under a common process it also has the variance of each outcome's own `level`, and
#'   with serial correlation the `serial` parameters.
#' * `anova()`: a table of the fits. Only nested fits with the same number of classes get a
#'   chi-square test; for the number of classes use [bootstrap_lrt()].
#' * `glance()`: the columns of [cogtraj_tidiers], and those of [compare_classes()].
#'
#' For the fit's own data, [augment()][cogtraj_tidiers] also adds each person's most likely `.class`
#' and its `.probability`.
#' @examples
#' fit <- growth_mixture(cognition ~ time, simulated_autopsy, "id", classes = 2, random = ~time)
#' fixef(fit)
#' VarCorr(fit)
#' anova(fit, update(fit, . ~ . + educ))
#' @family growth mixtures
#' @concept mixture
#' @name growth_mixture_methods
NULL

#' @rdname growth_mixture_methods
#' @export
fixef.growth_mixture <- function(object, ...) {
  check_dots(...)
  object <- check_fit(object)
  object$coefficients[reported_column(object, "block") %in% c("shared", "mean")]
}

#' @rdname growth_mixture_methods
#' @export
ranef.growth_mixture <- function(object, ...) {
  check_dots(...)
  object <- check_people(check_fit(object))
  people <- object$people
  assigned <- assignment_matrix(people$posterior)
  within <- function(k) assigned[, k] * class_columns(people$effects, k, ncol(assigned))
  working <- Reduce(`+`, lapply(seq_len(ncol(assigned)), within))
  model <- object$model
  effects <-
    tcrossprod(working[, seq_len(model$shape$effects), drop = FALSE], effects_to_user(model))
  colnames(effects) <- effect_labels(model)$name
  if (model$outcomes == "common") {
    # Each outcome's own level comes after its share of the process.
    levels <- working[, seq_along(model$families) * (ncol(effects) + 1), drop = FALSE]
    colnames(levels) <- paste0(names(model$families), ":level")
    effects <- cbind(effects, levels * rep(model$scaling$outcome, each = nrow(levels)))
  }
  person_table(object$cohort, c(list(class = largest_column(assigned)), as.data.frame(effects)))
}

#' @rdname growth_mixture_methods
#' @export
VarCorr.growth_mixture <- function(x, sigma = 1, ...) {
  check_dots(...)
  check_no_sigma(sigma)
  x <- check_fit(x)
  effects <- effect_labels(x$model)$name
  outcomes <- if (length(x$model$families) > 1) names(x$model$families)
  levels <- x$model$labels$level
  residuals <- if (is.null(outcomes) || is.null(levels)) {
    c(outcomes, levels)
  } else {
    paste0(rep(outcomes, each = length(levels)), ":", levels)
  }
  further <- Filter(length, list(
    level = x$estimates[x$model$table$block == "specific"],
    serial = x$estimates[x$model$table$block %in% c("serial", "decay")]
  ))
  pairs <- do.call(cbind, covariance_pairs(x$model))
  one_class <- function(k) {
    covariance <- diag(x$model$shape$effects)
    covariance[pairs] <- covariance[pairs[, 2:1, drop = FALSE]] <- packed_covariances(x)[, k]
    dimnames(covariance) <- list(effects, effects)
    residual <- stats::setNames(class_estimates(x, "residual")[, k], residuals)
    c(list(covariance = covariance, residual = residual), further)
  }
  rlang::set_names(lapply(seq_len(x$model$shape$classes), one_class), class_names(x))
}

#' @rdname growth_mixture_methods
#' @export
anova.growth_mixture <- function(object, ...) {
  fits <- list(object, ...)
  testable <- function(smaller, larger) {
    smaller$model$shape$classes == larger$model$shape$classes &&
      is.null(nesting_fault(smaller, larger))
  }
  likelihood_anova(fits, testable, c(
    "Only nested fits with the same number of classes get a chi-square test.",
    "For the number of classes, use bootstrap_lrt().\n"
  ))
}

#' @rdname growth_mixture_methods
#' @export
glance.growth_mixture <- function(x, ...) {
  table <- NextMethod()
  x <- check_fit(x)
  indices <- x$overview$indices %||% class_indices(x)
  added <- c("classes", "SABIC", "ICL", "entropy", "smallest_class", "reached_best", "runs")
  table[added] <- indices[added]
  table
}

#' @export
augmented_columns.growth_mixture <- function(fit, newdata, ...) { # nolint: object_name_linter.
  added <- predicted_columns(fit, newdata, function() observed_outcome(fit, newdata), ...)
  added <- added[grep("_class[0-9]+$", names(added), invert = TRUE)]
  if (is.null(newdata)) {
    person <- to_data_rows(fit$cohort, fit$cohort$person)
    added$.class <- largest_column(fit$people$posterior)[person]
    added$.probability <- fit$people$posterior[cbind(person, added$.class)]
  }
  added
}

#' @export
coefficient_kinds.growth_mixture <- function(fit) { # nolint: object_name_linter.
  kinds <- c(shared = "other", mean = "other", membership = "log_ratio", link = "other")
  kinds[c("offset", "loading")] <- "other"
  kinds[c(baseline_blocks, log_ratio_blocks)] <- rep(c("other", "log_ratio"), 2:3)
  kinds <- unname(kinds[reported_column(fit, "block")])
  replace(kinds, is.na(kinds), "variance")
}

#' @export
class_indices.growth_mixture <- function(fit) { # nolint: object_name_linter.
  fit_indices(fit, fit$people$posterior, count_searches(fit$runs))
}
