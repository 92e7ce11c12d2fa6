source(system.file("cohorts", "pace.R", package = "cogtraj"), local = TRUE)

fit_pace <- function(data, formula = score ~ year, ...) {
  disease_progression(formula, data, "id", seed = 1, ...)
}

# One person under one subtype, on a dense grid of the shift and the log pace, from nothing but the
# names of the coefficients. It gives each cell's `shift`, `pace` and joint `mass`; and with a
# column per cell, each visit's disease `time` and the mean `path` of each outcome in turn.
slow_pace_cells <- function(fit, rows, subtype, nodes) {
  values <- coef(fit)
  outcomes <- fit$model$outcomes
  pick <- function(label, outcome = NULL) {
    terms <- c(paste0(outcome, ":", label), label)
    c(values[intersect(c(paste0("class", subtype, ":", terms), terms), names(values))], 0)[[1]]
  }
  linear <- function(part, outcome = NULL) {
    design <- model.matrix(fit$arguments[[part]], rows)
    drop(design %*% vapply(paste0(part, ":", colnames(design)), pick, 0, outcome))
  }
  effects <- c("shift", "pace", if (length(outcomes) > 1) outcomes else "level")
  sds <- c(pick("sd:shift"), pick("sd:pace") + 1e-9, vapply(outcomes, pick, 0, label = "sd:level"))
  pair <- Vectorize(function(a, b) pick(sprintf("cor:%s,%s", a, b)))
  correlation <- outer(effects, effects, pair)
  covariance <- (correlation + t(correlation) + diag(length(effects))) * tcrossprod(sds)
  axis <- seq(-7, 7, length.out = nodes)
  grid <- t(expand.grid(axis, if (fit$arguments$random_pace) axis else 0))
  root <- t(chol(covariance + diag(c(0, 0, rep(1e-12, length(outcomes))))))
  drawn <- root[, 1:2] %*% grid

  run <- cumsum(c(0, diff(rows$year) * exp(head(linear("pace"), -1))))
  time <- rows$year[1] + linear("stage") + outer(run, exp(drawn[2, ])) + rep(
    drawn[1, ], each = nrow(rows)
  )
  means <- do.call(rbind, lapply(seq_along(outcomes), function(k) {
    own <- function(label) pick(label, outcomes[k])
    span <- exp(own("rate:(Intercept)"))
    past <- time - own("change_point")
    bent <- pmax(past, 0) + span * pmax(1 - abs(past) / span, 0)^3 / 6
    curve <- own("slope:before") * (past - bent) + own("slope:after") * bent
    if (fit$arguments$curve == "exponential") curve <- own("scale") * exp(pmin(time / span, 100))
    linear("level", outcomes[k]) + curve + rep(drawn[2 + k, ], each = nrow(rows))
  }))
  each <- function(label) diag(vapply(outcomes, pick, 0, label = label)^2, length(outcomes))
  since <- rows$year - rows$year[1]
  paths <- tcrossprod(
    root[-1:-2, -1:-2]
  ) %x% outer(since^0, since^0) + each("sd:brownian") %x% outer(since, since, pmin)
  scores <- unlist(rows[outcomes], use.names = FALSE)
  seen <- !is.na(scores)
  variance <- (paths + each("sd:noise") %x% diag(nrow(rows)))[seen, seen, drop = FALSE]
  residuals <- (scores - means)[seen, , drop = FALSE]
  solved <- solve(variance, residuals)
  odds <- exp(c(0, values[endsWith(names(values), "membership:(Intercept)")]))
  prior <- proportions(exp(-colSums(grid^2) / 2)) * proportions(odds)[[subtype]]
  list(
    shift = drawn[1, ], pace = drawn[2, ], subtype = rep(subtype, ncol(grid)), prior = prior,
    time = time,
    mass = prior * exp(-0.5 * colSums(residuals * solved)) / sqrt(det(2 * pi * variance)),
    path = means + paths[, seen, drop = FALSE] %*% solved
  )
}

# The cells of all the subtypes together.
slow_pace_person <- function(fit, rows, nodes = if (fit$arguments$random_pace) 301 else 1401) {
  cells <-
    lapply(seq_len(fit$arguments$classes), slow_pace_cells, fit = fit, rows = rows, nodes = nodes)
  do.call(Map, c(function(...) if (is.matrix(..1)) cbind(...) else c(...), cells))
}

slow_pace_likelihood <- function(fit, data) {
  sum(vapply(split(data, data$id), function(rows) log(sum(slow_pace_person(fit, rows)$mass)), 0))
}

weighted_quantile <- function(x, weights, probabilities) {
  shares <- rowsum(weights, x)[, 1] / sum(weights)
  approx(cumsum(shares) - shares / 2, sort(unique(x)), probabilities, ties = mean)$y
}
