#' A simulated community cohort with diagnoses and deaths
#'
#' @description
#' **These data are simulated.** They were drawn from the three profiles that Lecci and others
#' estimated in the Cardiovascular Health Study, with that study's size. They describe no real
#' person.
#'
#' Visits come at 0, 3, 6 and 9 years and then yearly to 20, and stop at dementia or death. Vital
#' status is known for 21 years. The paper does not print the Dirichlet intercepts, ages at entry or
#' prevalences, so those were chosen. `female`, `diabetes` and `heart_disease` have no effect. The
#' code is in `system.file("cohorts", "membership.R", package = "cogtraj")`.
#'
#' @format A data frame with a row for each of 3,590 visits by 652 people:
#' \describe{
#'   \item{id}{The person.}
#'   \item{age}{Age at the visit, in years.}
#'   \item{diagnosis}{An ordered factor: dementia, MCI (mild cognitive impairment), normal.}
#'   \item{exit_age, died}{Age at death if `died` is 1, or else at the end of follow-up.}
#'   \item{white, college, hypertension, apoe4, female, diabetes, heart_disease}{1 if the person is
#'     white, was educated beyond high school, has hypertension, carries an APOE e4 allele, is
#'     female, has diabetes or has heart disease; otherwise 0.}
#' }
#' @inherit mixed_membership references
#' @examples
#' with(simulated_community, table(cut(age, seq(70, 110, 10)), diagnosis))
#' @concept membership
#' @docType data
#' @keywords datasets
#' @usage simulated_community
#' @name simulated_community
NULL
