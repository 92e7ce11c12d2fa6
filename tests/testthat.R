library(testthat)
library(cogtraj)

test_check("cogtraj")
