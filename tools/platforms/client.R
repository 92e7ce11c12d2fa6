# Sends the installed package's calls of its C++ to server.cpp, which runs on another platform.

types <- c("NULL", "logical", "integer", "double", "character", "list")

encode <- function(x) {
  type <- match(typeof(x), types, nomatch = 1L)
  x <- if (type > 1) unclass(x)
  texts <- lapply(enc2utf8(as.character(if (type == 5) x else if (type == 6) names(x))), charToRaw)
  reals <- as.double(if (type == 4) x)
  integers <- as.integer(if (type %in% 2:3) x)
  elements <- if (type == 6) lapply(x, encode)
  shape <- if (is.matrix(x)) dim(x) else c(-1L, -1L)
  header <- c(type - 1L, shape, lengths(list(reals, integers, texts, elements)))
  c(
    writeBin(header, raw()), writeBin(reals, raw()), writeBin(c(integers, lengths(texts)), raw()),
    unlist(c(texts, elements), use.names = FALSE)
  )
}

decode <- function(from) {
  header <- readBin(from, "integer", 7)
  if (length(header) < 7) stop("The server has stopped.", call. = FALSE)
  reals <- readBin(from, "double", header[4])
  integers <- readBin(from, "integer", header[5])
  sizes <- readBin(from, "integer", header[6])
  texts <- vapply(sizes, function(size) rawToChar(readBin(from, "raw", size)), character(1))
  elements <- lapply(seq_len(header[7]), function(i) decode(from))
  if (length(texts) == length(elements) && length(texts) > 0) names(elements) <- texts
  x <- list(NULL, as.logical(integers), integers, reals, texts, elements)[[header[1] + 1]]
  if (is.double(x)) attributes(x) <- c(if (header[2] >= 0) list(dim = header[2:3]), elements)
  x
}

# Until the caller returns, the models' bindings run in the program that `command` starts.
local_server <- function(command, frame = parent.frame()) {
  replies <- tempfile()
  system2("mkfifo", replies)
  to <- pipe(paste(command, ">", shQuote(replies)), "wb")
  from <- file(replies, "rb", raw = TRUE)
  ask <- function(name, arguments) {
    writeBin(encode(c(name, unname(arguments))), to)
    flush(to)
    reply <- decode(from)
    if (is.character(reply)) stop(reply, call. = FALSE)
    reply
  }
  package <- asNamespace("cogtraj")
  pattern <- "^(family|membership|mixture|progression|regression|survival)_|^core_limit"
  is_binding <- function(x) is.function(x) && ".Call" %in% all.names(body(x))
  native <- Filter(is_binding, mget(ls(package, pattern = pattern), package))
  for (name in names(native)) {
    remote <- native[[name]]
    body(remote) <- bquote(.(ask)(.(name), mget(.(names(formals(remote))))))
    utils::assignInNamespace(name, remote, package)
  }
  withr::defer(envir = frame, {
    for (name in names(native)) utils::assignInNamespace(name, native[[name]], package)
    close(to)
    close(from)
  })
}
