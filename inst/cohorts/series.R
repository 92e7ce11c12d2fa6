# Real series of ordered states, from the packages msm, lcmm and survival. Each has the columns
# `id`, `time` and either `state` or three items. Two also have an `exit` and an `event`.

real_series <- local({
  series <- function(id, time, state, ...) stats::na.omit(data.frame(id, time, state, ...))
  cav <- with(msm::cav, series(
    PTNUM, years, state, exit = stats::ave(years, PTNUM, FUN = max),
    event = stats::ave(state == 4, PTNUM, FUN = any)
  ))
  paquid <- lcmm::paquid
  mmse <- with(paquid, series(
    ID, age, 4 - findInterval(MMSE, c(24, 27, 29)), exit = agedem, event = dem == 1
  ))
  liver <- transform(survival::pbcseq, time = day / 365.25)
  list(
    cav = cav[cav$state < 4, ], dependency = with(paquid, series(ID, age, HIER)),
    mmse = mmse[mmse$time <= mmse$exit, ], stage = with(liver, series(id, time, stage)),
    edema = with(liver, series(id, time, 2 * edema)),
    signs = liver[c("id", "time", "ascites", "hepato", "spiders")]
  )
})

fit_series <- function(data, ...) {
  formula <- if (is.null(data$state)) cbind(ascites, hepato, spiders) ~ time else state ~ time
  survival <- if (!is.null(data$exit)) ~ Surv(exit, event)
  origin <- if (!is.null(survival) && min(data$time) > 60) 65 else 0
  suppressMessages(
    cogtraj::mixed_membership(formula, data, "id", survival = survival, origin = origin, ...)
  )
}
