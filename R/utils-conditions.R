#' Signal a classed condition that names the user's call
#'
#' `message` is a cli template written by us. Users' text enters it only as an interpolated value,
#' which cli does not read as markup.
#'
#' @param message A character vector of cli bullets.
#' @param class A further class for the condition.
#' @param frame The environment that holds the template's values.
#' @noRd
stop_cogtraj <- function(message, class, frame = parent.frame()) {
  cli::cli_abort(message, class = c(class, "cogtraj_error"), call = user_frame(), .envir = frame)
}

#' @describeIn stop_cogtraj A fault in the data or the arguments.
#' @noRd
stop_input <- function(message, frame = parent.frame()) {
  stop_cogtraj(message, "cogtraj_error_input", frame)
}

#' @describeIn stop_cogtraj Sound input for which the model has no proper fit.
#' @noRd
stop_fit <- function(message, frame = parent.frame()) {
  stop_cogtraj(message, "cogtraj_error_fit", frame)
}

#' @describeIn stop_cogtraj A result that needs the user's attention.
#' @noRd
warn_cogtraj <- function(message, class, frame = parent.frame()) {
  cli::cli_warn(message, class = c(class, "cogtraj_warning"), .envir = frame)
}

#' @describeIn stop_cogtraj Something that was done on the user's behalf.
#' @noRd
inform_cogtraj <- function(message, class, frame = parent.frame()) {
  cli::cli_inform(message, class = c(class, "cogtraj_message"), .envir = frame)
}

#' The frame of the outermost call into this package
#' @noRd
user_frame <- function() {
  package <- environment(user_frame)
  is_ours <- function(number) identical(environment(sys.function(number)), package)
  sys.frame(Find(is_ours, seq_len(sys.nframe())))
}

#' Refuse a request that is past a stated limit
#'
#' @param value,limit Numbers.
#' @param what A plural noun, such as `"classes"`.
#' @noRd
check_limit <- function(value, limit, what) {
  if (value > limit) {
    stop_cogtraj(
      "This asks for {format(value)} {what}, and the limit is {format(limit)}.",
      "cogtraj_error_limit"
    )
  }
}

#' Refuse a job that would need too much memory, before allocating it
#'
#' @param numbers How many doubles the job would hold at once.
#' @param what The job, as the subject of a sentence.
#' @noRd
check_memory <- function(numbers, what) {
  limit <- memory_limit()
  needed <- numbers * 8 / 1e9
  if (needed > limit) {
    stop_cogtraj(c(
      "{what} would need about {signif(needed, 3)} GB of memory, and the limit is {limit} GB.",
      i = "If the machine has the memory, raise it with {.code options(cogtraj.memory_gb = )}."
    ), "cogtraj_error_limit")
  }
}

#' @describeIn check_memory The limit, in GB.
#' @noRd
memory_limit <- function() {
  check_number(getOption("cogtraj.memory_gb", 8), "cogtraj.memory_gb", lower = 0)
}

#' @describeIn stop_cogtraj A warning with a bullet for each of some plain sentences.
#' @noRd
warn_sentences <- function(heading, sentences, class) {
  if (length(sentences) > 0) {
    bullets <- rlang::set_names(sprintf("{sentences[%d]}", seq_along(sentences)), "i")
    warn_cogtraj(c(heading, bullets), class)
  }
}

#' The first few of some items, as text for a message
#' @param items A vector.
#' @param most How many to show.
#' @noRd
list_some <- function(items, most = 6) {
  others <- length(items) - most
  paste0(toString(utils::head(items, most)), if (others > 0) paste(" and", others, "more"))
}

#' @describeIn list_some All of them, with a `word` before the last.
#' @noRd
join_items <- function(items, word = "or") {
  last <- paste0(if (length(items) > 2) ",", " ", word, " ")
  paste0(toString(utils::head(items, -1)), if (length(items) > 1) last, utils::tail(items, 1))
}
