#include "bindings.h"
#include "core/no_u_turn.h"

// For the package's own tests. `target` gives a log density followed by its gradient. The result
// has a column per draw: the position, and then whether the transition diverged.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_no_u_turn(const Rcpp::Function& target, int size, int draws, int seed) {
  using namespace cogtraj;
  const Objective density = [&](const Vector& point, Vector& gradient) {
    const Rcpp::NumericVector values = target(to_r_vector(point));
    gradient = vector_view(values).tail(size);
    return values[0];
  };
  const NoUTurnSettings settings;
  NoUTurnSampler sampler({density, Matrix::Identity(size, size)}, Vector::Zero(size), settings);
  RandomStream random(seed);
  Matrix result(size + 1, draws);
  for (int draw = -settings.warm_up; draw < draws; ++draw) {
    const bool divergent = sampler.advance(random).divergent;
    if (draw >= 0) result.col(draw) << sampler.point().position, divergent ? 1 : 0;
  }
  return to_r_matrix(result);
}
