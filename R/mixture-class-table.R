#' Compare classes on other variables
#'
#' @description
#' Describes each variable by people's most likely class, and tests for a difference: by chi-square
#' for categories (and numbers that are all 0 or 1), and otherwise by `test`.
#'
#' Some people's most likely class is the wrong one, which blurs the differences. The BCH estimates
#' (Bolck, Croon and Hagenaars) correct for that by weighting with the inverse of the classification
#' errors, and come with a Wald test. They assume that, within a class, the variable says nothing
#' about who is misclassified. Their standard errors take the errors as known, and a corrected
#' proportion can fall outside 0 to 1.
#'
#' Each variable uses the people for whom it is known. Under a survey's design, all estimates are
#' weighted and both tests are design-based Wald tests.
#'
#' @param fit A fit from [growth_mixture()] with two or more classes.
#' @param formula A one-sided formula of per-person variables in the data.
#' @param test For numeric variables, `"anova"` or `"kruskal"` (Kruskal-Wallis).
#' @param alpha The error rate for the whole table, which is split among its tests (Bonferroni).
#' @param data A data frame with the id and those variables, by visit or by person. The default is
#'   the one that was fitted, of which a saved fit keeps only its model's columns.
#' @param x The result of `class_table()`.
#' @param ... Not used.
#' @return A list:
#' * `estimates`: a row for each `variable`, `level` and `class`, with the `n` people known in the
#'   class; their `mean` (a proportion, for a level), `sd` and `count`; and `bch_mean` and `bch_se`.
#' * `tests`: a row for each `variable`, with its `n`, `test`, `p_value` and `bch_p_value`, and
#'   whether each is below the threshold (`significant`, `bch_significant`).
#' * `threshold`: `alpha` over the number of variables.
#' @examples
#' fit <- growth_mixture(cognition ~ time, simulated_autopsy, "id", classes = 3, random = ~time)
#' class_table(fit, ~ age + male + study)
#' class_table(fit, ~ depression + locus_ceruleus, test = "kruskal")
#' @family growth mixtures
#' @concept mixture
#' @export
class_table <- function(fit, formula, test = "anova", alpha = 0.05, data = NULL) {
  fit <- check_people(check_fit(fit, "growth_mixture"))
  posterior <- fit$people$posterior
  check_formula(formula, 1)
  check_choice(test, c("anova", "kruskal"))
  check_level(alpha)
  if (ncol(posterior) == 1) stop_input("{.arg fit} has only one class.")
  if (length(all.vars(formula)) == 0) stop_input("{.arg formula} must name at least one variable.")
  variables <- cohort_variables(fit$cohort, source_data(fit, data), formula)

  assigned <- assignment_matrix(posterior)
  weights <- person_weights(fit$cohort)
  # Row k holds the chances of each assignment for a true member of class k.
  errors <- crossprod(posterior * weights, assigned) / colSums(posterior * weights)
  correction <- if (rcond(errors) > 1e-8) solve(errors) else NA * errors
  classes <- list(
    modal = largest_column(posterior), plain = assigned * weights,
    corrected = assigned %*% correction * weights, design = fit$cohort$design,
    df = design_df(fit)
  )
  if (is_survey(fit$arguments)) {
    check_idle("test", "under a survey's design, where every test is Wald's")
    test <- "wald"
  }
  parts <- Map(compare_variable, variables, names(variables), list(classes), test)

  stack <- function(name) list2DF(do.call(Map, c(list(c), unname(lapply(parts, `[[`, name)))))
  tests <- stack("test")
  threshold <- alpha / nrow(tests)
  tests$significant <- tests$p_value < threshold
  tests$bch_significant <- tests$bch_p_value < threshold
  structure(class = "class_table", list(
    estimates = stack("estimates"), tests = tests, threshold = threshold, sizes = colSums(assigned)
  ))
}

#' @rdname class_table
#' @export
print.class_table <- function(x, ...) {
  check_dots(...)
  rows <- x$estimates
  is_share <- !is.na(rows$count)
  percent <- function(share) sprintf("%.1f%%", 100 * share)
  cells <- function(shares, numbers, sds) {
    means <- sprintf("%s (%s)", format_number(numbers), format_number(sds, 2))
    pair <- ifelse(is_share, shares, sub(" ()", "", means, fixed = TRUE))
    matrix(ifelse(is.na(numbers), "", pair), ncol = length(x$sizes), byrow = TRUE)
  }
  first <- rows[rows$class == 1, ]
  tests <- x$tests[match(first$variable, x$tests$variable), ]
  levels <- ifelse(is.na(first$level), "", paste0(": ", first$level))
  show <- function(title, body, p_values, ...) {
    marked <- paste0(format_p_value(p_values), ifelse((p_values < x$threshold) %in% TRUE, "*", " "))
    extra <- cbind(p = marked, ...)
    extra[duplicated(first$variable), ] <- ""
    colnames(body) <- paste0("class", seq_along(x$sizes))
    rownames(body) <- paste0(first$variable, levels)
    print_wrapped(title)
    print(cbind(body, extra), quote = FALSE, right = TRUE)
    cat("\n")
  }
  show(
    paste0("By most likely class (", toString(x$sizes), " people): mean (SD) or count (%)"),
    cells(sprintf("%.0f (%s)", rows$count, percent(rows$mean)), rows$mean, rows$sd),
    tests$p_value, N = tests$n, test = tests$test
  )
  shares <- sprintf("%s (%.1f)", percent(rows$bch_mean), 100 * rows$bch_se)
  show(
    "Corrected for misclassification (BCH): mean (SE) or % (SE)",
    cells(shares, rows$bch_mean, rows$bch_se), tests$bch_p_value
  )
  print_wrapped(sprintf("* below the Bonferroni threshold of %s.", format_number(x$threshold)))
  invisible(x)
}
