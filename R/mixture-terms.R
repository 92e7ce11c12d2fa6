#' What each position of a point, or of its estimates, stands for
#'
#' The order is that of `Shape` in src/mixture/parameters.h.
#'
#' @param model A model.
#' @return A list of parallel vectors: the `block`; the `class`, or `NA` if all share the parameter;
#'   its `label` within the class, and its full `name`; the `link` for its interval; and whether it
#'   is `reported`, which the first class's covariance ratio, always one, is not.
#' @noRd
mixture_terms <- function(model) {
  labels <- model$labels
  classes <- seq_len(model$shape$classes)
  pairs <- lower_pairs(model$shape$effects)
  first <- labels$random[pairs$column]
  second <- labels$random[pairs$row]
  is_variance <- pairs$row == pairs$column
  moments <- ifelse(is_variance, sprintf("var(%s)", first), sprintf("cov(%s,%s)", first, second))
  residuals <- paste0("var(residual)", if (!is.null(labels$level)) ":", labels$level)

  block <- function(name, label, class, link = "identity") {
    count <- length(label) * length(class)
    list(
      block = rep(name, count), class = rep(as.integer(class), each = length(label)),
      label = rep_len(as.character(label), count), link = rep_len(link, count)
    )
  }
  terms <- Map(
    c,
    block("shared", labels$fixed[model$shared], NA),
    block("mean", labels$fixed[model$own], classes),
    block(
      "covariance", moments, if (model$covariance == "class") classes else NA,
      c("identity", "log")[is_variance + 1]
    ),
    block("ratio", "covariance_ratio", if (model$covariance == "proportional") classes, "log"),
    block("residual", residuals, if (model$shape$class_residual) classes else NA, "log"),
    block("membership", paste0("membership:", labels$membership), classes[-1])
  )
  prefix <- ifelse(is.na(terms$class) | length(classes) == 1, "", paste0("class", terms$class, ":"))
  terms$name <- make.unique(paste0(prefix, terms$label))
  terms$reported <- !(terms$block == "ratio" & terms$class == 1)
  terms
}

#' The rows and columns of a lower triangle that is stored row by row
#' @param side The size of the matrix.
#' @noRd
lower_pairs <- function(side) {
  list(row = rep(seq_len(side), seq_len(side)), column = sequence(seq_len(side)))
}

#' The positions of one class's parameters in a block, be they its own or shared
#' @param terms The result of `mixture_terms()`.
#' @param block The block's name.
#' @param class A class's number.
#' @noRd
term_positions <- function(terms, block, class) {
  which(terms$block == block & terms$class %in% c(class, NA))
}

#' A fit's estimates in a block, with a column for each class
#' @param fit A growth mixture.
#' @inheritParams term_positions
#' @noRd
class_estimates <- function(fit, block) {
  classes <- seq_len(fit$model$shape$classes)
  columns <- lapply(classes, function(k) fit$estimates[term_positions(fit$terms, block, k)])
  if (block == "membership") columns[[1]] <- numeric(fit$model$shape$predictors)
  matrix(unlist(columns), ncol = length(classes))
}

#' The positions of one class's coefficients of the fixed design: its own, and then the shared ones
#' @inheritParams class_estimates
#' @inheritParams term_positions
#' @noRd
working_positions <- function(fit, class) {
  c(term_positions(fit$terms, "mean", class), which(fit$terms$block == "shared"))
}

#' @describeIn working_positions The same, in the order of the design's columns.
#' @noRd
fixed_positions <- function(fit, class) {
  working_positions(fit, class)[order(c(fit$model$own, fit$model$shared))]
}

#' The coefficients of the fixed design, with a column for each class
#' @inheritParams class_estimates
#' @noRd
fixed_by_class <- function(fit) {
  positions <- lapply(seq_len(fit$model$shape$classes), fixed_positions, fit = fit)
  labels <- list(fit$model$labels$fixed, class_names(fit))
  matrix(fit$estimates[unlist(positions)], ncol = length(positions), dimnames = labels)
}

#' Each class's covariance of the random effects, packed in a column
#' @inheritParams class_estimates
#' @noRd
packed_covariances <- function(fit) {
  packed <- class_estimates(fit, "covariance")
  ratios <- if (fit$model$covariance == "proportional") class_estimates(fit, "ratio") else 1
  packed * rep(ratios, each = nrow(packed))
}

#' @describeIn class_estimates The classes' names.
#' @noRd
class_names <- function(fit) {
  paste0("class", seq_len(fit$model$shape$classes))
}
