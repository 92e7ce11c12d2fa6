// `family` comes from resolve_family() in R, and `estimates` are its rows of a fit's table.

#include "family_bindings.h"

#include <string>

#include "family/beta_link.h"
#include "family/score_map.h"
#include "family/spline_link.h"

namespace cogtraj::family {

namespace {

std::shared_ptr<const Link> read_link(const Rcpp::List& link) {
  const auto kind = Rcpp::as<std::string>(link["kind"]);
  const auto numbers = [&](const char* name) { return vector_view(link[name]); };
  if (kind == "spline") {
    return std::make_shared<SplineLink>(
        numbers("knots"), numbers("coefficients"), integer_field(link, "low") - 1,
        integer_field(link, "high") - 1, integer_field(link, "reference") - 1);
  }
  if (kind == "beta") return std::make_shared<BetaLink>(numbers("range"), numbers("anchors"));
  return std::make_shared<ShiftLink>(number_field(link, "origin"));
}

}  // namespace

Family read_family(const Rcpp::List& family) {
  const Rcpp::List link = family["link"];
  return {integer_field(family, "latent") != 0,
          read_link(link),
          vector_view(link["start"]),
          vector_view(family["values"]),
          number_field(family, "lower"),
          number_field(family, "upper"),
          integer_field(family, "censors") != 0,
          number_field(family, "centre"),
          number_field(family, "sd")};
}

}  // namespace cogtraj::family

using namespace cogtraj;
using namespace cogtraj::family;

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector family_stand_ins(const Rcpp::List& family, SEXP scores) {
  const Family read = read_family(family);
  return to_r_vector(Scores(read, vector_view(scores)).stand_ins(read.start));
}

// A row for each score, with its two limits on the latent scale. A point has them equal.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix family_limits(const Rcpp::List& family, SEXP estimates, SEXP values) {
  const Family read = read_family(family);
  const Scores scores(read, vector_view(values));
  const Limits limits = scores.limits(read.link->to_coordinates(vector_view(estimates)));
  return to_r_matrix(Matrix::NullaryExpr(Rf_xlength(values), 2, [&](Index row, Index side) {
    const Index code = scores.code(row);
    if (code == Scores::kMissing) return NA_REAL;
    return side == 1 && scores.is_interval(code) ? limits.upper[code] : limits.lower[code];
  }));
}

// The mean score at each latent mean and SD or, with no SDs, the score at each latent value.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector family_scores(const Rcpp::List& family, SEXP estimates, SEXP means, SEXP sds,
                                  const Rcpp::List& execution, bool squared = false) {
  const Family read = read_family(family);
  const ScoreMap map(read, read.link->to_coordinates(vector_view(estimates)));
  const VectorView centres = vector_view(means), widths = vector_view(sds);
  if (widths.size() == 0)
    return to_r_vector(centres.unaryExpr([&](double x) { return map.score(x); }));
  Matrix table = Matrix::Ones(padded(centres.size()), 2);
  table.topRows(centres.size()) << centres, widths.cwiseMax(1e-9 * read.sd);
  run_job(execution, [&](TaskRunner& runner) {
    runner.for_each_range(table.rows(), 512 * kLanes, [&](Index first, Index end) {
      vectorised([&](auto lanes) COGTRAJ_KERNEL {
        using P = decltype(lanes);
        for (Index i = first; i < end; i += P::width) {
          map.expected(P::load(&table(i, 0)), P::load(&table(i, 1)), squared).store(&table(i, 0));
        }
      });
    });
  });
  return to_r_vector(table.col(0).head(centres.size()));
}
