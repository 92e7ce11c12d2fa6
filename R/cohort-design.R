#' A design part's matrix
#'
#' Factors, ordered ones too, are coded against their first level unless they carry contrasts of
#' their own, so that a fit does not depend on `options(contrasts = )`.
#'
#' @param part A design part.
#' @param variables Its converted variables.
#' @param rows The number of rows.
#' @return A matrix with column names and, as from `model.matrix()`, an `assign` attribute.
#' @noRd
build_design <- function(part, variables, rows) {
  check_memory(rows * design_width(part$terms, variables), "The design matrix")
  frame <- structure(
    variables,
    class = "data.frame", row.names = .set_row_names(rows), terms = part$terms
  )
  plain <- Filter(function(x) is.factor(x) && is.null(attr(x, "contrasts")), variables)
  contrasts <- lapply(plain, function(x) stats::contr.treatment(levels(x)))
  design <- stats::model.matrix(part$terms, frame, if (length(plain) > 0) contrasts)
  assign <- attr(design, "assign")
  if (!part$intercept) {
    design <- design[, -1, drop = FALSE]
    assign <- assign[-1]
  }
  # Called as a function, this does not copy the numbers.
  `attributes<-`(design, list(
    dim = dim(design), dimnames = list(NULL, colnames(design)), assign = assign
  ))
}

#' An upper bound on a design's columns, or an error if that is past the limit
#' @param terms A terms object.
#' @inheritParams build_design
#' @noRd
design_width <- function(terms, variables) {
  uses <- attr(terms, "factors")
  if (length(uses) == 0) {
    return(1)
  }
  levels <- vapply(variables, nlevels, integer(1))
  columns <- vapply(variables, NCOL, integer(1))
  # In `uses`, 1 marks a factor coded by contrasts, and 2 one with a column for each level.
  width <- function(use) prod(ifelse(levels > 0, levels + use - 2, columns)[use > 0])
  widths <- apply(uses, 2, width)
  widest <- colnames(uses)[which.max(widths)]
  check_limit(1 + sum(widths), 1000, paste0("columns in one formula, most from ", widest))
  1 + sum(widths)
}

#' Refuse a design whose coefficients cannot be told apart
#' @param design A matrix with column names.
#' @param intercept `FALSE` if an intercept is implied but has no column.
#' @noRd
check_full_rank <- function(design, intercept = TRUE) {
  decompose <- function(x) {
    decomposition <- qr(if (intercept) x else cbind("(Intercept)" = 1, x), tol = 0)
    # A calendar year's cube is within 1e-10 of a mixture of its lower powers, and is no fault.
    # qr()'s own test loses its precision before that.
    upper <- qr.R(decomposition)
    upper <- t(t(upper) / pmax(apply(abs(upper), 2, max), 1e-300))
    decomposition$rank <- match(TRUE, c(abs(diag(upper)) < 1e-11, TRUE)) - 1L
    decomposition
  }
  is_full <- function(decomposition) decomposition$rank == ncol(decomposition$qr)
  # Full rank on some rows settles it for all, and is far quicker.
  some <- thin_evenly(seq_len(nrow(design)), 200 + 5 * ncol(design))
  if (is_full(decompose(design[some, , drop = FALSE]))) {
    return(invisible())
  }
  decomposition <- decompose(design)
  if (!is_full(decomposition)) stop_collinear(decomposition)
}

#' Name a redundant column, and the columns that determine it
#' @param decomposition A QR decomposition of less than full rank.
#' @noRd
stop_collinear <- function(decomposition) {
  names <- colnames(decomposition$qr)
  kept <- seq_len(decomposition$rank)
  redundant <- names[length(kept) + 1]
  sources <- character()
  if (length(kept) > 0) {
    upper <- qr.R(decomposition)
    weights <- backsolve(upper[kept, kept, drop = FALSE], upper[kept, length(kept) + 1])
    shares <- abs(weights) * sqrt(colSums(upper[, kept, drop = FALSE]^2))
    sources <- setdiff(names[kept][shares > 1e-6 * max(shares)], "(Intercept)")
  }
  if (length(sources) == 0) stop_constant(redundant)
  stop_input(c(
    "The term {.val {redundant}} is collinear with {.val {sources}} in the rows used.",
    i = "Their effects cannot be told apart. Remove one of them.",
    i = if (grepl("^", redundant, fixed = TRUE)) {
      "For powers of a large number, such as a calendar year, first subtract a value near its mean."
    }
  ))
}

#' Say that a variable does not vary
#' @param label Its name.
#' @param value Its one value, if known.
#' @noRd
stop_constant <- function(label, value = NULL) {
  stop_input(c(
    "{.val {label}} is constant in the rows used, so nothing can be learned from it.",
    x = if (!is.null(value)) "It is always {.val {as.character(value)}}."
  ))
}

#' For each term, a named list of the expressions that it multiplies
#' @param terms A terms object.
#' @noRd
term_variables <- function(terms) {
  uses <- attr(terms, "factors")
  variables <- rlang::set_names(as.list(attr(terms, "variables"))[-1], rownames(uses))
  lapply(seq_along(attr(terms, "term.labels")), function(term) variables[uses[, term] > 0])
}

#' For each term, a name that does not depend on the order of its variables
#' @inheritParams term_variables
#' @noRd
term_keys <- function(terms) {
  vapply(term_variables(terms), function(set) paste(sort(names(set)), collapse = ":"), "")
}

#' Refuse a factor that changes within people and has so many levels that it must be a measurement
#' @param x A design's variable.
#' @param person Each row's person.
#' @param label The variable's name.
#' @noRd
check_visit_levels <- function(x, person, label) {
  most <- 100
  if (nlevels(x) > most && length(constant_columns(list(x = x), person)) == 0) {
    stop_cogtraj(c(
      "{.code {label}} has {nlevels(x)} levels. For a factor that changes within people, the limit
       is {most}.",
      i = "Use the number itself or a spline of it, or round it to fewer values."
    ), "cogtraj_error_limit")
  }
}

#' Refuse a factor's own contrasts if they are for levels that the rows used do not have
#' @param raw,converted A variable, before and after `as_kind()`.
#' @param label Its name.
#' @noRd
check_contrasts_kept <- function(raw, converted, label) {
  if (!is.null(attr(raw, "contrasts")) && is.null(attr(converted, "contrasts"))) {
    stop_input(c(
      "{.val {label}} has contrasts of its own, but not all its levels are in the rows used.",
      i = "Keep only the rows to be used, call {.fn droplevels}, and set the contrasts again."
    ))
  }
}
