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
#' Each variable uses the people for whom it is known. Under sampling weights, all estimates are
#' weighted and both tests are Wald tests.
#'
#' @param fit A fit from [growth_mixture()] with two or more classes.
#' @param formula A one-sided formula of per-person variables in the fit's data.
#' @param test For numeric variables, `"anova"` or `"kruskal"` (Kruskal-Wallis).
#' @param alpha The error rate for the whole table, which is split among its tests (Bonferroni).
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
class_table <- function(fit, formula, test = "anova", alpha = 0.05) {
  posterior <- check_fit(fit, "growth_mixture")$people$posterior
  check_formula(formula, 1)
  check_choice(test, c("anova", "kruskal"))
  check_level(alpha)
  if (ncol(posterior) == 1) stop_input("{.arg fit} has only one class.")
  if (length(all.vars(formula)) == 0) stop_input("{.arg formula} must name at least one variable.")
  variables <- cohort_variables(fit$cohort, fit$data, formula)

  assigned <- assignment_matrix(posterior)
  weights <- person_weights(fit$cohort)
  # Row k holds the chances of each assignment for a true member of class k.
  errors <- crossprod(posterior * weights, assigned) / colSums(posterior * weights)
  correction <- if (rcond(errors) > 1e-8) solve(errors) else NA * errors
  classes <- list(
    modal = modal_class(posterior), plain = assigned * weights,
    corrected = assigned %*% correction * weights
  )
  if (!is.null(fit$arguments$weights)) test <- "wald"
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

#' One variable's rows of a class table
#' @param values A numeric vector or factor, by person.
#' @param name The variable's name.
#' @param classes A list: each person's `modal` class, and their `plain` and `corrected` weights in
#'   each class.
#' @param test `"anova"`, `"kruskal"` or `"wald"`.
#' @noRd
compare_variable <- function(values, name, classes, test) {
  known <- !is.na(values)
  if (!any(known)) stop_input("{.val {name}} is missing for everyone in the fit.")
  values <- values[known]
  modal <- classes$modal[known]
  count <- ncol(classes$plain)
  categorical <- is.factor(values) || all(values %in% 0:1)
  if (is.factor(values)) {
    values <- droplevels(values)
    check_limit(nlevels(values), 100, paste("categories of", name))
  }
  columns <- if (is.factor(values)) diag(nlevels(values))[values, , drop = FALSE] else cbind(values)
  plain <- weighted_class_means(columns, classes$plain[known, , drop = FALSE])
  corrected <- weighted_class_means(columns, classes$corrected[known, , drop = FALSE])

  sizes <- tabulate(modal, count)
  weights <- classes$plain[known, , drop = FALSE]
  variance <- colSums(weights * outer(columns[, 1], plain$means[, 1], `-`)^2) / colSums(weights)
  sds <- ifelse(categorical | sizes < 2, NA_real_, sqrt(variance * sizes / (sizes - 1)))
  result <- if (test == "wald") list("Wald", plain$p_value) else modal_test(values, modal, categorical, test)
  rows <- count * ncol(columns)
  list(
    estimates = lapply(rep_len, rows, X = list(
      variable = name, level = rep(levels(values) %||% NA_character_, each = count),
      class = seq_len(count), n = sizes, mean = c(plain$means), sd = sds,
      count = if (categorical) c(crossprod(weights > 0, columns)) else NA_real_,
      bch_mean = c(corrected$means), bch_se = corrected$errors
    )),
    test = list(
      variable = name, n = sum(known), test = result[[1]], p_value = result[[2]],
      bch_p_value = corrected$p_value
    )
  )
}

#' Means by class with sandwich errors, and a Wald test that they are equal
#' @param columns A matrix with a row per person: one variable, or the indicators of all its levels.
#' @param weights Each person's weight in each class, which may be negative.
#' @noRd
weighted_class_means <- function(columns, weights) {
  totals <- colSums(weights)
  totals[totals < 1e-8] <- NA
  shares <- t(t(weights) / totals)
  means <- crossprod(shares, columns)
  influence <- do.call(cbind, lapply(seq_len(ncol(columns)), function(j) {
    shares * outer(columns[, j], means[, j], `-`)
  }))
  covariance <- crossprod(influence)

  # The last level's indicator follows from the others.
  tested <- diag(ncol(columns))[seq_len(max(1, ncol(columns) - 1)), , drop = FALSE]
  contrasts <- tested %x% diff(diag(ncol(weights)))
  gaps <- contrasts %*% c(means)
  spread <- contrasts %*% covariance %*% t(contrasts)
  testable <- !anyNA(spread) && nrow(unique(columns)) > 1 && rcond(spread) > 1e-12
  statistic <- if (testable) sum(gaps * solve(spread, gaps)) else NA_real_
  list(
    means = means, errors = sqrt(diag(covariance)),
    p_value = stats::pchisq(statistic, length(gaps), lower.tail = FALSE)
  )
}

#' The usual test of a difference between most likely classes
#' @inheritParams compare_variable
#' @param modal Each person's most likely class.
#' @param categorical Whether `values` are categories.
#' @return A list of the test's name and its p-value.
#' @noRd
modal_test <- function(values, modal, categorical, test) {
  groups <- factor(modal)
  if (nlevels(groups) < 2 || length(unique(values)) < 2 || length(values) <= nlevels(groups)) {
    return(list("none", NA_real_))
  }
  if (categorical) {
    result <- suppressWarnings(stats::chisq.test(table(values, groups), correct = FALSE))
    list(if (min(result$expected) < 5) "chi-square (sparse)" else "chi-square", result$p.value)
  } else if (test == "anova") {
    list("ANOVA", stats::anova(stats::lm(values ~ groups))[1, "Pr(>F)"])
  } else {
    list("Kruskal-Wallis", stats::kruskal.test(values, groups)$p.value)
  }
}

#' @rdname class_table
#' @export
print.class_table <- function(x, ...) {
  rows <- x$estimates
  is_share <- !is.na(rows$count)
  percent <- function(share) sprintf("%.1f%%", 100 * share)
  cells <- function(shares, numbers, spread) {
    pair <- ifelse(is_share, shares, sprintf("%s (%s)", format_number(numbers), format_number(spread, 2)))
    matrix(ifelse(is.na(numbers), "", pair), ncol = length(x$sizes), byrow = TRUE)
  }
  first <- rows[rows$class == 1, ]
  tests <- x$tests[match(first$variable, x$tests$variable), ]
  show <- function(title, body, p_values, ...) {
    marked <- paste0(format_p_value(p_values), ifelse((p_values < x$threshold) %in% TRUE, "*", " "))
    extra <- cbind(p = marked, ...)
    extra[duplicated(first$variable), ] <- ""
    colnames(body) <- paste0("class", seq_along(x$sizes))
    rownames(body) <- ifelse(is.na(first$level), first$variable, paste0(first$variable, ": ", first$level))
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
