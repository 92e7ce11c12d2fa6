#' Disease progression model
#'
#' Places people, each followed for a few years, on one long timeline of disease, and estimates the
#' curve that scores follow along it (Raket 2020). The likelihood is exact, and no starting values
#' are needed.
#'
#' @section Reading a fit:
#' A person's **disease time** is the time of their visit, plus how far ahead of others they are.
#' [disease_time()] gives it. A printed fit shows a typical person's score at several disease times.
#' A covariate can put people ahead (`stage`), speed them up (`pace`), stretch the curve (`rate`) or
#' move the score up or down (`level`).
#'
#' [coef()] names the parameters as follows. With several outcomes, an outcome's own parameters
#' start with its name, as in `adas:scale`.
#'
#' | Name | Meaning |
#' |---|---|
#' | `scale` | The change by disease time 0, negative if it falls. Logistic: its whole change |
#' | `inflection`, `asymmetry` | Logistic: disease time of steepest change, and shape (1 is even) |
#' | `slope:1`, ... | Spline: slopes in score per unit of time, from early to late |
#' | `change_point`, `slope:before`, `slope:after` | The disease time of the bend, and the lines |
#' | `rate:` terms | The log of the time taken to grow e-fold: **higher is slower** |
#' | `level:` terms | The score before the disease |
#' | `stage:` terms | How far ahead, in units of time |
#' | `pace:` terms | The log of the pace: **higher is faster**, and `log(0.75)` a quarter slower |
#' | `sd:pace`, `cor:shift,pace`, `cor:level,pace` | The log of the random pace |
#' | `sd:shift`, `sd:level`, `cor:shift,level` | The random effects |
#' | `sd:brownian`, `sd:noise` | The first is per square root of a unit of time |
#'
#' Only a curve that bends can tell a late stage from a poor level. If the data show no bend, the
#' fit warns and [disease_time()] gives no stages. Likewise, a group whose scores do not follow the
#' curve could be anywhere on its flat part: the fit warns, and that group's stage is `NA`.
#'
#' @section The model:
#' With the exponential curve, person i's score at time t is
#' \deqn{l \exp((t + s + z_i) / \exp(g)) + v + u_i + B_i(t) + e.}
#' Here l is `scale`. The stage s, rate g and level v are linear in covariates, which may change.
#' `t + s + z_i` is the person's disease time. The shift z and the random level u are normal and
#' correlated, B is Brownian motion that starts at the person's first scored visit, and e is noise.
#' With several outcomes, the stage and shift are shared, each outcome has its own curve, level and
#' variances, and the shift and levels are all correlated.
#'
#' A rate covariate stretches disease time about one point, `rate_origin`, where it therefore makes
#' no difference to the score. The formula shows the case of zero. By default that point is the
#' cohort's mean disease time, so that rate effects do not depend on a reference level or on where
#' time starts.
#'
#' With `survival`, the log hazard of each of the [events] gains `association` times `s + z_i`,
#' which is how far ahead the person is. A stage covariate that changes counts there as at the first
#' visit.
#'
#' The limits are 12 outcomes, 20 spline slopes, 8 subtypes and 600 parameters.
#' `vignette("methods-progression")` has the curves, the algorithm and the validation.
#'
#' @section Pace:
#' In the paper's model everybody's disease time runs at one speed. With a pace, it runs `exp(p)`
#' times as fast from the person's first scored visit on, where p is the sum of the `pace` terms and
#' any random pace. That is what a treatment does after randomisation, so use `pace = ~ arm` for a
#' trial, and not `rate`. [time_saved()] puts the effect into units of time, and [trial_power()]
#' plans a trial. A covariate's value at one visit holds until the next, and the fit uses only
#' visits that have a score. The pace is 1 at the reference level of each factor, at zero for a 0/1
#' column, and at the mean of any other number. An interaction without its main effects counts as
#' one column.
#'
#' @section Change points:
#' With `curve = "change_point"`, the shift makes the bend each person's own, and [disease_time()]
#' gives its time. With time counted to death or diagnosis, this is the usual model of terminal
#' decline. The level is the first line's height at the bend. The bend lasts for `exp(g)` on each
#' side. That is at least a quarter of the usual time between visits, and at most two SDs of time
#' more. If decline speeds up steadily, the bend is long and its middle uncertain.
#' `constraints = c("rate:(Intercept)" = 0)` holds it to one unit of time on each side.
#'
#' @section Subtypes:
#' With `classes`, each subtype has its own curves and its own `rate` and `level` coefficients,
#' named as `class2:scale`. With several outcomes they show which fails first. All else is shared.
#' Subtypes are numbered by decreasing size. See [membership()], [compare_classes()] and
#' [bootstrap_lrt()]. Differences in pace can pass for subtypes, so try `random_pace` as well.
#'
#' @param formula `score ~ time`, or `cbind(score1, score2) ~ time` for several outcomes, any of
#'   which may be missing at a visit. Time is usually time since baseline, in any unit.
#' @param data A data frame with one row per visit.
#' @param id The name of the column that identifies people.
#' @param stage Covariates on the stage. No intercept is fitted, so disease time zero is time zero
#'   for the reference level of each factor and a value of zero for each number.
#' @param rate,level Covariates on the rate and the level.
#' @param curve `"exponential"`; `"logistic"`, a generalised logistic curve that levels off;
#'   `"spline"`, a monotone cubic spline that starts flat; or `"change_point"`, a line that bends
#'   into another.
#' @param brownian Whether to include the Brownian motion.
#' @param asymptotes For the logistic curve, the scores at which it starts and ends, such as
#'   `c(NA, 85)`. `NA` is estimated. With several outcomes, a list of such pairs named by outcome.
#'   Fix the end at the scale's limit unless the data reach the plateau. Level covariates move the
#'   whole curve, so fixed values hold at the mean of those covariates.
#' @param slopes For the spline, the number of slopes to estimate.
#' @param seed A whole number, or `NULL` for one draw from R's generator. The fit does not depend on
#'   it, since the search is not random.
#' @param threads The number of threads. Results do not depend on it.
#' @param control A list that may hold `max_iterations` (default 400); `tolerance` (1e-6, the
#'   gain in log-likelihood below which the search stops); and `asymptotes_at`, which is `"mean"`
#'   or, for fixed `asymptotes` that hold where the level covariates are zero, `"zero"`.
#' @param rate_origin The disease time about which `rate` covariates stretch the curve. The default
#'   is the mean over the visits. The paper's is 0.
#' @param weights The name of a column of per-person sampling weights. They are scaled to sum to the
#'   number of people.
#' @param constraints Values at which to hold coefficients, named as by [coef()]. For instance,
#'   `c("cor:shift,level" = 0)` makes the shift independent of the level. See [cogtraj_likelihood].
#' @param hazard_by_class It has no effect here, since any subtypes share their hazards.
#' @param standard_errors `"information"` (observed) or `"sandwich"`. The default is the second
#'   under `weights`, `cluster` or `strata`, or with `pace` covariates but no `random_pace`.
#' @param pace Covariates on the log of how fast disease time runs, such as a trial's arm.
#' @param random_pace Whether each person also has a pace of their own.
#' @param classes The number of subtypes.
#' @inheritParams growth_mixture
#' @return A fit. See [summary.disease_progression()], [predict.disease_progression()],
#'   [plot.disease_progression()], [simulate.cogtraj_likelihood()], [cogtraj_fit],
#'   [cogtraj_likelihood] and [cogtraj_tidiers]. [BIC()] counts visits, as the paper does.
#' @references Raket LL (2020). Statistical disease progression modeling in Alzheimer disease.
#'   *Frontiers in Big Data* 3, 24.
#' @examples
#' fit <- disease_progression(adas ~ month, simulated_clinic, id = "id", stage = ~status)
#' fit
#' head(disease_time(fit))
#' @family progression
#' @concept progression
#' @export
disease_progression <- function(formula, data, id, stage = ~1, rate = ~1, level = ~1,
                                curve = "exponential", brownian = TRUE, asymptotes = NULL,
                                slopes = 5, seed = NULL, threads = getOption("cogtraj.threads", 2),
                                control = list(), rate_origin = NULL, weights = NULL,
                                cluster = NULL, strata = NULL, standard_errors = NULL,
                                constraints = NULL, family = "auto", survival = NULL,
                                hazard = "weibull", hazard_by_class = "separate",
                                after_event = "drop", hazard_knots = NULL, origin = 0,
                                pace = ~1, random_pace = FALSE, classes = 1) {
  arguments <- list(
    formula = check_formula(formula, 2), id = check_name(id), stage = check_formula(stage, 1),
    rate = check_formula(rate, 1), level = check_formula(level, 1),
    curve = check_choice(curve, names(progression_curves)), brownian = check_flag(brownian),
    asymptotes = asymptotes, slopes = check_count(slopes, lower = 2), seed = resolve_seed(seed),
    control = progression_control(control),
    rate_origin = if (!is.null(rate_origin)) check_number(rate_origin), weights = weights,
    cluster = cluster, strata = strata, standard_errors = standard_errors,
    constraints = check_constraints(constraints), family = family,
    pace = check_formula(pace, 1), random_pace = check_flag(random_pace),
    classes = check_count(classes)
  )
  arguments <- c(arguments, check_event_arguments(
    survival, hazard, hazard_by_class, hazard_knots, after_event, origin
  ))
  check_survey_arguments(arguments)
  check_idle("hazard_by_class", "here, since any subtypes share their hazards")
  check_limit(classes, most_subtypes, "subtypes")
  check_idle(idle_event_arguments(arguments), when_events_idle(arguments))
  check_idle(idle_arguments.disease_progression(NULL, arguments), paste("on the", curve, "curve"))
  check_limit(slopes, 20, "spline slopes")
  threads <- resolve_threads(threads)
  running <- execution(threads, "Fitting the progression model")
  cohort <- read_joint_cohort(data, progression_parts(arguments), arguments, threads)
  model <- progression_model(cohort, arguments)
  visits <- progression_visits(model, cohort)
  new_progression_fit(arguments, data, cohort, search_progression(model, visits, running), running)
}

