#' A growth mixture's parameter table
#'
#' A point has a coordinate for each row: see src/mixture/parameters.h. The first class's covariance
#' ratio, always one, is not reported. A row's `term` is its label after any outcome's name.
#'
#' @param model A model.
#' @param strict As for `constrain_table()`.
#' @noRd
mixture_table <- function(model, strict = FALSE) {
  labels <- model$labels
  classes <- seq_len(model$shape$classes)
  several <- function(count) if (count > 1) seq_len(count) else NA
  outcomes <- several(length(model$families))
  processes <- several(count_processes(model))
  residuals <- paste0("var(residual)", if (!is.null(labels$level)) ":", labels$level)
  by_class <- function(differs) if (differs) classes else NA

  table <- join_blocks(c(
    list(
      parameter_block("shared", labels$fixed[model$shared], outcome = processes),
      parameter_block("mean", labels$fixed[model$own], classes, processes),
      covariance_block(model, by_class(model$covariance == "class")),
      if (model$covariance == "proportional") {
        parameter_block("ratio", "covariance_ratio", classes, link = "log", reported = classes > 1)
      },
      parameter_block("residual", residuals, by_class(model$shape$class_residual), outcomes, "log"),
      parameter_block("membership", paste0("membership:", labels$membership), classes[-1])
    ),
    measurement_blocks(model, processes), link_blocks(model$families),
    list(hazard_blocks(model$events, classes))
  ))
  named <- !is.na(table$outcome) & length(outcomes) > 1
  table$term <-
    paste0(ifelse(named, paste0(names(model$families)[table$outcome], ":"), ""), table$label)
  prefix <- ifelse(is.na(table$class) | length(classes) == 1, "", paste0("class", table$class, ":"))
  table$name <- make.unique(paste0(prefix, table$term))
  binary <- table$label == residuals[1] & table$outcome %in% outcomes[is_binary(model$families)]
  table$fixed[table$block == "residual" & binary] <- 1
  table <- constrain_table(table, model$constraints, strict)
  pairs <- covariance_pairs(model)
  for (k in classes) {
    rows <- block_rows(table, "covariance", k)
    constant <- table$fixed[rows[pairs$row == pairs$column]] %in% 0
    table <- imply_zeros(table, rows[constant[pairs$row] | constant[pairs$column]])
  }
  table
}

#' @describeIn mixture_table Its covariance block, for some `classes`.
#' @noRd
covariance_block <- function(model, classes) {
  pairs <- covariance_pairs(model)
  effects <- effect_labels(model)
  process <- effects$process[pairs$row]
  within <- process == effects$process[pairs$column]
  name <- function(effect) ifelse(within, effects$label[effect], effects$name[effect])
  is_variance <- pairs$row == pairs$column
  moments <- sprintf("cov(%s,%s)", name(pairs$column), name(pairs$row))
  moments[is_variance] <- sprintf("var(%s)", effects$label)
  link <- c("identity", "log")[is_variance + 1]
  block <- parameter_block("covariance", moments, classes, link = link, linear = FALSE)
  if (count_processes(model) > 1) block$outcome[] <- ifelse(within, process, NA_integer_)
  block
}

#' @describeIn mixture_table The blocks of a common process, and of the serial parts of `processes`.
#' @noRd
measurement_blocks <- function(model, processes) {
  outcomes <- if (model$outcomes == "common") seq_along(model$families)
  variance <- sprintf("var(%s)", model$serial)
  list(
    parameter_block("offset", "offset", outcome = outcomes[-1]),
    parameter_block("loading", "loading", outcome = outcomes[-1]),
    parameter_block("specific", "var(level)", outcome = outcomes, link = "log"),
    if (model$serial != "none") parameter_block("serial", variance, NA, processes, "log"),
    if (model$serial == "ar1") parameter_block("decay", "decay(ar1)", NA, processes, "log")
  )
}

#' @describeIn mixture_table The `row` and `column` of each entry of its covariance block.
#' @noRd
covariance_pairs <- function(model) {
  pairs <- lower_pairs(model$shape$effects)
  together <- if (model$outcomes == "independent") length(model$labels$random) else Inf
  if (model$diagonal) together <- 1
  lapply(pairs, `[`, (pairs$row - 1) %/% together == (pairs$column - 1) %/% together)
}

#' @describeIn mixture_table Its constraints, as from `constraint_system()`.
#' @noRd
mixture_constraints <- function(model) {
  table <- model$table
  if (all(is.na(table$fixed))) {
    return(NULL)
  }
  size <- length(table$fixed)
  zero <- which(table$fixed == 0 & table$link == "log")
  equations <- hold_coordinates(size, zero[table$block[zero] != "covariance"])
  pairs <- covariance_pairs(model)
  # An effect that does not vary has a row of zeros in the factor, once that is on the user's scale.
  for (variance in zero[table$block[zero] == "covariance"]) {
    rows <- block_rows(table, "covariance", table$class[variance])
    effect <- pairs$row[rows == variance]
    added <- matrix(0, model$shape$effects, size + 1)
    added[cbind(pairs$column, rows)] <- effects_to_user(model)[effect, pairs$row]
    equations <- rbind(equations, added[rowSums(added != 0) > 0, ])
    zero <- c(zero, rows[pairs$row == effect | pairs$column == effect])
  }
  constraint_system(table, function(x) mixture_to_estimates(model, x), equations, zero)
}

#' @describeIn mixture_table How the estimates move along `directions` from a `point`.
#' @noRd
mixture_slopes <- function(model, point, directions) {
  to_estimates <- function(x) mixture_to_estimates(model, x)
  directional_slopes(to_estimates, point, directions, model$table$linear)
}

#' The point that gives a fit's estimates
#' @param fit A growth mixture.
#' @noRd
mixture_point <- function(fit) {
  mixture_to_point(fit$model, fit$estimates)
}

#' @describeIn mixture_point The positions of a `class`'s coefficients of the fixed design,
#'   for the outcome in view.
#' @noRd
fixed_positions <- function(fit, class) {
  rows <- viewed_rows(fit, c("shared", "mean"), class)
  rows[order(c(fit$model$shared, fit$model$own))]
}

#' A fit's estimates in a block, with a column for each class
#' @param fit A growth mixture.
#' @param block The block's name.
#' @noRd
class_estimates <- function(fit, block) {
  classes <- seq_len(fit$model$shape$classes)
  columns <- lapply(classes, function(k) fit$estimates[block_rows(fit$model$table, block, k)])
  if (block == "membership") columns[[1]] <- numeric(fit$model$shape$predictors)
  matrix(unlist(columns), ncol = length(classes))
}

#' The coefficients of the fixed design for the process in view, with a column for each class
#' @inheritParams class_estimates
#' @noRd
fixed_by_class <- function(fit) {
  positions <- lapply(seq_len(fit$model$shape$classes), fixed_positions, fit = fit)
  labels <- list(fit$model$labels$fixed, class_names(fit))
  matrix(fit$estimates[unlist(positions)], ncol = length(positions), dimnames = labels)
}

#' Each class's covariance of the random effects, as a column of its `covariance_pairs()`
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
