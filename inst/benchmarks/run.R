# Reruns the benchmarks and prints the table of ratios.
#
#   Rscript inst/benchmarks/run.R [script[:row] ...]
#
# With `:row`, only the rows whose names hold that text are run, as in "pace:against TMB".
#
# A script is a model, such as "mixture"; its other sizes and shapes, such as "mixture-width";
# "families", for scores that are not normal; "events"; "outcomes", for several at once; "pace",
# for the progression model's extensions; "combined", for those extensions together and at other
# sizes; "lanes", for narrower vector instructions; or "ceiling", for the most that a second thread
# can gain on this machine. Needs the installed package and the peers: tools/benchmark.R installs
# them and runs this.

models <- c("mixture", "progression", "membership")
scripts <- commandArgs(trailingOnly = TRUE)
if (length(scripts) == 0) {
  extensions <- c("families", "events", "outcomes", "pace", "combined", "lanes")
  scripts <- c("ceiling", models, extensions, paste0(models, "-width"))
}

for (script in scripts) {
  options(cogtraj.benchmark_row = sub("^[^:]*:?", "", script))
  file <- paste0(sub(":.*", "", script), ".R")
  source(system.file("benchmarks", file, package = "cogtraj", mustWork = TRUE))
}

options(knitr.kable.NA = "")
figures <- getOption("cogtraj.benchmarks")
if (is.null(figures)) stop("No row has such a name.", call. = FALSE)
figures$value <- vapply(figures$value, format, character(1), big.mark = ",", scientific = FALSE)
print(knitr::kable(figures))

peers <- c("lme4", "lcmm", "flexmix", "OpenMx", "covBM", "TMB", "rjags", "SmoothHazard")
peers <- c(peers, "nlme", "saemix", "segmented", "nlive")
peers <- Filter(isNamespaceLoaded, peers)
cat("\n", R.version.string, "\n", sep = "")
cat(paste(peers, vapply(peers, getNamespaceVersion, character(1))), sep = ", ", fill = TRUE)
