#' A simulated memory clinic cohort
#'
#' **Simulated** data with the size and visit schedule of the ADNI sample in Raket (2020): 2,142
#' people and 9,830 visits. No real person is in it.
#'
#' The stage offsets of the four impaired groups (29, 42, 88 and 136 months), the effects of
#' treatment on stage and level, and the effect of sex on level are the paper's estimates. The other
#' values are chosen to resemble its figures. Unlike in a clinic, treatment is assigned at random,
#' and scores and markers are not cut at the ends of their scales.
#'
#' @format A data frame with one row per visit:
#' \describe{
#'   \item{id}{The person.}
#'   \item{month}{Months since baseline.}
#'   \item{adas, mmse}{ADAS-cog (higher is worse) and MMSE (lower is worse; sometimes missing).}
#'   \item{status}{Baseline group: `CN` (cognitively normal), `SMC` (significant memory concern),
#'     `EMCI` and `LMCI` (early and late mild cognitive impairment), or `dementia`.}
#'   \item{age, sex, educ}{Age at baseline, sex, and years of education.}
#'   \item{treated}{1 if on a cholinesterase inhibitor at this visit.}
#'   \item{onset_age}{Reported age at first symptoms, if any.}
#'   \item{cdr, faq}{Clinical Dementia Rating sum of boxes, and Functional Activities
#'     Questionnaire.}
#'   \item{fdg, hippocampus, florbetapir}{FDG-PET, hippocampal volume and amyloid PET, at some
#'     visits.}
#'   \item{abeta, abeta_ratio, tau, ptau, nfl}{Amyloid beta 42, its ratio to amyloid beta 40, total
#'     and phosphorylated tau in spinal fluid, and neurofilament light in plasma, at some visits.}
#'   \item{true_shift, true_stage}{The simulated random shift, and that plus the stage effects, in
#'     months. They are there to check results against, and are no input.}
#' }
#' @source `draw_clinic()` in `system.file("cohorts", "progression.R", package = "cogtraj")`.
#' @examples
#' head(simulated_clinic)
#' @family progression
#' @concept progression
#' @docType data
#' @keywords datasets
#' @usage simulated_clinic
#' @name simulated_clinic
NULL
