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

#' When follow-up would have ended for each person, had they not died
#' @inheritParams stops_at_end
#' @noRd
draw_follow_up_ends <- function(cohort) {
  values <- cohort$values
  span <- values$exit - values$entry
  end <- values$exit
  for (step in draw_donors(span, values$died == 1)) {
    end[step$people] <- pmax(end[step$people], values$entry[step$people] + span[step$to])
  }
  end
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
  last <- last_visits(cohort)
  time <- cohort$values$time
  source <- seq_along(time)
  latest <- time[last]
  for (step in draw_donors(cohort$visits, visits_cut_short(cohort, stop_state))) {
    more <- cohort$visits[step$to] - cohort$visits[step$from]
    joint <- last[step$to] - more
    shift <- latest[step$people] - time[joint]
    source <- c(source, rep(last[step$people], more))
    time <- c(time, time[sequence(more, joint + 1L)] + rep(shift, more))
    latest[step$people] <- time[last[step$to]] + shift
  }
  end <- if (is.null(cohort$values$died)) rep(Inf, length(last)) else draw_follow_up_ends(cohort)
  kept <- which(!is_later(time, end[cohort$person[source]]))
  kept <- kept[order(source[kept], time[kept])]
  list(source = source[kept], time = time[kept], end = end)
}
