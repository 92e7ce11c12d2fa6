# Runs `check()` once with each width of vector kernel that the machine has.
for_each_vector_width <- function(check) {
  widest <- core_limit_vector_width(2)
  on.exit(core_limit_vector_width(widest))
  for (width in c(2, 4, 8)) {
    core_limit_vector_width(width)
    check()
  }
}

# Central differences of a scalar function.
finite_gradient <- function(f, point, step = 1e-5) {
  vapply(seq_along(point), function(j) {
    shift <- replace(numeric(length(point)), j, step)
    (f(point + shift) - f(point - shift)) / (2 * step)
  }, numeric(1))
}
