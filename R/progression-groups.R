# On the flat part of a curve, one stage looks like any other. The error of a group's stage, over
# the time in which the curve grows e-fold, is the relative error of the height that it has reached.
# Above a half, that height is not clearly more than zero; above one, it is unknown.

#' The groups whose stage the data do not determine, or barely do
#' @param estimate The result of `search_progression()`.
#' @param cohort Its cohort.
#' @return `NULL` if there are none. Otherwise a list: a `problem` and a `note` for the two kinds;
#'   and `unstaged`, the first kind's rows of the stage design's indicator `columns`.
#' @noRd
doubtful_stages <- function(estimate, cohort) {
  model <- estimate$model
  design <- cohort$values$stage
  is_indicator <- function(j) all(design[, j] == 0 | design[, j] == 1)
  at <- model$at$stage
  if (!estimate$curved || length(at) == 0 || length(estimate$covariance) == 0) {
    return(NULL)
  }
  spans <- curve_spans(estimate)
  sd <- model$scaling$stage$sd
  covariance <- estimate$covariance[at, at, drop = FALSE] / tcrossprod(sd * min(spans))
  # No contrast of indicators has a larger error than this, which is far quicker to find.
  if (sum(sqrt(diag(covariance))) < 0.5) {
    return(NULL)
  }
  columns <- Filter(is_indicator, seq_along(at))
  groups <- vctrs::vec_unique(design[, columns, drop = FALSE])
  stages <- drop(groups %*% (estimate$parameters[at] / sd)[columns])
  errors_from <- function(anchor) {
    contrasts <- sweep(groups, 2, groups[anchor, ])
    sqrt(pmax(rowSums((contrasts %*% covariance[columns, columns, drop = FALSE]) * contrasts), 0))
  }
  # A logistic curve is flat at both ends, and its steep part holds the best anchor.
  anchor <- which.max(stages)
  if (model$curve == "logistic") {
    inflection <- progression_to_estimates(model, estimate$parameters, TRUE)[model$at$location[1]]
    anchor <- which.min(abs(model$mean_time + stages - inflection / model$scaling$time$sd))
  }
  errors <- errors_from(anchor)
  unknown <- errors > 1

  describe <- function(rows, sentence) {
    names <- apply(groups[rows, , drop = FALSE] == 1, 1, function(is) {
      if (any(is)) paste(colnames(groups)[is], collapse = " & ") else "the reference group"
    })
    if (any(rows)) sprintf(sentence, list_some(sort(names)))
  }
  list(
    problem = describe(unknown, paste(
      "The stage of %s is not identified: its scores do not follow the curve, so it could be",
      "anywhere on the flat part. Fit again without that group."
    )),
    note = describe(errors > 0.5 & !unknown, paste(
      "The scores of %s have barely left the flat part of the curve, so that group may be further",
      "from the others than its interval says."
    )),
    unstaged = if (any(unknown)) list(columns = columns, groups = take_rows(groups, unknown))
  )
}

#' Which coefficients depend on the stage of a group that has none
#' @param model A model.
#' @param groups The result of `doubtful_stages()`.
#' @noRd
unidentified_coefficients <- function(model, groups) {
  names <- model$table$name
  unstaged <- groups$unstaged$groups
  if (is.null(unstaged)) {
    return(logical(length(names)))
  }
  # Disease time counts from the reference group's, so without that nothing on it is known.
  if (any(rowSums(unstaged) == 0)) {
    return(names %in% paste0("stage:", colnames(unstaged)) | model$table$block == "location")
  }
  smallest <- unstaged[rowSums(unstaged) == min(rowSums(unstaged)), , drop = FALSE]
  names %in% paste0("stage:", colnames(unstaged)[colSums(smallest) > 0])
}

#' Whether each of a cohort's people has a disease time
#' @param fit A fit.
#' @param cohort A cohort.
#' @noRd
can_be_staged <- function(fit, cohort) {
  unstaged <- fit$unstaged
  if (is.null(unstaged) || any(rowSums(unstaged$groups) == 0)) {
    return(rep(fit$curved && is.null(unstaged), length(cohort$visits)))
  }
  own <- cohort$values$stage[first_visits(cohort), unstaged$columns, drop = FALSE]
  !vctrs::vec_in(unname(own), unname(unstaged$groups))
}

#' @describeIn doubtful_stages For each outcome, the time in which its curve changes much.
#' @noRd
curve_spans <- function(estimate) {
  at <- estimate$model$at
  spans <- exp(estimate$parameters[at$rate[1, ]])
  switch(estimate$model$curve,
    logistic = spans * (1 + most_asymmetry * sin(estimate$parameters[at$shape[2, ]])^2),
    # A sharp bend is short, but stages on either side of it still differ.
    change_point = pmax(spans, 1),
    spans
  )
}
