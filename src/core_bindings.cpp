// Doors into the core for the package's own tests.

#include <atomic>
#include <chrono>
#include <cmath>
#include <stdexcept>
#include <string>
#include <thread>

#include "bindings.h"
#include "core/no_u_turn.h"
#include "core/optimiser.h"
#include "core/random.h"
#include "core/simd.h"

// Returns the previous limit.
// [[Rcpp::export(rng = false)]]
int core_limit_vector_width(int width) { return cogtraj::vector_width_limit.exchange(width); }

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_exp_and_log(SEXP values) {
  using namespace cogtraj;
  const VectorView given = vector_view(values);
  Matrix result = Matrix::Ones(padded(given.size()), 2);
  result.col(0).head(given.size()) = given;
  double* const first = result.data();
  const Index rows = result.rows();
  vectorised([&](auto lanes) COGTRAJ_KERNEL {
    using P = decltype(lanes);
    for (Index i = 0; i < rows; i += P::width) {
      const P x = P::load(first + i);
      exp(x).store(first + i);
      log(x).store(first + rows + i);
    }
  });
  return to_r_matrix(result.topRows(given.size()));
}

// One row of draws per task, in `rounds` batches. Tasks from `first_failure` on throw.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_draw(int tasks, int rounds, int first_failure, int seed,
                              const Rcpp::List& execution) {
  using namespace cogtraj;
  const RandomStream root(seed);
  const Eigen::Vector3d weights(1, 0, 3);
  Matrix draws(tasks, 6);
  run_job(execution, [&](TaskRunner& runner) {
    for (int round = 0; round < rounds; ++round) {
      runner.for_each(tasks, [&](Index task) {
        if (task >= first_failure) throw std::runtime_error("task " + std::to_string(task));
        RandomStream random = root.child(task);
        draws(task, 0) = random.uniform();
        draws(task, 1) = random.normal();
        draws(task, 2) = random.exponential();
        draws(task, 3) = random.log_gamma(0.3);
        draws(task, 4) = static_cast<double>(random.below(3));
        draws(task, 5) = static_cast<double>(random.categorical(weights.data(), 3));
      });
      runner.advance();
    }
  });
  return to_r_matrix(draws);
}

// How many tasks were running at once, when each of `tasks` waits up to ten seconds for the rest.
// [[Rcpp::export(rng = false)]]
int core_count_threads(int tasks, const Rcpp::List& execution) {
  using namespace cogtraj;
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  std::atomic<int> together{0};
  run_job(execution, [&](TaskRunner& runner) {
    runner.for_each(tasks, [&](Index) {
      if (std::chrono::steady_clock::now() < give_up) ++together;
      while (together < tasks && std::chrono::steady_clock::now() < give_up) {
        std::this_thread::yield();
      }
    });
  });
  return together;
}

namespace {

// `function` returns the value followed by the gradient.
cogtraj::Objective from_r(const Rcpp::Function& function) {
  return [&function](const cogtraj::Vector& point, cogtraj::Vector& gradient) {
    const Rcpp::NumericVector result = function(cogtraj::to_r_vector(point));
    gradient = cogtraj::vector_view(result).tail(point.size());
    return result[0];
  };
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List core_maximise(const Rcpp::Function& objective, SEXP start) {
  using namespace cogtraj;
  const Objective call_r = from_r(objective);
  TaskRunner in_line;
  const Optimum optimum = maximise(call_r, vector_view(start));
  return Rcpp::List::create(Rcpp::Named("point") = to_r_vector(optimum.point),
                            Rcpp::Named("converged") = optimum.converged,
                            Rcpp::Named("information") =
                                to_r_matrix(numerical_information(call_r, optimum.point, in_line)));
}

// `target` gives a log density. The result has a column per draw: the position, and then whether
// the transition diverged.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_no_u_turn(const Rcpp::Function& target, int size, int draws, int seed) {
  using namespace cogtraj;
  const NoUTurnSettings settings;
  const Objective density = from_r(target);
  NoUTurnSampler sampler({density, Matrix::Identity(size, size)}, Vector::Zero(size), settings);
  RandomStream random(seed);
  Matrix result(size + 1, draws);
  for (int draw = -settings.warm_up; draw < draws; ++draw) {
    const bool divergent = sampler.advance(random).divergent;
    if (draw >= 0) result.col(draw) << sampler.point().position, divergent ? 1 : 0;
  }
  return to_r_matrix(result);
}
