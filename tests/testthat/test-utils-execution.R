for_each_model("one seed gives one result on any threads", function(case, fit) {
  skip_on_cran()
  for (threads in c(1, 2, 8)) {
    expect_identical(published(case$fit(case$data, threads = threads)), published(fit))
  }
})

for_each_model("a forked child gives the same result", function(case, fit) {
  skip_on_os("windows")
  fits <- parallel::mclapply(1:2, function(i) case$fit(case$data, threads = 2), mc.cores = 2)
  for (other in fits) expect_identical(published(other), published(fit))
})

test_that("a socket cluster gives the same results as threads", {
  skip_on_cran()
  skip_if_not_installed("future.apply")
  run_all <- function() {
    fits <- lapply(model_cases, function(case) case$fit(case$data))
    lapply(fits, published)
  }
  threaded <- run_all()
  previous <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(previous))
  workers <- spread_tasks(5, function(indices, threads) lapply(indices, c, Sys.getpid()), 2)
  expect_equal(vapply(workers, `[`, numeric(1), 1), 1:5)
  expect_length(setdiff(vapply(workers, `[`, numeric(1), 2), Sys.getpid()), 2)
  expect_identical(run_all(), threaded)

  withr::local_options(cogtraj.memory_gb = 123)
  expect_equal(spread_tasks(2, function(indices, threads) list(memory_limit()), 2), list(123, 123))
})

test_that("an interrupt reaches R, and the next fit works", {
  skip_on_cran()
  skip_on_os("windows")
  skip_if_not_installed("callr")
  case <- model_cases$progression
  fit <- case$fit(case$data)
  result <- callr::r(args = list(fit), package = "cogtraj", timeout = 120, function(fit) {
    interrupt <- function(done) tools::pskill(Sys.getpid(), tools::SIGINT)
    ending <- tryCatch(
      core_draw(100, .Machine$integer.max, 100, 1, list(threads = 2L, report = interrupt)),
      interrupt = function(condition) "interrupted"
    )
    list(ending, update(fit))
  })
  expect_equal(result[[1]], "interrupted")
  expect_identical(published(result[[2]]), published(fit))
})

test_that("a job gets as many threads as it asks for", {
  skip_on_cran()
  for (threads in c(2, 3, 6)) expect_equal(core_count_threads(threads, execution(threads)), threads)
})
