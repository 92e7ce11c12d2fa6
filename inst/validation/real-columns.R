# How often are real measurements refused as codes or slips? Each numeric column of the example data
# in these packages is read as an outcome.

packages <- c(
  "boot", "datasets", "JM", "lcmm", "lme4", "MASS", "mice", "msm", "nlme", "survey", "survival"
)

example_tables <- function(package) {
  found <- new.env()
  sets <- unique(sub(".*\\((.*)\\)", "\\1", data(package = package)$results[, "Item"]))
  suppressWarnings(do.call(data, list(list = sets, package = package, envir = found)))
  Filter(function(x) is.data.frame(x) && nrow(x) >= 30, as.list(found, sorted = TRUE))
}

# The reason, if these values are refused for standing apart.
refusal <- function(values) {
  visits <- data.frame(id = seq_along(values), values)
  reason <- tryCatch(cogtraj_error = conditionMessage, {
    suppressMessages(cogtraj::growth_mixture(values ~ 1, visits, "id", classes = 1, random = ~0))
    ""
  })
  if (grepl("accept_data", reason)) gsub("\\s+", " ", reason) else ""
}

is_measured <- function(x) is.numeric(x) && is.null(dim(x)) && !all(is.na(x))
reasons <- unlist(lapply(setNames(nm = packages), function(package) {
  lapply(example_tables(package), function(table) {
    vapply(Filter(is_measured, as.list(table)), refusal, character(1))
  })
}))
cat(sprintf("%d of %d columns were refused.\n", sum(reasons != ""), length(reasons)))
print(as.list(reasons[reasons != ""]))
