# A replicate may outlive the real person, or stay well for longer, so it needs the visits that the
# real person would have had. Those are borrowed from people who were followed further, which is how
# the Kaplan-Meier estimator treats censoring.

#' Pass from each person who was cut short to somebody who was followed further, until one was not
#' @param extent How far everybody was followed. Of equals, those not cut short count as further.
#' @param cut_short Whether an event ended that.
#' @return A list with an element per step: the `people` who take it, `from` whom and `to` whom.
#' @noRd
draw_donors <- function(extent, cut_short) {
  rank <- 2 * match(extent, sort(unique(extent))) + !cut_short
  ordered <- order(rank)
  behind <- findInterval(rank, rank[ordered])
  steps <- list()
  people <- from <- which(cut_short)
  while (length(people) > 0) {
    choices <- length(extent) - behind[from]
    to <- ordered[behind[from] + ceiling(stats::runif(length(from)) * choices)]
    steps <- c(steps, list(lapply(list(people = people, from = from, to = to), `[`, choices > 0)))
    people <- people[choices > 0 & cut_short[to]]
    from <- to[choices > 0 & cut_short[to]]
  }
  steps
}

#' When follow-up would have ended for each person, had no event ended it
#' @param cohort A fit's cohort.
#' @noRd
draw_follow_up_ends <- function(cohort) {
  values <- cohort$values
  span <- values$exit - values$entry
  end <- values$exit
  for (step in draw_donors(span, values$status > 0)) {
    end[step$people] <- pmax(end[step$people], values$entry[step$people] + span[step$to])
  }
  end
}

#' Whose visits were ended by an event, and not by the study or by dropping out
#' @inheritParams draw_follow_up_ends
#' @noRd
visits_cut_short <- function(cohort) {
  values <- cohort$values
  last <- last_visits(cohort)
  waits <- diff(values$time)[-last]
  if (is.null(values$status) || length(waits) == 0) {
    return(logical(length(last)))
  }
  (visits_end(cohort) - values$time[last] <= stats::quantile(waits, 0.95)) %in% TRUE
}

#' @describeIn visits_cut_short The time after which an event allows no visit, or `Inf`.
#' @noRd
visits_end <- function(cohort) {
  values <- cohort$values
  drops <- cohort$blueprint$follow_up$drops
  end <- ifelse(exits_by_death(cohort) | (drops & values$status > 0), values$exit, Inf)
  pmin(end, if (drops) values$first_ill %||% Inf else Inf, na.rm = TRUE)
}

#' Everybody's real visits, and those that they would have had
#' @inheritParams draw_follow_up_ends
#' @param stopped Whose visits were ended by what they showed.
#' @return A list. `source` is the cohort's row that each visit copies, and `time` its time; they go
#'   person by person. `end` is when each person's follow-up would end.
#' @noRd
draw_schedule <- function(cohort, stopped = FALSE) {
  last <- last_visits(cohort)
  time <- cohort$values$time
  source <- seq_along(time)
  latest <- time[last]
  for (step in draw_donors(cohort$visits, stopped | visits_cut_short(cohort))) {
    more <- cohort$visits[step$to] - cohort$visits[step$from]
    joint <- last[step$to] - more
    shift <- latest[step$people] - time[joint]
    source <- c(source, rep(last[step$people], more))
    time <- c(time, time[sequence(more, joint + 1L)] + rep(shift, more))
    latest[step$people] <- time[last[step$to]] + shift
  }
  end <- if (is.null(cohort$values$exit)) rep(Inf, length(last)) else draw_follow_up_ends(cohort)
  kept <- which(seq_along(time) <= max(last) | !is_later(time, end[cohort$person[source]]))
  kept <- kept[order(source[kept], time[kept])]
  list(source = source[kept], time = time[kept], end = end)
}
