#' Write a fit's report, for Word or a browser
#'
#' @description
#' Writes a document to start a paper from. It has a methods paragraph that describes this fit, any
#' reasons for caution, the main tables and figures, and every estimate. For a growth mixture it
#' ends with the GRoLTS checklist (van de Schoot and others, 2017), with each item answered or
#' marked as the author's.
#'
#' The report names nobody, and holds no row of data: its figures show only curves and averages.
#' Like any table in a paper, its counts can be small, so apply your own rules on disclosure.
#'
#' It calls variables by their names in the data, so name them for a reader, and add their units.
#'
#' It needs the rmarkdown package and pandoc, which comes with RStudio.
#'
#' @param fit A fit from [growth_mixture()], [disease_progression()] or [mixed_membership()].
#' @param file The file's name, ending in `.docx` or `.html`. A file of that name is replaced.
#' @param ... Further [results][cogtraj_results] of this fit, each for a section of its own. A name
#'   becomes the heading. A comparison of classes or profiles also enters the methods. Risks of
#'   particular people are refused.
#' @return `file`, invisibly.
#' @references van de Schoot R, Sijbrandij M, Winter SD, Depaoli S, Vermunt JK (2017). The
#'   GRoLTS-checklist: guidelines for reporting on latent trajectory studies. *Structural Equation
#'   Modeling* 24, 451-467.
#' @examplesIf rlang::is_installed("rmarkdown") && rmarkdown::pandoc_available()
#' fit <- growth_mixture(cognition ~ time, simulated_autopsy, "id", 2, random = ~time, seed = 1)
#' file <- tempfile(fileext = ".docx")
#' write_report(fit, file, "Who is in each class" = class_table(fit, ~ age + male))
#' @concept shared
#' @export
write_report <- function(fit, file, ...) {
  fit <- check_impersonal(check_people(check_fit(fit)))
  if (!rlang::is_string(file) || !grepl("[.](docx|html)$", file, ignore.case = TRUE)) {
    stop_input("{.arg file} must be a name that ends in {.val .docx} or {.val .html}.")
  }
  if (!dir.exists(dirname(file))) stop_input("There is no folder {.val {dirname(file)}}.")
  results <- check_report_results(list(...), fit)
  rlang::check_installed("rmarkdown", "to write a report.")
  fit$overview <- overview(fit)
  report <- report_contents(fit, results)
  folder <- withr::local_tempdir()
  lines <- c(
    "---", paste("title:", report$title), "---",
    unlist(Map(markdown_section, report_sections(fit, report, results), list(folder)))
  )
  writeLines(enc2utf8(lines), file.path(folder, "report.md"), useBytes = TRUE)
  in_word <- grepl("docx$", file, ignore.case = TRUE)
  format <- if (in_word) rmarkdown::word_document() else rmarkdown::html_document(mathjax = NULL)
  rendered <- rmarkdown::render(file.path(folder, "report.md"), format, quiet = TRUE)
  if (!file.copy(rendered, file, overwrite = TRUE, copy.mode = FALSE)) {
    stop_input("{.val {file}} could not be written. It may be open in another program.")
  }
  invisible(file)
}

# The results that a report takes, with their usual headings.
report_headings <- c(
  class_comparison = "The number of classes", profile_comparison = "The number of profiles",
  bootstrap_lrt = "Bootstrap test", lmr_test = "Lo-Mendell-Rubin test",
  class_table = "The people in each class", class_regression = "Regression",
  risk_accuracy = "Accuracy of the risks", covariate_selection = "The choice of covariates",
  timescale_comparison = "Disease time against study time", time_saved = "Time saved",
  trial_power = "The power of a trial", predictive_check = "Predictive check",
  membership_effects = "Effects of covariates", profile_landmarks = "Landmarks"
)

#' Check the further results of a report, and name each by its heading
#' @param results A list.
#' @param fit A checked fit.
#' @noRd
check_report_results <- function(results, fit) {
  kinds <- vapply(results, function(x) class(x)[1], character(1))
  other <- which(!kinds %in% names(report_headings))[1]
  if (!is.na(other)) {
    stop_input(c(
      "A report cannot take further result {other}, {.obj_type_friendly {results[[other]]}}.",
      i = "It takes this package's comparisons, tests, class tables, regressions and the like, but
           no other table, and nothing that describes particular people."
    ))
  }
  foreign <- which(!vapply(results, is_result_of, logical(1), fit))[1]
  if (!is.na(foreign)) stop_input("Further result {foreign} is not of this fit's model and data.")
  given <- rlang::names2(results)
  rlang::set_names(results, ifelse(given == "", report_headings[kinds], given))
}

