source(system.file("cohorts", "mixture.R", package = "cogtraj"), local = TRUE)

# Two clear classes, with a covariate of each kind that the fitter treats differently.
mixture_cohort <- function(people = 120, seed = 1) {
  classes <- autopsy_classes[c(1, 3), ] # nolint: object_usage_linter.
  cohort <- draw_autopsy_cohort(people, seed, classes) # nolint: object_usage_linter.
  withr::local_seed(seed)
  cohort$dose <- round(stats::rnorm(nrow(cohort)), 2)
  cohort$phase <- cut(cohort$time, c(-1, 1.5, 4.5, 20), c("early", "middle", "late"))
  cohort$weight <- 1 + cohort$id %% 3
  cohort
}

quick_mixture <- function(data = mixture_cohort(), formula = cognition ~ time + I(time^2) + age,
                          mixture = ~ time + I(time^2), random = ~time, starts = 20, ...) {
  growth_mixture(
    formula, data, "id", mixture = mixture, random = random, starts = starts, seed = 1, ...
  )
}

class_curves <- function(fit, time = NULL) mean_curves(fit, mixture_axis(fit, time))

paquid_cohort <- function() {
  testthat::skip_if_not_installed("lcmm")
  cohort <- lcmm::paquid
  cohort$age65 <- (cohort$age - 65) / 10
  cohort$visit <- stats::ave(cohort$ID, cohort$ID, FUN = seq_along) - 1
  cohort
}

# One class's parameters, found from nothing but the names of the coefficients.
slow_class <- function(values, k, fixed, random, levels, predictors) {
  pick <- function(label, otherwise) {
    found <- intersect(c(paste0("class", k, ":", label), label), names(values))
    if (length(found) > 0) values[[found[1]]] else otherwise
  }
  covariance <- diag(length(random))
  for (i in seq_along(random)) {
    covariance[i, i] <- pick(sprintf("var(%s)", random[i]))
    for (j in seq_len(i - 1)) {
      covariance[i, j] <- covariance[j, i] <- pick(sprintf("cov(%s,%s)", random[j], random[i]), 0)
    }
  }
  list(
    fixed = vapply(fixed, pick, 0), covariance = covariance * pick("covariance_ratio", 1),
    residual = vapply(levels, pick, 0),
    logits = vapply(paste0("membership:", predictors), pick, 0, otherwise = 0)
  )
}

# The model written out with a visits-by-visits covariance matrix. For each person, in order of id:
# their log-likelihood and posterior, and by class their random effects.
slow_mixture <- function(values, arguments, data) {
  design <- function(formula) stats::model.matrix(formula, data)
  x <- design(arguments$formula)
  z <- design(arguments$random)
  m <- design(arguments$membership)
  y <- eval(arguments$formula[[2]], data)
  level <- rep("var(residual)", nrow(data))
  if (!is.null(arguments$residual_by)) level <- paste0(level, ":", data[[arguments$residual_by]])
  classes <- lapply(
    seq_len(arguments$classes), slow_class,
    values = values, colnames(x), colnames(z), unique(level), colnames(m)
  )
  lapply(split(seq_len(nrow(data)), data$id), function(rows) {
    zi <- z[rows, , drop = FALSE]
    parts <- lapply(classes, function(class) {
      v <- zi %*% class$covariance %*% t(zi) + diag(class$residual[level[rows]], length(rows))
      r <- y[rows] - x[rows, , drop = FALSE] %*% class$fixed
      list(
        odds = exp(sum(m[rows[1], ] * class$logits)),
        log_density = -0.5 * (c(determinant(2 * pi * v)$modulus) + sum(r * solve(v, r))),
        effects = drop(class$covariance %*% t(zi) %*% solve(v, r))
      )
    })
    odds <- vapply(parts, `[[`, 0, "odds")
    joint <- log(odds / sum(odds)) + vapply(parts, `[[`, 0, "log_density")
    total <- max(joint) + log(sum(exp(joint - max(joint))))
    list(total = total, posterior = exp(joint - total), effects = lapply(parts, `[[`, "effects"))
  })
}

# Each person's weighted log-likelihood.
slow_mixture_terms <- function(values, arguments, data) {
  totals <- vapply(slow_mixture(values, arguments, data), `[[`, 0, "total")
  weights <- if (is.null(arguments$weights)) 1 else tapply(data[[arguments$weights]], data$id, mean)
  as.vector(totals * weights / mean(weights))
}

# A model and a random point in it, without a fit.
mixture_at_random <- function(data, ...) {
  arguments <- list(
    formula = cognition ~ time * age + I(time^2), classes = 3L, mixture = ~time, random = ~time,
    covariance = "class", residual = "class", membership = ~1, threads = 2L, control = list(),
    family = "gaussian"
  )
  arguments[names(list(...))] <- list(...)
  cohort <- read_cohort(
    data, "id", mixture_parts(arguments),
    time = if (!is.null(arguments$time)) time_request(arguments$time, "fixed")
  )
  model <- mixture_model(arguments, cohort)
  terms <- model$table
  point <- stats::rnorm(length(terms$name), ifelse(terms$block == "residual", 2, 0.2), 0.3)
  list(
    arguments = arguments, cohort = cohort, model = model, point = point,
    inputs = mixture_inputs(model, cohort, mixture_plan(arguments, model, cohort)),
    values = stats::setNames(mixture_to_estimates(model, point), terms$name)[terms$reported]
  )
}
