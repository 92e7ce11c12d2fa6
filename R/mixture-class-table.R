#' Compare classes on other variables
#'
#' @description
#' Gives a paper's table of who is in each class. It describes each variable overall and by people's
#' most likely class: numbers by their mean and SD and by their median and quartiles, and categories
#' (or numbers that are all 0 or 1) by their counts. A variable that changes between visits is taken
#' at each person's earliest row, and marked "at baseline". The p-values are for any difference
#' between the classes: by chi-square for categories, and otherwise by `test`.
#'
#' Some people's most likely class is the wrong one, which blurs the differences. A second table
#' has the BCH estimates (Bolck, Croon and Hagenaars), which correct for that, with a Wald test.
#' They assume that, within a class, the variable says nothing about who is misclassified. Their
#' standard errors take the chances of misclassification as known. Where the correction overshoots,
#' a proportion is held at 0 or 1 with no standard error, and the variable's other levels are scaled
#' to add up to 1. There is no Wald test if a class has nobody in a category where under five were
#' expected.
#'
#' Each variable uses the people for whom it is known. Under a survey's design, all estimates are
#' weighted and both tests are design-based Wald tests.
#'
#' @param fit A fit from [growth_mixture()] with two or more classes.
#' @param formula A one-sided formula of variables in the data.
#' @param test For numeric variables, `"anova"` or `"kruskal"` (Kruskal-Wallis).
#' @param alpha The error rate for the whole table, which is split among its tests (Bonferroni).
#' @param data A data frame with the id and those variables, by visit or by person. The default is
#'   the one that was fitted, of which a saved fit keeps only its model's columns.
#' @param stars Whether to star the p-values that are below `alpha` over the number of variables.
#' @param x The result of `class_table()`.
#' @param ... Not used.
#' @return A list:
#' * `estimates`: a row for each `variable`, `level` and `class`, with the `n` people known in the
#'   class; their `mean` (a proportion, for a level), `sd`, `count`, `median`, `q1` and `q3`; and
#'   `bch_mean` and `bch_se`.
#' * `overall`: the same for everybody, with a `class` of `NA` and no correction.
#' * `tests`: a row for each `variable`, with its `n`, `test`, `p_value` and `bch_p_value`; whether
#'   each is below the threshold (`significant`, `bch_significant`); and whether it is at
#'   `baseline`.
#' * `threshold`: `alpha` over the number of variables.
#'
#' `as.data.frame()` and `tidy()` join those in one table (see [cogtraj_results]). `format()` gives
#' the first printed table as a data frame of text, for `write.csv()` or flextable.
#' @examples
#' fit <- growth_mixture(cognition ~ time, simulated_autopsy, "id", classes = 3, random = ~time)
#' class_table(fit, ~ age + male + study + cognition)
#' class_table(fit, ~ depression + locus_ceruleus, test = "kruskal")
#' @family growth mixtures
#' @concept mixture
#' @export
class_table <- function(fit, formula, test = "anova", alpha = 0.05, data = NULL, stars = FALSE) {
  fit <- check_people(check_fit(fit, "growth_mixture"))
  posterior <- fit$people$posterior
  check_formula(formula, 1)
  check_choice(test, c("anova", "kruskal"))
  check_level(alpha)
  if (ncol(posterior) == 1) stop_input("{.arg fit} has only one class.")
  if (length(all.vars(formula)) == 0) stop_input("{.arg formula} must name at least one variable.")
  time <- fit$cohort$blueprint$time$column
  variables <- cohort_variables(fit$cohort, source_data(fit, data), formula, baseline_by = time)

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
  tests$baseline <- attr(variables, "baseline")
  rows <- stack("estimates")
  new_result(class = "class_table", list(
    estimates = vctrs::vec_slice(rows, !is.na(rows$class)),
    overall = vctrs::vec_slice(rows, is.na(rows$class)), tests = tests, threshold = threshold,
    sizes = colSums(assigned), stars = check_flag(stars), weighted = !is.null(fit$arguments$weights)
  ))
}
