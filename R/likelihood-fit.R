# As kLeastInformation in src/likelihood/driver.h.
least_information <- 1e-6

#' A root of the covariance of an estimate: a matrix whose product with its transpose is that
#'
#' It leaves out directions in which the likelihood is flat. If the estimate has people's scores, it
#' is the sandwich.
#'
#' @param found An estimate from the driver (see src/likelihood/driver.h).
#' @param design As from `survey_design()`.
#' @noRd
information_root <- function(found, design) {
  root <- standardise(found, "directions")
  if (length(found$scores) == 0) {
    return(root)
  }
  root %*% symmetric_root(design_covariance(standardise(found, "scores"), design))
}

#' @describeIn information_root Its directions or scores, in units that have an information of one.
#' @param field Which.
#' @noRd
standardise <- function(found, field) {
  firm <- found$curvatures > least_information
  values <- found[[field]][, firm, drop = FALSE]
  values / rep(sqrt(found$curvatures[firm]), each = nrow(values))
}

#' Build a maximum-likelihood fit
#'
#' It holds its parameters on the user's scale, and none of the optimiser's coordinates.
#'
#' @inheritParams new_fit
#' @param model A model, with its parameter `table`.
#' @param coefficients,covariance Those of all the table's rows.
#' @param unknown The rows that have no standard error.
#' @param ... For `new_fit()`, with `log_likelihood`, `n_parameters`, `n_bic` (the sample size for
#'   BIC), the named `estimates` that predictions are made from, and a `root` of their covariance.
#' @noRd
new_likelihood_fit <- function(class, arguments, data, cohort, model, coefficients, covariance,
                               unknown, notes = character(), ...) {
  table <- model$table
  fixed <- !is.na(table$fixed)
  check_hazards_in_range(coefficients, table)
  # A link's coefficient that has run into an anchored one is on its boundary.
  links <- which(table$block == "link")
  sds <- vapply(model$families, `[[`, numeric(1), "sd")[table$outcome[links]]
  pinned <- links[which(diag(covariance)[links] < (1e-6 * sds)^2)]
  notes <- c(notes, listing(
    "The link is flat next to these coefficients, so they have no standard error: %s.",
    table$name[setdiff(pinned, which(fixed | !table$reported))]
  ))
  unknown <- union(c(unknown, pinned), which(!is.finite(diag(covariance))))
  covariance[unknown, ] <- covariance[, unknown] <- NA
  covariance[fixed, ] <- covariance[, fixed] <- 0
  coefficients <- rlang::set_names(ifelse(fixed, table$fixed, coefficients), table$name)
  shown <- table$reported
  new_fit(
    c(class, "cogtraj_likelihood"), arguments, data, cohort, coefficients[shown],
    covariance[shown, shown, drop = FALSE], model = model, design = cohort$design$size,
    notes = notes, ...
  )
}

#' A likelihood fit's standard errors, with `NA` for coefficients that are held fixed
#' @param fit A checked fit.
#' @noRd
standard_errors <- function(fit) {
  replace(unname(sqrt(diag(fit$covariance))), !is.na(reported_column(fit, "fixed")), NA)
}

#' How many standard errors an interval reaches on each side
#' @inheritParams standard_errors
#' @param level Its coverage.
#' @param of_estimate Whether it is for an estimate, and not for a person or a new score.
#' @noRd
interval_reach <- function(fit, level, of_estimate = TRUE) {
  stats::qt((1 + level) / 2, if (of_estimate) design_df(fit) else Inf)
}

#' The sampling covariance of totals over people
#' @param values A matrix with a row per person, already weighted.
#' @param design The result of `survey_design()`.
#' @noRd
design_covariance <- function(values, design) {
  if (is.null(design)) {
    return(crossprod(values))
  }
  totals <- matrix(0, length(design$stratum), ncol(values))
  totals[seq_len(design$size[["clusters"]]), ] <- rowsum(values, design$cluster)
  counts <- tabulate(design$stratum)
  means <- take_rows(rowsum(totals, design$stratum) / counts, design$stratum)
  crossprod((totals - means) * sqrt(counts / (counts - 1))[design$stratum])
}

#' The degrees of freedom of a fit's t statistics: clusters less strata, or infinite with no design
#' @param fit A checked fit.
#' @noRd
design_df <- function(fit) {
  if (is.null(fit$design)) Inf else max(fit$design[["clusters"]] - fit$design[["strata"]], 1)
}

#' For each estimate, whether it moves along a direction in which the likelihood does not
#' @param result An estimate from the driver, with its directions on the user's scale.
#' @noRd
is_unidentified <- function(result) {
  movement <- result$directions^2
  flat <- movement[, result$curvatures <= least_information, drop = FALSE]
  (rowSums(flat) > 1e-4 * rowSums(movement) | !is.finite(result$gain)) %in% TRUE
}

#' The standard error of one total, under a cohort's design
#' @param parts Weighted values.
#' @param people Whose each is. The others count as zero.
#' @param cohort A cohort.
#' @noRd
total_error <- function(parts, people, cohort) {
  totals <- matrix(0, length(cohort$ids))
  totals[unique(people)] <- rowsum(parts, people, reorder = FALSE)
  sqrt(drop(design_covariance(totals, cohort$design)))
}
