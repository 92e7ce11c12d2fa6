# The topics of the GRoLTS checklist (van de Schoot and others, 2017), under its numbers.
grolts_topics <- c(
  "1" = "The metric of time", "2" = "The mean and spread of time at each wave",
  "3a" = "The mechanism of missing data", "3b" = "What predicts dropout",
  "3c" = "How missing data were handled", "4" = "The distribution of the scores",
  "5" = "The software", "6a" = "Other forms of variation within classes",
  "6b" = "Other ways for variances to differ between classes", "7" = "Other shapes of curve",
  "8" = "Covariates, described well enough to replicate", "9" = "Random starts and final runs",
  "10" = "How models were compared", "11" = "All the models fitted, from one class up",
  "12" = "The size of each class in each model", "13" = "Entropy",
  "14a" = "A plot of the final model's curves", "14b" = "Such a plot for every model",
  "14c" = "The final curves over people's observed scores", "15" = "The final classes in numbers",
  "16" = "The code"
)

#' The display of the checklist, and of the tables that only it needs
#' @inheritParams report_contents
#' @noRd
grolts_display <- function(fit, results) {
  comparison <- Find(function(x) inherits(x, "class_comparison"), results)
  answers <- c(grolts_fit_answers(fit), grolts_comparison_answers(fit, comparison))
  answers <- vapply(answers, paste, character(1), collapse = " ")[names(grolts_topics)]
  headings <- c(wave = "Visit", people = "People", mean = "Mean", sd = "SD")
  list(
    titled(
      "The items of van de Schoot and others (2017), and where each stands",
      cbind(Item = names(grolts_topics), Topic = unname(grolts_topics), Answer = unname(answers))
    ),
    if (NROW(fit$overview$waves) > 0) {
      time <- axis_label(fit$cohort$blueprint$time)
      title <- paste(time, "at people's first visit, their second, and so on")
      titled_rows(title, fit$overview$waves, headings)
    }
  )
}

#' @describeIn grolts_display An item that is left to the author, with some `advice`.
#' @noRd
for_author <- function(advice) {
  paste("FOR THE AUTHOR:", advice)
}

#' @describeIn grolts_display The answers that the fit alone settles.
#' @noRd
grolts_fit_answers <- function(fit) {
  scores <- fit$cohort$values$outcome
  moments <- function(f) format_number(apply(scores, 2, f, na.rm = TRUE))
  timed <- function(answer, advice) if (is.null(time_metric(fit))) for_author(advice) else answer
  list(
    "1" = timed(paste0(time_metric(fit), "."), "the fit has no time column."),
    "2" = timed("See the table below.", "give it."),
    "3a" = missing_sentence(fit),
    "3b" = for_author("compare those who left with those who stayed."),
    "3c" = "The likelihood used each person's available scores. Methods counts any left out.",
    "4" = c(
      sprintf("%s had mean %s and SD %s.", colnames(scores), moments(mean), moments(stats::sd)),
      family_sentences(fit)
    ),
    "5" = paste0("The R package ", software_name(fit), "."),
    "6a" = for_author("Methods gives this model's. Say which other values of random you tried."),
    "6b" = for_author("say which other values of covariance and residual you tried."),
    "7" = for_author("say which other formulas you tried."),
    "8" = c(
      "Methods says where each enters. The formula was", paste0(deparse1(stats::formula(fit)), ".")
    ),
    "9" = search_sentences(fit),
    "13" = if (count_classes(fit) > 1) {
      sprintf("%.3f.", fit$overview$indices$entropy)
    } else {
      "There is only one class."
    },
    "14a" = timed("See Results.", "plot(fit, \"means\") draws it, given a time."),
    "14b" = for_author("use plot(comparison$fit[[k]], \"means\") for each."),
    "14c" = for_author("plot(fit) draws it. It shows people's scores, so it is left out here."),
    "15" = "See Results, and All estimates.",
    "16" = for_author("share the script that made the fit.")
  )
}

#' @describeIn grolts_display The answers that need a `comparison`, which may be `NULL`.
#' @noRd
grolts_comparison_answers <- function(fit, comparison) {
  if (is.null(comparison)) {
    advice <- for_author("give write_report() the result of compare_classes().")
    return(rlang::rep_named(c("10", "11", "12"), list(advice)))
  }
  fits <- Filter(Negate(is.null), unclass(comparison$fit))
  sizes <- vapply(fits, function(x) toString(x$overview$classes$people), character(1))
  list(
    "10" = comparison_sentences(list(comparison), "classes"),
    "11" = c(
      listing("The comparison has a row each for K = %s.", comparison$classes),
      if (!1 %in% comparison$classes) for_author("add one class.")
    ),
    "12" = sprintf("K = %s: %s people.", names(sizes), sizes)
  )
}
