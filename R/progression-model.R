progression_designs <- c("stage", "rate", "level", "pace")

#' The model's shape, and how it scales the data
#' @param cohort A cohort read with `progression_parts()`.
#' @param arguments The fitter's checked arguments.
#' @noRd
progression_model <- function(cohort, arguments) {
  values <- cohort$values
  families <- resolve_families(arguments$family, cohort, "censored")
  values$outcome <- stand_in_scores(families, values$outcome)
  weights <- if (!is.null(values$weights)) person_weights(cohort)[cohort$person]
  scaling <- lapply(values[c("outcome", "time", progression_designs)], column_scaling, weights)
  scaling$pace$centre <- usual_pace_terms(cohort, scaling$pace$centre)
  entry <- values$time[first_visits(cohort)]
  model <- list(
    outcomes = colnames(values$outcome), scored = cohort_summarise_columns(values$outcome)$count,
    terms = lapply(values[progression_designs], colnames), scaling = scaling,
    mean_time = scaling$time$centre / scaling$time$sd,
    mean_stage = scaling$stage$centre / scaling$stage$sd, usual_entry = stats::median(entry),
    brownian = arguments$brownian, slopes = arguments$slopes, control = arguments$control,
    asymptotes = check_asymptotes(arguments$asymptotes, colnames(values$outcome)),
    rate_origin = as.double(arguments$rate_origin) / scaling$time$sd,
    direction = rep(1, ncol(values$outcome)), constraints = arguments$constraints,
    families = families, robust = is_robust(arguments),
    free_errors = is.null(arguments$standard_errors),
    random_pace = arguments$random_pace, subtypes = arguments$classes, known_subtype = 0L,
    least_width = stats::median(visit_spacings(cohort)) / 4 / scaling$time$sd,
    design_effect = mean(person_weights(cohort)^2),
    events = event_model(cohort, arguments, lead_unit = scaling$time$sd)
  )
  if (!is.null(weights)) model$scored <- colSums(weights * !is.na(values$outcome))
  if (!is.null(model$events)) {
    model$hazard_stage <- model$mean_stage - reference_values(values$stage) / scaling$stage$sd
    model$events$reference <- c(model$events$reference, reference_values(values$stage))
  }
  model <- with_curve(model, arguments$curve)
  check_progression_size(model, cohort)
  model
}

#' The values of the pace's terms at which it is one
#' @param cohort A cohort.
#' @param means The means of those terms' columns.
#' @noRd
usual_pace_terms <- function(cohort, means) {
  design <- cohort$values$pace
  means[colSums(design != 0 & design != 1) == 0] <- 0
  variables <- lapply(term_variables(cohort$blueprint$parts$pace$terms), names)
  columns <- function(term) which(attr(design, "assign") == term)
  for (term in which(lengths(variables) > 1)) {
    main <- match(as.list(variables[[term]]), variables)
    products <- Reduce(outer, lapply(main, function(effect) means[columns(effect)]))
    if (length(products) == length(columns(term))) means[columns(term)] <- products
  }
  means
}

#' A cohort's visits as C++ reads them, with the scaling that it applies
#'
#' Weights sum to the effective sample size, so that the search's own tests stay about right.
#'
#' @param model A model.
#' @param cohort A cohort, of which only `visits` and `values` are used.
#' @noRd
progression_visits <- function(model, cohort) {
  time <- model$scaling$time
  values <- c(cohort$values[names(model$scaling)], list(observed = cohort$values$outcome))
  values$outcome <- stand_in_scores(model$families, values$outcome)
  entries <- cohort$values$first_scored[first_visits(cohort)] %||% rep(NA, length(cohort$visits))
  entries[!is.finite(entries)] <- model$usual_entry
  list(
    counts = as.integer(cohort$visits), values = values, marks = as.double(cohort$values$marks),
    families = if (has_latent_scale(model$families)) model$families else list(),
    weights = person_weights(cohort) / model$design_effect,
    scaling = model$scaling, entries = (entries - time$centre) / time$sd,
    events = model$events, follow_up = follow_up_arrays(model$events, cohort)
  )
}

#' @describeIn progression_visits Some `visits` with their stand-ins taken as Gaussian scores, which
#'   is far quicker and near enough to find starts.
#' @noRd
as_gaussian <- function(visits) {
  replace(visits, "families", list(list()))
}

#' A log-likelihood of the scaled scores, as one of the scores themselves
#' @param model A model.
#' @param log_likelihood Numbers.
#' @noRd
unscaled_likelihood <- function(model, log_likelihood) {
  # A family has its Jacobian already.
  scored <- model$scored * !has_latent_scale(model$families)
  model$design_effect * log_likelihood - sum(scored * log(model$scaling$outcome$sd))
}
