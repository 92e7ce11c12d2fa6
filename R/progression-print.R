#' @rdname summary.disease_progression
#' @export
print.disease_progression <- function(x, digits = 3, ...) {
  check_dots(...)
  fit <- check_fit(x)
  estimates <- format_number(fit$coefficients, digits)
  print_progression(fit, cbind(Estimate = estimates, SE = format_errors(fit, digits)), digits)
  invisible(x)
}

#' @rdname summary.disease_progression
#' @export
print.summary.disease_progression <- function(x, digits = 3, ...) {
  check_dots(...)
  table <- x$coefficients
  numbers <- as.matrix(table[c("estimate", "std.error", "conf.low", "conf.high")])
  text <- cbind(format_number(numbers, digits), format_p_value(table$p.value))
  dimnames(text) <- list(table$term, c("Estimate", "SE", limit_labels(x$level), "p"))
  fit <- check_fit(x$fit)
  fit$notes <- c(fit$notes, x$advice)
  text[, "SE"] <- format_errors(fit, digits)
  print_progression(fit, text, digits)
  invisible(x)
}

#' Print a fit around a table of its coefficients
#' @param fit A fit.
#' @param text A character matrix with a named row per coefficient.
#' @param digits Significant digits.
#' @noRd
print_progression <- function(fit, text, digits) {
  fit <- with_curvature_caution(fit)
  model <- fit$model
  print_fit_heading(fit, paste0(
    "Disease progression model, ", sub("_", " ", model$curve), " curve",
    if (model$random_pace) ", random pace",
    if (model$subtypes > 1) paste(",", model$subtypes, "subtypes")
  ))
  print_likelihood(fit)
  print_wrapped(subtype_sentence(fit), indent = 2)
  print_fit_body(fit, progression_findings(fit, text, digits), fit$cautions)
}

#' @describeIn print_progression The fit with any note of no curvature among its cautions.
#' @noRd
with_curvature_caution <- function(fit) {
  flat <- grepl("no clear curvature", fit$notes, fixed = TRUE)
  replace(fit, c("cautions", "notes"), list(c(fit$notes[flat], fit$cautions), fit$notes[!flat]))
}

#' @describeIn print_progression A sentence on any subtypes.
#' @noRd
subtype_sentence <- function(fit) {
  if (fit$model$subtypes > 1) {
    shares <- toString(format_percent(subtype_shares(fit)))
    sprintf("Subtypes' shares %s; entropy %.3f.", shares, overview(fit)$indices$entropy)
  }
}

#' @describeIn print_progression The display of its curve and its coefficients.
#' @noRd
progression_findings <- function(fit, text, digits = 3) {
  model <- fit$model
  blocks <- reported_column(fit, "block")
  fixed <- seq_along(fixef(fit))
  of_link <- which(blocks == "link")
  of_events <- which(blocks %in% c(baseline_blocks, log_ratio_blocks))
  signs <- toString(c(
    switch(
      model$curve, change_point = "the rate is the log of half the bend's length",
      "a higher rate coefficient is slower"
    ),
    if (length(model$at$pace) > 0) "a higher pace faster"
  ))
  part <- function(title, rows) titled(title, text[rows, , drop = FALSE])
  list(
    titled_curves(
      "A typical person's score by disease time", printed_timeline(fit),
      function(x) format_number(x, digits)
    ),
    part(sprintf("Curve and covariates (%s)", signs), fixed),
    if (length(model$terms$rate) > 1) {
      sprintf("Rate covariates stretch time about disease time %s.", format_number(fit$rate_origin))
    },
    part("Events (the association is the log hazard ratio per unit of time ahead)", of_events),
    part("Variation between and within people", -c(fixed, of_link, of_events)),
    part("From scores to the latent scale", of_link),
    if (!is.null(fit$knots)) {
      knots <- format_number(t(fit$knots))
      titled("Knots in disease time", `colnames<-`(knots, paste("Knot", seq_len(ncol(knots)))))
    }
  )
}
