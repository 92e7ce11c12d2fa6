source(system.file("cohorts", "domains.R", package = "cogtraj"), local = TRUE)

# Three simulated domains at uneven visits, with gaps in each.
domain_cohort <- function(people = 60, seed = 1, classes = 2, ...) {
  shapes <- domain_classes[seq_len(classes), ] # nolint: object_usage_linter.
  cohort <- draw_domain_cohort(people, seed, shapes, ...) # nolint: object_usage_linter.
  cohort$phase <- ifelse(cohort$time < 3, "early", "late")
  cohort$weight <- 1 + cohort$id %% 3
  cohort
}

domain_mixture <- function(data = domain_cohort(120),
                           formula = cbind(memory, fluency) ~ time + educ, starts = 10, ...) {
  growth_mixture(formula, data, "id", starts = starts, seed = 1, time = "time", ...)
}

# One class's model for one person, from nothing but the names of the coefficients: the `mean` and
# the `covariance` of their paths, outcome after outcome, and the variance of the `noise`.
slow_paths <- function(values, k, arguments, rows, first_time) {
  outcomes <- all.vars(arguments$formula[[2]])
  pick <- function(label, outcome = NULL, otherwise = 0) {
    terms <- c(paste0(outcome, ":", label), label)
    c(values[intersect(c(paste0("class", k, ":", terms), terms), names(values))], otherwise)[[1]]
  }
  x <- stats::model.matrix(arguments$formula[-2], rows)
  z <- stats::model.matrix(arguments$random, rows)
  common <- identical(arguments$outcomes, "common")
  effects <- function(a, b) {
    outer(colnames(z), colnames(z), Vectorize(function(i, j) {
      if (a != b && !common) {
        pair <- paste0(c(a, b), ":", c(i, j))
        return(
          pick(sprintf("cov(%s,%s)", pair[1], pair[2])) + pick(
            sprintf("cov(%s,%s)", pair[2], pair[1])
          )
        )
      }
      pick(sprintf("var(%s)", i), a) * (i == j) + pick(sprintf("cov(%s,%s)", i, j), a) +
        pick(sprintf("cov(%s,%s)", j, i), a)
    })) * pick("covariance_ratio", otherwise = 1)
  }
  since <- pmax(rows$time - first_time, 0)
  block <- function(a, b) {
    process <- if (ncol(z) > 0) z %*% effects(a, b) %*% t(z) else 0
    serial <- pick("var(brownian)", a) * outer(since, since, pmin) +
      pick("var(ar1)", a) * exp(-pick("decay(ar1)", a) * abs(outer(rows$time, rows$time, `-`)))
    pick("loading", a, 1) * pick("loading", b, 1) * (process + (common || a == b) * serial) +
      (a == b) * pick("var(level)", a)
  }
  level <- paste0(
    "var(residual)", if (!is.null(arguments$residual_by)) ":",
    rows[[c(arguments$residual_by, "")[1]]]
  )
  by_outcome <- function(compute) unlist(lapply(outcomes, compute), use.names = FALSE)
  list(
    mean = by_outcome(
      function(a) pick("offset", a) + pick("loading", a, 1) * x %*% vapply(colnames(x), pick, 0, a)
    ),
    covariance = do.call(
      rbind, lapply(outcomes, function(a) do.call(cbind, lapply(outcomes, block, a = a)))
    ),
    noise = by_outcome(function(a) rep_len(vapply(level, pick, 0, a), nrow(rows))),
    logit = sum(vapply(
      paste0("membership:", colnames(stats::model.matrix(arguments$membership, rows))), pick, 0
    ) * stats::model.matrix(arguments$membership, rows)[1, ])
  )
}

