#' The look that all plots share
#' @noRd
theme_cogtraj <- function() {
  ggplot2::theme_bw() + ggplot2::theme(
    panel.grid.minor = ggplot2::element_blank(),
    panel.spacing = ggplot2::unit(0.9, "lines"),
    strip.background = ggplot2::element_rect(fill = "grey95"),
    legend.position = "bottom",
    legend.key.width = ggplot2::unit(2, "lines")
  )
}

#' Check a plot's type, and say which arguments it has no use for
#' @param type The user's argument.
#' @param uses For each type, the names of the arguments that it reads.
#' @noRd
idle_plot_arguments <- function(type, uses) {
  setdiff(unlist(uses), uses[[check_choice(type, names(uses))]])
}

#' Colours that colour-blind readers can tell apart (Okabe and Ito's)
#'
#' Black comes last, since plots draw the overall curve in it.
#'
#' @param count How many. They repeat after eight.
#' @noRd
group_colours <- function(count) {
  colours <- c(
    "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#999999", "#000000"
  )
  rep_len(colours, count)
}

#' Scales that tell groups apart by line type and shape as well as colour, so that they work in grey
#' @param count The number of groups.
#' @param name The legend's title.
#' @noRd
scale_groups <- function(count, name = NULL) {
  lines <- c("solid", "42", "12", "4212", "82", "2282", "22")
  list(
    ggplot2::scale_colour_manual(name, values = group_colours(count)),
    ggplot2::scale_fill_manual(name, values = group_colours(count)),
    ggplot2::scale_linetype_manual(name, values = rep_len(lines, count)),
    ggplot2::scale_shape_manual(name, values = rep_len(c(16, 17, 15, 3, 4, 1, 2), count))
  )
}

#' The positions of the people whom a plot is to show
#' @param cohort A cohort.
#' @param id The user's argument.
#' @param all Whether everybody is the default.
#' @param what The plot, as the subject of a sentence.
#' @noRd
chosen_people <- function(cohort, id, all, what) {
  ids <- format_ids(cohort$ids)
  if (is.null(id) && !all) {
    stop_input("{what} needs {.arg newdata}, or the ids of people in the fit.")
  }
  wanted <- if (is.null(id)) ids[cohort$id_order] else unique(format_ids(id))
  if (length(wanted) == 0 || !all(wanted %in% ids)) {
    stop_input("There are no visits for {.arg id} {.val {setdiff(wanted, ids)}}.")
  }
  check_limit(length(wanted), 12, "people in one plot")
  match(wanted, ids)
}
