#include "mixture/latent_pass.h"

#include <algorithm>

#include "core/aligned_array.h"
#include "core/pack_pair.h"
#include "mixture/latent_density.h"

namespace cogtraj::mixture {

// The work of a latent pass on one pack of people.
template <class P, int Q>
class LatentKernel {
 public:
  COGTRAJ_INLINE LatentKernel(const LatentPass& pass, Matrix& result, Index most_visits)
      : pass_(pass),
        shape_(pass.shape_),
        cohort_(pass.cohort_),
        result_(result),
        visits_((shape_.classes + 1) * most_visits),
        shared_(most_visits),
        mixing_(shape_.classes * likelihood::kMixerSlots + shape_.predictors) {
    if (!pass.hazards_) return;
    events_.resize(survival::ClassEvents::memory_size(*pass.episodes_, shape_.classes));
    on_hazards_.resize(pass.hazards_->hazards.parameters.size());
  }

  // For the people from `person` on, whose results start at `row`.
  COGTRAJ_INLINE void run(Index person, Index row) {
    const LatentCohort::Block& block = cohort_.blocks[person / kLanes];
    const Slice<P> slice{person % kLanes};
    slots_ = slice.of(block.slots);
    count_ = block.visits;
    person_ = person;
    row_ = row;
    const likelihood::ClassMixer<P> mixer(pass_.prior_, slots_.from(1), slice.of(mixing_),
                                          likelihood::kMixerSlots,
                                          events_.empty() ? Slots<P>{} : slice.of(events_));
    const std::optional<survival::HazardPoint>& hazards = pass_.hazards_;
    if (hazards && slice.first == 0) {
      survival::ClassEvents{*pass_.episodes_, hazards->hazards}.open(person / kLanes,
                                                                     events_.data());
    }
    const P jacobian = load_scores();
    for (Index k = 0; k < shape_.classes; ++k) {
      load_class(k);
      LatentDensity<P, Q> density(of_class(k), count_, block.has_intervals);
      density.propagate(pass_.accuracy_.tolerance);
      if (Q > 0 && pass_.accuracy_.rule != nullptr && block.has_intervals) {
        density.integrate(*pass_.accuracy_.rule, of_class(shape_.classes));
      }
      mixer.set_density(k, density.log_density, 1.0);
      store_effects(k, density);
    }
    const P weight = slots_[0];
    add(pass_.value_column(), weight * (jacobian + mixer.template mix<false>()));
    const Slots<P> logits = slice.of(mixing_).from(shape_.classes * likelihood::kMixerSlots);
    for (Index k = 0; k < shape_.classes; ++k) {
      add(pass_.class_column(k), mixer.posterior(k));
      add_class(k, weight * mixer.posterior(k));
      for (Index j = 0; j < shape_.predictors; ++j) logits.set(j, 0.0);
      mixer.add_scores(k, weight, logits);
      for (Index j = 0; k > 0 && j < shape_.predictors; ++j)
        add(shape_.at[k].logits + j, logits[j]);
    }
    add_shared(weight);
    if (hazards && slice.first + P::width == kLanes) {
      survival::ClassEvents{*pass_.episodes_, hazards->hazards}.close(
          person / kLanes, events_.data(), on_hazards_.data(), pass_.episodes_->form.size());
      hazards->move_scores(on_hazards_, result_, row - slice.first);
    }
  }

 private:
  using Visit = LatentVisit<P, Q>;
  using Numbers = std::array<double, P::width>;

  // What the classes share of one visit.
  struct Shared {
    P lower, upper, on_lower, on_upper;
  };

  COGTRAJ_INLINE Visit* of_class(Index k) { return &visits_[k * count_]; }
  COGTRAJ_INLINE ConstSlots<P> visit(Index v) const {
    return slots_.from(cohort_.first_visit + v * cohort_.per_visit);
  }
  COGTRAJ_INLINE P column(Index v, Index j) const { return visit(v)[LatentCohort::kDesign + j]; }
  COGTRAJ_INLINE void add(Index j, const P& value) { Slots<P>{&result_(row_, j)}.add(0, value); }

