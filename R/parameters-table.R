# A model has one table of its parameters. C++ finds their positions in it, and a fit's names,
# intervals and constraints follow from it.

#' Some rows of a parameter table
#'
#' @param block The kind of parameter, by which C++ asks for it.
#' @param label Each one's name within its class and outcome.
#' @param class,outcome Those that have these parameters to themselves, or `NA` if all share them.
#' @param link The scale of an interval: `"identity"`, `"log"`, `"logit"` or `"atanh"`.
#' @param lower,upper The bounds, of which only zero can be a fixed value. The default is the
#'   link's range, for positive numbers.
#' @param linear Whether the parameter is linear in the coordinates that the optimiser moves.
#' @param reported Whether it is among the coefficients that users see.
#' @return A list of parallel vectors. `fixed` is the value at which a parameter is held, or `NA`.
#' @noRd
parameter_block <- function(block, label, class = NA, outcome = NA, link = "identity",
                            lower = c(identity = -Inf, log = 0, logit = 0, atanh = -1)[link],
                            upper = c(identity = Inf, log = Inf, logit = 1, atanh = 1)[link],
                            linear = link == "identity", reported = TRUE) {
  lapply(rep_len, length(label) * length(class) * length(outcome), X = list(
    block = block, label = as.character(label),
    class = rep(as.integer(class), each = length(label) * length(outcome)),
    outcome = rep(as.integer(outcome), each = length(label)),
    link = link, lower = lower, upper = upper, linear = linear, reported = reported,
    fixed = NA_real_
  ))
}

#' @describeIn parameter_block The rows of several blocks, one after another. The caller adds each
#'   row's full `name`.
#' @param blocks A list of results of `parameter_block()`, or of this function.
#' @noRd
join_blocks <- function(blocks) {
  do.call(Map, c(list(c), unname(blocks[lengths(blocks) > 0])))
}

#' The positions of one class's parameters in some blocks, be they its own or shared
#' @param table A parameter table.
#' @param block The blocks' names.
#' @param class A class's number.
#' @noRd
block_rows <- function(table, block, class = 1) {
  which(table$block %in% block & table$class %in% c(class, NA))
}

#' A column of a likelihood fit's table, for the coefficients that users see
#' @param fit A checked fit.
#' @param column The column's name.
#' @noRd
reported_column <- function(fit, column) {
  fit$model$table[[column]][fit$model$table$reported]
}

#' The rows and columns of a lower triangle that is stored row by row
#' @param side The size of the matrix.
#' @noRd
lower_pairs <- function(side) {
  list(row = rep(seq_len(side), seq_len(side)), column = sequence(seq_len(side)))
}

#' How a change of scale moves values along some directions, for the delta method
#' @param convert A function from one scale to the other, of a vector or of a matrix's columns.
#' @param values A vector.
#' @param directions A matrix with a column for each.
#' @param linear The rows that are linear. A huge step finds theirs with no rounding error.
#' @noRd
directional_slopes <- function(convert, values, directions, linear) {
  difference <- function(step) {
    (convert(values + step * directions) - convert(values - step * directions)) / (2 * step)
  }
  slopes <- difference(1e-5)
  slopes[linear, ] <- difference(2^30)[linear, ]
  slopes
}
