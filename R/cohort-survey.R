survey_arguments <- c("weights", "cluster", "strata")

#' Check a likelihood fitter's arguments on sampling and standard errors
#' @param arguments A list of the fitter's arguments.
#' @noRd
check_survey_arguments <- function(arguments) {
  given <- names(Filter(Negate(is.null), arguments[survey_arguments]))
  for (name in given) check_name(arguments[[name]], name)
  kind <- arguments$standard_errors %||% "sandwich"
  check_choice(kind, c("information", "sandwich"), "standard_errors")
  if (kind == "information" && length(given) > 0) {
    stop_input("Under sampling {.arg {given}}, only sandwich standard errors are valid.")
  }
}

#' @describeIn check_survey_arguments Whether the people come from a survey's design.
#' @noRd
is_survey <- function(arguments) {
  length(unlist(arguments[survey_arguments])) > 0
}

#' @describeIn check_survey_arguments Whether standard errors are to be the sandwich's.
#' @noRd
is_robust <- function(arguments) {
  is_survey(arguments) || identical(arguments$standard_errors, "sandwich")
}

#' @describeIn check_survey_arguments The parts of a cohort that describe the design.
#' @noRd
survey_parts <- function(arguments) {
  Map(function(name, kind) {
    if (!is.null(arguments[[name]])) value_part(as.name(arguments[[name]]), kind, per = "person")
  }, survey_arguments, c("weight", "category", "category"))
}

#' The clusters and strata that a cohort was sampled in
#'
#' People with no usable visit were sampled too, so their clusters count, with totals of zero.
#'
#' @param cohort A cohort.
#' @param given The cleaned columns, on all the data's rows.
#' @param person Each row's person.
#' @return `NULL` without a design. Otherwise a list: each used person's `cluster`, each cluster's
#'   `stratum`, and the `size` of the design that is used.
#' @noRd
survey_design <- function(cohort, given, person) {
  names <- unlist(lapply(cohort$blueprint$parts[survey_arguments], `[[`, "columns"))
  if (length(names) == 0) {
    return(NULL)
  }
  given <- fill_within_people(given[unique(names)], person, names)
  used <- cohort$rows[first_visits(cohort)]
  others <- first_row_of_each(person, which(stats::complete.cases(list2DF(given))))[-person[used]]
  rows <- c(used, others[!is.na(others)])
  column <- function(part, otherwise) {
    if (part %in% names(names)) as.vector(given[[names[[part]]]])[rows] else otherwise
  }
  clusters <- column("cluster", rows)
  strata <- column("strata", rep(1, length(rows)))
  cluster <- match(clusters, unique(clusters))
  stratum <- match(strata, unique(strata))
  check_nested_design(clusters, strata, stratum[!duplicated(cluster)], names)
  own <- seq_along(used)
  list(
    cluster = cluster[own], stratum = stratum[!duplicated(cluster)],
    size = c(clusters = max(cluster[own]), strata = max(stratum[own]))
  )
}

#' Refuse clusters that cross strata, and strata of one cluster
#' @param clusters,strata Each person's.
#' @param stratum The number of each cluster's stratum.
#' @param names The design's columns, by argument.
#' @noRd
check_nested_design <- function(clusters, strata, stratum, names) {
  crossing <- clusters[strata != strata[match(clusters, clusters)]]
  if (length(crossing) > 0) {
    stop_input(c(
      "Cluster {.val {crossing[1]}} of {.val {names[['cluster']]}} is in more than one stratum.",
      i = "If each stratum numbers its own clusters, {.fn paste} the two columns into a new one,
           and give that as {.arg cluster}."
    ))
  }
  lonely <- unique(strata)[tabulate(stratum) == 1]
  if (length(lonely) > 0 && "strata" %in% names(names)) {
    stop_input(c(
      "Strata with one cluster show no variance, and {.val {names[['strata']]}} has
       {length(lonely)}: {list_some(lonely)}.",
      i = "Merge each with a similar stratum."
    ))
  }
  if (length(lonely) > 0) stop_input("Everybody is in one cluster, so no variance can be found.")
}
