#' Print a fit's title, formula and size
#' @param fit A fit.
#' @param title Plain text.
#' @noRd
print_fit_heading <- function(fit, title) {
  cohort <- fit$cohort
  size <- do.call(sprintf, c("%s people, %s visits", as.list(format_count(cohort$size))))
  if (cohort$dropped[["rows"]] > 0) {
    dropped <- format_count(cohort$dropped)
    size <- sprintf("%s (dropped as incomplete: rows %s, people %s)", size, dropped[1], dropped[2])
  }
  cat(title, "\n", sep = "")
  print_wrapped(indent = 2, c(
    deparse1(stats::formula(fit)), size,
    if (length(cohort$filled) > 0) {
      paste("Filled in from the person's other rows:", describe_filled(cohort))
    },
    if (cohort$repeats > 0) {
      paste("Visits with the id and time of another:", format_count(cohort$repeats))
    }
  ))
}

#' Sentences on how a fit failed to converge, and on why it may mislead
#' @param fit A fit.
#' @param cautions Sentences on why a converged fit may still mislead.
#' @noRd
fit_warnings <- function(fit, cautions = character()) {
  c(sprintf("NOT CONVERGED: %s", fit$problems), sprintf("CAUTION: %s", cautions))
}

#' @describeIn fit_warnings Print those, then the `parts` of a display, and then the fit's notes.
#' @noRd
print_fit_body <- function(fit, parts, cautions = character()) {
  notes <- sprintf("Note: %s", fit$notes)
  print_display(c(list(fit_warnings(fit, cautions)), parts, list(notes)), apart = TRUE)
}

#' A few round times within a range, at which to print curves
#' @param times The times at which curves are drawn.
#' @noRd
printed_times <- function(times) {
  if (length(times) < 40) {
    return(thin_evenly(times, 5))
  }
  round <- as.double(pretty(range(times), 6))
  round[round >= min(times) - 1e-9 * diff(range(times)) & round <= max(times)]
}

#' Curves' values as a table with a column for each time
#' @param title Plain text.
#' @param curves `NULL`, or a data frame of each point's `label`, `time` and `estimate`.
#' @param format A function that turns the estimates into text.
#' @noRd
titled_curves <- function(title, curves, format) {
  if (NROW(curves) > 0) {
    labels <- unique(curves$label)
    times <- sort(unique(curves$time))
    cells <- matrix("", length(labels), length(times), FALSE, list(labels, signif(times, 6)))
    cells[cbind(match(curves$label, labels), match(curves$time, times))] <- format(curves$estimate)
    titled(title, cells)
  }
}

#' Print a likelihood fit's log-likelihood, information criteria, design and constraints
#' @param fit A likelihood fit.
#' @noRd
print_likelihood <- function(fit) {
  columns <- unlist(fit$arguments[survey_arguments])
  held <- c(fit$coefficients[!is.na(reported_column(fit, "fixed"))], link_anchors(fit))
  print_wrapped(indent = 2, c(
    describe_families(fit$model$families), describe_events(fit),
    likelihood_sentence(fit),
    if (!is.null(fit$design)) {
      sprintf(
        "Survey design (%s): design-based standard errors, on %s degrees of freedom",
        toString(paste(names(columns), columns)), format_count(design_df(fit))
      )
    },
    if (length(held) > 0) paste("Held fixed:", list_some(paste(names(held), "=", signif(held)), 12))
  ))
}

#' @describeIn print_likelihood The named values that set the units of its latent scales.
#' @noRd
link_anchors <- function(fit) {
  families <- fit$model$families
  unlist(Map(families, names(families), USE.NAMES = FALSE, f = function(family, name) {
    anchors <- c(family$link$held, numeric())
    prefix <- if (length(families) > 1) paste0(name, ":") else ""
    stats::setNames(anchors, sprintf("%s%s", prefix, names(anchors)))
  }))
}

#' @describeIn print_likelihood The first two of those.
#' @noRd
likelihood_sentence <- function(fit) {
  sprintf(
    "Log-likelihood %.2f, %d parameters, AIC %.1f, BIC %.1f.",
    fit$log_likelihood, as.integer(fit$n_parameters), stats::AIC(fit), stats::BIC(fit)
  )
}

#' A likelihood fit's standard errors as text
#' @inheritParams print_likelihood
#' @param digits Significant digits.
#' @param none What to print where there is none.
#' @noRd
format_errors <- function(fit, digits, none = "") {
  errors <- standard_errors(fit)
  text <- ifelse(is.na(errors), none, format_number(errors, digits))
  replace(text, !is.na(reported_column(fit, "fixed")), "fixed")
}
