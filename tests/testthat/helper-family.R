# Slow, obvious likelihoods of scores that are not normal: dense grids, and the link built from the
# coefficients that users see.

# The link at some scores, or its slope there.
slow_link <- function(fit, x, slope = FALSE) {
  link <- fit$model$families[[1]]$link
  if (link$kind == "shift") {
    return(if (slope) 1 + 0 * x else x - link$origin)
  }
  values <- coef(fit)[link$names]
  if (link$kind == "beta") {
    share <- function(x) (x - link$range[1]) / diff(link$range)
    ends <- pbeta(share(link$anchors), values[1], values[2])
    unit <- diff(link$anchors) / diff(ends)
    if (slope) {
      return(unit * dbeta(share(x), values[1], values[2]) / diff(link$range))
    }
    return(link$anchors[1] + unit * (pbeta(share(x), values[1], values[2]) - ends[1]))
  }
  coefficients <- replace(link$coefficients, -c(link$low, link$high), values)
  order <- length(link$knots) - length(coefficients)
  drop(splines::splineDesign(link$knots, x, order, derivs = slope) %*% coefficients)
}

# The density or probability of one score at each of some latent means.
slow_score <- function(fit, score, means, sd) {
  family <- fit$model$families[[1]]
  values <- family$values
  if (length(values) > 0) {
    cuts <- c(-Inf, slow_link(fit, values[-1] - diff(values) / 2), Inf)
    k <- match(score, values)
    return(pnorm(cuts[k + 1], means, sd) - pnorm(cuts[k], means, sd))
  }
  if (family$name == "censored" && score %in% c(family$lower, family$upper)) {
    return(pnorm(score, means, sd, lower.tail = score == family$lower))
  }
  dnorm(slow_link(fit, score), means, sd) * slow_link(fit, score, TRUE)
}

# For each person, in order of id, the joint density of their scores with each class.
slow_family_mixture <- function(fit, data) {
  arguments <- fit$arguments
  designs <- lapply(arguments[c("formula", "random", "membership")], model.matrix, data)
  scores <- as.double(eval(arguments$formula[[2]], data))
  level <- rep("var(residual)", nrow(data))
  if (!is.null(arguments$residual_by)) level <- paste0(level, ":", data[[arguments$residual_by]])
  effects <- ncol(designs$random)
  axis <- seq(-7, 7, length.out = c(1, 281, 71, 29)[effects + 1])
  nodes <- if (effects > 0) t(expand.grid(rep(list(axis), effects))) else matrix(0, 0, 1)
  prior <- proportions(exp(-colSums(nodes^2) / 2))
  classes <- lapply(seq_len(arguments$classes), function(k) {
    x <- lapply(designs, colnames)
    slow_class(coef(fit), k, x[[1]], x[[2]], unique(level), x[[3]]) # nolint: object_usage_linter.
  })
  t(matrix(nrow = length(classes), vapply(split(seq_len(nrow(data)), data$id), function(rows) {
    odds <- vapply(classes, function(x) exp(sum(designs$membership[rows[1], ] * x$logits)), 0)
    proportions(odds) * vapply(classes, function(class) {
      draws <- nodes
      if (effects > 0) draws <- t(chol(class$covariance + diag(1e-10, effects))) %*% nodes
      mass <- prior
      for (row in rows) {
        means <- sum(designs$formula[row, ] * class$fixed) + drop(designs$random[row, ] %*% draws)
        mass <- mass * slow_score(fit, scores[row], means, sqrt(class$residual[level[row]]))
      }
      sum(mass)
    }, 0)
  }, numeric(length(classes)))))
}

# One person's joint mass over the shift (columns) and their level plus Brownian motion (rows), at
# their last row, with the latent `path` at each cell.
slow_family_progression <- function(fit, rows) {
  values <- coef(fit)
  outcome <- fit$model$outcomes
  x <- seq(-6, 6, length.out = 97)
  own_sd <- values[["sd:level"]] * sqrt(1 - values[["cor:shift,level"]]^2)
  brownian <- c(values[names(values) == "sd:brownian"], 0)[[1]]
  state <- seq(-6, 6, length.out = 121) * sqrt(own_sd^2 + brownian^2 * diff(range(rows$month)))
  shifts <- values[["sd:shift"]] * x
  curves <- reference_curve(fit, rows, outcome, shifts) # nolint: object_usage_linter.
  mass <- outer(proportions(dnorm(state, 0, own_sd)), proportions(dnorm(x)))
  for (i in seq_len(nrow(rows))) {
    if (i > 1 && brownian > 0) {
      step <- brownian * sqrt(rows$month[i] - rows$month[i - 1])
      mass <- proportions(outer(state, state, dnorm, step), 2) %*% mass
    }
    path <- outer(state, curves[i, ] + values[["sd:level"]] * values[["cor:shift,level"]] * x, "+")
    score <- rows[[outcome]][i]
    if (!is.na(score)) mass <- mass * slow_score(fit, score, path, values[["sd:noise"]])
  }
  list(mass = mass, path = path, shifts = shifts)
}

# Each family, with a way to read a latent value near 0 to 30 on its kind of scale.
family_cases <- list(
  censored = list(family = censored_score(8, 22), read = function(x) pmin(pmax(x, 8), 22)),
  spline = list(family = transformed_score(knots = 4), read = function(x) 5 * exp(x / 15)),
  beta = list(family = transformed_score("beta"), read = function(x) round(5 * exp(x / 15), 1)),
  bounded = list(
    family = bounded_score(0, 20, 4), read = function(x) round(20 * plogis((x - 12) / 3))
  ),
  ordinal = list(family = ordinal_score(), read = function(x) findInterval(x, c(11, 14, 18))),
  binary = list(family = ordinal_score(), read = function(x) as.double(x > 15))
)

# Two simulated classes, on that latent scale.
latent_cohort <- function(people = 150, seed = 1) {
  withr::local_seed(seed)
  data <- data.frame(id = rep(seq_len(people), each = 6), time = 0:5)
  data <- data[data$time <= 2 + data$id %% 4, ]
  data$male <- data$id %% 2
  data$weight <- 1 + data$id %% 3
  data$phase <- ifelse(data$time < 2, "early", "late")
  fast <- runif(people) < 0.4
  slopes <- ifelse(fast, -3, 0) + rnorm(people, 0, 0.4)
  data$latent <- 18 + rnorm(people, 0, 2)[data$id] + slopes[data$id] * data$time - data$male +
    rnorm(nrow(data), 0, 1.5)
  data
}
