#' Estimated marginal means of a growth mixture
#'
#' With the emmeans package, a fit with several classes has a further factor, `class` (or `class.1`
#' if the formula has a column of that name). As with any factor, emmeans averages over it with
#' equal weights. For the mean of the population, ask for `"proportional"` weights, which take the
#' classes' shares as known and follow any sampling weights. Those are the whole cohort's shares at
#' entry, whatever the `membership` covariates or later events, so for the mean of a subgroup use
#' [predict.growth_mixture()].
#'
#' A fit of several outcomes has the factor `outcome` too. Name it in every call, as in
#' `~ class | outcome`, or emmeans will average over different tests.
#'
#' Means of a score that is not Gaussian are in its own points, and average over the random effects.
#' Give `scale = "latent"` for the latent scale, which a `vcov.` needs. emmeans makes symmetric
#' limits, which can pass the end of the scale; those of [predict.growth_mixture()] cannot.
#'
#' A number that is a function of time, such as a square that was computed beforehand, follows time.
#' A `vcov.` must have the rows of [vcov()], or those of [fixef()].
#'
#' @examplesIf rlang::is_installed("emmeans")
#' fit <- growth_mixture(cognition ~ time + educ, simulated_autopsy, "id", 2, random = ~time)
#' emmeans::emmeans(fit, ~ class | time, at = list(time = c(0, 5)))
#' pairs(emmeans::emtrends(fit, ~class, var = "time"))
#' @family growth mixtures
#' @concept mixture
#' @name growth_mixture_emmeans
NULL

# nolint start: object_name_linter. These are methods of emmeans's generics.

#' The predictors on the rows used, for emmeans
#' @noRd
#' @exportS3Method emmeans::recover_data
recover_data.growth_mixture <- function(object, data = NULL, ...) {
  object <- check_people(check_fit(object))
  cohort <- object$cohort
  part <- cohort$blueprint$parts$fixed
  columns <- lapply(fitted_columns(object, list(part)), function(x) {
    if (is_categorical(x)) as_category(x) else as.double(x)
  })
  weights <- if (is.null(data)) cohort$values$weights[cohort$person]
  data <- data %||% list2DF(columns, length(cohort$rows))
  terms <- part$terms
  environment(terms) <- part$env
  call <- call("growth_mixture", object$arguments$formula)
  axis <- cohort$blueprint$time
  # An indicator stays in the grid, where it can be compared.
  is_graded <- function(name) is.numeric(columns[[name]]) && length(unique(columns[[name]])) > 2
  following <- if (isTRUE(axis$column %in% part$columns)) Filter(is_graded, following_columns(axis))
  # emmeans evaluates these on a grid that lacks them, though only emm_basis() uses their values.
  stand_ins <- sapply(as.character(following), function(x) as.name(axis$column), simplify = FALSE)
  variables <- as.call(c(as.name("list"), unname(part$variables)))
  attr(terms, "predvars") <- do.call(substitute, list(variables, stand_ins))
  constants <- c(setdiff(all.vars(terms), part$columns), following)
  table <- emmeans::recover_data(call, terms, NULL, data = data, params = constants)
  # This is where `pwts` goes, which emmeans has only since version 1.8.6.
  table[["(weights)"]] <- weights
  table
}

#' Whether a reference grid says which level of `residual_by` each of its rows has
#' @noRd
has_levels <- function(object, grid) {
  by <- object$arguments$residual_by
  isTRUE(by %in% names(grid)) && all(grid[[by]] %in% object$model$labels$level)
}

#' The linear functions of the fixed effects on a reference grid, class after class
#' @noRd
#' @exportS3Method emmeans::emm_basis
emm_basis.growth_mixture <- function(object, trms, xlev, grid, vcov. = stats::vcov, scale = "score",
                                     ...) {
  object <- check_fit(object)
  blueprint <- object$cohort$blueprint
  mapped <- on_score_scale(object, scale) && has_latent_scale(object$model$families)
  needed <- c("fixed", if (mapped) variance_parts(object))
  rows <- read_newdata(blueprint, grid[names(grid) != blueprint$id], needed, need_id = FALSE)
  rows <- add_levels(object, rows, grid, all(mapped, has_levels(object, grid)))
  factors <-
    list(outcome = names(object$model$families), class = seq_len(object$model$shape$classes))
  names(factors) <- utils::tail(make.unique(c(names(grid), names(factors))), 2)
  misc <- if (any(lengths(factors) > 1)) {
    list(
      ylevs = factors[lengths(factors) > 1], postGridHook = weigh_classes,
      class_shares = class_sizes(object)$share
    )
  }
  basis <- if (mapped || object$model$outcomes == "common") {
    check_idle("vcov.", if (mapped) "unless `scale = \"latent\"`" else "on a common process")
    compute <- function(fit) {
      c(do.call(rbind, map_outcomes(fit, function(view) {
        in_points <- mapped && is_latent(fit$model$families)[viewed_outcome(view)]
        to_data_rows(rows, if (in_points) class_scores(view, rows) else class_means(view, rows))
      })))
    }
    slopes <- estimate_slopes(object, compute)
    list(X = diag(nrow(slopes)), bhat = compute(object), V = tcrossprod(slopes))
  } else {
    design <- to_data_rows(rows, rows$values$fixed)
    estimates <- fixef(object)
    functions <- lapply(factors[[2]], function(k) {
      do.call(rbind, map_outcomes(object, function(view) {
        placed <- matrix(0, nrow(design), length(estimates))
        colnames(placed) <- names(estimates)
        placed[, fixed_positions(view, k)] <- design
        placed
      }))
    })
    covariance <- if (is.function(vcov.)) vcov.(object) else vcov.
    list(
      X = do.call(rbind, functions), bhat = unname(estimates),
      V = check_covariance(covariance, object, names(estimates))
    )
  }
  c(basis, list(
    nbasis = matrix(NA), dffun = function(k, dfargs) dfargs$df,
    dfargs = list(df = design_df(object)), misc = as.list(misc)
  ))
}

# nolint end

#' Make a reference grid's proportional weights follow the classes' shares
#' @param object An `emmGrid`, whose last factor is the class.
#' @noRd
weigh_classes <- function(object, ...) {
  shares <- object@misc$class_shares
  object@grid$.wgt. <- object@grid$.wgt. * rep(shares, each = nrow(object@grid) / length(shares))
  object
}
