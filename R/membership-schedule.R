# A replicate may outlive the real person, or stay well for longer, so it needs the visits that the
# real person would have had. Those are borrowed from people who were followed further, which is how
# the Kaplan-Meier estimator treats censoring.

#' Whether the cohort's visits stop at the end state
#' @param cohort A fit's cohort.
#' @param end_state The end state's number.
#' @noRd
stops_at_end <- function(cohort, end_state) {
  ended <- which(as.integer(cohort$values$outcome) == end_state)
  first <- ended[!duplicated(cohort$person[ended])]
  mean(first != last_visits(cohort)[cohort$person[first]]) <= 0.05
}

#' For each of `people`, somebody who was followed further, or as far without being cut short
#' @param people Indices.
#' @param reach How far everybody was followed.
#' @param cut_short Whether an event ended that.
#' @return Indices, with `NA` where there is nobody.
#' @noRd
draw_successors <- function(people, reach, cut_short) {
  rank <- 2 * match(reach, sort(unique(reach))) + !cut_short
  ordered <- order(rank)
  behind <- findInterval(rank[people], rank[ordered])
  choices <- length(reach) - behind
  ordered[ifelse(choices > 0, behind + ceiling(stats::runif(length(people)) * choices), NA)]
}

#' When follow-up would have ended for each person, had they not died
#' @inheritParams stops_at_end
#' @noRd
draw_follow_up_ends <- function(cohort) {
  values <- cohort$values
  reach <- values$exit - values$entry
  donor <- seq_along(reach)
  open <- which(values$died == 1)
  while (length(open) > 0) {
    successor <- draw_successors(donor[open], reach, values$died == 1)
    open <- open[!is.na(successor)]
    donor[open] <- successor[!is.na(successor)]
    open <- open[values$died[donor[open]] == 1]
  }
  pmax(values$exit, values$entry + reach[donor] * (donor != seq_along(reach)))
}

#' Whose visits were ended by the end state or by death, and not by the study or by dropping out
#' @inheritParams stops_at_end
#' @param stop_state The state that ends visits, or 0.
#' @noRd
visits_cut_short <- function(cohort, stop_state) {
  values <- cohort$values
  last <- last_visits(cohort)
  cut_short <- as.integer(values$outcome)[last] == stop_state
  waits <- diff(values$time)[-last]
  if (is.null(values$died) || length(waits) == 0) {
    return(cut_short)
  }
  cut_short | (values$died == 1 & values$exit - values$time[last] <= stats::quantile(waits, 0.95))
}

#' Everybody's real visits, and those that they would have had
#' @inheritParams visits_cut_short
#' @return A list. `source` is the cohort's row that each visit copies, and `time` its time; they go
#'   person by person. `end` is when each person's follow-up would end.
#' @noRd
draw_schedule <- function(cohort, stop_state) {
  cut_short <- visits_cut_short(cohort, stop_state)
  last <- last_visits(cohort)
  times <- cohort$values$time
  added <- list(list(source = seq_along(times), time = times))
  latest <- times[last]
  donor <- seq_along(last)
  open <- which(cut_short)
  while (length(open) > 0) {
    successor <- draw_successors(donor[open], cohort$visits, cut_short)
    open <- open[!is.na(successor)]
    successor <- successor[!is.na(successor)]
    more <- cohort$visits[successor] - cohort$visits[donor[open]]
    joint <- last[successor] - more
    shift <- latest[open] - times[joint]
    added <- c(added, list(list(
      source = rep(last[open], more), time = times[sequence(more, joint + 1L)] + rep(shift, more)
    )))
    latest[open] <- times[last[successor]] + shift
    donor[open] <- successor
    open <- open[cut_short[successor]]
  }
  source <- unlist(lapply(added, `[[`, "source"))
  time <- unlist(lapply(added, `[[`, "time"))
  end <- if (is.null(cohort$values$died)) rep(Inf, length(last)) else draw_follow_up_ends(cohort)
  kept <- which(!is_later(time, end[cohort$person[source]]))
  kept <- kept[order(source[kept], time[kept])]
  list(source = source[kept], time = time[kept], end = end)
}
