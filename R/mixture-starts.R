#' Starting values as a named vector
#' @param start `NULL`, a fit or named numbers. A fit's values are marked, since it may well have
#'   parameters that the new model lacks.
#' @noRd
check_start <- function(start) {
  if (is.null(start)) {
    return(NULL)
  }
  if (inherits(start, "growth_mixture")) {
    return(structure(stats::coef(start), from_fit = TRUE))
  }
  if (!is.numeric(start) || !rlang::is_dictionaryish(start) || !all(is.finite(start))) {
    stop_input("{.arg start} must be a growth mixture, or finite numbers named as by {.fn coef}.")
  }
  start
}

#' Turn starting values into a point
#'
#' A parameter that is not named takes the value of its unprefixed name, or else that of the
#' one-class fit.
#'
#' @param start The result of `check_start()`.
#' @param model A model.
#' @param one_class The point of the one-class fit.
#' @return A list: the `point`, and its number of `classes`, which may be below the model's.
#' @noRd
start_point <- function(start, model, one_class) {
  prefixed <- grep("^class[0-9]+:", names(start), value = TRUE)
  classes <- max(1, as.numeric(sub("^class([0-9]+):.*", "\\1", prefixed)))
  if (classes > model$shape$classes) {
    stop_input("{.arg start} has {classes} classes, and the model only {model$shape$classes}.")
  }
  if (classes == 1) names(start) <- sub("^class1:", "", names(start))
  single <- with_classes(model, 1)
  fallback <- rlang::set_names(mixture_to_estimates(single, one_class), single$table$term)
  # A covariance from another fit might be too large for this one's variances.
  if (!is.null(attr(start, "from_fit"))) {
    fallback[single$table$block == "covariance" & single$table$link == "identity"] <- 0
  }
  model <- with_classes(model, classes)
  table <- model$table
  unknown <- setdiff(names(start), c(table$name, table$term))
  if (length(unknown) > 0 && is.null(attr(start, "from_fit"))) {
    stop_input(c(
      "{.arg start} names {.val {unknown}}, which the model does not have.",
      i = "Its parameters are {.val {table$name[table$reported]}}."
    ))
  }

  known <- c(start, fallback)
  values <- as.double(known[ifelse(table$name %in% names(start), table$name, table$term)])
  # Only log ratios between classes can be left, and zero makes the classes alike.
  values[is.na(values)] <- 0
  point <- mixture_to_point(model, values)
  if (any(values[table$link == "log"] < 0) || !all(is.finite(point))) {
    stop_input("{.arg start} has a negative variance, or a covariance too large for its variances.")
  }
  list(point = point, classes = classes)
}
