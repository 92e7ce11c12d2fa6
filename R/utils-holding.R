held_values <- new.env(parent = emptyenv())

#' Keep a value within reach of an object, but out of any file that the object is saved to
#'
#' The object holds only a ticket, which is an empty environment. The value stays in this process
#' for as long as the ticket does. A ticket that was saved and read back is another one.
#'
#' @param value Anything that does not hold its own ticket.
#' @return The ticket.
#' @noRd
hold <- function(value) {
  ticket <- new.env(hash = FALSE, parent = emptyenv())
  held_values[[rlang::obj_address(ticket)]] <- value
  reg.finalizer(ticket, release_ticket)
  ticket
}

#' @describeIn hold The value, or `NULL` if this process does not have it.
#' @param ticket The result of `hold()`, or `NULL`.
#' @noRd
recall <- function(ticket) {
  if (is.environment(ticket)) held_values[[rlang::obj_address(ticket)]]
}

#' @describeIn hold Let go of the value.
#' @noRd
release_ticket <- function(ticket) {
  rlang::env_unbind(held_values, rlang::obj_address(ticket))
}
