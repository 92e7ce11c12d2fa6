baseline_blocks <- c("weibull", "hazard_weight")
log_ratio_blocks <- c("hazard_ratio", "hazard_effect", "association")

#' The names of the parameters of a model's hazards, in the order of src/survival/hazards.h
#' @param events The result of `event_model()`.
#' @return A list of the `baselines` and `effects`, and the `causes` that they start with.
#' @noRd
hazard_labels <- function(events) {
  causes <- if (length(events$hazards) > 1) paste0(events$hazards, ":") else ""
  each <- function(labels) as.character(t(outer(causes, as.character(labels), paste0)))
  weights <- sprintf("weight%d", seq_len(NROW(events$basis$taylor)))
  list(
    baselines = each(if (is.null(events$basis)) c("shape", "scale") else weights),
    effects = each(events$covariates), causes = causes
  )
}

#' The rows that events add to a likelihood model's parameter table
#' @inheritParams hazard_labels
#' @param classes The numbers of the classes, or `NA` for a model without any.
#' @noRd
hazard_blocks <- function(events, classes = NA) {
  if (is.null(events)) {
    return(list())
  }
  labels <- hazard_labels(events)
  proportional <- events$by_class == "proportional"
  by_cause <- function(name) sub(":$", "", paste0(name, ":", labels$causes))
  join_blocks(list(
    parameter_block(
      baseline_blocks[1 + !is.null(events$basis)], paste0("hazard:", labels$baselines),
      if (proportional) NA else classes, link = "log",
      lower = if (is.null(events$basis)) c(0.1, 0) else 0
    ),
    if (proportional) parameter_block("hazard_ratio", by_cause("hazard"), classes[-1]),
    parameter_block("hazard_effect", sprintf("hazard:%s", labels$effects)),
    if (events$associated) parameter_block("association", by_cause("association"))
  ))
}

#' A likelihood model's hazards as C++ reads them, for covariates as the user gave them
#' @param model A model with events.
#' @param estimates Its estimates, or a matrix with a column for each of several sets.
#' @param classes The number of classes.
#' @return A matrix with a column for each set, which holds each class's parameters in turn.
#' @noRd
hazard_parameters <- function(model, estimates, classes = model$shape$classes %||% 1) {
  estimates <- as.matrix(estimates)
  of <- function(block, k) take_rows(estimates, block_rows(model$table, block, k))
  do.call(rbind, lapply(seq_len(classes), function(k) {
    baselines <- of(baseline_blocks, k)
    ratios <- of("hazard_ratio", k)
    if (nrow(ratios) == 0) ratios <- matrix(0, 1, ncol(estimates))
    if (is.null(model$events$basis)) {
      shapes <- take_rows(baselines, c(TRUE, FALSE))
      ratios <- take_rows(ratios, rep_len(seq_len(nrow(ratios)), nrow(shapes)))
      baselines[c(FALSE, TRUE), ] <- log(baselines[c(FALSE, TRUE), ]) - ratios / shapes
    } else {
      own <- rep(seq_len(nrow(ratios)), each = nrow(baselines) / nrow(ratios))
      baselines <- log(pmax(baselines, 1e-300)) + take_rows(ratios, own)
    }
    rbind(baselines, of("hazard_effect", k), of("association", k))
  }))
}

#' The log probability of no event by some times, with a column for each class
#' @param fit A likelihood fit with events.
#' @param times Numbers.
#' @param covariates Those of the hazards, with a row for each time.
#' @param leads For progression, the stage plus the shift for each time.
#' @noRd
log_event_free <- function(fit, times, covariates, leads = numeric(length(times))) {
  clock <- event_clock(fit$model$events, times)
  survival_event_free(fit$model, class_hazards(fit), clock, covariates, leads)
}

#' @describeIn log_event_free The parameters of the hazards, with a column for each class.
#' @noRd
class_hazards <- function(fit) {
  matrix(hazard_parameters(fit$model, fit$estimates), ncol = fit$model$shape$classes %||% 1)
}

#' Find the hazards that are on their boundary
#'
#' A class with no events, or a piece of time with none, has a hazard of zero. That is an answer,
#' and the other estimates keep their standard errors.
#'
#' @param found An estimate from the driver.
#' @param table The model's table.
#' @return A list: the `positions` that can have no standard error, which rows are `zeros`, the
#'   `directions` that only move them, and a `note`.
#' @noRd
hazard_boundaries <- function(found, table) {
  own <- table$block %in% c(baseline_blocks, "hazard_ratio")
  movement <- matrix(found$directions^2, length(own))
  flat <- abs(found$curvatures) < 1e-3 & colSums(movement * own) > 0.99 * colSums(movement)
  zeros <- table$block == "hazard_weight" & abs(found$point) < 1e-3
  positions <- which(own & is.na(table$fixed) & (drop(movement %*% flat) > 1e-4 | zeros))
  list(positions = positions, zeros = zeros, directions = flat, note = if (length(positions) > 0) {
    paste0(
      "Too few events inform these parts of a hazard, which are on a boundary and have no ",
      "standard error: ", toString(table$name[positions]), "."
    )
  })
}

#' Whether one fit's model of events is a special case of another's
#' @param smaller,larger Fits of the same events, or of none.
#' @noRd
has_nested_hazards <- function(smaller, larger) {
  inner <- smaller$model$events
  outer <- larger$model$events
  form <- c("hazards", "basis", "origin")
  if (is.null(inner) || !isTRUE(all.equal(inner[form], outer[form]))) {
    return(is.null(inner) && is.null(outer))
  }
  covariates <- take_rows(hazard_design(smaller$cohort), match_people(larger, smaller))
  left <- stats::.lm.fit(cbind(1, hazard_design(larger$cohort)), cbind(1, covariates))$residuals
  all(left^2 <= 1e-12 * max(covariates^2, 1)) &&
    !all(
      inner$by_class == "separate", outer$by_class != "separate",
      isTRUE(smaller$model$shape$classes > 1)
    )
}

#' The ways in which a model's hazards could be made simpler, as phrases
#' @inheritParams hazard_labels
#' @param classes The number of classes.
#' @noRd
simpler_hazards <- function(events, classes = 1) {
  c(
    if (classes > 1 && identical(
      events$by_class, "separate"
    )) "`hazard_by_class = \"proportional\"`",
    if (length(events$basis$knots) > 2) "fewer `hazard_knots`",
    if (length(events$covariates) > 0) "fewer covariates in `survival`"
  )
}

#' Refuse baseline hazards that a double cannot hold, since nothing could be predicted from them
#' @param estimates Those of all a table's rows.
#' @param table The table.
#' @noRd
check_hazards_in_range <- function(estimates, table) {
  is_weibull <- table$block == "weibull"
  logs <- log(c(estimates[is_weibull], pmax(estimates[table$block == "hazard_weight"], 1)))
  if (!isTRUE(all(abs(logs) < 600))) {
    stop_fit(c(
      "A hazard is too extreme to report, as when a covariate parts the events from the rest.",
      i = "Try fewer covariates in {.arg survival}, fewer classes, or another {.arg hazard}."
    ))
  }
}
