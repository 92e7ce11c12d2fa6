process <- new.env(parent = emptyenv())

.onLoad <- function(libname, pkgname) {
  process$id <- Sys.getpid()
}

#' How C++ should run a job
#'
#' @param threads A checked thread count.
#' @param label Fixed text for the progress bar, which appears only if the job lasts.
#' @param total The sum of the job's calls to `advance()`, or `NA` if it is not known.
#' @param frame The environment whose exit closes the bar.
#' @return The list that `run_job()` takes in C++.
#' @noRd
execution <- function(threads, label = "Working", total = NA, frame = parent.frame()) {
  # Forked workers already share the cores among them.
  forked <- Sys.getpid() != process$id
  report <- NULL
  if (rlang::is_interactive()) {
    force(frame)
    bar <- NULL
    report <- function(done) {
      bar <<- bar %||% cli::cli_progress_bar(label, total = total, current = FALSE, .envir = frame)
      # The bar closes itself on reaching its total, and a closed bar cannot be updated.
      cli::cli_progress_update(id = bar, set = min(done, total - 1, na.rm = TRUE), .envir = frame)
    }
  }
  list(threads = if (forked) 1L else as.integer(threads), report = report)
}

#' Run repeated fits on the user's future plan, or else on threads
#'
#' @param count The number of tasks.
#' @param run_batch A function of this package, called as `run_batch(indices, threads, ...)`, that
#'   returns a list with one element per index. A task's random numbers must depend on its index
#'   and a seed in `...` alone.
#' @param threads A checked thread count.
#' @param ... Passed to `run_batch`, and so sent to each worker.
#' @return A list with one element per task.
#' @noRd
spread_tasks <- function(count, run_batch, threads, ...) {
  workers <- if (isNamespaceLoaded("future")) min(future::nbrOfWorkers(), count) else 1
  if (workers <= 1) {
    return(run_batch(seq_len(count), threads, ...))
  }
  rlang::check_installed("future.apply", "to run fits on a future plan.")
  batches <- split(seq_len(count), seq_len(count) %% workers)
  results <- withr::with_preserve_seed(future.apply::future_lapply(
    batches, run_on_worker, run_batch, memory_limit(), ...,
    future.globals = FALSE, future.packages = "cogtraj"
  ))
  unlist(results, recursive = FALSE, use.names = FALSE)[order(unlist(batches))]
}

#' @describeIn spread_tasks One batch, under the memory limit of the process that sent it.
#' @noRd
run_on_worker <- function(indices, run_batch, memory_gb, ...) {
  withr::local_options(cogtraj.memory_gb = memory_gb)
  run_batch(indices, 1L, ...)
}

#' A function of the number of tasks done, for a loop in R
#' @inheritParams execution
#' @noRd
progress_reporter <- function(label, total, frame = parent.frame()) {
  execution(1, label, total, frame)$report %||% identity
}

#' The seed of a numbered task
#' @param seed The job's.
#' @param number The task's.
#' @noRd
task_seed <- function(seed, number) {
  (seed + 7919 * number) %% .Machine$integer.max
}
