#include "likelihood_bindings.h"

namespace cogtraj::likelihood {

Constraints read_constraints(SEXP system) {
  if (Rf_isNull(system)) return {};
  const Rcpp::List fields(system);
  Constraints result{matrix_view(fields["equations"]), vector_view(fields["targets"]), {}};
  const IntVectorView rows = int_vector_view(fields["rows"]);
  const VectorView values = vector_view(fields["values"]);
  const IntVectorView logged = int_vector_view(fields["on_log_scale"]);
  for (Index i = 0; i < rows.size(); ++i) {
    result.nonlinear.push_back({rows[i] - 1, values[i], logged[i] != 0});
  }
  return result;
}

Rcpp::List to_r_estimate(const Estimate& estimate) {
  const auto& [solution, information] = estimate;
  return Rcpp::List::create(
      Rcpp::Named("point") = to_r_vector(solution.point),
      Rcpp::Named("log_likelihood") = solution.log_likelihood,
      Rcpp::Named("flaw") = static_cast<int>(solution.flaw),
      Rcpp::Named("converged") = solution.converged, Rcpp::Named("accurate") = solution.accurate,
      Rcpp::Named("evaluations") = solution.evaluations,
      Rcpp::Named("free_parameters") = static_cast<int>(solution.free_parameters),
      Rcpp::Named("directions") = to_r_matrix(information.directions),
      Rcpp::Named("curvatures") = to_r_vector(information.curvatures),
      Rcpp::Named("scores") = to_r_matrix(information.scores),
      Rcpp::Named("gain") = information.gain, Rcpp::Named("confirmed") = information.confirmed);
}

SEXP convert_columns(SEXP values, const std::function<Vector(const Vector&)>& convert) {
  const MatrixView given = matrix_view(values);
  Matrix result(given.rows(), given.cols());
  for (Index j = 0; j < given.cols(); ++j) result.col(j) = convert(given.col(j));
  if (Rf_isMatrix(values)) return to_r_matrix(result);
  return to_r_vector(result);
}

}  // namespace cogtraj::likelihood
