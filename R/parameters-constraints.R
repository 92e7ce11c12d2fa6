#' The user's constraints as named numbers, or `NULL` for none
#' @param constraints The fitter's argument.
#' @noRd
check_constraints <- function(constraints) {
  if (length(constraints) == 0) {
    return(NULL)
  }
  values <- if (all(lengths(constraints) == 1)) unlist(constraints, use.names = FALSE)
  if (!is.numeric(values) || !all(is.finite(values)) || !rlang::is_dictionaryish(constraints)) {
    stop_input(c(
      "{.arg constraints} must be finite numbers, each with the name of another coefficient.",
      i = "Name them as {.fn coef} does, as in {.code c(\"class1:time\" = 0)}."
    ))
  }
  rlang::set_names(as.double(values), names(constraints))
}

#' A parameter table with the values that constraints fix
#'
#' A name without its class or outcome stands for each of them that has no constraint of its own.
#'
#' @param table A parameter table.
#' @param constraints The result of `check_constraints()`.
#' @param strict Whether to refuse a name that the table lacks.
#' @noRd
constrain_table <- function(table, constraints, strict = TRUE) {
  if (length(constraints) == 0) {
    return(table)
  }
  keys <- constraint_names(table)
  unknown <- setdiff(names(constraints), keys)
  if (strict && length(unknown) > 0) {
    stop_input(c(
      "{.arg constraints} names {.val {unknown}}, which the model does not have.",
      i = "Its coefficients are {list_some(table$name[table$reported], 60)}."
    ))
  }
  for (j in seq_len(ncol(keys))) {
    named <- keys[, j] %in% names(constraints)
    table$fixed[named] <- constraints[keys[named, j]]
  }
  row <- which((table$fixed != 0 | table$block %in% c("weibull", "decay")) &
    (table$fixed <= table$lower | table$fixed >= table$upper))[1]
  if (!is.na(row)) {
    stop_input(
      "{.arg constraints} holds {.val {table$name[row]}} at {table$fixed[row]}, but it must lie
       between {table$lower[row]} and {table$upper[row]}."
    )
  }
  table
}

#' @describeIn constrain_table The names that each row answers to, the most specific last.
#' @noRd
constraint_names <- function(table) {
  in_class <- ifelse(is.na(table$class), NA, paste0("class", table$class, ":", table$label))
  keys <- cbind(table$label, table$term, in_class, table$name)
  keys[!table$reported, ] <- NA
  keys
}

#' @describeIn constrain_table With zero for the covariances of effects that do not vary.
#' @param rows Their positions.
#' @noRd
imply_zeros <- function(table, rows) {
  wrong <- table$name[rows[which(table$fixed[rows] != 0)]]
  if (length(wrong) > 0) {
    stop_input("{.arg constraints} holds a variance at zero, so {.val {wrong}} must be 0.")
  }
  table$fixed[rows] <- 0
  table
}

#' Equations that hold some coordinates: a row for each, with its target in the last column
#' @param size The number of coordinates.
#' @param positions Those to hold.
#' @param values Where. `NA` is wherever they start.
#' @noRd
hold_coordinates <- function(size, positions, values = 0) {
  cbind(outer(c(positions), seq_len(size), `==`) + 0, rep_len(values, length(positions)))
}

#' A model's constraints as C++ reads them (see src/likelihood/person_model.h)
#' @inheritParams constrain_table
#' @param to_estimates A function from coordinates to estimates.
#' @param equations The model's own linear equations, as from `hold_coordinates()`.
#' @param solved The fixed rows that those account for. They must include any standard deviation or
#'   variance of zero, where a constraint would have no gradient.
#' @noRd
constraint_system <- function(table, to_estimates, equations, solved) {
  size <- length(table$fixed)
  rows <- setdiff(which(!is.na(table$fixed)), solved)
  linear <- rows[table$linear[rows]]
  if (length(linear) > 0) {
    slopes <- directional_slopes(to_estimates, numeric(size), diag(size), linear)
    targets <- table$fixed - to_estimates(numeric(size))
    equations <- rbind(equations, cbind(slopes, targets)[linear, ])
  }
  rows <- setdiff(rows, linear)
  list(
    equations = equations[, -(size + 1), drop = FALSE], targets = equations[, size + 1],
    rows = rows, values = table$fixed[rows], on_log_scale = as.integer(table$link[rows] == "log")
  )
}

#' Whether one fit keeps all the constraints of another, as it must to be nested in it
#' @param smaller,larger Fits. A term that `smaller` lacks counts as held at zero.
#' @noRd
keeps_constraints <- function(smaller, larger) {
  inner <- smaller$model$table
  outer <- larger$model$table
  classes <- max(1, inner$class, na.rm = TRUE)
  has_ratios <- any(inner$block == "ratio" & inner$reported & !inner$fixed %in% 1)
  is_kept <- function(row) {
    shares <- function(by) !(inner[[by]] != outer[[by]][row]) %in% TRUE
    alike <- inner$label == outer$label[row] |
      (inner$label == "var(residual)" & outer$block[row] == "residual")
    same <- alike & shares("class") & shares("outcome")
    if (any(same)) {
      # A later class's covariance may be a free multiple of one that is held.
      scaled <- has_ratios && outer$block[row] == "covariance" && outer$fixed[row] != 0 &&
        isTRUE(outer$class[row] > 1)
      return(!scaled && all(inner$fixed[same] %in% outer$fixed[row]))
    }
    # Under another name it could be anything.
    outer$fixed[row] == 0 && all(inner$label %in% outer$label)
  }
  held <- which(!is.na(outer$fixed) & !(outer$class > classes) %in% TRUE)
  all(vapply(held, is_kept, logical(1)))
}

#' A message's bullet on constraints that no start could meet, if there are any
#' @param model A model.
#' @noRd
unmet_constraints <- function(model) {
  if (!all(is.na(model$table$fixed))) {
    "Check that the {.arg constraints} can all hold at once, and suit the data."
  }
}
