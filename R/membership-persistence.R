# See src/membership/persistence.h.

# The mean and the SD of each term's normal prior.
persistence_prior <- cbind("(Intercept)" = c(2, 2), closeness = c(1, 0.5), end = c(0, 2))

#' The terms of an item's persistence
#'
#' With two states, the end state's own term would do only what the curves can.
#' @param model A model.
#' @param item The item's number.
#' @noRd
persistence_terms <- function(model, item) {
  own <- model$states[item] > 2 && model$absorbing[item] == 0
  colnames(persistence_prior)[model$persistent & c(TRUE, TRUE, own)]
}

#' @describeIn persistence_terms The columns of `persistence_prior` for all of a profile's.
#' @noRd
persistence_priors <- function(model) {
  persistence_prior[, unlist(lapply(seq_along(model$states), persistence_terms, model = model))]
}

#' The fields of a model that say how visits follow each other
#' @param cohort The result of `read_membership_cohort()`.
#' @param persistent Whether the model has persistence.
#' @param end_states The result of `find_end_states()`.
#' @noRd
persistence_model <- function(cohort, persistent, end_states) {
  if (!persistent) {
    return(list(
      persistent = FALSE, end_states = end_states, absorbing = 0L * end_states,
      irreversible = 0L * end_states, usual_spacing = 1
    ))
  }
  spacings <- visit_spacings(cohort)
  if (length(spacings) == 0) stop_input("{.arg persistence} needs people with two or more visits.")
  codes <- state_codes(cohort)
  last <- last_seen_rows(cohort)
  absorbs <- vapply(seq_along(end_states), function(i) {
    after <- stats::na.omit(codes[which(codes[last[, i], i] == end_states[i]), i])
    # Either visits stop there, or so many stay that it is no chance.
    all(after == end_states[i]) && !length(after) %in% 1:29
  }, logical(1))
  irreversible <- is_irreversible(cohort, end_states)
  list(
    persistent = TRUE, end_states = end_states, absorbing = end_states * (absorbs | irreversible),
    irreversible = as.integer(irreversible), usual_spacing = stats::median(spacings)
  )
}

#' Whether the data clearly need persistence
#'
#' It compares the Laplace masses of the best mode without it, and of the mode that this leads to.
#' @param plain The result of `membership_inputs()` without it.
#' @inheritParams membership_inputs
#' @param mode The best mode without it.
#' @inheritParams find_chain_starts
#' @noRd
needs_persistence <- function(plain, cohort, arguments, mode, settings, threads) {
  # Both get the same priors on their curves, so that only the persistence is judged.
  arguments$priors <- complete_priors(arguments$priors, FALSE)
  persistent <- membership_inputs(cohort, arguments, TRUE)
  data <- search_data(persistent, settings$gibbs, consecutive = TRUE)
  added <- persistent$model$table$block == "persistence"
  start <- replace(added / 2, !added, mode)
  mass <- function(inputs, from) {
    found <-
      membership_find_modes(inputs$model, data, inputs$prior, cbind(from), execution(threads))
    found[length(found)]
  }
  # The masses leave out the constants of the priors.
  constant <- -plain$model$profiles * sum(log(persistence_priors(persistent$model)[2, ]))
  isTRUE(mass(persistent, start) + constant - mass(plain, mode) > 5)
}

#' A sentence on the fit's persistence
#' @param fit A fit.
#' @noRd
describe_persistence <- function(fit) {
  model <- fit$model
  chosen <- identical(fit$arguments$persistence, "auto") && !fit$arguments$prior_only
  if (!model$persistent) {
    return(paste0("Persistence: none", if (chosen) ", since the data do not clearly need it"))
  }
  states <- absorbing_states(fit)
  paste0(
    "Persistence: each state depends on the last", if (chosen) ", since the data clearly need that",
    if (length(states) > 0) sprintf(". Nobody leaves %s, so it is absorbing", toString(states)),
    listing(". Nobody moves back in %s, so it is irreversible", irreversible_items(fit))
  )
}

#' @describeIn describe_persistence The names of the states that nobody leaves.
#' @noRd
absorbing_states <- function(fit) {
  kept <- which(fit$model$absorbing > 0 & fit$model$irreversible == 0)
  states <- unlist(Map(`[`, item_states(fit$cohort)[kept], fit$model$absorbing[kept]))
  if (has_items(fit)) sprintf("%s of %s", states, names(states)) else sprintf("state %s", states)
}

#' @describeIn describe_persistence The names of the items in which nobody moves back.
#' @noRd
irreversible_items <- function(fit) {
  names(item_states(fit$cohort))[fit$model$irreversible > 0]
}

#' For each item, whether people could often have moved back from a middle state, and nobody did
#' @inheritParams persistence_model
#' @noRd
is_irreversible <- function(cohort, end_states) {
  counts <- lengths(item_states(cohort))
  unlist(Map(item_moves(cohort, end_states), counts, f = function(item, count) {
    seen <- !is.na(item$move)
    sum(item$from[seen] > 1 & item$from[seen] < count) >= 30 && all(item$move[seen] >= 0)
  }))
}

#' @describeIn is_irreversible For each item, the state that each visit came `from`, and its `move`
#'   toward the end state.
#' @noRd
item_moves <- function(cohort, end_states) {
  codes <- state_codes(cohort)
  last <- last_seen_rows(cohort)
  lapply(seq_len(ncol(codes)), function(i) {
    from <- codes[last[, i], i]
    list(from = from, move = (codes[, i] - from) * if (end_states[i] == 1) -1 else 1)
  })
}

#' Warn of new people who make a move that the model gives no chance, and return their cohort
#' @param cohort A cohort, whose visits are in order of time.
#' @param model A model.
#' @noRd
warn_if_impossible <- function(cohort, model) {
  if (!model$persistent || is.null(cohort$values$outcome)) {
    return(cohort)
  }
  breaks <- function(item, absorbing, irreversible) {
    which((item$from == absorbing & item$move != 0) | (irreversible & item$move < 0))
  }
  rows <- Map(breaks, item_moves(cohort, model$end_states), model$absorbing, model$irreversible)
  people <- unique(cohort$person[unlist(rows)])
  if (length(people) > 0) {
    warn_cogtraj(c(
      "The fit gives no chance to a move back, which is seen in {name_people(cohort, people)}.",
      i = "Their results mean little. Mend their states, or fit the model with them in it."
    ), "cogtraj_warning_impossible")
  }
  cohort
}

#' A sentence for each such item, if the model has no persistence to allow for it
#' @inheritParams persistence_model
#' @param model A model.
#' @noRd
irreversible_cautions <- function(cohort, model) {
  never <- !model$persistent & is_irreversible(cohort, model$end_states)
  sprintf(paste(
    "Nobody moves back to an earlier state of %s, but without persistence the model gives that a",
    "chance. So forecasts overstate recovery."
  ), names(item_states(cohort))[never])
}
