# Joint models beside lcmm's, on real data: competing causes on pbcseq, each form of the hazard on
# paquid, and the models of lcmm's vignette and of its externVar().

library(cogtraj)
library(lcmm)
library(survival)
set.seed(1)
show <- function(model, ours, theirs) {
  cat(sprintf("%-45s ours %.4f, lcmm %.4f\n", model, logLik(ours), theirs))
}

liver <- transform(pbcseq, year = day / 365.25, exit = futime / 365.25, bilirubin = log(bili))
liver$cause <- factor(liver$status, 0:2, c("none", "transplant", "death"))
one <- Jointlcmm(
  bilirubin ~ year, random = ~year, subject = "id", data = liver, hazard = "Weibull",
  survival = Surv(exit, status) ~ cause(trt), logscale = TRUE, verbose = FALSE
)
two <- gridsearch(rep = 10, maxiter = 15, minit = one, Jointlcmm(
  bilirubin ~ year, mixture = ~year, random = ~year, subject = "id", data = liver, ng = 2,
  hazard = "Weibull", survival = Surv(exit, status) ~ cause(trt), logscale = TRUE, verbose = FALSE
))
for (peer in list(one, two)) {
  show(sprintf("pbcseq, two causes, %d classes", peer$ng), theirs = peer$loglik, growth_mixture(
    bilirubin ~ year, liver, "id", peer$ng, random = ~year, covariance = "shared",
    residual = "shared", survival = Surv(exit, cause) ~ trt, seed = 1
  ))
}

paquid <- transform(lcmm::paquid, age65 = (age - 65) / 10, score = NormPsy::normMMSE(MMSE))
paquid <- paquid[!is.na(paquid$score), ]
entered <- paquid[paquid$agedem > paquid$age_init, ]
vignette_model <- function(classes, data = entered, ...) {
  growth_mixture(
    score ~ age65 + I(age65^2) + CEP, data, "ID", classes, random = ~ age65 + I(age65^2),
    covariance = "shared", residual = "shared", time = "age", family = "gaussian", seed = 1, ...
  )
}
dementia <- Surv(age_init, agedem, dem) ~ CEP + male
printed <- c(-9449.079, -9337.187, -9294.952, -9267.481)
for (classes in 1:4) {
  ours <- vignette_model(classes, survival = dementia, after_event = "keep")
  show(sprintf("The vignette, %d classes (as printed)", classes), ours, printed[classes])
}
for (hazard in c("piecewise", "spline")) {
  peer <- Jointlcmm(
    score ~ age65 + I(age65^2) + CEP, random = ~ age65 + I(age65^2), subject = "ID", data = entered,
    survival = Surv(age_init, agedem, dem) ~ CEP + male, hazardnodes = c(78, 85, 91),
    hazard = paste0("5-manual-", sub("spline", "splines", hazard)), verbose = FALSE
  )
  show(paste("One class,", hazard), theirs = peer$loglik, vignette_model(
    1, survival = dementia, after_event = "keep", hazard = hazard,
    hazard_knots = c(peer$hazard[[3]])
  ))
}
regression <- class_predictors(vignette_model(2, paquid), ~ male + CEP)
show("externVar() (as printed)", regression, -8894.28)
print(tidy(regression))
