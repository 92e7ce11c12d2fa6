# Defines install_cogtraj() for the other scripts here. They run from the repository's root.

# The packages that these fields of DESCRIPTION name.
declared_packages <- function(fields) {
  entries <- unlist(strsplit(stats::na.omit(read.dcf("DESCRIPTION", fields)[1, ]), ","))
  unique(trimws(sub("[(].*", "", entries)))
}

# Installs from CRAN whatever is missing of the package's own needs and of `also`, and then the
# package itself.
install_cogtraj <- function(also = character()) {
  if (file.access(.libPaths()[1], 2) != 0) {
    dir.create(Sys.getenv("R_LIBS_USER"), recursive = TRUE, showWarnings = FALSE)
    .libPaths(c(Sys.getenv("R_LIBS_USER"), .libPaths()))
  }
  needed <- c(declared_packages(c("Imports", "LinkingTo")), also)
  missing <- function() Filter(function(name) !nzchar(system.file(package = name)), needed)
  cores <- parallel::detectCores()
  if (length(missing()) > 0) {
    # Without this, fs (which testthat needs) builds only where libuv's headers are installed.
    Sys.setenv(USE_BUNDLED_LIBUV = "1")
    repositories <- sub("@CRAN@", "https://cloud.r-project.org", getOption("repos"), fixed = TRUE)
    utils::install.packages(missing(), repos = repositories, Ncpus = cores)
  }
  if (length(missing()) > 0) stop("Could not install: ", toString(missing()), call. = FALSE)

  Sys.setenv(MAKEFLAGS = paste0("-j", cores))
  into <- paste0("--library=", shQuote(.libPaths()[1]))
  if (tools::Rcmd(c("INSTALL", into, ".")) != 0) stop("Could not install cogtraj.", call. = FALSE)
}
