# What the benchmark scripts share. Each script sources this file, and then calls record() once per
# figure. run.R runs them all. Time only an installed package, on a machine that is otherwise idle.

library(cogtraj)

# Defines the function that draws a model's simulated cohort.
source_cohort <- function(model) {
  source(system.file("cohorts", paste0(model, ".R"), package = "cogtraj", mustWork = TRUE))
}

# Wall-clock seconds for one call of `job`, with its result as the attribute "result".
seconds_once <- function(job) {
  start <- Sys.time()
  result <- job()
  structure(as.double(Sys.time() - start, units = "secs"), result = result)
}

# The median of `repeats` calls. A first call that loads code is left out.
seconds <- function(job, repeats = 5) {
  job()
  median(replicate(repeats, as.vector(seconds_once(job))))
}

# How many times longer `slow` takes than `fast`. They alternate, so that noise hits both alike.
time_ratio <- function(slow, fast, repeats = 5) {
  fast()
  median(replicate(repeats, as.vector(seconds_once(slow) / seconds_once(fast))))
}

# The yardstick: lme4's fit of the growth mixture paper's one-class model to 876 people.
lme4_seconds <- function() {
  model <- cognition ~ (time + I(time^2)) *
    (age + male + educ + tangles + infarcts + lewy + sclerosis) + (time | id)
  seconds(function() suppressWarnings(lme4::lmer(model, cogtraj::simulated_autopsy, REML = FALSE)))
}

# Whether a row is to be run. What only some rows need is made with delayedAssign().
is_wanted <- function(job) {
  grepl(getOption("cogtraj.benchmark_row", ""), job, fixed = TRUE)
}

# Prints one figure and adds it to the table. `must` and `aim` are floors, or ceilings if
# `at_most`. `detail` holds the raw timings and anything else needed to read the figure.
record <- function(job, value, unit, must = NA, aim = NA, at_most = FALSE, detail = "") {
  if (!is_wanted(job)) {
    return(invisible())
  }
  meets <- function(target) if (at_most) value <= target else value >= target
  verdict <- if (isTRUE(meets(aim))) "aim" else c("MISSED", "must")[meets(must) + 1]
  row <- data.frame(job, value = signif(as.vector(value), 3), unit, must, aim, verdict, detail)
  cat(sprintf("%s: %s %s [%s] %s\n", job, row$value, unit, verdict, detail))
  options(cogtraj.benchmarks = rbind(getOption("cogtraj.benchmarks"), row))
}

delayedAssign("yardstick", lme4_seconds())

# nolint start: object_usage_linter. lintr does not follow delayedAssign().
record_in_lme4_fits <- function(job, time, must, aim = NA) {
  record(
    job, time / yardstick, "lme4 fits", must, aim, TRUE,
    sprintf("%.2f s on two threads; lme4 %.3f s", time, yardstick)
  )
}
# nolint end

# Records how many times as long one call of `peer` takes as `ours`. `describe` is a function of the
# peer's result and of ours. It returns a function that gives the peer's result.
against <- function(job, peer, ours, must, aim, describe = maxima) {
  delayedAssign("own", seconds(function() suppressMessages(ours()), 11))
  delayedAssign("theirs", seconds_once(peer))
  record(job, theirs / own, "x", must, aim, detail = sprintf(
    "%.3g s against %.3g s; %s", theirs, own,
    describe(attr(theirs, "result"), suppressMessages(ours()))
  ))
  invisible(function() attr(theirs, "result"))
}

maxima <- function(theirs, ours) {
  sprintf("maxima %.3f and %.3f", c(theirs$loglik, theirs$logLik)[1], logLik(ours))
}

# Megabytes of resident memory in a fresh R process that evaluates `fit`, a quoted call that uses
# `cohort`: the `peak`, and how much of that the fit `added`. Linux only.
memory_mb <- function(cohort, fit) {
  file <- tempfile(fileext = ".rds")
  on.exit(unlink(file))
  saveRDS(cohort, file, compress = FALSE)
  callr::r(args = list(file, deparse(fit)), function(file, fit) {
    library(cogtraj)
    resident <- function(field) {
      line <- grep(field, readLines("/proc/self/status"), value = TRUE)
      as.numeric(gsub("\\D", "", line)) / 1024
    }
    cohort <- readRDS(file)
    before <- resident("VmRSS")
    suppressWarnings(eval(str2expression(fit), list(cohort = cohort)))
    c(peak = resident("VmHWM"), added = resident("VmHWM") - before)
  })
}

# The figures that every fitter reports.
#   draw:   a function of the number of people that returns a cohort
#   people: the paper's size
#   fit:    a quoted call that uses `cohort` and `threads`
#   short:  the same, cut down to the least work that still reaches the peak of memory
record_scaling <- function(model, draw, people, fit, short = fit, repeats = 21) {
  job <- function(cohort, threads) {
    force(cohort)
    function() suppressWarnings(eval(fit, list(cohort = cohort, threads = threads), globalenv()))
  }
  on_two <- function(call) do.call(substitute, list(call, list(threads = 2)))
  small <- draw(people)
  large <- draw(10 * people)
  label <- function(text) paste0(model, ": ", text)

  fewer <- ceiling(repeats / 2)
  record(
    label("two threads against one"),
    time_ratio(job(small, 1), job(small, 2), repeats), "x", 1.7, 1.9
  )
  record(
    label("two threads against one, ten times the people"),
    time_ratio(job(large, 1), job(large, 2), fewer), "x", 1.7, 1.9
  )
  record(
    label("time for ten times the people"), time_ratio(job(large, 2), job(small, 2), fewer), "x",
    12, 10, TRUE
  )
  record(
    label("memory added by a paper-sized fit"), memory_mb(small, on_two(fit))[["added"]], "MB", 300,
    at_most = TRUE
  )
  record(
    label("peak memory for 350,000 people"),
    memory_mb(draw(350000), on_two(short))[["peak"]] / 1024, "GB", 4, 2, TRUE
  )
}