  // Calls `use(lane, row)` for each person of the pack who has this visit.
  template <class Use>
  COGTRAJ_INLINE void for_each_row(Index v, const Use& use) const {
    const CohortLayout& layout = cohort_.design.layout;
    for (Index lane = 0; lane < std::min<Index>(P::width, layout.people() - person_); ++lane) {
      if (v < layout.visits(person_ + lane)) use(lane, layout.first_row(person_ + lane) + v);
    }
  }

  // Returns the log Jacobian.
  COGTRAJ_INLINE P load_scores() {
    P jacobian = 0.0;
    for (Index v = 0; v < count_; ++v) {
      Numbers lower{}, upper{};
      for_each_row(v, [&](Index lane, Index row) {
        lower[lane] = pass_.limits_.lower[cohort_.scores.code(row)];
        upper[lane] = pass_.limits_.upper[cohort_.scores.code(row)];
      });
      P mean = visit(v)[LatentCohort::kOffset];
      for (Index j = 0; j < shape_.shared; ++j) {
        mean += column(v, shape_.own + j) * pass_.parameters_.shared[j];
      }
      jacobian += (1.0 - visit(v)[LatentCohort::kInterval]) * P::load(upper.data());
      shared_[v] = {P::load(lower.data()) - mean, P::load(upper.data()) - mean, 0.0, 0.0};
    }
    return jacobian;
  }

  COGTRAJ_INLINE void load_class(Index k) {
    const ClassParameters& one = pass_.parameters_.classes[k];
    for (Index v = 0; v < count_; ++v) {
      Visit& at = of_class(k)[v];
      P mean = 0.0;
      for (Index j = 0; j < shape_.own; ++j) mean += column(v, j) * one.mean[j];
      at.present = visit(v)[LatentCohort::kPresent];
      at.interval = visit(v)[LatentCohort::kInterval];
      at.lower = shared_[v].lower - mean;
      at.upper = select(0.5 - at.interval, shared_[v].upper - mean, at.lower + 1.0);
      at.variance = one.variances[0];
      if (shape_.levels > 1) {
        Numbers variances;
        variances.fill(1);
        for_each_row(v, [&](Index lane, Index row) {
          variances[lane] = one.variances[cohort_.design.level[row]];
        });
        at.variance = P::load(variances.data());
      }
      at.loadings.fill(0.0);
      COGTRAJ_UNROLLED for (int a = 0; a < Q; ++a) {
        const P effect = column(v, shape_.own + shape_.shared + a);
        for (int b = 0; b <= a; ++b) at.loadings[b] += effect * (one.scale * one.factor(a, b));
      }
    }
  }

  COGTRAJ_INLINE void store_effects(Index k, const LatentDensity<P, Q>& density) {
    const ClassParameters& one = pass_.parameters_.classes[k];
    const Index first = pass_.class_column(k) + 1;
    for (int a = 0; a < Q; ++a) {
      std::array<P, Q> image{};
      for (int i = 0; i <= a; ++i) {
        add(first + a, one.scale * one.factor(a, i) * density.mean[i]);
        for (int j = 0; j < Q; ++j) image[j] += one.factor(a, i) * density.covariance[i][j];
      }
      for (int b = 0; b <= a; ++b) {
        for (int j = 0; j <= b; ++j) {
          add(first + Q + triangle_index(a, b),
              one.scale * one.scale * one.factor(b, j) * image[j]);
        }
      }
    }
  }

