#' The parameter table, in which each profile is a class
#'
#' Every profile has the same rows, so a draw is also a matrix with a column per profile. The
#' membership block comes last, since the Gibbs sampler moves it apart from the rows before it.
#' @param model A fit's model.
#' @noRd
membership_table <- function(model) {
  labels <- if (model$survival) hazard_labels(model$events)
  weibull <- is.null(model$events$basis)
  table <- join_blocks(lapply(seq_len(model$profiles), function(k) {
    items <- lapply(seq_along(model$states), function(i) {
      own <- function(labels) sprintf("%s%s", c(sprintf("%s:", model$items[i]), "")[1], labels)
      join_blocks(list(
        parameter_block("trajectory", own(model$term_names), k, i),
        parameter_block("gap", own(seq_len(model$states[i] - 2)), k, i, link = "log"),
        parameter_block("persistence", own(persistence_terms(model, i)), k, i)
      ))
    })
    join_blocks(list(
      join_blocks(items),
      parameter_block("hazard", labels$baselines, k, link = "log"),
      parameter_block("hazard", labels$effects, k),
      parameter_block("membership", model$covariate_names, k)
    ))
  }))
  table$name <- sprintf("%s[%s,%d]", table$block, table$label, table$class)
  rows <- table$block == "hazard" & table$link == "log"
  table$name[rows] <- if (weibull) {
    causes <- rep(sub(":$", ",", labels$causes), each = 2)
    sprintf("%s[%s%d]", c("shape", "scale"), causes, table$class[rows])
  } else {
    sub("^hazard", "baseline", table$name[rows])
  }
  table
}

#' @describeIn membership_table The rows that each kind of parameter takes within a profile.
#' @param item The number of the only item to take, or `NULL`.
#' @noRd
profile_rows <- function(model, item = NULL) {
  first <- model$table$class == 1
  kinds <- sub("\\[.*", "", model$table$name[first])
  if (!is.null(item)) kinds[which(model$table$outcome[first] != item)] <- NA
  all <- c("trajectory", "gap", "persistence", "shape", "scale", "baseline", "hazard", "membership")
  split(seq_along(kinds), factor(kinds, all))
}

#' Whitened draws as the user sees them: named, and grouped by kind
#' @param whitened A column per draw.
#' @param inputs The result of `membership_inputs()`.
#' @noRd
to_user_parameters <- function(whitened, inputs) {
  table <- inputs$model$table
  rows <- profile_rows(inputs$model)
  linear <- c(rows$trajectory, rows$hazard, rows$membership)
  values <- matrix(whitened, nrow(inputs$basis))
  values[linear, ] <- inputs$basis[linear, linear] %*% values[linear, , drop = FALSE]
  events <- inputs$model$events
  if (length(rows$hazard) > 0) {
    # The baselines were at the covariates' means, and are now where those are zero.
    centres <- diag(length(events$hazards)) %x% rbind(events$centre)
    offsets <- centres %*% take_rows(values, rows$hazard)
    if (is.null(events$basis)) {
      values[rows$scale, ] <- values[rows$scale, ] + offsets / values[rows$shape, ]
    } else {
      own <- rep(seq_along(events$hazards), each = nrow(events$basis$taylor))
      values[rows$baseline, ] <- values[rows$baseline, ] - offsets[own, ]
    }
  }
  values[c(rows$scale, rows$baseline), ] <- exp(values[c(rows$scale, rows$baseline), ])
  shown <- order(ifelse(table$block == "membership", Inf, seq_len(nrow(values))))
  matrix(values, length(shown), dimnames = list(table$name))[shown, , drop = FALSE]
}

#' A fit's draws as the C++ code reads them, a column each
#' @param fit A mixed membership fit.
#' @param count The most draws to take, evenly spaced.
#' @noRd
model_draws <- function(fit, count = Inf) {
  pooled <- pool_chains(fit$draws)
  draws <- t(pooled[thin_evenly(seq_len(nrow(pooled)), count), fit$model$table$name, drop = FALSE])
  scales <- grepl("^(scale|baseline)\\[", rownames(draws))
  draws[scales, ] <- log(draws[scales, ])
  draws
}

#' Give every draw's profiles the same meaning, and number them from slowest to fastest
#' @param whitened A column per draw.
#' @param inputs The result of `membership_inputs()`.
#' @param threads A checked thread count.
#' @noRd
relabel_draws <- function(whitened, inputs, threads) {
  membership_relabel(inputs$model, inputs$probes, whitened, execution(threads))
}
