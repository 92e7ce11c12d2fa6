#' The parameter table, in which each profile is a class
#'
#' Every profile has the same rows, so a draw is also a matrix with a column per profile. The
#' membership block comes last, since the Gibbs sampler moves it apart from the rows before it.
#' @param model A fit's model.
#' @noRd
membership_table <- function(model) {
  table <- join_blocks(lapply(seq_len(model$profiles), function(k) {
    join_blocks(list(
      parameter_block("trajectory", model$term_names, k),
      parameter_block("gap", seq_len(model$states - 2), k, link = "log"),
      parameter_block("hazard", if (model$survival) c("shape", "scale"), k, link = "log"),
      parameter_block("membership", model$covariate_names, k)
    ))
  }))
  table$name <- ifelse(
    table$block == "hazard", sprintf("%s[%d]", table$label, table$class),
    sprintf("%s[%s,%d]", table$block, table$label, table$class)
  )
  table
}

#' @describeIn membership_table The rows that each kind of parameter takes within a profile.
#' @noRd
profile_rows <- function(model) {
  kinds <- sub("\\[.*", "", model$table$name[model$table$class == 1])
  split(seq_along(kinds), factor(kinds, c("trajectory", "gap", "shape", "scale", "membership")))
}

#' Whitened draws as the user sees them: named, and grouped by kind
#' @param whitened A column per draw.
#' @param inputs The result of `membership_inputs()`.
#' @noRd
to_user_parameters <- function(whitened, inputs) {
  table <- inputs$model$table
  rows <- profile_rows(inputs$model)
  linear <- c(rows$trajectory, rows$membership)
  values <- matrix(whitened, nrow(inputs$basis))
  values[linear, ] <- inputs$basis[linear, linear] %*% values[linear, , drop = FALSE]
  values[rows$scale, ] <- exp(values[rows$scale, ])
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
  scales <- startsWith(rownames(draws), "scale[")
  draws[scales, ] <- log(draws[scales, ])
  draws
}

#' Give every draw's profiles the same meaning, and number them from slowest to fastest
#' @param whitened A column per draw.
#' @param inputs The result of `membership_inputs()`.
#' @param threads A checked thread count.
#' @noRd
relabel_draws <- function(whitened, inputs, threads) {
  ends_highest <- inputs$end_state > 1
  membership_relabel(inputs$model, inputs$probes, whitened, ends_highest, execution(threads))
}
