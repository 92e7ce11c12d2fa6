#' A simulated autopsy cohort
#'
#' **Simulated data**, for [growth_mixture()]: 876 people seen yearly for up to 18 years. They are
#' drawn from the published four-class model of residual cognitive decline in autopsied participants
#' of the Religious Orders Study and the Rush Memory and Aging Project. No row describes a real
#' person.
#'
#' The model's covariates are independent of class. `study`, `pathologic_ad` and the reserve markers
#' differ by class as published, and most markers are known for only some people.
#' `system.file("cohorts", "mixture.R", package = "cogtraj")` draws more such cohorts.
#'
#' @format A data frame with a row per visit:
#' \describe{
#'   \item{id}{The person.}
#'   \item{time}{Years since the first visit.}
#'   \item{cognition}{Global cognition, as a z-score.}
#'   \item{age, educ}{Age at the first visit less 80, and years of education less 16.}
#'   \item{male}{1 for men.}
#'   \item{tangles}{Density of tau tangles at autopsy.}
#'   \item{infarcts, lewy, sclerosis, pathologic_ad}{1 for macroscopic infarcts, neocortical Lewy
#'     bodies, hippocampal sclerosis and pathologic Alzheimer's disease.}
#'   \item{follow_up}{Years of follow-up.}
#'   \item{study}{`"ROS"` or `"MAP"`.}
#'   \item{depression, purpose, isolation, cognitive_activity, social_activity,
#'     physical_activity}{Markers of cognitive reserve.}
#'   \item{locus_ceruleus, raphe_nucleus, substantia_nigra, ventral_tegmental}{Neuronal density in
#'     four brainstem nuclei.}
#'   \item{true_class}{The class that the person was drawn from.}
#' }
#' @examples
#' head(simulated_autopsy[1:10])
#' @concept mixture
#' @docType data
#' @keywords datasets
#' @usage simulated_autopsy
#' @name simulated_autopsy
NULL
