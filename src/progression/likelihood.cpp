#include "progression/likelihood.h"

#include <algorithm>

#include "core/packed_triangle.h"
#include "progression/coordinates.h"
#include "progression/person_likelihood.h"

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

Likelihood::Sums Likelihood::sum_people(const Subtypes& subtypes, bool with_products,
                                        Matrix* scores) const {
  const Index size = model_.size;
  const Index count = 1 + size + (with_products ? triangle_size(size) : 0);
  const std::vector<family::Limits> limits = panel_.limits(subtypes.parameters[0]);
  return runner.sum_ranges(panel_.tasks(), 1, [&](Index task, Index /*end*/) {
    Sums result{Vector(count)};
    vectorised([&](auto lanes) COGTRAJ_KERNEL {
      using P = decltype(lanes);
      PersonLikelihood<P> person(subtypes, panel_, limits, panel_.most_visits(task), runner,
                                 least_nodes);
      AlignedArray<P> sums(count);
      for_each_pack<P>(panel_, task, runner, [&](const Panel::Window<P>& window) COGTRAJ_KERNEL {
        sums[0] += window.weight * person.run(window);
        if (!person.integral.resolved) ++result.unresolved;
        const AlignedArray<P>& own = person.scores;
        for (Index row = 0, cell = size + 1; row < size; ++row) {
          const P score = window.weight * own[row];
          sums[row + 1] += score;
          if (scores != nullptr) score.store(&(*scores)(window.first_person, row));
          // One weight, not its square, makes the products stand for the information.
          for (Index k = 0; with_products && k <= row; ++k) sums[cell++] += score * own[k];
        }
      });
      result.nodes = person.integral.nodes;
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
  const auto usual_nodes = static_cast<double>((model_.random_pace ? 5000 : 100) * model_.subtypes *
                                               padded(panel_.layout().people()));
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