#' Whether a result is of a fit, as far as the result can tell
#' @param x One of the results that a report takes.
#' @param fit A checked fit.
#' @noRd
is_result_of <- function(x, fit) {
  sampled <- inherits(fit, "mixed_membership")
  switch(class(x)[1],
    class_comparison = , profile_comparison = {
      compared <- Find(Negate(is.null), attr(x, "fits"))
      is.null(compared) || identical(form_of_any_size(compared), form_of_any_size(fit))
    },
    class_table = inherits(fit, "growth_mixture") && identical(
      as.double(x$sizes), as.double(colSums(assignment_matrix(fit$people$posterior)))
    ),
    covariate_selection = identical(names(stats::coef(x$fit)), names(stats::coef(fit))),
    timescale_comparison = , time_saved = , trial_power = inherits(fit, "disease_progression"),
    predictive_check = , membership_effects = , profile_landmarks = sampled,
    risk_accuracy = has_events(fit),
    !sampled
  )
}

#' @describeIn is_result_of What fits share if they differ only in their classes or profiles.
#' @noRd
form_of_any_size <- function(fit) {
  formulas <- c("formula", "random", "survival", "membership", "mixture", progression_designs)
  choices <- c(
    "weights", "covariance", "residual", "residual_by", "curve", "brownian", "random_pace",
    "priors", if (has_events(fit)) c("hazard", "hazard_by_class")
  )
  list(
    class(fit), fit$cohort$size, lapply(unname(fit$arguments[formulas]), deparse1),
    unname(fit$arguments[choices]), lapply(fit$model$families, `[[`, "name"),
    unname(fit$model[c("serial", "outcomes", "diagonal", "persistent")])
  )
}

#' What a model has to say in its report
#' @param fit A checked fit, with its `overview`.
#' @param results The result of `check_report_results()`.
#' @return A list: a fixed `title`; paragraphs of `methods`; `cautions` that name nobody; a display
#'   of `findings`; `figures`, named by their captions; and any `checklist`, as a display.
#' @noRd
report_contents <- function(fit, results) {
  UseMethod("report_contents")
}

#' A report's sections, each a `heading`, the `parts` of a display and any `figures`
#' @inheritParams report_contents
#' @param report Its result.
#' @noRd
report_sections <- function(fit, report, results) {
  section <- function(heading, parts, figures = NULL) {
    if (any(lengths(parts) > 0)) list(list(heading = heading, parts = parts, figures = figures))
  }
  drawn <- c(
    class_comparison = "Information criteria by the number of classes.",
    profile_comparison = "How well each number of profiles predicts.",
    trial_power = "Power by the size of the trial.",
    predictive_check = "The observed statistic among its replicates."
  )
  kinds <- vapply(results, function(x) class(x)[1], character(1))
  used <- result_methods[names(result_methods) %in% kinds]
  further <- Map(names(results), results, kinds, f = function(heading, x, kind) {
    figure <- if (kind %in% names(drawn)) rlang::set_names(list(plot(x)), drawn[[kind]])
    # The findings may hold this one already.
    known <- vapply(report$findings, identical, logical(1), display(x)[[1]])
    if (!any(known)) section(heading, display(x), figure)
  })
  notes <- sprintf("Note: %s", setdiff(fit$notes, report$cautions))
  doubts <- unlist(lapply(results[kinds == "class_comparison"], attr, "notes"))
  figures <- c(report$figures, if (has_events(fit)) {
    list("The cumulative incidence, as fitted and as observed." = plot(fit, "incidence"))
  })
  c(
    section("Read this first", as.list(fit_warnings(fit, c(report$cautions, doubts)))),
    section("Methods", c(report$methods, list(used))),
    section("Results", c(report$findings, as.list(notes)), figures),
    unlist(unname(further), recursive = FALSE),
    section("All estimates", every_estimate(fit)), section("GRoLTS checklist", report$checklist)
  )
}

#' @describeIn report_sections The display of all of a fit's coefficients.
#' @noRd
every_estimate <- function(fit) {
  title <- "Every estimate, named as by coef(). Odds and hazard ratios are logs here"
  table <- titled_estimates(title, tidy(fit, conf.int = TRUE))
  errors <- if (inherits(fit, "cogtraj_likelihood")) {
    cbind(SE = format_errors(fit, 2))
  } else {
    cbind(SD = format_number(sqrt(diag(fit$covariance)), 2))
  }
  table$cells <- cbind(table$cells, errors)
  list(table)
}

#' One section as lines of Markdown
#' @param section One of `report_sections()`.
#' @param folder Where to save its figures.
#' @noRd
markdown_section <- function(section, folder) {
  images <- Map(section$figures, names(section$figures), f = function(figure, caption) {
    path <- tempfile("figure", folder, ".png")
    rows <- max(ggplot2::ggplot_build(figure)$layout$layout$ROW)
    ggplot2::ggsave(path, figure, width = 6.5, height = min(2.2 + 1.6 * rows, 8.5), dpi = 200)
    image <- '![%1$s](%2$s){width=6.5in alt="%1$s"}'
    c("", sprintf(image, markdown_text(caption), basename(path)))
  })
  c("", paste("#", markdown_text(section$heading)), markdown_display(section$parts), unlist(images))
}
