#' The link between the user's scale and the working one (see src/mixture/scaling.h)
#' @param model A model.
#' @param arrays The result of `mixture_arrays()`.
#' @param threads A checked thread count.
#' @noRd
mixture_scaling <- function(model, arrays, threads) {
  scores <- arrays$outcome
  common <- model$outcomes == "common"
  centres <- colMeans(scores, na.rm = TRUE)
  # An outcome alone need not give every coefficient of a common process.
  if (common) scores[is.na(scores)] <- centres[col(scores)[is.na(scores)]]
  fits <- lapply(seq_len(ncol(scores)), function(k) {
    regress_outcome(arrays, scores[, k, drop = FALSE], threads)
  })
  complete <- Find(function(x) x$complete, fits)
  roots <- list(
    fixed = complete$root %||% design_root(arrays$fixed, threads, arrays$columns),
    span = span_root(arrays$span, seq_len(model$diagonal * length(model$labels$random)), threads),
    membership = design_root(arrays$membership, threads)
  )
  coefficients <- lapply(fits[seq_len(count_processes(model))], `[[`, "coefficients")
  c(
    list(
      outcome = vapply(fits, `[[`, numeric(1), "sd"), least_squares = do.call(cbind, coefficients),
      centres = unname(centres), time = serial_scale(model, arrays),
      directions = if (common) ifelse(c(stats::cor(scores)[, 1]) < 0, -1, 1) else numeric()
    ),
    rlang::set_names(roots, paste0(names(roots), "_root")),
    rlang::set_names(lapply(roots, invert_root), paste0(names(roots), "_inverse"))
  )
}

#' @describeIn mixture_scaling The `coefficients` and residual `sd` of one outcome's `scores`, the
#'   design's `root` on their visits, and whether those are `complete`.
#' @noRd
regress_outcome <- function(arrays, scores, threads) {
  design <- arrays$fixed
  complete <- !anyNA(scores)
  if (!complete) {
    design <- take_rows(design, !is.na(scores))
    scores <- take_rows(scores, !is.na(scores))
  }
  joint <- design_root(design, threads, arrays$columns, scores)
  last <- ncol(joint)
  if (joint[last, last] <= 1e-9 * sqrt(sum(joint[, last]^2))) {
    name <- if (ncol(arrays$outcome) > 1) colnames(scores) else "the outcome"
    stop_input("The formula's terms give {name} exactly, so there is nothing left to model.")
  }
  root <- joint[-last, -last, drop = FALSE]
  coefficients <- drop(invert_root(root) %*% joint[-last, last])
  list(coefficients = coefficients, sd = joint[last, last], root = root, complete = complete)
}

#' @describeIn mixture_scaling The root of the `span`, whose `uncorrelated` columns may be rescaled
#'   but not mixed.
#' @noRd
span_root <- function(span, uncorrelated, threads) {
  root <- design_root(span, threads)
  # A class-specific column that the random effects already span becomes a column of zeros.
  sizes <- sqrt(colSums(root^2))
  diag(root) <- ifelse(diag(root) < 1e-11 * sizes, sizes, diag(root))
  if (length(uncorrelated) > 1) {
    root[uncorrelated, ] <- sizes[uncorrelated] *
      backsolve(root[uncorrelated, uncorrelated], root[uncorrelated, ])
    root[uncorrelated, uncorrelated] <- diag(sizes[uncorrelated])
  }
  root
}

#' @describeIn mixture_scaling When a serial part starts, and its unit of time.
#' @noRd
serial_scale <- function(model, arrays) {
  if (model$serial == "none") {
    return(c(0, 1))
  }
  time <- arrays$time
  gaps <- diff(time)[-cumsum(arrays$visits)]
  if (!any(gaps > 0)) stop_input("{.arg serial} needs people who were seen at more than one time.")
  c(min(time), if (model$serial == "ar1") stats::median(gaps[gaps > 0]) else mean(time) - min(time))
}
