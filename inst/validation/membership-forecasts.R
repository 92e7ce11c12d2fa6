# Forecasts of the next state in real series, in two folds, beside a table of transitions that adds
# a half to each count.

# nolint start: object_usage_linter. lintr does not follow source().
library(cogtraj)
source(system.file("cohorts", "series.R", package = "cogtraj"))

# The chances of each state at every visit, from the visits up to so many `ahead` of it.
forecast <- function(train, test, fit, ahead) {
  visit <- ave(test$time, test$id, FUN = seq_along)
  targets <- which(visit > ahead)
  known <- visit[targets] - ahead
  history <- test[sequence(known, targets - visit[targets] + 1), ]
  history$id <- rep(targets, known)
  asked <- transform(test[targets, ], id = targets, state = NA)
  found <- predict(fit, rbind(asked, history), interval = "none", draws = 200)[seq_along(targets), ]
  states <- sort(unique(train$state))
  pairs <- which(train$id[-1] == head(train$id, -1))
  counts <- table(factor(train$state[pairs], states), factor(train$state[pairs + 1], states))
  steps <- Reduce(`%*%`, rep(list(proportions(counts + 0.5, 1)), ahead))
  from <- match(test$state[targets - ahead], states)
  to <- match(test$state[targets], states)
  chances <- as.matrix(found[paste0("prob_", states)])
  data.frame(
    ahead, model = -log(chances[cbind(seq_along(to), to)]), table = -log(steps[cbind(from, to)]),
    stay = ifelse(from == length(states), chances[, length(states)], NA),
    stayed = ifelse(from == length(states), to == from, NA)
  )
}

results <- lapply(real_series[names(real_series) != "signs"], function(data) {
  data <- data[order(data$id, data$time), c("id", "time", "state")]
  found <- do.call(rbind, lapply(split(data, data$id %% 2), function(train) {
    # Forecasts are averages over the modes, for which a short run is enough.
    fit <- suppressWarnings(fit_series(train, seed = 1, draws = 200, control = list(warm_up = 100)))
    test <- data[!data$id %in% train$id, ]
    suppressWarnings(rbind(forecast(train, test, fit, 1), forecast(train, test, fit, 3)))
  }))
  means <- aggregate(found[-1], found["ahead"], mean, na.rm = TRUE)
  c(unlist(means[1, -1]), three_ahead = unlist(means[2, c("model", "table")]))
})
cat("Mean log loss; and of staying in the worst state, the mean forecast and the share who did\n")
print(round(do.call(rbind, results), 3))
# nolint end
