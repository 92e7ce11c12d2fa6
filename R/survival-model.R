# The hazards of an illness-death model, in the order of src/survival/hazards.h.
illness_hazards <- c("well_to_ill", "well_to_dead", "ill_to_dead")

#' All that is fixed about a model's events before it is fitted
#'
#' @param cohort A cohort whose follow-up is complete, or one with no events.
#' @param arguments The fitter's checked arguments.
#' @param lead_unit For hazards that depend on a person's lead, the unit in which C++ counts it.
#' @return `NULL`, or a list that has the fields of `Form` and `HazardScaling` in C++; the `causes`
#'   that have a risk; the `counts` of each hazard's events; the `range` of follow-up; and its
#'   `origin` and `start`, before which nobody is at risk. C++ counts times from the origin.
#' @noRd
event_model <- function(cohort, arguments, lead_unit = NULL) {
  if (is.null(arguments$survival)) {
    return(NULL)
  }
  values <- cohort$values
  illness <- has_illness(cohort)
  hazards <- if (illness) illness_hazards else exit_causes(cohort)
  check_limit(length(hazards), 8, "causes")
  spells <- spells_of(values)
  counts <- rlang::set_names(tabulate(spells$hazard, length(hazards)), hazards)
  check_causes(cohort, counts)
  exposure <-
    rowsum(spells$exit - spells$entry, spells$ill)[1 + (hazards == "ill_to_dead" & illness)]
  range <- c(min(values$entry), max(values$exit))
  times <- spells$exit[spells$hazard > 0]
  weibull <- arguments[["hazard"]] == "weibull"
  logs <- if (weibull) log(times - arguments$origin) else 0
  knots <- if (!weibull) hazard_knots(arguments$hazard_knots, times, range)
  c(column_scaling(hazard_design(cohort)), list(
    hazards = hazards, causes = if (illness) c("illness", "death") else hazards, counts = counts,
    illness = illness, baseline = arguments[["hazard"]], by_class = arguments$hazard_by_class,
    reference = cohort$blueprint$parts$hazard$reference,
    covariates = colnames(values$hazard), associated = !is.null(lead_unit),
    lead_unit = lead_unit %||% 1, origin = arguments$origin, start = c(knots, arguments$origin)[1],
    range = range, widest_panel = diff(range) / 4,
    basis = if (!weibull) hazard_basis(knots - arguments$origin, arguments[["hazard"]]),
    log_rates = unname(log(counts / pmax(exposure, diff(range) / 100))),
    log_time = mean(logs), log_time_sd = max(stats::sd(logs), 0.01, na.rm = TRUE)
  ))
}

#' Follow-up as spells at risk, with each diagnosis put in the middle of its interval
#' @param values A cohort's.
#' @return A data frame: the `person`, `entry`, `exit`, whether they were `ill`, and the number of
#'   the `hazard` that ended the spell, or 0. Each person's first spell is in their own row.
#' @noRd
spells_of <- function(values) {
  first <- list2DF(list(
    person = seq_along(values$exit), entry = values$entry, exit = values$exit,
    ill = logical(length(values$exit)), hazard = values$status
  ))
  if (is.null(values$first_ill)) {
    return(first)
  }
  ill <- !is.na(values$first_ill)
  second <- vctrs::vec_slice(first, ill)
  second$entry <- first$exit[ill] <- (values$last_well + values$first_ill)[ill] / 2
  second$ill[] <- TRUE
  second$hazard <- 3 * second$hazard
  first$hazard <- ifelse(ill, 1, 2 * first$hazard)
  vctrs::vec_rbind(first, second)
}

#' Refuse a hazard that no event informs
#' @inheritParams event_model
#' @param counts Each one's events.
#' @noRd
check_causes <- function(cohort, counts) {
  empty <- names(counts)[counts == 0]
  label <- part_label(cohort, "status")
  if (all(counts == 0) && !has_illness(cohort)) {
    stop_input(c(
      "Nobody {if (is_death(label)) 'dies' else 'has the event'} in {.val {label}}, so its hazard
       cannot be estimated.",
      i = "Leave out {.arg survival}, with any other arguments about it."
    ))
  }
  if (length(empty) > 0) {
    stop_input(c(
      "The cause{?s} {.val {empty}} {?has/have} no events, so {?its/their} hazard cannot be
       estimated.",
      i = if (!has_illness(cohort)) "Remove unused levels of {.val {label}} with {.fn droplevels}.",
      i = if (has_illness(cohort)) "Model the events that there are with {.fn Surv}."
    ))
  }
}