  COGTRAJ_INLINE void add_class(Index k, const P& share) {
    const ClassParameters& one = pass_.parameters_.classes[k];
    const Shape::Positions& positions = shape_.at[k];
    std::array<P, triangle_size(Q)> on_factor{};
    for (Index v = 0; v < count_; ++v) {
      const Visit& at = of_class(k)[v];
      shared_[v].on_lower += share * at.on_lower;
      shared_[v].on_upper += share * at.on_upper;
      const P on_mean = -share * (at.on_lower + at.on_upper);
      for (Index j = 0; j < shape_.own; ++j) add(positions.mean + j, on_mean * column(v, j));
      COGTRAJ_UNROLLED for (int a = 0; a < Q; ++a) {
        const P effect = column(v, shape_.own + shape_.shared + a);
        for (int b = 0; b <= a; ++b) on_factor[triangle_index(a, b)] += effect * at.on_loadings[b];
      }
      const P on_variance = share * at.on_variance;
      if (shape_.levels == 1) {
        add(positions.residual, on_variance * pass_.variance_slopes_(0, k));
        continue;
      }
      for_each_row(v, [&](Index lane, Index row) COGTRAJ_KERNEL {
        const Index level = cohort_.design.level[row];
        result_(row_ + lane, positions.residual + level) +=
            on_variance[static_cast<int>(lane)] * pass_.variance_slopes_(level, k);
      });
    }
    Index entry = positions.factor;
    for (int a = 0; a < Q; ++a) {
      for (int b = shape_.diagonal() ? a : 0; b <= a; ++b, ++entry) {
        const P score = share * on_factor[triangle_index(a, b)];
        add(entry, one.scale * score);
        if (shape_.scales > 0) add(positions.scale, one.factor(a, b) * score);
      }
    }
  }

  COGTRAJ_INLINE void add_shared(const P& weight) {
    for (Index v = 0; v < count_; ++v) {
      const Shared& at = shared_[v];
      for (Index j = 0; j < shape_.shared; ++j) {
        add(shape_.shared_at + j, -(at.on_lower + at.on_upper) * column(v, shape_.own + j));
      }
      if (shape_.links == 0) continue;
      std::array<Index, P::width> codes{};
      for_each_row(v, [&](Index lane, Index row) { codes[lane] = cohort_.scores.code(row); });
      const P points = visit(v)[LatentCohort::kPresent] - visit(v)[LatentCohort::kInterval];
      pass_.limits_.chain(codes, at.on_lower, at.on_upper + weight * points,
                          [&](Index j, const P& score)
                              COGTRAJ_KERNEL { add(shape_.link_at + j, score); });
    }
  }

  const LatentPass& pass_;
  const Shape& shape_;
  const LatentCohort& cohort_;
  Matrix& result_;
  AlignedArray<Visit> visits_;
  AlignedArray<Shared> shared_;
  LaneArray mixing_, events_, on_hazards_;
  ConstSlots<P> slots_{};
  Index count_ = 0, person_ = 0, row_ = 0;
};

namespace {

template <int Q>
void run_blocks(const LatentPass& pass, Index first, Index most_visits, Matrix& result) {
  vectorised([&](auto lanes) COGTRAJ_KERNEL {
    using P = Paired<decltype(lanes)>;
    LatentKernel<P, Q> kernel(pass, result, most_visits);
    for (Index row = 0; row < result.rows(); row += P::width) kernel.run(first * kLanes + row, row);
  });
}

}  // namespace

LatentPass::LatentPass(const Shape& shape, const LatentCohort& cohort,
                       const std::optional<PackedEvents>& events, const Vector& point, double unit,
                       const Accuracy& accuracy)
    : shape_(shape),
      cohort_(cohort),
      parameters_(decode(shape, point)),
      prior_(parameters_.logits()),
      limits_(cohort.scores.limits(parameters_.link, 0, unit)),
      accuracy_(accuracy),
      variance_slopes_(Matrix::NullaryExpr(shape.levels, shape.classes,
                                           [&](Index level, Index k) {
                                             return residual_variance_slope(
                                                 point[shape.at[k].residual + level]);
                                           })),
      episodes_(events ? &events->episodes : nullptr) {
  if (events) hazards_.emplace(events->scaling, shape.hazards, point);
}

Matrix LatentPass::run(Index first, Index last) const {
  constexpr std::array kKernels{&run_blocks<0>, &run_blocks<1>, &run_blocks<2>, &run_blocks<3>};
  Matrix result = Matrix::Zero((last - first) * kLanes, class_column(shape_.classes));
  const Index most_visits = cohort_.design.layout.most_visits(first * kLanes, result.rows());
  kKernels.at(shape_.effects)(*this, first, most_visits, result);
  return result;
}

}  // namespace cogtraj::mixture
