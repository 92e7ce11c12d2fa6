#include <vector>

#include "bindings.h"
#include "core/row_order.h"

// Rows count from zero.
// [[Rcpp::export(rng = false)]]
std::vector<int> cohort_order_rows(SEXP person, const Rcpp::List& keys) {
  std::vector<cogtraj::VectorView> views;
  views.reserve(keys.size());
  for (SEXP key : keys) views.push_back(cogtraj::vector_view(key));
  return cogtraj::order_rows(cogtraj::int_vector_view(person), views);
}
