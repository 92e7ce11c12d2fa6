# The mixed membership model against lme4's yardstick and against JAGS, and how it scales.

# nolint start: object_usage_linter. lintr does not follow source().
source(system.file("benchmarks", "harness.R", package = "cogtraj"))
source_cohort("membership")

covariates <- ~ white + college + hypertension + apoe4
paper_call <- quote(mixed_membership(
  diagnosis ~ age, cohort, "id",
  membership = ~ white + college + hypertension + apoe4, survival = ~ Surv(exit_age, died),
  origin = 70, seed = 1, threads = threads
))
with_arguments <- function(...) as.call(c(as.list(paper_call), list(...)))
timed_fit <- function(cohort, call = paper_call) {
  seconds_once(function() suppressWarnings(eval(call, list(cohort = cohort, threads = 2))))
}

# The default call --------------------------------------------------------------------------------

runs <- replicate(3, timed_fit(simulated_community), simplify = FALSE)
own <- median(unlist(runs))
fit <- attr(runs[[1]], "result")
stopifnot(glance(fit)$ess_bulk >= 1000)
record(
  "membership: default call", own / yardstick, "lme4 fits", 40, 12,
  at_most = TRUE,
  detail = sprintf(
    "%.2f s against %.3f s; smallest bulk effective size %.0f", own, yardstick, glance(fit)$ess_bulk
  )
)

methods <- list(
  loo = loo::loo, membership = membership, predictive_check = predictive_check,
  predict = function(fit) predict(fit, type = "individual"), summary = summary
)
for (name in names(methods)) {
  record(
    sprintf("membership: %s() against the fit", name),
    seconds(function() methods[[name]](fit), 1) / own, "fits", 1, 0.5, TRUE
  )
}

# JAGS --------------------------------------------------------------------------------------------

# Both get priors that keep JAGS's weights from underflowing. JAGS starts at the truth, runs a chain
# on each of two cores, and is charged for neither compilation nor warm-up. Its effective size is
# small, which makes the estimate of it too high; for a firmer figure, give it more seconds. A
# smaller cohort is no remedy, since with 200 people the posterior has several modes.
jags_seconds <- getOption("cogtraj.jags_seconds", 150)
priors <- membership_priors(
  intercept = 10, slope = 1, gap = 5, concentration = 1, effect = 0.5,
  shape = c(shape = 1, rate = 1), scale = c(shape = 1, rate = 0.1), standardise = FALSE
)

jags_data <- function(cohort) {
  people <- cohort[!duplicated(cohort$id), ]
  design <- model.matrix(covariates, people)
  keys <- apply(design, 1, toString)
  ages <- unique(cohort$age)
  list(
    K = 3, P = ncol(design), priors = unlist(priors[1:5]), people = nrow(people),
    x = design[!duplicated(keys), ], pattern = match(keys, unique(keys)),
    patterns = length(unique(keys)), entry = people$age - 70, exit = people$exit_age - 70,
    died = people$died, zero = numeric(nrow(people)), visits = nrow(cohort), person = cohort$id,
    state = as.integer(cohort$diagnosis), age = ages - mean(cohort$age), ages = length(ages),
    when = match(cohort$age, ages)
  )
}

jags_chain <- function(chain, cohort) {
  truth <- community_truth
  start <- c(truth[c("slope", "gap", "shape", "scale")], list(
    level = truth$intercept + truth$slope * mean(cohort$age), a = truth$membership[1:5, ],
    .RNG.name = "base::Mersenne-Twister", .RNG.seed = chain
  ))
  file <- system.file("benchmarks", "membership.jags", package = "cogtraj")
  model <- rjags::jags.model(file, jags_data(cohort), start, n.adapt = 200, quiet = TRUE)
  watched <- c("level", "slope", "gap", "shape", "scale", "a")
  batches <- list()
  end <- proc.time()[["user.self"]] + jags_seconds
  while (proc.time()[["user.self"]] < end) {
    batches <- c(batches, rjags::coda.samples(model, watched, 25, progress.bar = "none"))
  }
  do.call(rbind, batches)
}

# A JAGS draw in the order of coef(), with its profiles numbered as ours are.
as_our_draw <- function(draw, ages) {
  of <- function(name) draw[startsWith(names(draw), paste0(name, "["))]
  intercept <- of("level") - of("slope") * mean(ages)
  k <- order(rowMeans(plogis(-intercept - outer(of("slope"), ages))))
  by_profile <- cbind(intercept, of("slope"), of("gap"), of("shape"), of("scale"))
  c(by_profile[k, ], matrix(of("a"), ncol = 3)[, k])
}

cohort <- simulated_community
ours <- timed_fit(cohort, with_arguments(priors = priors))
fit <- attr(ours, "result")
delayedAssign("chains", parallel::mclapply(1:2, jags_chain, cohort, mc.cores = 2))
delayedAssign("kept", seq_len(min(vapply(chains, nrow, integer(1)))))
delayedAssign("draws", simplify2array(lapply(chains, function(x) {
  apply(x[kept, ], 1, as_our_draw, cohort$age)
})))
delayedAssign("jags_size", min(apply(draws, 1, posterior::ess_bulk)))
record(
  paste("membership: against JAGS", rjags::jags.version()),
  (glance(fit)$ess_bulk / ours) / (jags_size / jags_seconds), "x", 1000, 10000,
  detail = sprintf(
    paste(
      "smallest bulk effective size %.0f in %.2f s against %.1f in %d s (2 x %d",
      "iterations); medians differ by at most %.2f SD"
    ),
    glance(fit)$ess_bulk, ours, jags_size, jags_seconds, length(kept),
    max(abs(apply(draws, 1, median) - coef(fit)) / sqrt(diag(vcov(fit))))
  )
)

# Scaling -----------------------------------------------------------------------------------------

record_scaling(
  "membership", simulate_community, 652, paper_call,
  short = with_arguments(chains = 2, draws = 10, control = list(warm_up = 20, max_depth = 2)),
  repeats = 1
)
# nolint end
