#include <algorithm>
#include <cmath>
#include <vector>

#include "bindings.h"
#include "core/column_summary.h"
#include "core/rotation.h"
#include "core/row_order.h"

using namespace cogtraj;

// The fields of a RowOrder, with rows counted from one. Each key holds doubles or integers.
// [[Rcpp::export(rng = false)]]
Rcpp::List cohort_order_rows(SEXP person, const Rcpp::List& keys, const Rcpp::List& execution) {
  const IntVectorView people = int_vector_view(person);
  std::vector<SortKey> views;
  views.reserve(keys.size());
  for (SEXP key : keys) {
    views.push_back(TYPEOF(key) == INTSXP ? SortKey(int_vector_view(key)) : vector_view(key));
  }
  RowOrder order;
  run_job(execution, [&](TaskRunner& runner) { order = order_rows(people, views, runner); });
  for (int& row : order.rows) ++row;
  return Rcpp::List::create(Rcpp::Named("rows") = order.rows, Rcpp::Named("people") = order.people,
                            Rcpp::Named("counts") = order.counts);
}

// These two go through every row of every column, so they copy none. A `person` may be NA.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cohort_first_rows(SEXP person, SEXP among) {
  const IntVectorView people = int_vector_view(person);
  Rcpp::IntegerVector first(people.size() > 0 ? std::max(people.maxCoeff(), 0) : 0, NA_INTEGER);
  const bool all = Rf_isNull(among);
  const IntVectorView rows = int_vector_view(all ? person : among);
  for (Index i = rows.size() - 1; i >= 0; --i) {
    const int row = all ? static_cast<int>(i) + 1 : rows[i];
    if (people[row - 1] != NA_INTEGER) first[people[row - 1] - 1] = row;
  }
  return first;
}

// [[Rcpp::export(rng = false)]]
int cohort_first_change(SEXP values, SEXP person) {
  const IntVectorView people = int_vector_view(person);
  const auto scan = [&](const auto& column, auto missing) {
    Vector first = Vector::Constant(std::max(people.maxCoeff(), 0), std::nan(""));
    for (int row = 0; row < people.size(); ++row) {
      if (people[row] == NA_INTEGER || column[row] == missing) continue;
      double& known = first[people[row] - 1];
      if (std::isnan(known)) known = column[row];
      if (std::abs(column[row] - known) > 1e-12 * std::abs(known)) return row + 1;
    }
    return NA_INTEGER;
  };
  if (people.size() == 0) return NA_INTEGER;
  return TYPEOF(values) == INTSXP ? scan(int_vector_view(values), NA_INTEGER)
                                  : scan(vector_view(values), NA_REAL);
}

// The fields of a ColumnSummary, each with an element per column of `values`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cohort_summarise_columns(SEXP values) {
  const MatrixView table = matrix_view(values);
  Matrix found(table.cols(), 5);
  for (Index j = 0; j < table.cols(); ++j) {
    const ColumnSummary column = summarise_column({table.col(j).data(), table.rows()});
    found.row(j) << static_cast<double>(column.count), column.least, column.most, column.mean,
        column.sd;
  }
  const auto field = [&](Index k) { return to_r_vector(found.col(k)); };
  return Rcpp::List::create(Rcpp::Named("count") = field(0), Rcpp::Named("least") = field(1),
                            Rcpp::Named("most") = field(2), Rcpp::Named("mean") = field(3),
                            Rcpp::Named("sd") = field(4));
}

// The `most` largest distinct values of `sign * values` in one column, and their counts in another.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cohort_upper_tail(SEXP values, double sign, int most) {
  const std::vector<Tally> tail = upper_tail(vector_view(values), sign, most);
  Matrix table(tail.size(), 2);
  Index row = 0;
  for (const Tally& tally : tail) table.row(row++) << tally.value, static_cast<double>(tally.count);
  return to_r_matrix(table);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cohort_root(SEXP design, SEXP columns, SEXP extra,
                                const Rcpp::List& execution) {
  const MatrixView main = matrix_view(design);
  const IntVectorView chosen = int_vector_view(columns);
  const MatrixView last = matrix_view(extra);
  Matrix root;
  run_job(execution,
          [&](TaskRunner& runner) { root = mean_square_root(main, chosen, last, runner); });
  return to_r_matrix(root);
}
