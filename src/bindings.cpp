#include "bindings.h"

#include <chrono>
#include <future>

namespace cogtraj {

VectorView vector_view(SEXP doubles) {
  if (TYPEOF(doubles) != REALSXP) Rcpp::stop("Internal error: expected doubles.");
  return {REAL_RO(doubles), Rf_xlength(doubles)};
}

MatrixView matrix_view(SEXP doubles) {
  return {vector_view(doubles).data(), Rf_nrows(doubles), Rf_ncols(doubles)};
}

IntVectorView int_vector_view(SEXP integers) {
  if (TYPEOF(integers) != INTSXP) Rcpp::stop("Internal error: expected integers.");
  return {INTEGER_RO(integers), Rf_xlength(integers)};
}

int integer_field(const Rcpp::List& list, const char* name) { return Rcpp::as<int>(list[name]); }

double number_field(const Rcpp::List& list, const char* name) {
  return Rcpp::as<double>(list[name]);
}

ParameterTable read_table(const Rcpp::List& model) {
  const Rcpp::List columns = model["table"];
  const auto blocks = Rcpp::as<std::vector<std::string>>(columns["block"]);
  const IntVectorView classes = int_vector_view(columns["class"]);
  const IntVectorView outcomes = int_vector_view(columns["outcome"]);
  const auto from_zero = [](int value) {
    return value == NA_INTEGER ? ParameterTable::kShared : value - 1;
  };
  ParameterTable table;
  for (Index row = 0; row < classes.size(); ++row) {
    table.rows.push_back({blocks[row], from_zero(classes[row]), from_zero(outcomes[row])});
  }
  return table;
}

Rcpp::NumericVector to_r_vector(const Vector& values) {
  return {values.data(), values.data() + values.size()};
}

Rcpp::NumericMatrix to_r_matrix(const Matrix& values) {
  return {static_cast<int>(values.rows()), static_cast<int>(values.cols()), values.data()};
}

void run_job(const Rcpp::List& execution, const std::function<void(TaskRunner&)>& job) {
  const Rcpp::RObject report = execution["report"];
  TaskRunner runner(integer_field(execution, "threads"));
  std::future<void> done =
      std::async(std::launch::async, [&] { runner.run([&] { job(runner); }); });
  try {
    while (done.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
      Rcpp::checkUserInterrupt();
      if (report.isNULL()) continue;
      const Rcpp::Function show(report);
      show(static_cast<double>(runner.progress()));
    }
  } catch (...) {
    runner.cancel();
    done.wait();
    throw;
  }
  done.get();
}

}  // namespace cogtraj
