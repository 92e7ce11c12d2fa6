#include "mixture/expansion.h"

#include <initializer_list>

namespace cogtraj::mixture {

namespace {

// A function of at most one coordinate.
struct Factor {
  double value;
  Index coordinate = -1;
  double slope = 1;
};

void add_product(Expansion& to, Index at, std::initializer_list<Factor> factors) {
  double product = 1;
  for (const Factor& factor : factors) {
    product *= factor.value;
    if (factor.coordinate < 0) continue;
    double slope = factor.slope;
    for (const Factor& other : factors) slope *= &other == &factor ? 1 : other.value;
    to.slopes.push_back({factor.coordinate, at, slope});
  }
  to.values[at] += product;
}

class Expander {
 public:
  Expander(const Shape& shape, const Scaling& scaling, const Vector& point,
           const ExpansionLayout& layout)
      : shape_(shape),
        scaling_(scaling),
        point_(point),
        layout_(layout),
        origins_(scaling.fixed_root.lazyProduct(scaling.least_squares) *
                 scaling.units.head(shape.processes).cwiseInverse().asDiagonal()) {}

  Expansion expand_shared() const {
    Expansion result{Vector::Zero(layout_.constant(shape_.outcomes)), {}};
    for (Index m = 0; m < shape_.outcomes; ++m) {
      const Index at = layout_.constant(m);
      for (Index j = 0; j < layout_.shared; ++j) {
        const Index coordinate = shape_.shared_at + process(m) * layout_.shared + j;
        add_product(result, at + 1 + j, {loading(m), coefficient(m, layout_.own + j, coordinate)});
      }
      if (m == process(m)) continue;
      result.values[at] = scaling_.centres[m] / scaling_.units[m];
      add_product(result, at, {free(shape_.offset_at + m - 1)});
      add_product(result, at, {loading(m), {-scaling_.centres[0] / scaling_.units[0]}});
    }
    return result;
  }

  Expansion expand_class(Index k) const {
    const Shape::Positions& at = shape_.at[k];
    Expansion result{Vector::Zero(layout_.class_size()), {}};
    result.slopes.reserve(2 * layout_.class_size());
    for (Index m = 0; m < shape_.outcomes; ++m) {
      for (Index j = 0; j < layout_.own; ++j) {
        const Index coordinate = at.mean + process(m) * layout_.own + j;
        add_product(result, layout_.mean(m) + j, {loading(m), coefficient(m, j, coordinate)});
      }
      for (Index level = 0; level < layout_.levels; ++level) {
        const Index j = at.residual + m * layout_.levels + level;
        add_product(result, layout_.variance(m) + level,
                    {{residual_variance(point_[j]), j, residual_variance_slope(point_[j])}});
      }
      if (shape_.serials > 0) {
        add_product(result, layout_.serial_sd(m),
                    {loading(m), free(shape_.serial_at + process(m))});
      }
      if (shape_.decays > 0)
        add_product(result, layout_.log_decay(m), {free(shape_.decay_at + process(m))});
      add_loadings(at, m, result);
    }
    return result;
  }

 private:
  Index process(Index m) const { return shape_.common() ? 0 : m; }
  Factor free(Index coordinate) const { return {point_[coordinate], coordinate}; }
  Factor loading(Index m) const {
    return m == process(m) ? Factor{1} : free(shape_.loading_at + m - 1);
  }
  Factor coefficient(Index m, Index column, Index coordinate) const {
    return {origins_(column, process(m)) + point_[coordinate], coordinate};
  }

  void add_loadings(const Shape::Positions& at, Index m, Expansion& to) const {
    const Index each = shape_.effects / shape_.processes;
    const Index first = process(m) * each, first_in_panel = layout_.panel == 1 ? first : 0;
    const Factor scale = shape_.scales > 0 ? free(at.scale) : Factor{1};
    Index entry = at.factor;
    for (Index a = 0; a < first + each; ++a) {
      for (Index b = shape_.first_partner(a); b <= a; ++b, ++entry) {
        if (a < first) continue;
        add_product(to, layout_.loading(m, a - first) + b - first_in_panel,
                    {loading(m), scale, free(entry)});
      }
    }
    if (shape_.common())
      add_product(to, layout_.loading(m, each) + each + m, {free(shape_.specific_at + m)});
  }

  const Shape& shape_;
  const Scaling& scaling_;
  const Vector& point_;
  const ExpansionLayout& layout_;
  // The least-squares coefficients of each process.
  const Matrix origins_;
};

}  // namespace

ExpansionLayout::ExpansionLayout(const Shape& shape, bool carries_own)
    : outcomes(shape.outcomes),
      own(shape.own / shape.processes),
      shared(shape.shared / shape.processes),
      levels(shape.levels / outcomes),
      random(shape.effects / shape.processes + (shape.common() ? 1 : 0)),
      columns(random + (carries_own ? own : 0)),
      panel(shape.common() || (random > 0 && shape.correlated > random) ? outcomes : 1),
      effects(shape.common() ? shape.effects + outcomes : panel * random),
      chain(shape.common() && shape.serials > 0 ? outcomes : 1) {
  for (Index m = 0; m < panel; ++m) {
    for (Index j = 0; j < columns; ++j) {
      reach.push_back({0, j >= random ? 0 : (shape.common() ? 0 : m * random) + j + 1});
      if (shape.common() && j == shape.effects) reach.back() = {j + m, j + m + 1};
    }
  }
}

ExpandedModel::ExpandedModel(const Shape& shape, const Scaling& scaling, const Vector& point,
                             bool carries_own)
    : layout(shape, carries_own) {
  const Expander expander(shape, scaling, point, layout);
  shared = expander.expand_shared();
  for (Index k = 0; k < shape.classes; ++k) classes.push_back(expander.expand_class(k));
}

}  // namespace cogtraj::mixture
