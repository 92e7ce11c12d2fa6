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
  subtypes <- if (model$subtypes > 1) seq_len(model$subtypes) else NA
  of_curve <- function(...) block(..., class = subtypes)
  own <- join_blocks(c(curve$blocks(model, of_curve), list(
    of_curve(
      "rate", terms("rate"),
      linear = is_slope("rate"), reported = is_slope("rate") | is.null(curve$hides_rate)
    ),
    of_curve("level", terms("level"), linear = is_slope("level"))
  )))
  correlations <- lapply(seq_len(length(outcomes) - 1), function(k) {
    pairs <- sprintf("cor:%s,%s", outcomes[k], outcomes[-seq_len(k)])
    parameter_block("correlation", pairs, outcome = k, link = "atanh")
  })
  table <- join_blocks(c(
    list(
      lapply(own, `[`, order(own$class, own$outcome)), parameter_block("stage", terms("stage")),
      parameter_block("pace", terms("pace")),
      parameter_block("membership", "membership:(Intercept)", subtypes[-1]),
      parameter_block("shift", "sd:shift", link = "log"), block("factor", "sd:level", link = "log"),
      block("loading", "cor:shift,level", link = "atanh")
    ),
    correlations,
    if (model$random_pace) {
      list(
        parameter_block("pace_sd", "sd:pace", link = "log"),
        parameter_block("pace_shift", "cor:shift,pace", link = "atanh"),
        block("pace_loading", "cor:level,pace", link = "atanh")
      )
    },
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
    names[table$block == "pace_loading"] <- paste0("cor:", outcomes, ",pace")
  }
  c(table, list(term = names, name = make.unique(paste0(class_prefixes(table$class), names))))
}

#' @describeIn progression_table What the names of some `classes`' parameters start with.
#' @noRd
class_prefixes <- function(classes) {
  ifelse(is.na(classes), "", paste0("class", classes, ":"))
}

#' A model with the given curve, its table, and the positions of each block's parameters in `at`
#'
#' An outcome's are a column of each matrix in `at`, and so are its curve's within each subtype.
#' `effects` is the lower triangle of the random effects' covariance: the shift, the levels and any
#' pace. On a change of curve, the constraints that describe the old one are dropped.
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
  rows <- function(block) which(table$block %in% block)
  columns <- function(blocks, count) {
    lapply(rlang::set_names(blocks), function(block) matrix(rows(block), ncol = count))
  }
  shared <-
    c("stage", "pace", "membership", "shift", "pace_sd", "pace_shift", "pace_loading", "link")
  at <- c(
    columns(c("location", "shape", "rate", "level"), count * model$subtypes),
    columns(c("factor", "loading", "brownian", "noise"), count),
    lapply(rlang::set_names(shared), rows),
    list(hazards = rows(c(baseline_blocks, log_ratio_blocks)))
  )
  at$effects <- diag(c(at$shift, at$factor))
  at$effects[lower.tri(at$effects)] <- rows(c("loading", "correlation"))
  if (model$random_pace) {
    at$effects <- rbind(cbind(at$effects, 0), c(at$pace_shift, at$pace_loading, at$pace_sd))
  }
  model[c("at", "size")] <- list(at, length(table$name))
  model$table <- imply_zeros(table, absent_effects(table, at))
  model$uncorrelated <- as.integer(model$table$fixed[at$loading] %in% 0 & !model$random_pace)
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
  # With a random pace, a loading of zero no longer means no correlation.
  roots <- c("shape", "brownian", "noise", "hazard_weight", "pace_shift", "pace_loading")
  if (!model$random_pace) roots <- c(roots, "loading")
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
  subtypes <- class_prefixes(model$table$class[model$at$location])
  names[model$at$location] <- paste0(subtypes, prefixes, "position")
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
    `colnames<-`(sweep(steps, 2, values[model$at$location], "+"), curve_names(model))
  }
}

#' The name of each outcome's curve, within any subtypes
#' @param model A model.
#' @noRd
curve_names <- function(model) {
  paste0(class_prefixes(model$table$class[model$at$location]), model$outcomes)
}

#' An estimate as a start for a model with other parameters, which start at zero
#'
#' Each subtype starts as the one of its number, or else as the only one.
#' @param estimate An estimate.
#' @param model The other model.
#' @noRd
extend_start <- function(estimate, model) {
  known <- estimate$model$table$name
  source <- match(model$table$name, known)
  source[is.na(source)] <- match(model$table$term, known)[is.na(source)]
  model[c("direction", "knot_ranges")] <- estimate$model[c("direction", "knot_ranges")]
  list(model = model, parameters = ifelse(is.na(source), 0, estimate$parameters[source]))
}

#' @describeIn extend_start A `model` with some fields changed, and the table that goes with them.
#' @noRd
revise_model <- function(model, ...) {
  with_curve(replace(model, ...names(), list(...)), model$curve)
}

#' The standard deviations of a fit's random effects, and their correlations
#' @param fit A fit.
#' @noRd
random_effects <- function(fit) {
  positions <- fit$model$at$effects
  values <- matrix(fit$estimates[pmax(positions, t(positions))], nrow(positions))
  list(sds = diag(values), correlation = `diag<-`(values, 1))
}
