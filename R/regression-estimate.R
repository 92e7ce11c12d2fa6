# The order is that of `Kind` in src/regression/class_regression.h.
class_outcome_kinds <- c("none", "normal", "binary", "event")

#' Fit the second step of a regression on classes
#' @inheritParams check_new_outcome
#' @param outcome A list with its `kind`, and the result of `measured_outcome()` or its `events`.
#' @noRd
estimate_regression <- function(fit, cohort, outcome, formula, reference) {
  how <- execution(resolve_threads())
  order <- c(reference, setdiff(seq_len(fit$model$shape$classes), reference))
  designs <- regression_designs(fit, cohort, outcome$kind)
  model <- regression_model(designs, outcome, order)
  first <- first_step(fit, how)
  people <- list(
    predictors = designs$predictors %*% model$inverses$membership,
    covariates = designs$covariates %*% model$inverses$effect,
    weights = person_weights(fit$cohort)[cohort$in_fit],
    outcome = (outcome$values %||% numeric(length(cohort$ids)) - model$centre) / model$sd,
    follow_up = follow_up_arrays(model$events, cohort)
  )
  given <- function(j) {
    c(people, lapply(first$people(j), function(x) x[cohort$in_fit, order, drop = FALSE]))
  }
  start <- as.double(model$table$block == "hazard_weight")
  logs <- log(pmax(prior_probabilities(fit, fit$cohort), 1e-12))[cohort$in_fit, order, drop = FALSE]
  start[model$table$block == "membership"] <- crossprod(
    people$predictors, logs[, -1] - logs[, 1]
  ) / nrow(logs)
  found <- regression_maximise(model, given(1), start, is_robust(fit$arguments), how)
  if (length(found$curvatures) == 0) {
    stop_fit("The likelihood could not be computed for these data.")
  }
  gradients <- vapply(seq_len(first$count), function(j) {
    regression_gradient(model, given(j), found$point, how)
  }, start)
  slopes <- matrix(gradients, length(start))
  root <- two_step_root(found, (slopes[, -1] - slopes[, 1]) / delta_step, first, fit, cohort)
  entering <- rowSums(exp(logs + given(1)$log_entries))
  found$log_likelihood <- found$log_likelihood + fit$log_likelihood +
    sum(people$weights * log(entering / model$sd))
  new_class_regression(fit, cohort, model, found, root, formula)
}

#' The designs of the classes' `predictors` and of a measured outcome's `covariates`
#' @inheritParams estimate_regression
#' @param kind The outcome's.
#' @noRd
regression_designs <- function(fit, cohort, kind) {
  covariates <- cbind("(Intercept)" = 1, cohort$values$covariates %||% hazard_design(cohort))
  predictors <- covariates
  if (kind != "none") {
    # These odds are those at entry, and a class may be commoner in older entrants.
    predictors <- cbind(
      take_rows(fit$cohort$values$membership, cohort$in_fit), covariates,
      "(entry)" = cohort$values$entry
    )
    decomposition <- qr(predictors)
    predictors <- predictors[, sort(decomposition$pivot[seq_len(decomposition$rank)]), drop = FALSE]
  }
  list(
    predictors = predictors,
    covariates = covariates[, kind %in% c("normal", "binary"), drop = FALSE]
  )
}

#' A regression's parameter table, and the link between its coordinates and the user's scale
#' @param designs The result of `regression_designs()`.
#' @inheritParams estimate_regression
#' @param order The classes' numbers, with the reference first. The table counts them in this order.
#' @noRd
regression_model <- function(designs, outcome, order) {
  classes <- seq_along(order)
  kind <- outcome$kind
  table <- join_blocks(list(
    parameter_block(
      "membership", colnames(designs$predictors), classes[-1], reported = kind == "none"
    ),
    if (kind %in% c("normal", "binary")) parameter_block("contrast", "", classes[-1]),
    parameter_block("effect", colnames(designs$covariates)),
    if (kind == "normal") parameter_block("log_variance", "var(residual)", classes, link = "log"),
    hazard_blocks(outcome$events, classes)
  ))
  check_limit(length(table$block), mixture_limits$parameters, "parameters")
  labels <-
    ifelse(table$block %in% log_ratio_blocks, sub("^hazard:?", "", table$label), table$label)
  prefixed <- sub(":$", "", paste0("class", order[table$class], ":", labels))
  table$name <- make.unique(ifelse(is.na(table$class), labels, prefixed))
  inverse <- function(design) if (ncol(design) == 0) diag(0) else invert_root(design_root(design))
  list(
    table = table, kind = kind, code = match(kind, class_outcome_kinds) - 1L, order = order,
    events = outcome$events, centre = outcome$centre %||% 0, sd = outcome$sd %||% 1,
    level = outcome$level,
    inverses = list(membership = inverse(designs$predictors), effect = inverse(designs$covariates))
  )
}

#' @describeIn regression_model The estimates at some `points`, a column each.
#' @noRd
regression_estimates <- function(model, points) {
  block <- model$table$block
  values <- as.matrix(points)
  for (name in intersect(names(model$inverses), block)) {
    inverse <- model$inverses[[name]]
    values[block == name, ] <- inverse %*% matrix(values[block == name, ], nrow(inverse))
  }
  measured <- block %in% c("contrast", "effect")
  values[measured, ] <- model$sd * values[measured, ]
  intercept <- utils::head(which(block == "effect"), 1)
  values[intercept, ] <- values[intercept, ] + model$centre
  values[block == "log_variance", ] <- model$sd^2 * exp(values[block == "log_variance", ])
  if (is.null(model$events)) values else survival_to_estimates(model, length(model$order), values)
}

