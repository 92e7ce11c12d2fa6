# Do design-based intervals cover? Each simulated survey has 40 clusters in 4 strata. People in a
# cluster share a level, and those who decline faster are sampled three times as often.

library(cogtraj)

draw_survey <- function(curve) {
  people <- data.frame(id = 1:1600, site = rep(1:40, each = 40), shift = rnorm(1600))
  people$fast <- runif(1600) < 0.3
  people$level <- rnorm(40, 0, 1)[people$site] + rnorm(1600, 0, 2)
  people$weight <- ifelse(curve$oversampled(people), 1, 3)
  people <- people[runif(1600) < 1 / people$weight, ]
  visits <- merge(people, data.frame(time = 0:5))
  visits$region <- visits$site %% 4
  visits$score <- curve$mean(visits) + visits$level + rnorm(nrow(visits))
  visits
}

models <- list(
  mixture = list(
    oversampled = function(people) people$fast,
    mean = function(visits) 20 - ifelse(visits$fast, 1.5, 0.2) * visits$time,
    fit = function(data, ...) {
      growth_mixture(score ~ time, data, "id", 2, covariance = "shared", residual = "shared", ...)
    },
    truth = c("class1:(Intercept)" = 20, "class1:time" = -0.2, "class2:time" = -1.5,
              "class2:membership:(Intercept)" = qlogis(0.3))
  ),
  progression = list(
    oversampled = function(people) people$shift > 0.5,
    mean = function(visits) 20 - 2 * exp((visits$time + 2 * visits$shift) / 4),
    fit = function(data, ...) disease_progression(score ~ time, data, "id", brownian = FALSE, ...),
    truth = c(scale = -2, "rate:(Intercept)" = log(4), "level:(Intercept)" = 20, "sd:shift" = 2)
  )
)

for (name in names(models)) {
  model <- models[[name]]
  covers <- function(fit) {
    limits <- confint(fit, names(model$truth))
    limits[, 1] < model$truth & model$truth < limits[, 2]
  }
  set.seed(1)
  covered <- replicate(400, simplify = "array", {
    data <- draw_survey(model)
    cbind(
      weights = covers(model$fit(data, weights = "weight")),
      design = covers(model$fit(data, weights = "weight", cluster = "site", strata = "region"))
    )
  })
  cat("\n", name, ": coverage of 95% intervals in 400 simulated surveys\n", sep = "")
  print(round(100 * rowMeans(covered, dims = 2), 1))
}
