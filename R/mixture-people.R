#' Class membership of each person
#'
#' Posterior probabilities of the classes, given each person's scores and covariates.
#'
#' @param fit A fit from [growth_mixture()].
#' @param newdata Visits of people who need not be in the fit, or `NULL` for the fit's own.
#' @param ... Not used.
#' @return `membership()` gives a data frame with the id, each class's probability, and the most
#'   likely `class`. A person in `newdata` who has no score gets `NA`.
#'
#'   `classification_table()` gives a matrix of mean posterior probabilities, with a row for the
#'   people who are most likely in each class. A diagonal near one means clear classes.
#' @examples
#' fit <- growth_mixture(cognition ~ time, simulated_autopsy, "id", classes = 3, random = ~time)
#' head(membership(fit))
#' membership(fit, data.frame(id = "new", time = 0:3, cognition = c(0.2, 0.1, -0.4, -0.9)))
#' classification_table(fit)
#' @family growth mixtures
#' @concept mixture
#' @export
membership.growth_mixture <- function(fit, newdata = NULL, ...) { # nolint: object_name_linter.
  check_dots(...)
  cohort <- read_histories(check_fit(fit), newdata)
  people <- if (is.null(newdata)) fit$people else infer_people(fit, cohort)
  posterior <- people$posterior
  posterior[people$scores == 0, ] <- NA
  colnames(posterior) <- class_names(fit)
  person_table(cohort, c(as.data.frame(posterior), list(class = modal_class(posterior))))
}

#' @rdname membership.growth_mixture
#' @export
classification_table <- function(fit) {
  posterior <- check_fit(fit, "growth_mixture")$people$posterior
  assigned <- assignment_matrix(posterior) * person_weights(fit$cohort)
  table <- crossprod(assigned, posterior) / colSums(assigned)
  table[is.nan(table)] <- NA
  dimnames(table) <- list(`most likely` = class_names(fit), `mean probability` = class_names(fit))
  table
}

#' Each person's most likely class
#' @param posterior A matrix of people by classes.
#' @noRd
modal_class <- function(posterior) {
  max.col(posterior, ties.method = "first")
}

#' @describeIn modal_class The same, as a matrix of zeros and ones.
#' @noRd
assignment_matrix <- function(posterior) {
  diag(ncol(posterior))[modal_class(posterior), , drop = FALSE]
}

#' Sampling weights with a mean of one
#' @param cohort A cohort.
#' @noRd
person_weights <- function(cohort) {
  weights <- cohort$values$weights %||% rep(1, length(cohort$visits))
  weights / mean(weights)
}

#' The total entropy of the posterior probabilities, and its relative form as Mplus reports it
#' @param fit A growth mixture.
#' @noRd
mixture_entropy <- function(fit) {
  posterior <- fit$people$posterior
  total <- -sum(person_weights(fit$cohort) * posterior * log(pmax(posterior, 1e-300)))
  classes <- ncol(posterior)
  c(total = total, relative = if (classes > 1) 1 - total / nrow(posterior) / log(classes) else NA)
}

#' Each person's class probabilities before their scores are seen
#' @param fit A growth mixture.
#' @param cohort Its cohort, or one of new data.
#' @noRd
prior_probabilities <- function(fit, cohort) {
  logits <- cohort$values$membership %*% class_estimates(fit, "membership")
  odds <- exp(logits - logits[cbind(seq_len(nrow(logits)), modal_class(logits))])
  odds / rowSums(odds)
}

#' A cohort of people's scores and of the rows to predict for them
#' @inheritParams membership.growth_mixture
#' @noRd
read_histories <- function(fit, newdata) {
  if (is.null(newdata)) {
    return(fit$cohort)
  }
  needed <- c("fixed", "random", "membership")
  cohort <- read_newdata(fit$cohort$blueprint, newdata, needed, optional = "outcome")
  add_levels(fit, cohort, newdata, !is.na(cohort$values$outcome[, 1]))
}

#' Read `residual_by` on the rows that need it, since a forecast may be for a level not yet seen
#' @inheritParams prior_probabilities
#' @param newdata The data frame that `cohort` was read from.
#' @param wanted A logical for each visit.
#' @return `cohort`, with a `level` that is `NA` on the other rows.
#' @noRd
add_levels <- function(fit, cohort, newdata, wanted) {
  name <- fit$arguments$residual_by
  if (is.null(name) || !any(wanted)) {
    return(cohort)
  }
  rows <- replace(cohort$rows, !wanted, NA)
  column <- take_rows(clean_column(newdata, name, as_codes = TRUE), rows)
  cohort$values$level <- as_kind(column, "category", name, cohort$blueprint$parts$level$forms[[1]])
  lacking <- rows[wanted & is.na(cohort$values$level)]
  if (length(lacking) > 0) {
    stop_input("Row {min(lacking)} needs {.val {name}}, to pick its residual variance.")
  }
  cohort
}

#' What is known of people from their covariates alone
#' @inheritParams prior_probabilities
#' @return A list as in src/mixture/people.h, with each person's number of `scores`.
#' @noRd
unseen_people <- function(fit, cohort) {
  count <- length(cohort$ids)
  shape <- fit$model$shape
  packed <- vapply(seq_len(shape$classes), function(k) {
    factor <- matrix(0, shape$effects, shape$effects)
    entries <- do.call(cbind, lower_pairs(shape$effects))
    factor[entries] <- fit$point[term_positions(fit$terms, "covariance", k)]
    tcrossprod(factor * prod(fit$point[term_positions(fit$terms, "ratio", k)]))[entries]
  }, numeric(choose(shape$effects + 1, 2)))
  list(
    posterior = prior_probabilities(fit, cohort),
    effects = matrix(0, count, shape$classes * shape$effects),
    uncertainty = matrix(packed, count, length(packed), byrow = TRUE),
    scores = integer(count)
  )
}

#' @describeIn unseen_people What is known of them from their scores as well.
#' @noRd
infer_people <- function(fit, cohort) {
  people <- unseen_people(fit, cohort)
  scored <- !is.na(cohort$values$outcome[, 1])
  people$scores <- tabulate(cohort$person[scored], length(cohort$ids))
  seen <- people$scores > 0
  if (!any(seen)) {
    return(people)
  }
  keep <- function(x, rows) if (is.matrix(x)) x[rows, , drop = FALSE] else x[rows]
  values <- lapply(cohort$values[setdiff(names(cohort$values), "membership")], keep, scored)
  values$membership <- keep(cohort$values$membership, seen)
  histories <- list(values = values, visits = people$scores[seen], rows = cohort$rows[scored])
  found <- mixture_people(fit$model, mixture_arrays(fit$model, histories), fit$point, execution(1))
  if (anyNA(found$posterior)) stop_input("{.arg newdata} holds numbers too large to work with.")
  for (name in names(found)) people[[name]][seen, ] <- found[[name]]
  people
}

#' One class's columns of a matrix that holds the classes side by side
#' @param values The matrix.
#' @param class The class's number.
#' @param classes The number of classes.
#' @noRd
class_columns <- function(values, class, classes) {
  width <- ncol(values) / classes
  values[, (class - 1) * width + seq_len(width), drop = FALSE]
}

#' The matrix that turns working random effects into the user's
#' @param model A model.
#' @noRd
effects_to_user <- function(model) {
  effects <- seq_len(model$shape$effects)
  model$scaling$outcome * model$scaling$span_inverse[effects, effects, drop = FALSE]
}