#' The checked settings of the search
#' @param control The user's list.
#' @noRd
progression_control <- function(control) {
  defaults <- list(max_iterations = 400, tolerance = 1e-6, asymptotes_at = "mean")
  control <- resolve_control(control, defaults)
  list(
    max_iterations = check_count(control$max_iterations, "max_iterations", upper = 1e6),
    tolerance = check_number(control$tolerance, "tolerance", lower = 0, upper = 1e-4),
    asymptotes_at = check_choice(control$asymptotes_at, c("mean", "zero"), "asymptotes_at")
  )
}

#' What the model reads from the data
#' @param arguments The fitter's checked arguments.
#' @noRd
progression_parts <- function(arguments) {
  formula <- arguments$formula
  time <- rlang::f_rhs(formula)
  operators <- c("+", "-", "*", "/", ":", "^", "|", "(", "%in%")
  if (rlang::is_call(time, operators) || length(setdiff(all.vars(time), ".")) == 0) {
    stop_input(c(
      "The right side of {.arg formula} must be time alone, not {.code {deparse1(time)}}.",
      i = "Covariates go in {.arg stage}, {.arg pace}, {.arg rate} and {.arg level}. For arithmetic
           on time, use {.fn I}, as in {.code I(month / 12)}."
    ))
  }
  parts <- list(
    outcome = outcome_part(formula, several = TRUE),
    time = value_part(time, "time", env = environment(formula)),
    stage = design_part(arguments$stage, intercept = FALSE),
    rate = design_part(arguments$rate), level = design_part(arguments$level),
    pace = design_part(arguments$pace, intercept = FALSE)
  )
  for (name in c("rate", "level")) {
    if (attr(parts[[name]]$terms, "intercept") == 0) {
      stop_input("{.arg {name}} must keep its intercept. Remove the {.code 0} or {.code -1}.")
    }
  }
  check_limit(length(parts$outcome$variables), 12, "outcomes")
  c(parts, survey_parts(arguments))
}