#' The covariates of the hazards, with a row per person
#' @param cohort A cohort.
#' @noRd
hazard_design <- function(cohort) {
  cohort$values$hazard %||% matrix(0, length(cohort$visits), 0)
}

#' Follow-up as C++ reads it (see src/survival/episodes.h)
#' @param events The result of `event_model()`.
#' @param cohort A cohort, of which `visits` and `values` are used.
#' @param scaled Whether to centre and scale the covariates, as they are while fitting.
#' @return `NULL` unless the model has events and the cohort has exits.
#' @noRd
follow_up_arrays <- function(events, cohort, scaled = TRUE) {
  values <- cohort$values
  if (is.null(events) || is.null(values$exit)) {
    return(NULL)
  }
  clock <- function(times) event_clock(events, times)
  covariates <- hazard_design(cohort)
  if (scaled) covariates <- t((t(covariates) - events$centre) / events$sd)
  arrays <- spans(clock(values$entry), clock(values$exit), covariates)
  arrays$status <- as.double(values$status) * (1 + events$illness)
  if (!is.null(values$first_ill)) {
    arrays$ill <- as.double(!is.na(values$first_ill))
    arrays$earliest <- clock(values$last_well)
    arrays$latest <- clock(pmin(values$first_ill, values$exit, na.rm = TRUE))
  }
  arrays
}

#' @describeIn follow_up_arrays The same for spans from `entry` to `exit` that hold no event.
#' @noRd
spans <- function(entry, exit, covariates) {
  list(
    entry = as.double(entry), exit = as.double(exit), status = numeric(length(exit)),
    covariates = covariates, earliest = numeric(), latest = numeric(), ill = numeric()
  )
}

#' @describeIn follow_up_arrays Those `arrays` for some of the `people`.
#' @noRd
take_follow_up <- function(arrays, people) {
  if (!is.null(arrays)) lapply(arrays, function(x) if (NROW(x) > 0) take_rows(x, people) else x)
}

#' Whether a fit has events, and the same as a check that returns the fit
#' @param fit A checked fit.
#' @noRd
has_events <- function(fit) {
  !is.null(fit$model$events)
}

#' @rdname has_events
#' @noRd
check_events <- function(fit) {
  if (!has_events(fit)) stop_input("The fit has no events. Give the fitter {.arg survival}.")
  fit
}

#' Sentences on a fit's events, or none
#' @inheritParams has_events
#' @noRd
describe_events <- function(fit) {
  events <- fit$model$events
  if (is.null(events)) {
    return(NULL)
  }
  late <- fit$cohort$late
  far <- events$reference[events$reference != 0]
  knots <- toString(format_number(events$basis$knots + events$origin))
  by_class <- if (isTRUE(fit$model$shape$classes > 1)) paste0(", ", events$by_class, " by class")
  counts <- paste(format_count(events$counts), events$hazards)
  if (events$illness) counts <- chartr("_", " ", counts)
  c(
    paste0("Events: ", toString(counts), ", from ", deparse1(fit$arguments$survival)),
    paste0("Hazards: ", switch(events$baseline,
      weibull = sprintf("Weibull from %s %g", part_label(fit$cohort, "time"), events$origin),
      piecewise = paste("constant between", knots), spline = paste("splines with knots", knots)
    ), by_class, if (isFALSE(fit$arguments$delayed_entry)) ", without delayed entry"),
    if (length(far) > 0) paste("Baseline hazards hold at", toString(paste(names(far), "=", far))),
    if (!is.null(late)) {
      sprintf(
        "Left out as after the event or its follow-up: visits %s, people %s",
        format_count(late[["visits"]]), format_count(late[["people"]])
      )
    }
  )
}

#' Times as the hazards count them
#' @param events A model's events.
#' @param times Numbers on the scale of the data.
#' @noRd
event_clock <- function(events, times) {
  pmax(times, events$start) - events$origin
}
