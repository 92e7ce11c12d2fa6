#' @export
display.profile_comparison <- function(x, ...) { # nolint: object_name_linter.
  check_dots(...)
  headings <- c(
    profiles = "Profiles", elpd_loo = "elpd", p_loo = "Parameters", elpd_diff = "Less the best",
    se_diff = "SE", high_k = "Unreliable", check_p = "Check p", rhat = "R-hat", redundant = NA,
    modes = NA, converged = NA, chosen = NA
  )
  decimals <- c(elpd_loo = 1, p_loo = 1, elpd_diff = 1, se_diff = 1, check_p = 3, rhat = 3)
  flagged <- x$redundant != ""
  split <- x$profiles[x$modes > 1]
  unsettled <- x$profiles[x$converged %in% FALSE]
  title <- "Profiles compared by leave-one-person-out cross-validation"
  list(titled_rows(title, x, headings, decimals), c(
    describe_choice(x),
    "A higher elpd predicts better. A check p near 0 or 1 shows misfit.",
    sprintf("With %d profiles one is spare: %s.", x$profiles[flagged], x$redundant[flagged]),
    sprintf("With %d profiles the chains split, and the best mode is shown.", split),
    sprintf(
      "NOT CONVERGED with %d profiles, so that row is uncertain and cannot be chosen.", unsettled
    ),
    sprintf("With %d profiles, high Pareto k makes elpd unreliable.", x$profiles[x$high_k > 0])
  ))
}

#' Sentences on the number that a comparison chose
#' @inheritParams compare_profiles
#' @noRd
describe_choice <- function(x) {
  chosen <- x$profiles[x$chosen %in% TRUE]
  c(
    if (!is.null(x$converged) && !any(x$converged)) "No fit converged, so none is chosen.",
    sprintf("Chosen: %d, the fewest that predict as well as the best that converged.", chosen),
    if (any(chosen == max(x$profiles))) "That is the most that were tried, so try more.",
    if (any(chosen == min(x$profiles) & chosen > 1)) "That is the fewest tried, so try fewer."
  )
}

#' @rdname compare_profiles
#' @export
plot.profile_comparison <- function(x, ...) {
  check_dots(...)
  ggplot2::ggplot(as.data.frame(x), ggplot2::aes(
    factor(.data$profiles), .data$elpd_diff,
    ymin = .data$elpd_diff - 2 * .data$se_diff, ymax = .data$elpd_diff + 2 * .data$se_diff,
    shape = .data$chosen
  )) +
    ggplot2::geom_hline(yintercept = 0, colour = "grey60") +
    ggplot2::geom_pointrange(colour = group_colours(1), fill = "white") +
    ggplot2::scale_shape_manual(values = c("FALSE" = 21, "TRUE" = 19), guide = "none") +
    ggplot2::labs(x = "Profiles (the chosen number is filled)", y = "elpd less the best (2 SE)") +
    theme_cogtraj()
}
