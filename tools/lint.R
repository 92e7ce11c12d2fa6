# Lints every R file and vignette. lintr looks names up in the installed package.

# R silently keeps the last of two definitions of one name.
code <- do.call(c, lapply(list.files("R", full.names = TRUE), parse))
assignments <- Filter(function(x) rlang::is_call(x, "<-"), code)
defined <- vapply(assignments, function(x) deparse(x[[2]]), character(1))
if (anyDuplicated(defined) > 0) stop("Defined twice: ", toString(defined[duplicated(defined)]))

lints <- lintr::lint_dir(".", pattern = "[.](R|Rmd)$")
print(lints)
quit(status = as.integer(length(lints) > 0))