#' What a growth mixture says of its people's classes, at its estimates and a step from them
#' @inheritParams class_predictors
#' @param how The result of `execution()`.
#' @return A list: the `count` of points, the first of which is the estimate; a function of a
#'   point's number that gives its `people` as src/regression/class_regression.h has them; and, for
#'   a robust fit, each person's `scores` in the directions of those steps.
#' @noRd
first_step <- function(fit, how) {
  cohort <- fit$cohort
  classes <- fit$model$shape$classes
  check_memory(3 * length(cohort$ids) * classes * fit$n_parameters, "The regression")
  inputs <- mixture_inputs(fit$model, cohort, fit$plan)
  robust <- is_robust(fit$arguments)
  found <- mixture_conclude(inputs, mixture_point(fit), seq_len(classes) - 1L, robust, how)
  if (length(found$curvatures) == 0) {
    stop_fit("These classes are too unstable to have standard errors. Try fewer.")
  }
  points <- found$point + delta_step * cbind(0, standardise(found, "directions"))
  posteriors <- mixture_posteriors(inputs, points, how)
  estimates <- mixture_to_estimates(fit$model, points)
  people <- function(j) {
    fit$estimates <- estimates[, j]
    prior <- prior_probabilities(fit, cohort)
    entries <- if (has_events(fit)) log_event_free(fit, cohort$values$entry, hazard_design(cohort))
    list(
      log_densities = log(
        matrix(posteriors[j, ], ncol = classes, byrow = TRUE) / pmax(prior, 1e-300)
      ),
      log_entries = entries %||% (0 * prior)
    )
  }
  list(count = ncol(points), people = people, scores = if (robust) standardise(found, "scores"))
}

#' A root of the covariance of the second step's coordinates, with the first step's error in it
#' @param found The second step's estimate.
#' @param slopes The derivatives of its gradient along the first step's directions.
#' @param first The result of `first_step()`.
#' @inheritParams estimate_regression
#' @noRd
two_step_root <- function(found, slopes, first, fit, cohort) {
  own <- standardise(found, "directions")
  carried <- crossprod(own, slopes)
  if (is.null(first$scores)) {
    return(cbind(own, own %*% carried))
  }
  influence <- tcrossprod(first$scores, carried)
  influence[cohort$in_fit, ] <- influence[cohort$in_fit, ] + standardise(found, "scores")
  own %*% symmetric_root(design_covariance(influence, fit$cohort$design))
}

#' Build the result. It holds nothing of any person once it is saved.
#' @inheritParams two_step_root
#' @param model The result of `regression_model()`.
#' @param root The result of `two_step_root()`.
#' @noRd
new_class_regression <- function(fit, cohort, model, found, root, formula) {
  table <- model$table
  convert <- function(points) regression_estimates(model, points)
  estimates <- rlang::set_names(drop(convert(found$point)), table$name)
  root <- directional_slopes(convert, found$point, root, table$linear)
  hazards <- hazard_boundaries(found, table)
  zeros <- hazards$zeros
  # A ratio that is on its way to zero or infinity leaves next to no curvature.
  found$curvatures[found$curvatures < 1e-4] <- 0
  found$directions <- directional_slopes(convert, found$point, found$directions, table$linear)
  estimates[zeros] <- 0
  unknown <- is_unidentified(found) | zeros
  covariance <- array(tcrossprod(root), rep(length(estimates), 2), list(table$name, table$name))
  covariance[unknown, ] <- covariance[, unknown] <- NA
  lost <- table$name[unknown & table$reported & !table$block %in% baseline_blocks]
  problems <- c(
    if (!found$converged) "The search stopped short of a maximum. Try fewer covariates.",
    if ("weibull" %in% table$block[hazards$positions]) {
      paste(
        "A Weibull baseline is on a boundary, and a poor baseline can bias the ratios. Set",
        "`origin` just before the first entry, or use `hazard = \"piecewise\"`."
      )
    },
    if (length(lost) > 0) {
      sprintf(paste(
        "The data do not determine %s, as when a class has nobody with some value. Those estimates",
        "mean only a very large or very small ratio."
      ), toString(lost))
    }
  )
  warn_sentences("The regression has no proper maximum.", problems, "cogtraj_warning_convergence")
  shown <- which(table$reported)
  shown <- shown[order(table$block[shown] %in% baseline_blocks)]
  held <-
    fit$model$table$block != "membership" & fit$model$table$reported & is.na(fit$model$table$fixed)
  new_result(class = "class_regression", list(
    format = fit_format, formula = deparse1(formula), coefficients = estimates[shown], rows = shown,
    covariance = covariance[shown, shown, drop = FALSE], estimates = estimates, root = root,
    model = model, log_likelihood = found$log_likelihood,
    n_parameters = sum(held) + length(estimates),
    people = length(cohort$ids), left_out = length(fit$cohort$ids) - length(cohort$ids),
    design = fit$design, problems = problems, blueprint = cohort$blueprint, cohort = hold(cohort),
    aligned = isTRUE(fit$aligned)
  ))
}
