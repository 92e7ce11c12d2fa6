#include "mixture/simulate.h"

#include <cmath>

#include "family/score_map.h"

namespace cogtraj::mixture {

Vector simulate_latent(const Inputs& model, const Vector& point, const IntVector& classes,
                       RandomStream& random) {
  const Design& design = model.design;
  const Shape& shape = model.shape;
  const Parameters parameters = decode(shape, point);
  const Vector estimates = to_estimates(shape, model.scaling, point);
  const Matrix to_user = effects_to_user(shape, model.scaling);
  Matrix logits = Matrix::Zero(shape.predictors, shape.classes);
  for (Index k = 1; k < shape.classes; ++k) {
    logits.col(k) = estimates.segment(shape.at[k].logits, shape.predictors);
  }

  Vector outcome = Vector::Zero(design.layout.rows());
  for (Index j = 0; j < shape.shared; ++j) {
    outcome += estimates[shape.shared_at + j] * design.fixed.col(design.columns[shape.own + j]);
  }
  for (Index person = 0; person < design.layout.people(); ++person) {
    Vector odds = design.membership.row(person).lazyProduct(logits);
    odds = (odds.array() - odds.maxCoeff()).exp();
    const Index k =
        classes.size() > 0 ? classes[person] : random.categorical(odds.data(), shape.classes);
    const ClassParameters& one = parameters.classes[k];
    const Vector effects = one.scale * (to_user * (one.factor * random.normals(shape.effects)));
    const Index end = design.layout.first_row(person + 1);
    for (Index row = design.layout.first_row(person); row < end; ++row) {
      for (Index j = 0; j < shape.own; ++j) {
        outcome[row] += estimates[shape.at[k].mean + j] * design.fixed(row, design.columns[j]);
      }
      outcome[row] +=
          design.span.row(row).head(shape.effects).dot(effects) +
          std::sqrt(estimates[shape.at[k].residual + design.level[row]]) * random.normal();
    }
  }
  return outcome;
}

Vector simulate_outcome(const Inputs& model, const Vector& point, RandomStream& random) {
  Vector outcome = simulate_latent(model, point, {}, random);
  if (!model.scaling.family) return outcome;
  const family::ScoreMap map(*model.scaling.family, decode(model.shape, point).link);
  return outcome.unaryExpr([&](double latent) { return map.score(latent); });
}

}  // namespace cogtraj::mixture
