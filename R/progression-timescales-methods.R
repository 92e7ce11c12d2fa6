#' @export
display.timescale_comparison <- function(x, ...) { # nolint: object_name_linter.
  check_dots(...)
  title <- "A curve per group in study time, against one curve in disease time"
  if (is.null(attr(x, "details")) || nrow(x) == 0) {
    return(list(titled_rows(title, x, NULL, digits = 6)))
  }
  pair <- function(first, second) as.vector(rbind(first, second))
  criteria <- lapply(rlang::set_names(c("df", "logLik", "AIC", "BIC")), function(name) {
    pair(x[[paste0(name, "_study")]], x[[paste0(name, "_disease")]])
  })
  lower <- pair(x$BIC_study < x$BIC_disease, x$BIC_disease < x$BIC_study)
  rows <- data.frame(
    Measure = pair(x$variable, ""), Visits = pair(x$visits, ""), Time = names(timescales), criteria,
    best = ifelse(lower, "<- lower BIC", "")
  )
  list(titled_rows(title, rows, c(df = "Parameters", best = ""), c(logLik = 1, AIC = 1, BIC = 1)))
}

#' @rdname compare_timescales
#' @export
plot.timescale_comparison <- function(x, people = 150, ...) {
  check_dots(...)
  details <- recall(attr(x, "details"))[x$variable]
  if (length(details) == 0) {
    stop_input(c(
      "{.arg x} no longer has people's measures, which go when it is saved or loses a column.",
      i = "Run {.fn compare_timescales} again, and plot its result."
    ))
  }
  gather <- function(build) {
    do.call(rbind, lapply(names(details), function(name) {
      data.frame(build(details[[name]]), measure = factor(name, names(details)))
    }))
  }
  paths <- gather(function(one) on_both_timescales(one$visits, check_count(people)))
  curves <- lapply(rlang::set_names(names(timescales)), function(scale) {
    gather(function(one) data.frame(one$curves[[scale]], scale = timescale_factor(scale)))
  })
  plot_timescales(paths, curves$disease, attr(x, "group")) + ggplot2::geom_line(
    ggplot2::aes(colour = .data$group, linetype = .data$group), curves$study,
    linewidth = 1
  )
}
