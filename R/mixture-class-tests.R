#' One variable's rows of a class table
#' @param values A numeric vector or factor, by person.
#' @param name The variable's name.
#' @param classes A list: each person's `modal` class, and their `plain` and `corrected` weights in
#'   each class; and the survey's `design` and its `df`.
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
  plain <- weighted_class_means(columns, classes$plain, known, classes)
  corrected <- weighted_class_means(columns, classes$corrected, known, classes)
  if (categorical) corrected <- within_proportions(corrected)
  if (categorical && is_empty_by_chance(table(values, modal))) {
    plain$p_value <- corrected$p_value <- NA_real_
  }

  # Everybody makes up a last group.
  sizes <- c(tabulate(modal, count), length(modal))
  weights <- classes$plain[known, , drop = FALSE]
  weights <- cbind(weights, rowSums(weights))
  means <- rbind(plain$means, crossprod(proportions(weights[, count + 1]), columns))
  variance <- colSums(weights * outer(columns[, 1], means[, 1], `-`)^2) / colSums(weights)
  sds <- ifelse(categorical | sizes < 2, NA_real_, sqrt(variance * sizes / (sizes - 1)))
  quartiles <- if (categorical) matrix(NA_real_, 3) else apply(weights, 2, quartiles_of, values)
  result <- if (test == "wald") {
    list("Wald", plain$p_value)
  } else {
    modal_test(values, modal, categorical, test)
  }
  list(
    estimates = lapply(rep_len, length(means), X = list(
      variable = name, level = rep(levels(values) %||% NA_character_, each = count + 1),
      class = c(seq_len(count), NA), n = sizes, mean = c(means), sd = sds,
      count = if (categorical) c(crossprod(weights > 0, columns)) else NA_real_,
      bch_mean = c(rbind(corrected$means, NA)),
      bch_se = c(rbind(matrix(corrected$errors, count), NA)),
      median = quartiles[2, ], q1 = quartiles[1, ], q3 = quartiles[3, ]
    )),
    test = list(
      variable = name, n = sum(known), test = result[[1]], p_value = result[[2]],
      bch_p_value = corrected$p_value
    )
  )
}

#' Whether a table has an empty cell where under five people were expected
#'
#' Its standard error is then near zero, and a Wald test would find a difference in mere chance.
#' @param counts A two-way table.
#' @noRd
is_empty_by_chance <- function(counts) {
  any(counts == 0 & outer(rowSums(counts), colSums(counts)) < 5 * sum(counts))
}

#' Corrected proportions, held within 0 and 1
#' @param corrected The result of `weighted_class_means()`.
#' @noRd
within_proportions <- function(corrected) {
  means <- pmin(pmax(corrected$means, 0), 1)
  corrected$errors[abs(means - corrected$means) > 1e-10] <- NA
  corrected$means <- if (ncol(means) > 1) means / rowSums(means) else means
  corrected
}

#' The three quartiles of some weighted values. With equal weights they are those of `quantile()`.
#' @param weights,values Parallel vectors. Those with no weight take no part.
#' @noRd
quartiles_of <- function(weights, values) {
  used <- which(weights > 0)
  if (length(used) < 2) {
    return(rep(values[used][1], 3))
  }
  used <- used[order(values[used], weights[used])]
  places <- cumsum(weights[used]) - weights[used] / 2 - weights[used[1]] / 2
  stats::approx(places / max(places), values[used], 1:3 / 4, ties = "ordered")$y
}

#' Means by class with sandwich errors, and a Wald test that they are equal
#' @inheritParams compare_variable
#' @param columns One variable, or the indicators of all its levels, for the people who are `known`.
#' @param weights Each person's weight in each class, which may be negative.
#' @noRd
weighted_class_means <- function(columns, weights, known, classes) {
  weights <- weights[known, , drop = FALSE]
  totals <- colSums(weights)
  totals[totals < 1e-8] <- NA
  shares <- t(t(weights) / totals)
  means <- crossprod(shares, columns)
  influence <- matrix(0, length(known), length(means))
  influence[known, ] <- do.call(cbind, lapply(seq_len(ncol(columns)), function(j) {
    shares * outer(columns[, j], means[, j], `-`)
  }))
  covariance <- design_covariance(influence, classes$design)

  # The last level's indicator follows from the others.
  tested <- diag(ncol(columns))[seq_len(max(1, ncol(columns) - 1)), , drop = FALSE]
  contrasts <- tested %x% diff(diag(ncol(weights)))
  gaps <- contrasts %*% c(means)
  variance <- contrasts %*% covariance %*% t(contrasts)
  testable <- !anyNA(variance) && nrow(unique(columns)) > 1 && rcond(variance) > 1e-12
  statistic <- if (testable) sum(gaps * solve(variance, gaps)) else NA_real_
  # Korn and Graubard's adjustment for few clusters, which vanishes with infinite `df`.
  count <- length(gaps)
  ratio <- statistic * (1 - (count - 1) / classes$df) / count
  list(
    means = means, errors = sqrt(diag(covariance)),
    p_value = stats::pf(ratio, count, max(classes$df - count + 1, 1), lower.tail = FALSE)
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