# For each person, in order of id, with Gaussian scores: their log-likelihood and posterior, and by
# class the mean and variance of each path given their scores.
slow_outcomes <- function(values, arguments, data, first_time = min(data$time)) {
  lapply(split(data, data$id), function(rows) {
    y <- unlist(rows[all.vars(arguments$formula[[2]])], use.names = FALSE)
    seen <- !is.na(y)
    parts <- lapply(seq_len(arguments$classes), function(k) {
      class <- slow_paths(values, k, arguments, rows, first_time)
      v <- (class$covariance + diag(class$noise, length(y)))[seen, seen, drop = FALSE]
      r <- (y - class$mean)[seen]
      gain <- class$covariance[, seen, drop = FALSE] %*% solve(v)
      c(class, list(
        log_density = -0.5 * (c(determinant(2 * pi * v)$modulus) + sum(r * solve(v, r))),
        path = class$mean + drop(gain %*% r),
        variance = diag(class$covariance) - rowSums(gain * class$covariance[, seen])
      ))
    })
    odds <- exp(vapply(parts, `[[`, 0, "logit"))
    joint <- log(odds / sum(odds)) + vapply(parts, `[[`, 0, "log_density")
    total <- max(joint) + log(sum(exp(joint - max(joint))))
    list(total = total, posterior = exp(joint - total), classes = parts)
  })
}

# The log probability that a normal vector is within limits, where equal limits give a density. It
# is Geweke, Hajivassiliou and Keane's simulator, on quasi-random points.
slow_orthant <- function(mean, covariance, lower, upper, draws = 2000) {
  order <- order(upper - lower)
  root <- t(chol(covariance[order, order]))
  primes <- Filter(function(n) all(n %% seq_len(sqrt(n))[-1] > 0), 2:400)
  standard <- matrix(0, draws, length(mean))
  logs <- numeric(draws)
  for (j in seq_along(order)) {
    centre <- mean[order[j]] + drop(standard %*% root[j, ])
    from <- (lower[order[j]] - centre) / root[j, j]
    if (lower[order[j]] == upper[order[j]]) {
      standard[, j] <- from
      logs <- logs + stats::dnorm(from, log = TRUE) - log(root[j, j])
      next
    }
    to <- (upper[order[j]] - centre) / root[j, j]
    side <- ifelse(from + to > 0, -1, 1)
    ends <- cbind(stats::pnorm(side * from), stats::pnorm(side * to))
    share <- abs(2 * (seq_len(draws) * sqrt(primes[j])) %% 1 - 1)
    standard[, j] <- side * pmax(stats::qnorm(ends[, 1] + share * (ends[, 2] - ends[, 1])), -37)
    logs <- logs + log(abs(ends[, 2] - ends[, 1]))
  }
  max(logs) + log(mean(exp(logs - max(logs))))
}

# Each person's log-likelihood, in order of id, under a fit with any families.
slow_latent_outcomes <- function(fit, data, draws = 2000) {
  families <- fit$model$families
  limits <- function(name, scores) {
    one <- fit
    one$model$families <- families[name]
    names(one$coefficients) <- sub(paste0("^", name, ":"), "", names(one$coefficients))
    link <- function(x, ...) slow_link(one, x, ...) # nolint: object_usage_linter.
    family <- families[[name]]
    if (length(family$values) > 0) {
      cuts <- c(-Inf, link(family$values[-1] - diff(family$values) / 2), Inf)
      return(cbind(cuts[match(scores, family$values)], cuts[match(scores, family$values) + 1], 0))
    }
    open <- function(end) family$censors & scores == end
    cbind(
      ifelse(open(family$lower), -Inf, link(scores)), ifelse(open(family$upper), Inf, link(scores)),
      log(link(scores, TRUE))
    )
  }
  first_time <- fit$model$scaling$time[1]
  vapply(split(data, data$id), function(rows) {
    seen <- !is.na(unlist(rows[names(families)]))
    ends <- do.call(rbind, lapply(names(families), function(name) {
      if (!all(is.na(rows[[name]]))) limits(name, c(stats::na.omit(rows[[name]])))
    }))
    parts <- vapply(seq_len(fit$arguments$classes), function(k) {
      class <- slow_paths(coef(fit), k, fit$arguments, rows, first_time)
      v <- (class$covariance + diag(class$noise, length(seen)))[seen, seen, drop = FALSE]
      c(class$logit, slow_orthant(class$mean[seen], v, ends[, 1], ends[, 2], draws))
    }, numeric(2))
    log(sum(proportions(exp(parts[1, ])) * exp(parts[2, ]))) + sum(ends[, 3])
  }, 0)
}
