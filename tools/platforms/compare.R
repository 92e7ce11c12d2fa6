# Compares a server's results with those of the installed package. All cohorts are simulated.
#   Rscript tools/platforms/compare.R <the command that starts the server> <vector width> ...

# nolint start: object_usage_linter. lintr does not follow source().
library(cogtraj)
source("tools/platforms/client.R")
for (name in c("events", "battery", "pace", "items")) {
  source(system.file("cohorts", paste0(name, ".R"), package = "cogtraj"))
}

battery <- draw_battery_cohort(120)
event <- Surv(entry, exit, event) ~ male
mixture <- function(formula, data = battery, ...) {
  growth_mixture(formula, data, "id", residual = "shared", starts = 10, seed = 1, ...)
}
timeline <- function(data, formula = score ~ year, ...) {
  disease_progression(formula, data, "id", ...)
}
items <- withr::with_seed(1, draw_item_cohort(80))
profiles <- function(data = items, draws = 200, sampler = "auto") {
  mixed_membership(
    cbind(walking, bathing) ~ time, data, "id", 2, persistence = TRUE, chains = 2, draws = draws,
    seed = 1, sampler = sampler,
    control = c(list(warm_up = 60, starts = 4), max_depth = if (sampler != "gibbs") 4)
  )
}
few <- draw_pace_cohort(12, 1)

fits <- alist(
  "Gaussian mixture" = mixture(score ~ decade, random = ~decade, covariance = "shared"),
  "bounded score and event" = mixture(mmse ~ decade, survival = event, time = "age"),
  "ordinal with serial" = mixture(disability ~ decade, classes = 1, serial = "ar1"),
  "three outcomes" = mixture(cbind(recall, fluency, speed) ~ decade, classes = 1, random = ~decade),
  "illness and death" = mixture(
    score ~ age, draw_illness_cohort(150), classes = 1,
    survival = illness_death(entry, last_well, first_ill, exit, died) ~ male
  ),
  "progression" = timeline(draw_pace_cohort(150, 1)),
  "random pace" = timeline(draw_pace_cohort(150, 1, 0, 0.5), random_pace = TRUE),
  "change point" = timeline(draw_change_cohort(100, 1), curve = "change_point"),
  "subtypes" = timeline(draw_subtype_cohort(100, 1), cbind(memory, language) ~ year, classes = 2),
  "censored with event" = timeline(
    draw_timeline_cohort(100), pmin(round(score), 28) ~ age, survival = event, origin = 60
  ),
  "Hamiltonian profiles" = profiles(), "Gibbs profiles" = profiles(sampler = "gibbs")
)

degenerate <- alist(
  "no noise" = timeline(transform(few, score = exp(year / 3))),
  "one visit each" = timeline(few[!duplicated(few$id), ]),
  "huge scores" = timeline(transform(few, score = score * 1e200)),
  "tied scores" = timeline(transform(few, score = round(score / 8))),
  "constant people" = mixture(score ~ year, transform(few, score = ave(score, id))),
  "a heap" = mixture(score ~ year, transform(few, score = pmax(score, 12)), family = "gaussian"),
  "separated classes" = mixture(score ~ year, transform(few, score = year + 9 * arm > 4)),
  "separated states" = profiles(transform(items[items$id < 9, ], walking = time > 3), draws = 20)
)

attempt <- function(call) {
  tryCatch(suppressMessages(suppressWarnings(eval(call))), cogtraj_error = function(x) class(x)[1])
}

# What each person's likelihood gives at a fit's own estimates or draws.
likelihoods <- function(fit) {
  if (inherits(fit, "mixed_membership")) {
    return(c(log_lik(fit)))
  }
  scale <- "latent"[any(vapply(fit$model$families, `[[`, TRUE, "latent"))]
  paths <- predict(fit, type = "individual", scale = c(scale, "score")[1])
  c(stats::na.omit(unlist(Filter(is.double, paths))))
}

# Between two fits: in log-likelihood, or in posterior SDs.
gap <- function(ours, theirs) {
  if (inherits(ours, "mixed_membership")) {
    return(max(abs(coef(ours) - coef(theirs)) / sqrt(diag(vcov(ours)))))
  }
  abs(c(logLik(ours) - logLik(theirs)))
}

outcome <- function(x) {
  if (is.character(x)) x else if (is.finite(sum(likelihoods(x)))) "finite fit" else "NOT FINITE"
}

here <- lapply(fits, attempt)
expected <- lapply(here, likelihoods)
endings <- vapply(lapply(degenerate, attempt), outcome, character(1))

compare <- function(width, command) {
  local_server(command)
  cogtraj:::core_limit_vector_width(width)
  cat("\n", command, ", with up to ", width, " lanes\n", sep = "")
  there <- lapply(fits, attempt)
  table <- data.frame(
    at_same_estimates = mapply(function(x, y) max(abs(likelihoods(x) - y)), here, expected),
    between_fits = mapply(gap, here, there),
    allowed = ifelse(vapply(here, inherits, TRUE, "mixed_membership"), 1, 0.01)
  )
  print(signif(table, 2))
  found <- vapply(lapply(degenerate, attempt), outcome, character(1))
  print(data.frame(here = endings, there = found))
  all(
    table$at_same_estimates < 1e-3, table$between_fits < table$allowed, found == endings,
    found != "NOT FINITE"
  )
}

arguments <- commandArgs(trailingOnly = TRUE)
quit(status = !all(vapply(as.integer(arguments[-1]), compare, logical(1), arguments[1])))
# nolint end
