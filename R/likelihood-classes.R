# A class of fewer people than this describes those people, and no population.
few_people <- 5

# What growth mixtures and progression fits share of their latent classes.

#' The figures by which numbers of classes are compared
#' @param fit A likelihood fit.
#' @noRd
class_indices <- function(fit) {
  UseMethod("class_indices")
}

#' @describeIn class_indices The same for any model. Entropy is relative, as Mplus reports it.
#' @param posterior Each person's probability of each class.
#' @param searches How many independent searches `reached` the best value, and their `total`.
#' @noRd
fit_indices <- function(fit, posterior, searches) {
  weights <- person_weights(fit$cohort)
  entropy <- -sum(weights * posterior * log(pmax(posterior, 1e-300)))
  classes <- ncol(posterior)
  list(
    classes = classes,
    log_likelihood = fit$log_likelihood,
    parameters = fit$n_parameters,
    AIC = stats::AIC(fit),
    BIC = stats::BIC(fit),
    SABIC = fit$n_parameters * log((fit$n_bic + 2) / 24) - 2 * fit$log_likelihood,
    ICL = stats::BIC(fit) + 2 * entropy,
    entropy = if (classes > 1) 1 - entropy / nrow(posterior) / log(classes) else NA_real_,
    smallest_class = min(colMeans(assignment_matrix(posterior) * weights)),
    reached_best = searches[["reached"]],
    runs = searches[["total"]],
    converged = fit$converged
  )
}

#' Each person's most likely class, as a matrix of zeros and ones
#' @param posterior A matrix of people by classes.
#' @noRd
assignment_matrix <- function(posterior) {
  diag(ncol(posterior))[largest_column(posterior), , drop = FALSE]
}

#' @describeIn assignment_matrix The table of `membership()`, for a `cohort` with so many `scores`.
#' @noRd
posterior_table <- function(cohort, posterior, scores) {
  posterior[scores == 0, ] <- NA
  colnames(posterior) <- paste0("class", seq_len(ncol(posterior)))
  person_table(cohort, c(as.data.frame(posterior), list(class = largest_column(posterior))))
}

#' The number of a likelihood fit's classes
#' @param fit A fit.
#' @noRd
count_classes <- function(fit) {
  fit$model$subtypes %||% fit$model$shape$classes
}

#' @describeIn count_classes The checked fit, if it is of a model that can have classes.
#' @noRd
check_class_fit <- function(fit, name = rlang::caller_arg(fit)) {
  check_fit(
    fit, if (inherits(fit, "disease_progression")) class(fit)[1] else "growth_mixture", name
  )
}

#' @describeIn count_classes Sentences on why its classes may mislead.
#' @noRd
class_cautions <- function(fit) {
  if (inherits(fit, "growth_mixture")) mixture_cautions(fit) else fit$cautions
}

#' How a fit's model is fitted with other numbers of classes
#' @inheritParams compare_classes
#' @param most The largest number.
#' @return A function of a number and of `NULL` or a fit with fewer. That gives a fit, or else a
#'   sentence on why there is none.
#' @noRd
class_refitter <- function(fit, most, threads, test) {
  UseMethod("class_refitter")
}

#' What the bootstrap test of two fits needs
#' @param smaller,larger Checked fits.
#' @param seed,threads Checked values.
#' @return A list with the `observed` statistic, and a function to `run` some replicates.
#' @noRd
bootstrap_design <- function(smaller, larger, seed, threads) {
  UseMethod("bootstrap_design")
}
