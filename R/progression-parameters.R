# C++ works on scaled data, with the `parameters` that src/progression/model.h describes. Each has a
# row of the table, and one of a fit's `estimates`, which are in the user's units. Those are the
# coefficients, but for each curve's location: see src/progression/coordinates.h.

#' A progression model's parameter table
#' @param model A model.
#' @noRd
progression_table <- function(model) {
  outcomes <- model$outcomes
  curve <- progression_curves[[model$curve]]
  block <- function(...) parameter_block(..., outcome = seq_along(outcomes))
  terms <- function(part) sprintf("%s:%s", part, model$terms[[part]])
  is_slope <- function(part) seq_along(model$terms[[part]]) > 1
  own <- join_blocks(c(curve$blocks(model, block), list(
    block(
      "rate", terms("rate"),
      linear = is_slope("rate"), reported = is_slope("rate") | is.null(curve$hides_rate)
    ),
    block("level", terms("level"), linear = is_slope("level"))
  )))
  correlations <- lapply(seq_len(length(outcomes) - 1), function(k) {
    pairs <- sprintf("cor:%s,%s", outcomes[k], outcomes[-seq_len(k)])
    parameter_block("correlation", pairs, outcome = k, link = "atanh")
  })
  table <- join_blocks(c(
    list(
      lapply(own, `[`, order(own$outcome)), parameter_block("stage", terms("stage")),
      parameter_block("shift", "sd:shift", link = "log"), block("factor", "sd:level", link = "log"),
      block("loading", "cor:shift,level", link = "atanh")
    ),
    correlations,
    list(
      block("brownian", "sd:brownian", link = "log", reported = model$brownian),
      block("noise", "sd:noise", link = "log")
    ),
    link_blocks(model$families), list(hazard_blocks(model$events))
  ))
  table$fixed[table$block == "noise"][is_binary(model$families)] <- 1
  names <- table$label
  if (length(outcomes) > 1) {
    prefixed <- !is.na(table$outcome) & table$link != "atanh"
    names[prefixed] <- paste0(outcomes[table$outcome], ":", names)[prefixed]
    names[table$block == "loading"] <- paste0("cor:shift,", outcomes)
  }
  c(table, list(name = make.unique(names)))
}

#' A model with the given curve, its table, and the positions of each block's parameters in `at`
#'
#' An outcome's are a column of each matrix in `at`. `effects` is the lower triangle of the random
#' effects' covariance: the shift, and then the levels. On a change of curve, the constraints that
#' describe the old one are dropped.
#'
#' @param model A model.
#' @param curve The name of one of `progression_curves`.
#' @noRd
with_curve <- function(model, curve) {
  if (length(model$constraints) > 0 && !is.null(model$table) && curve != model$curve) {
    at <- model$at
    of_curve <- c(at$location, at$shape, at$rate[1, ], at$level[1, ])
    dropped <- names(model$constraints) %in% constraint_names(model$table)[of_curve, ]
    model$constraints <- model$constraints[!dropped]
  }
  model$curve <- curve
  table <- constrain_table(progression_table(model), model$constraints, is.null(model$table))
  count <- length(model$outcomes)
  own <- c("location", "shape", "rate", "level", "factor", "loading", "brownian", "noise")
  at <- lapply(rlang::set_names(own), function(x) matrix(block_rows(table, x), ncol = count))
  at[c("stage", "shift", "link")] <- lapply(c("stage", "shift", "link"), block_rows, table = table)
  at$hazards <- block_rows(table, c(baseline_blocks, log_ratio_blocks))
  at$effects <- diag(c(at$shift, at$factor))
  at$effects[lower.tri(at$effects)] <- block_rows(table, c("loading", "correlation"))
  model[c("at", "size")] <- list(at, length(table$name))
  model$table <- imply_zeros(table, absent_effects(table, at))
  model$uncorrelated <- as.integer(model$table$fixed[at$loading] %in% 0)
  model
}

#' The positions of the variances and correlations of random effects that are held at zero
#' @param table,at A model's.
#' @noRd
absent_effects <- function(table, at) {
  absent <- table$fixed[diag(at$effects)] %in% 0
  setdiff(c(at$effects[absent, ], at$effects[, absent]), 0)
}

#' A model's constraints, as from `constraint_system()`
#' @param model A model.
#' @param held Positions of further coordinates to hold at zero.
#' @noRd
progression_constraints <- function(model, held = integer()) {
  table <- model$table
  roots <- c("shape", "loading", "brownian", "noise", "hazard_weight")
  zero <- which(table$fixed == 0 & table$block %in% roots)
  zero <- unique(c(zero, absent_effects(table, model$at), if (!model$brownian) model$at$brownian))
  equations <- hold_coordinates(model$size, c(zero, held))
  equations <- rbind(equations, ask_curve(model, "equations", model))
  constraint_system(table, function(x) progression_to_estimates(model, x), equations, zero)
}

#' How a model's estimates or coefficients move along some directions of its parameters
#' @param model A model.
#' @param parameters Its parameters.
#' @param directions A matrix with a column for each.
#' @param reported Whether the coefficients are wanted.
#' @noRd
progression_slopes <- function(model, parameters, directions, reported = FALSE) {
  convert <- function(x) progression_to_estimates(model, x, reported)
  directional_slopes(convert, parameters, directions, model$table$linear)
}

#' @describeIn progression_slopes What a fit holds of its parameters and the `root` of their
#'   covariance, which may be `NULL`.
#' @noRd
saved_parameters <- function(model, parameters, root) {
  names <- model$table$name
  prefixes <- if (length(model$outcomes) > 1) paste0(model$outcomes, ":")
  names[model$at$location] <- paste0(prefixes, "position")
  list(
    estimates = rlang::set_names(progression_to_estimates(model, parameters), names),
    root = if (!is.null(root)) progression_slopes(model, parameters, root)
  )
}

#' @describeIn progression_slopes The reverse: a `fit`'s model, parameters and, if wanted, root.
#' @noRd
working_parameters <- function(fit, with_root = FALSE) {
  convert <- function(x) progression_from_estimates(fit$model, x)
  list(
    model = fit$model, parameters = convert(fit$estimates),
    root = if (with_root) {
      directional_slopes(convert, fit$estimates, fit$root, fit$model$table$linear)
    }
  )
}

#' @describeIn progression_slopes The disease time about which the rate covariates stretch.
#' @noRd
rate_origin <- function(model, parameters) {
  mean <- model$mean_time + sum(model$mean_stage * parameters[model$at$stage])
  c(model$rate_origin, mean)[1] * model$scaling$time$sd
}

#' A spline's knots in disease time, with a column per outcome; `NULL` for other curves
#' @param model A model.
#' @param values The reported values of all its table's rows.
#' @noRd
spline_knots <- function(model, values) {
  if (model$curve == "spline") {
    steps <- outer(0:(model$slopes + 1), exp(values[model$at$rate[1, ]]))
    `colnames<-`(sweep(steps, 2, values[model$at$location], "+"), model$outcomes)
  }
}

#' The standard deviations of a fit's shift and levels, and their correlations
#' @param fit A fit.
#' @noRd
random_effects <- function(fit) {
  positions <- fit$model$at$effects
  values <- matrix(fit$estimates[pmax(positions, t(positions))], nrow(positions))
  list(sds = diag(values), correlation = `diag<-`(values, 1))
}
