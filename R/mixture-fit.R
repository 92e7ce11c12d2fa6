#' Fit a growth mixture model
#'
#' Finds groups of people, called classes, whose scores change differently over time. Within a
#' class, scores follow a linear mixed model whose mean curve and variances may all be the class's
#' own. The fit is by maximum likelihood, and needs no starting values. `vignette("cogtraj")` takes
#' one from start to end.
#'
#' @section Reading a fit:
#' Printing a fit shows any reason for caution, then each class's mean score over time, and then the
#' covariates' effects with their intervals. [coef()] names the parameters as follows.
#'
#' | Name | Meaning |
#' |---|---|
#' | `educ` | An effect on the score that the classes share |
#' | `class2:time` | The same for class 2 alone. It is not a difference from class 1 |
#' | `class2:membership:educ` | A log odds ratio of being in class 2 rather than class 1 |
#' | `class2:var(time)`, `class2:cov(...)` | How the people in class 2 vary about its curve |
#' | `class2:var(residual)` | How their scores vary about their own curves |
#'
#' The entropy runs from 0 to 1, and says how clearly people are classified. If it is low, describe
#' classes with [class_predictors()] and [class_outcome()], which allow for that. Choose the number
#' of classes with [compare_classes()].
#'
#' @section Time:
#' By default the classes differ in their intercepts, in every term of time alone, and in any other
#' terms of `random`. The fit finds which column is time, and prints it. If that is unclear, it asks
#' for `time`. `vignette("data-and-computing")` has the rule. If time is a centred column such as
#' `age65`, and the data also hold `age`, curves are drawn and printed against that.
#'
#' @section Several outcomes:
#' With `cbind(memory, fluency)` on the left, a class is a pattern over all the outcomes. Each has
#' its own family and noise, and may be missing at any visit. `outcomes` says what else ties them:
#'
#' * `"correlated"`: each has its own coefficients and random effects, and all those effects are
#'   correlated. This is the default, because correlation that is left out comes back as classes.
#' * `"independent"`: the same, but outcomes are independent within a class, as in lcmm's
#'   `mpjlcmm()`.
#' * `"common"`: all measure one process, as in `multlcmm(randomY = TRUE)`. The coefficients are
#'   in the first outcome's units. Another outcome is its `offset` plus its `loading` times the
#'   process, and a loading may be negative. Each outcome also has a random level of its own.
#'
#' Coefficients are named as `class2:memory:time`. In `constraints`, `memory:time` stands for that
#' of every class, and `class2:time` for that of every outcome.
#'
#' @section Serial correlation:
#' `serial` adds to each person's path a part that wanders, so that close visits are more alike than
#' distant ones. Under `"ar1"` it has the variance `var(ar1)`, and at visits \eqn{d} apart the
#' correlation `exp(-decay * d)`. Under `"brownian"` it is zero at the earliest time in the data,
#' and then gains `var(brownian)` in each unit of time. The classes share these parameters. Each
#' outcome has its own serial part, unless they measure a common process.
#'
#' @section The search:
#' The likelihood has many maxima, so the fit runs several independent searches, and goes on until
#' they agree on the highest. It prints how many reached it, and warns if too few did. More `starts`
#' never give a worse result, as long as the seed and the starts for each final stay the same.
#' `plot(fit, "starts")` shows every run.
#'
#' A run is discarded if a class collapses on tied scores (such as a test's ceiling), is too small,
#' or duplicates another. If all are, the result is an error. If a few unusual people draw a class
#' to themselves, the fit warns and names them. Classes are numbered by decreasing size, as far as
#' any `constraints` allow.
#'
#' @section Limits:
#' 20 classes, 12 outcomes, and 12 random effects over all outcomes (or 3 for each, if they are
#' independent); 32 random and class-specific columns together, 100 levels of `residual_by` and
#' 1,000 parameters. A residual SD under a thousandth of the outcome's counts as zero.
#' `vignette("methods-mixture")` has the likelihood and the algorithm.
#'
#' @param formula The outcome and all its fixed effects, such as `score ~ time * age` or
#'   `cbind(memory, fluency) ~ time`.
#' @param data A data frame with one row per visit.
#' @param id The name of the column that identifies people.
#' @param classes The number of classes.
#' @param mixture The terms of `formula` whose coefficients differ by class, with the intercept
#'   unless it is removed. See Time for the default.
#' @param random The random effects. `~ 0` gives a latent class growth model.
#' @param covariance Whether each class has its own covariance of the random effects (`"class"`), a
#'   multiple of one matrix (`"proportional"`, lcmm's `nwg = TRUE`), or the same (`"shared"`).
#'   The default is `"class"` for up to 6 variances and covariances, and `"proportional"` for more.
#' @param residual Whether each class has its own residual variance (`"class"`) or not (`"shared"`).
#' @param residual_by The name of a column, such as the visit's number, whose levels each get a
#'   residual variance.
#' @param membership Per-person covariates of the log odds of each class against the first.
#' @param weights The name of a column of per-person sampling weights. As in Mplus, they are scaled
#'   to sum to the number of people.
#' @param starts The least number of random starts. The default is 150, or none if `start` has every
#'   class. With fewer than 30 `finals`, the search does not go on when its parts disagree.
#' @param finals How many of those starts are run to convergence. The default is a fifth.
#' @param start An earlier fit, or values named as by [coef()]; any that are left out come from the
#'   one-class fit. If it has fewer classes than `classes`, some of the starts build on it.
#' @param standard_errors `"information"` (observed) or `"sandwich"`. The default is the first, and
#'   under `weights`, `cluster` or `strata` the second.
#' @param seed A whole number. The default is one draw from R's generator.
#' @param threads The number of threads. It does not change the result.
#' @param control A list that may set `em_iterations` (3) and `short_iterations` (10) for a short
#'   run; `max_iterations` (2000) for a final one; and `min_class_size`, in people. By default
#'   a class needs 2, or 5 if it has less residual variance than all the larger classes.
#' @param time The name of the column that is time, or `NULL` to find it. It need not be in the
#'   formula: a column there that is a function of it, such as `age65` for `"age"`, follows it in
#'   plots and predictions.
#' @param cluster,strata The names of the columns that hold each person's primary sampling unit and
#'   its stratum. They give design-based standard errors: see [cogtraj_likelihood].
#' @param constraints Values at which to hold coefficients, named as by [coef()]. For instance,
#'   `c("class1:time" = 0)` makes the first class flat. See [cogtraj_likelihood].
#' @param family How the scores are distributed: `"auto"`, `"gaussian"`, or a family such as
#'   `bounded_score(0, 30)`; or a list of those, named by outcome. See [score_families].
#' @param survival An event to model with the scores, such as `Surv(entry, exit, dementia) ~ sex`,
#'   or `NULL` for none. See [events].
#' @param hazard The form of each baseline hazard: `"weibull"`, `"piecewise"` (constant between
#'   knots) or `"spline"` (cubic).
#' @param hazard_by_class Whether each class has its own baseline hazards (`"separate"`), or a
#'   multiple of the first class's (`"proportional"`), which gives hazard ratios between classes.
#' @param after_event Whether to `"drop"` or `"keep"` scores that come after the event.
#' @param hazard_knots For a piecewise or spline hazard, the number of knots or all their positions,
#'   with the two ends. By default there are up to five, at quantiles of the events' times.
#' @param origin The time at which a Weibull hazard's clock starts. Nobody may enter before it.
#' @param outcomes How several outcomes are related: `"correlated"`, `"independent"` or `"common"`.
#' @param serial `"none"`, `"ar1"` or `"brownian"`. It comes beside the independent noise.
#' @param diagonal Whether all the random effects are uncorrelated, within and between outcomes. A
#'   slope is then uncorrelated with the level at time zero, so the model depends on where zero is:
#'   put it within the data.
#' @return A fit of class `growth_mixture`. Its element `runs` lists the runs of the search. See
#'   [summary.growth_mixture()], [predict.growth_mixture()], [plot.growth_mixture()],
#'   [simulate.cogtraj_likelihood()], [membership()], [growth_mixture_methods],
#'   [cogtraj_fit] and [cogtraj_likelihood]. [BIC()]
#'   counts people.
#' @examples
#' \donttest{
#' fit <- growth_mixture(
#'   cognition ~ time + I(time^2) + age + time:tangles, simulated_autopsy, id = "id",
#'   classes = 3, random = ~time, seed = 1
#' )
#' fit
#' plot(fit)
#' }
#' @examplesIf rlang::is_installed("lcmm")
#' growth_mixture(cbind(IST, BVRT) ~ I(age - 75), lcmm::paquid, "ID", classes = 2, seed = 1)
#' @family growth mixtures
#' @concept mixture
#' @export
growth_mixture <- function(formula, data, id, classes = 2, mixture = NULL, random = ~1,
                           covariance = NULL, residual = "class", residual_by = NULL,
                           membership = ~1, weights = NULL, starts = NULL, finals = NULL,
                           start = NULL, standard_errors = NULL, seed = NULL,
                           threads = getOption("cogtraj.threads", 2), control = list(),
                           time = NULL, cluster = NULL, strata = NULL, constraints = NULL,
                           family = "auto", survival = NULL, hazard = "weibull",
                           hazard_by_class = "separate", after_event = "drop", hazard_knots = NULL,
                           origin = 0, outcomes = "correlated", serial = "none", diagonal = FALSE) {
  names <- setdiff(names(formals(growth_mixture)), "data")
  arguments <- check_mixture_arguments(lapply(rlang::set_names(names), get, environment()))
  check_event_arguments(survival, hazard, hazard_by_class, hazard_knots, after_event, origin)
  check_idle(idle_event_arguments(arguments), when_events_idle(arguments))
  check_idle(idle_outcome_arguments(arguments), "with one outcome")
  hints <- c(all.vars(random), all.vars(mixture))
  must_find <- (!is.null(survival) || serial != "none") && is.null(time)
  request <- time_request(time, c("fixed", "random"), hints, required = must_find)
  cohort <- read_joint_cohort(data, mixture_parts(arguments), arguments, arguments$threads, request)
  if (is.null(time)) cohort$blueprint$time$shown <- natural_time(data, cohort$blueprint$time)
  estimate_mixture(arguments, data, cohort, mixture_model(arguments, cohort))
}
