#include "progression/likelihood.h"

#include <algorithm>

#include "core/packed_triangle.h"
#include "progression/coordinates.h"
#include "progression/scores.h"

namespace cogtraj::progression {

struct Likelihood::Sums {
  // The value, the gradient and, if wanted, the lower triangle of the score products.
  Vector totals;
  Index nodes = 0;
  Index unresolved = 0;

  void operator+=(const Sums& other) {
    totals += other.totals;
    nodes += other.nodes;
    unresolved += other.unresolved;
  }
};

Likelihood::Sums Likelihood::sum_people(const Parameters& parameters, bool with_products,
                                        Matrix* scores) const {
  const Index size = model_.size;
  const Index count = 1 + size + (with_products ? triangle_size(size) : 0);
  const std::vector<family::Limits> limits = panel_.limits(parameters);
  return runner.sum_ranges(panel_.tasks(), 1, [&](Index task, Index /*end*/) {
    Sums result{Vector(count)};
    vectorised([&](auto lanes) COGTRAJ_KERNEL {
      using P = decltype(lanes);
      ShiftPosterior<P> posterior(parameters, panel_, limits, panel_.most_visits(task), runner);
      PersonScores<P> person_scores(model_, panel_.columns(), panel_.most_visits(task));
      AlignedArray<P> sums(count);
      for_each_pack<P>(panel_, task, runner, [&](const Panel::Window<P>& window) COGTRAJ_KERNEL {
        posterior.load(window);
        posterior.latent.tolerance = least_nodes > 0 ? 1e-8 : 3e-3;
        posterior.integrate(least_nodes);
        // The gradient's error is of the first order.
        posterior.latent.tolerance /= 30;
        result.nodes += P::width * posterior.grid.count();
        const AlignedArray<P>& own = person_scores.compute(posterior);
        if (!person_scores.resolved) ++result.unresolved;
        sums[0] += window.weight * posterior.log_likelihood();
        for (Index row = 0, cell = size + 1; row < size; ++row) {
          const P score = window.weight * own[row];
          sums[row + 1] += score;
          if (scores != nullptr) score.store(&(*scores)(window.first_person, row));
          // One weight, not its square, makes the products stand for the information.
          for (Index k = 0; with_products && k <= row; ++k) sums[cell++] += score * own[k];
        }
      });
      for (Index i = 0; i < count; ++i) result.totals[i] = sum(sums[i]);
    });
    return result;
  });
}

likelihood::Evaluation Likelihood::evaluate(const Vector& point, bool with_score_products) const {
  const auto [parameters, jacobian] = from_point(model_, point);
  const auto [totals, nodes, unresolved] =
      sum_people({model_, parameters}, with_score_products, nullptr);
  runner.advance();
  Matrix products;
  if (with_score_products) {
    products = jacobian.transpose() *
               unpack_symmetric(totals.tail(triangle_size(model_.size)), model_.size) * jacobian;
  }
  const auto usual_nodes = static_cast<double>(100 * padded(panel_.layout().people()));
  return {totals[0], jacobian.transpose() * totals.segment(1, model_.size), products,
          std::max(1.0, static_cast<double>(nodes) / usual_nodes), unresolved == 0};
}

Matrix Likelihood::scores(const Vector& point) const {
  const auto [parameters, jacobian] = from_point(model_, point);
  Matrix result(padded(panel_.layout().people()), model_.size);
  sum_people({model_, parameters}, false, &result);
  return result.topRows(panel_.layout().people()) * jacobian;
}

Vector Likelihood::estimates(const Vector& point) const {
  return to_estimates(model_, scalings_, from_point(model_, point).parameters, true);
}

}  // namespace cogtraj::progression
