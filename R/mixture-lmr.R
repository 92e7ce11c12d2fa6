#' The Lo-Mendell-Rubin test of the number of classes
#'
#' A small p-value is meant to show that the data need the extra class. But this test adds a class
#' far too often (see `vignette("methods-mixture")`). So prefer [bootstrap_lrt()], and use this one
#' only to compare with published analyses.
#'
#' It refers twice the gain in log-likelihood to a weighted sum of chi-squares, whose weights come
#' from the gradients of each person's likelihood. Mplus's variant (its TECH11 output) builds them
#' with the sandwich covariance, and Vuong's original with the inverse information.
#'
#' @param smaller,larger Fits from [growth_mixture()] to the same rows. `larger` has one more class,
#'   and `smaller` is nested in it.
#' @param variant `"mplus"` or `"vuong"`.
#' @return A list: the `statistic`; the `mean` and `sd` of its reference distribution; the
#'   `p_value`; and the `adjusted_statistic` and `adjusted_p_value`, for which the statistic is
#'   divided by
#'   \eqn{1 + 1 / (d \log N)}, with \eqn{d} extra parameters (`df`) and \eqn{N} people.
#' @examples
#' two <- growth_mixture(cognition ~ time, simulated_autopsy, "id", classes = 2, random = ~time)
#' lmr_test(two, update(two, classes = 3))
#' @family growth mixtures
#' @concept mixture
#' @export
lmr_test <- function(smaller, larger, variant = "mplus") {
  check_choice(variant, c("mplus", "vuong"))
  smaller <- check_fit(smaller, "growth_mixture")
  larger <- check_fit(larger, "growth_mixture")
  statistic <- check_class_test(smaller, larger)
  weights <- lmr_weights(smaller, larger, variant)
  df <- larger$n_parameters - smaller$n_parameters
  if (df < 1) stop_input("The {.arg constraints} leave {.arg larger} no parameter more to test.")
  adjusted <- statistic / (1 + 1 / (df * log(larger$n_bic)))
  new_result(class = "lmr_test", list(
    statistic = statistic, adjusted_statistic = adjusted,
    mean = sum(weights), sd = sqrt(2 * sum(weights^2)),
    p_value = chi_square_sum_tail(statistic, weights),
    adjusted_p_value = chi_square_sum_tail(adjusted, weights),
    df = df, classes = larger$model$shape$classes, variant = variant
  ))
}

#' @describeIn lmr_test The weights of the chi-squares.
#' @noRd
lmr_weights <- function(smaller, larger, variant) {
  # In these units each fit's information is the identity.
  scores_of <- function(fit) {
    inputs <- mixture_inputs(fit$model, fit$cohort, fit$plan)
    order <- seq_len(fit$model$shape$classes) - 1L
    how <- execution(resolve_threads())
    standardise(mixture_conclude(inputs, mixture_point(fit), order, TRUE, how), "scores")
  }
  check_memory(3 * larger$n_bic * (smaller$n_parameters + larger$n_parameters), "The test")
  scores <- list(scores_of(larger), take_rows(scores_of(smaller), match_people(larger, smaller)))
  products <- design_covariance(do.call(cbind, scores), larger$cohort$design)
  first <- seq_len(ncol(products)) <= ncol(scores[[1]])
  covariance <- function(own) if (variant == "mplus") products[own, own] else diag(sum(own))
  signed <- 0 * products
  signed[first, first] <- covariance(first)
  signed[!first, !first] <- -covariance(!first)
  # The eigenvalues of `products %*% signed`, from a symmetric matrix that has the same ones.
  root <- symmetric_root(products)
  eigen(crossprod(root, signed %*% root), symmetric = TRUE, only.values = TRUE)$values
}

#' The upper tail of a weighted sum of independent chi-squares on one degree of freedom
#' @param value A number.
#' @param weights Numbers of either sign.
#' @return A probability, to within 1e-7, and so no less than that.
#' @noRd
chi_square_sum_tail <- function(value, weights) {
  scale <- max(abs(weights))
  result <- suppressWarnings(
    CompQuadForm::davies(value / scale, weights / scale, lim = 1e7, acc = 1e-7)
  )
  if (result$ifault != 0) result <- CompQuadForm::imhof(value / scale, weights / scale)
  min(max(result$Qq, 1e-7), 1)
}

#' @export
display.lmr_test <- function(x, ...) { # nolint: object_name_linter.
  check_dots(...)
  list(c(
    sprintf(
      "Lo-Mendell-Rubin test of %d against %d classes (%s variant).",
      x$classes - 1L, x$classes, c(mplus = "Mplus's", vuong = "Vuong's")[[x$variant]]
    ),
    sprintf("Statistic %.3f, p %s.", x$statistic, state_p_value(x$p_value)),
    sprintf("Adjusted %.3f, p %s.", x$adjusted_statistic, state_p_value(x$adjusted_p_value)),
    sprintf("Reference mean %.3f and SD %.3f; %d more parameters.", x$mean, x$sd, x$df)
  ))
}

#' @export
result_rows.lmr_test <- function(x) { # nolint: object_name_linter.
  list2DF(unclass(x))
}

#' A p-value with its sign of equality, to Mplus's four decimals
#' @param p A probability.
#' @noRd
state_p_value <- function(p) {
  if (p < 1e-4) "< 0.0001" else sprintf("= %.4f", p)
}
