#' The map from each outcome's scores to the latent scale, with its confidence band
#' @param fit A checked likelihood fit.
#' @param level The band's coverage.
#' @noRd
plot_link <- function(fit, level = 0.95) {
  families <- fit$model$families
  shown <- which(is_latent(families))
  if (length(shown) == 0) stop_input("A Gaussian score has no link to draw.")
  points <- do.call(rbind, lapply(shown, function(k) {
    family <- families[[k]]
    ends <- c(family$lower, family$upper)
    ends[!is.finite(ends)] <- (family$centre + c(-3, 3) * family$sd)[!is.finite(ends)]
    values <- family$values
    discrete <- length(values) > 0
    scores <- if (discrete) values[-1] else seq(ends[1], ends[2], length.out = 200)
    # A threshold is the lower limit of the score above it, and a bound its one finite limit.
    latent <- function(x) {
      limits <- latent_limits(x, scores, k)
      ifelse(limits[, 1] < -1e29, limits[, 2], limits[, 1])
    }
    reach <- interval_reach(fit, level) * estimate_errors(fit, latent)
    data.frame(
      outcome = factor(names(families)[k], names(families)), latent = latent(fit), reach, discrete,
      score = if (discrete) scores - diff(values) / 2 else scores
    )
  }))
  points$lower <- points$latent - points$reach
  points$upper <- points$latent + points$reach
  band <- ggplot2::aes(ymin = .data$lower, ymax = .data$upper)
  several <- points[duplicated(points$outcome) | duplicated(points$outcome, fromLast = TRUE), ]
  ggplot2::ggplot(points, ggplot2::aes(.data$score, .data$latent)) +
    ggplot2::geom_ribbon(band, several[!is.na(several$reach), ], alpha = 0.2) +
    ggplot2::geom_line(data = several) +
    ggplot2::geom_point(data = points[points$discrete, ], size = 1) +
    ggplot2::facet_wrap("outcome", scales = "free") +
    ggplot2::labs(
      x = "Score", y = "Latent scale",
      caption = paste0(
        if (any(points$discrete)) "Points are the thresholds between scores. ",
        "Where the line is steep, one point stands for more."
      )
    ) +
    theme_cogtraj()
}
