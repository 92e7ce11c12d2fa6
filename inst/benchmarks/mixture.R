# Growth mixtures: against lcmm, flexmix and OpenMx; in lme4 fits; and at other sizes and shapes.

# nolint start: object_usage_linter. lintr does not follow source().

source(system.file("benchmarks", "harness.R", package = "cogtraj"))
source(system.file("benchmarks", "mixture-peers.R", package = "cogtraj"))
source_cohort("mixture")
set.seed(1)

paquid <- transform(subset(lcmm::paquid, !is.na(IST)), age65 = (age - 65) / 10)
quadratic <- IST ~ age65 + I(age65^2)

side_by_side <- function(first, second, optimum) {
  sprintf("%.3g s to %.3f, against %.3g s to %.3f", first, attr(first, "result"), second, optimum)
}

record_peer <- function(job, peer, formula, classes, starts, ...) {
  job <- sprintf("mixture: %s, %d classes, %d starts", job, classes, starts)
  if (!is_wanted(job)) {
    return()
  }
  ours <- function() {
    growth_mixture(
      formula, paquid, "ID", classes, ~ age65 + I(age65^2), ~age65, "shared", "shared",
      starts = starts, seed = 1, threads = 1, family = "gaussian"
    )
  }
  theirs <- seconds_once(peer)
  own <- seconds(ours, 11)
  optimum <- logLik(ours())
  stopifnot("the peer found a higher maximum" = optimum > attr(theirs, "result") - 0.01)
  record(job, theirs / own, "x", ..., detail = side_by_side(theirs, own, optimum))
}

adjusted <- update(quadratic, . ~ . + CEP + male)
lcmm_search <- function() fit_with_lcmm(adjusted, paquid, 2, 30)
record_peer("against lcmm::gridsearch", lcmm_search, adjusted, 2, 30, 500, 2000)

# flexmix has no shared coefficients in a mixed model, so the covariates are left out. A peer gets
# the full search only if it beats lcmm over two starts.
delayedAssign("pilot", seconds_once(function() fit_with_lcmm(quadratic, paquid, 2, 2)))
peers <- list(flexmix = fit_with_flexmix, OpenMx = fit_with_openmx)
for (name in names(peers)) {
  job <- paste("mixture:", name, "over lcmm, 2 classes, 2 starts")
  if (!is_wanted(job)) next
  time <- seconds_once(function() peers[[name]](paquid, 2, 2))
  record(job, time / pilot, "x", detail = side_by_side(time, pilot, attr(pilot, "result")))
  if (time < pilot) {
    record_peer(paste("against", name), function() peers[[name]](paquid, 2, 30), quadratic, 2, 30)
  }
}

paper_call <- quote(growth_mixture(
  cognition ~ (time + I(time^2)) * (age + male + educ + tangles + infarcts + lewy + sclerosis),
  cohort, "id", 4, ~ time + I(time^2), ~time, seed = 1, threads = threads
))
four <- eval(paper_call, list(cohort = simulated_autopsy, threads = 2))
three <- update(four, classes = 3)
paper_search <- function() update(four, starts = 1000, finals = 100)
record_in_lme4_fits("mixture: 1,000 starts and 100 finals", seconds(paper_search, 3), 20, 8)
record_in_lme4_fits(
  "mixture: compare_classes(fit, 1:5)", seconds(function() compare_classes(four), 3), 40
)
record_in_lme4_fits(
  "mixture: 200 bootstrap replicates, three classes against four",
  seconds_once(function() bootstrap_lrt(three, four, 200, seed = 1)), 40, 20
)

short_call <- paper_call
short_call$starts <- short_call$finals <- 4
draw <- function(people) draw_autopsy_cohort(people, markers = FALSE)
record_scaling("mixture", draw, 876, paper_call, short_call, repeats = 11)

# nolint end
