# How large must a heap at a ceiling be before a Gaussian fit finds classes that are not there? The
# cohorts are simulated from one normal population. Cells count those of 20 in which BIC prefers two
# classes.

library(cogtraj)

draw_cohort <- function(people, share) {
  data <- data.frame(id = rep(seq_len(people), each = 6), time = 0:5)
  slope <- rnorm(people, -0.5, 0.4)[data$id]
  latent <- rnorm(people, 50, 6)[data$id] + slope * data$time + rnorm(nrow(data), 0, 3)
  cbind(data, score = round(pmin(latent, quantile(latent, 1 - share))))
}

finds_classes <- function(family, data) {
  one <- growth_mixture(score ~ time, data, "id", 1, random = ~time, family = family)
  two <- tryCatch(
    suppressWarnings(update(one, classes = 2, starts = 10)),
    cogtraj_error_fit = function(error) one
  )
  BIC(two) < BIC(one)
}

set.seed(1)
cases <- expand.grid(share = c(0.002, 0.01, 0.02), people = c(400, 2000))
found <- mapply(function(share, people) {
  rowSums(replicate(20, sapply(c("gaussian", "auto"), finds_classes, draw_cohort(people, share))))
}, cases$share, cases$people)
print(cbind(cases, t(found)))