#' Report the search's result as a fit
#' @param arguments The fitter's checked arguments.
#' @param data The user's data frame.
#' @param cohort The cohort read from it.
#' @param found The result of `search_progression()`.
#' @param running The result of `execution()`.
#' @noRd
new_progression_fit <- function(arguments, data, cohort, found, running) {
  model <- found$model
  boundaries <- progression_boundaries(found)
  edges <- which(!is.na(boundaries))
  parameters <- replace(found$parameters, edges, boundaries[edges])
  root <- progression_root(found, edges, cohort$design)
  values <- progression_to_estimates(model, parameters, reported = TRUE)
  slopes <- progression_slopes(model, parameters, root %||% matrix(NA_real_, model$size), TRUE)
  errors <- sqrt(rowSums(slopes^2))
  visits <- scores_alone(progression_visits(model, cohort))
  advice <- curve_advice(found$of_scores %||% found, visits, running)
  hazards <- hazard_boundaries(found, model$table)
  values[hazards$zeros] <- 0
  if (!found$curved) warn_no_curvature(advice)
  groups <- doubtful_stages(found, cohort)
  notes <- c(
    if (!found$curved) paste(c(no_curvature_text, advice), collapse = " "),
    boundary_notes(model, edges, values), groups$note, hazards$note
  )
  unstaged <- unidentified_coefficients(model, groups)
  # What is left of an asymptote's error, or a boundary value's, is rounding.
  exact <- !is.finite(errors) | errors <= 1e-9 * abs(values) | values == 0
  # What is left of the error of a bend that is held at its sharpest comes from centring.
  if (model$curve == "change_point") exact[intersect(edges, model$at$rate[1, ])] <- TRUE
  saved <- saved_parameters(model, parameters, root)
  fit <- new_likelihood_fit(
    "disease_progression", arguments, data, cohort, model, replace(values, unstaged, NA),
    tcrossprod(slopes), unknown = c(which(exact | unstaged), hazards$positions),
    problems = c(groups$problem, progression_failures(found, advice)), notes = notes,
    log_likelihood = unscaled_likelihood(model, found$log_likelihood),
    n_parameters = found$free_parameters, n_bic = length(cohort$rows),
    estimates = saved$estimates, root = saved$root, unstaged = groups$unstaged,
    curved = found$curved, knots = spline_knots(model, values),
    rate_origin = rate_origin(model, parameters)
  )
  if (model$subtypes > 1) with_subtypes(fit, found$runs) else fit
}
