test_that("chains that jump give each mode its share, as importance sampling does", {
  # Two profiles can pair the early and late states in two ways, and few people leave both
  # plausible.
  early <- rep(c(0, 0, 1, 1), c(6, 4, 4, 6))
  late <- rep(c(0, 1, 0, 1), c(6, 4, 4, 6))
  data <- data.frame(id = rep(1:20, each = 4), age = c(0, 0, 1, 1))
  data$diagnosis <- ifelse(data$age == 0, early[data$id], late[data$id])
  data <- accept_data(data, copies = TRUE)
  fit <- quietly(mixed_membership(
    diagnosis ~ age, data, "id", 2, seed = 1, persistence = FALSE, priors = membership_priors(2, 2)
  ))
  expect_true(fit$converged)

  inputs <- membership_inputs(fit$cohort, fit$arguments)
  settings <- replace(fit$settings, c("thin", "warm_up"), list(1L, 50L))
  first <- run_chains(inputs, settings, find_chain_starts(inputs, settings, 2L), 0L, 2L)
  starts <- jump_starts(first$whitened, first, inputs)
  jumped <- run_chains(inputs, settings, starts, 4L, 2L)$whitened

  prior <- withr::with_seed(1, draw_from_priors(inputs, 5e5))
  logs <- rowSums(membership_log_lik(inputs$model, inputs$data, prior, 9L, 1L, execution(2)))
  features <- function(x) rbind(abs(x[2, ] - x[5, ]) > 2, x[3, ] + x[6, ], abs(x[1, ] - x[4, ]))
  weights <- softmax(rbind(logs))[1, ]
  expect_gt(1 / sum(weights^2), 500)
  expected <- c(features(prior) %*% weights)
  spread <- apply(features(jumped), 1, sd)
  expect_lt(max(abs(rowMeans(features(jumped)) - expected) / spread), 0.15)
})

test_that("a long series has the likelihood of the exact sum, within its stated error", {
  data <- community$simulate_community(16, schedule = 0:59 / 5, stop_at_dementia = FALSE)
  fit <- quick_membership(data, profiles = 3, draws = 30)
  values <- function(most) {
    arrays <- membership_data(fit$cohort, fit$model, fit$arguments)
    membership_log_lik(fit$model, arrays, model_draws(fit), most, 1L, execution(2))
  }
  sampled <- values(0L)
  gaps <- colMeans(sampled - values(100L))
  expect_lt(max(abs(gaps) / attr(sampled, "errors")), 4)
  expect_lt(max(attr(sampled, "errors")), 0.1)

  many <- quick_membership(data, profiles = 6, draws = 30)
  expect_message(suppressWarnings(loo::loo(many)), "Monte Carlo", class = "cogtraj_message_sampled")
})

test_that("a number of profiles is chosen only among fits that converged", {
  short <- quick_membership(two_kinds(60), profiles = 1, draws = 50)
  comparison <- compare_profiles(short, 1:2, replicates = 2)
  expect_false(any(comparison$chosen))
  expect_output(print(comparison), "none is chosen")
  edge <- data.frame(profiles = 2:3, converged = TRUE, chosen = c(FALSE, TRUE))
  expect_match(describe_choice(edge)[2], "try more")
  expect_match(describe_choice(transform(edge, chosen = !chosen))[2], "try fewer")
})

test_that("joined runs keep each chain in order, evenly thinned, with all of its divergences", {
  fit <- quick_membership(two_kinds(40), profiles = 1, draws = 30)
  inputs <- membership_inputs(fit$cohort, fit$arguments)
  starts <- find_chain_starts(inputs, fit$settings, 1L)
  run <- function(thin) run_chains(inputs, replace(fit$settings, "thin", thin), starts, thin, 1L)
  first <- run(1L)
  second <- run(2L)
  first$transitions[1:2, 1, "divergent__"] <- 1
  joined <- join_runs(first, second, inputs, 1L)
  expect_equal(joined$settings$thin, 3)
  expect_equal(joined$draws[1:10, , ], first$draws[1:10 * 3, , ])
  expect_equal(joined$draws[seq(12, 30, 2), , ], second$draws[1:10 * 3, , ])
  totals <- function(x) colSums(x$transitions[, , c("divergent__", "n_leapfrog__")])
  expect_equal(totals(joined), totals(first) + totals(second))
})
