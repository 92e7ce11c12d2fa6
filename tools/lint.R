# Lints every R file and vignette. lintr looks names up in the installed package.

lints <- lintr::lint_dir(".", pattern = "[.](R|Rmd)$")
print(lints)
quit(status = as.integer(length(lints) > 0))
