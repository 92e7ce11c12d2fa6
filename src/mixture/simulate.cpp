#include "mixture/simulate.h"

#include <cmath>

#include "family/score_map.h"
#include "mixture/expansion.h"

namespace cogtraj::mixture {

namespace {

class Simulator {
 public:
  Simulator(const Inputs& model, const Vector& point, RandomStream& random)
      : model_(model),
        design_(model.design),
        expanded_(model.shape, model.scaling, point, false),
        layout_(expanded_.layout),
        random_(random) {
    for (const Expansion& one : expanded_.classes) {
      Matrix working(design_.columns.size(), layout_.outcomes);
      for (Index m = 0; m < layout_.outcomes; ++m) {
        working.col(m).head(layout_.own) = one.values.segment(layout_.mean(m), layout_.own);
        working.col(m).tail(layout_.shared) =
            expanded_.shared.values.segment(layout_.constant(m) + 1, layout_.shared);
      }
      coefficients_.emplace_back(model.scaling.fixed_inverse * working);
    }
  }

  // Fills one person's rows, on the working scale.
  void draw(Index person, Index k, Matrix& latent) const {
    const Vector& values = expanded_.classes[k].values;
    const Index first = design_.layout.first_row(person), visits = design_.layout.visits(person);
    const Index columns = model_.shape.effects / model_.shape.processes;
    Vector standard, serial = Vector::Zero(visits);
    for (Index m = 0; m < layout_.outcomes; ++m) {
      if (m % layout_.panel == 0) standard = random_.normals(layout_.effects);
      if (m % layout_.chain == 0 && model_.shape.serials > 0)
        draw_serial(person, values[layout_.log_decay(m)], serial);
      const Vector working =
          MatrixView(values.data() + layout_.loading(m, 0), layout_.effects, layout_.random)
              .transpose()
              .lazyProduct(standard);
      const Vector effects = model_.scaling.span_inverse.topLeftCorner(columns, columns)
                                 .lazyProduct(working.head(columns));
      const double constant = expanded_.shared.values[layout_.constant(m)] +
                              working.tail(layout_.random - columns).sum();
      for (Index row = first; row < first + visits; ++row) {
        double value = constant + design_.span.row(row).head(columns).dot(effects) +
                       values[layout_.serial_sd(m)] * serial[row - first];
        for (Index j = 0; j < design_.columns.size(); ++j)
          value += coefficients_[k](j, m) * design_.fixed(row, design_.columns[j]);
        latent(row, m) =
            value + std::sqrt(values[layout_.variance(m) + design_.level[row]]) * random_.normal();
      }
    }
  }

 private:
  void draw_serial(Index person, double log_decay, Vector& serial) const {
    const bool decays = model_.shape.decays > 0;
    double last = decays ? random_.normal() : 0;
    for (Index v = 0; v < serial.size(); ++v) {
      const double gap = serial_gap(model_, person, design_.layout.first_row(person) + v);
      const double carried = decays ? std::exp(-std::exp(log_decay) * gap) : 1;
      serial[v] = last =
          carried * last + std::sqrt(decays ? 1 - carried * carried : gap) * random_.normal();
    }
  }

  const Inputs& model_;
  const Design& design_;
  const ExpandedModel expanded_;
  const ExpansionLayout& layout_;
  RandomStream& random_;
  // Each class's, of the design's own columns.
  std::vector<Matrix> coefficients_;
};

}  // namespace

Matrix simulate_latent(const Inputs& model, const Vector& point, const IntVector& classes,
                       RandomStream& random) {
  const Design& design = model.design;
  const Simulator simulator(model, point, random);
  const Matrix logits = model.scaling.membership_inverse * decode(model.shape, point).logits();
  Matrix latent(design.layout.rows(), model.shape.outcomes);
  for (Index person = 0; person < design.layout.people(); ++person) {
    Vector odds = design.membership.row(person).lazyProduct(logits);
    odds = (odds.array() - odds.maxCoeff()).exp();
    simulator.draw(
        person, classes.size() > 0 ? classes[person] : random.categorical(odds.data(), odds.size()),
        latent);
  }
  return latent * model.scaling.units.asDiagonal();
}

Matrix simulate_outcome(const Inputs& model, const Vector& point, RandomStream& random) {
  Matrix scores = simulate_latent(model, point, {}, random);
  const Vector links = point.segment(model.shape.link_at, model.shape.links);
  for (Index m = 0; m < scores.cols(); ++m) {
    if (!model.scaling.families[m].latent) continue;
    const family::ScoreMap map(model.scaling.families[m], model.scaling.link_of(m, links));
    scores.col(m) = scores.col(m).unaryExpr([&](double latent) { return map.score(latent); });
  }
  return model.design.scores.array().isNaN().select(model.design.scores, scores);
}

}  // namespace cogtraj::mixture
