#pragma once

#include <algorithm>
#include <array>

#include "mixture/class_density.h"
#include "mixture/pass.h"
#include "mixture/span_size.h"

namespace cogtraj::mixture {

// The work of a pass on one pack of people.
template <class P, int Q, Index MaxSpan>
class BlockKernel : SpanSize<MaxSpan> {
 public:
  COGTRAJ_INLINE BlockKernel(const Pass& pass, const Block& block, Slice<P> slice, LaneArray& sums,
                             LaneArray& scratch)
      : SpanSize<MaxSpan>(pass.cohort.span),
        pass_(pass),
        block_(block),
        cohort_(slice.of(pass.cohort.slots)),
        sums_(slice.of(sums)),
        scratch_(slice.of(scratch)),
        classes_(pass.shape.classes),
        segments_(static_cast<Index>(block.segments.size())),
        mixer_(pass.prior, predictors(), scratch_.from(pass.memory.mixer), pass.memory.per_class,
               pass.hazards ? scratch_.from(pass.memory.events) : Slots<P>{}) {}

  COGTRAJ_INLINE void run() const {
    combine_coefficients();
    for (Index s = 0; s < segments_; ++s) find_residuals(s);
    for (Index k = 0; k < classes_; ++k) find_density(k);
    const P weight = cohort_[block_.first_slot + Block::kWeight];
    sums_.add(SumLayout::kLogLikelihood, weight * mixer_.template mix<(Q > 0)>());
    for (Index k = 0; k < classes_; ++k) add_class(k, weight);
    if (pass_.wants_shared_gradient) add_shared_gradient(weight);
  }

 private:
  using SpanSize<MaxSpan>::span_;
  using SpanSize<MaxSpan>::pairs_;

  COGTRAJ_INLINE ConstSlots<P> predictors() const {
    return cohort_.from(block_.first_slot + Block::kPredictors);
  }
  COGTRAJ_INLINE ConstSlots<P> multipliers() const {
    return predictors().from(pass_.shape.predictors);
  }
  COGTRAJ_INLINE ConstSlots<P> segment(Index s) const {
    return cohort_.from(block_.segments[s].first_slot);
  }
  COGTRAJ_INLINE ConstSlots<P> first_row(Index s) const {
    return segment(s).from(Segment::kGram + pairs_);
  }
  COGTRAJ_INLINE Slots<P> of_class(Index k) const {
    return scratch_.from(k * pass_.memory.per_class);
  }
  COGTRAJ_INLINE Slots<P> residual(Index s) const {
    return scratch_.from(pass_.memory.first_segment + s * pass_.memory.per_segment);
  }
  // A number for each basis column: first its coefficient, and later the gradient in it.
  COGTRAJ_INLINE Slots<P> by_basis() const { return scratch_.from(pass_.memory.first_basis); }

  COGTRAJ_INLINE void combine_coefficients() const {
    const std::vector<Index>& first = pass_.cohort.first_multiple;
    for (Index a = 0; a < pass_.cohort.basis; ++a) {
      P total = 0;
      for (Index j = first[a]; j < first[a + 1]; ++j) {
        total += multipliers()[j] * pass_.coefficients[j];
      }
      by_basis().set(a, total);
    }
    COGTRAJ_UNROLLED for (Index i = 0; i < span_; ++i) {
      P total = 0;
      COGTRAJ_UNROLLED for (Index j = i; j < span_; ++j) {
        total += by_basis()[j] * pass_.cohort.span_root(i, j);
      }
      by_basis().set(i, total);
    }
  }

  COGTRAJ_INLINE void find_residuals(Index s) const {
    const Index basis = pass_.cohort.basis;
    P squares = segment(s)[Segment::kLeftover];
    std::array<P, MaxSpan> cross;
    COGTRAJ_UNROLLED for (Index i = 0; i < span_; ++i) cross[i] = 0;
    ConstSlots<P> row = first_row(s);
    for (Index r = 0; r < block_.segments[s].rows; row = row.from(1 + basis - r), ++r) {
      P error = row[0];
      for (Index j = r; j < basis; ++j) error -= row[1 + j - r] * by_basis()[j];
      squares += error * error;
      COGTRAJ_UNROLLED for (Index i = 0; i < span_; ++i) {
        if (i >= r) cross[i] += row[1 + i - r] * error;
      }
      residual(s).set(1 + span_ + r, error);
    }
    residual(s).set(0, squares);
    COGTRAJ_UNROLLED for (Index i = 0; i < span_; ++i) residual(s).set(1 + i, cross[i]);
  }

  COGTRAJ_INLINE void find_density(Index k) const {
    const ScratchLayout& at = pass_.memory;
    const Slots<P> out = of_class(k);
    ClassDensity<P, Q, MaxSpan> density(pass_, k);
    for (Index s = 0; s < segments_; ++s) {
      density.add_segment(block_.segments[s].level, segment(s), residual(s));
    }
    density.add_random_effects();
    density.store_terms(out);
    if (pass_.wants_effects) density.store_effects(out.from(at.effects), out.from(at.uncertainty));

    mixer_.set_density(k, density.exponent(), density.inflation());
    if (pass_.shape.levels == 1) return out.set(at.excess, density.distance());
    for (Index s = 0; s < segments_; ++s) {
      out.set(at.excess + s,
              density.expected_noise(block_.segments[s].level, segment(s).from(Segment::kGram),
                                     residual(s), out.from(at.effects), out.from(at.uncertainty)));
    }
  }

  COGTRAJ_INLINE void add_class(Index k, const P& weight) const {
    const SumLayout& at = pass_.sum;
    const Slots<P> terms = of_class(k);
    const Slots<P> sums = sums_.from(at.of_class(k));
    const P share = weight * mixer_.posterior(k);
    const Index count = span_ + triangle_size(Q) + pairs_;
    COGTRAJ_UNROLLED for (Index i = 0; i < count; ++i) sums.add(i, share * terms[i]);
    sums.add(at.size, share);
    sums.add(at.people, select(0.0 - weight, mixer_.posterior(k), P(0.0)));
    for (Index s = 0; s < segments_; ++s) {
      const Index level = block_.segments[s].level;
      const P visits = segment(s)[Segment::kVisits];
      sums.add(at.excess + level, share * (terms[pass_.memory.excess + s] - visits));
      sums.add(at.visits + level, share * visits);
    }
    mixer_.add_scores(k, weight, sums.from(at.logits));
  }

  COGTRAJ_INLINE void add_shared_gradient(const P& weight) const {
    const Index basis = pass_.cohort.basis;
    for (Index j = 0; j < basis; ++j) by_basis().set(j, 0);
    COGTRAJ_UNROLLED for (Index i = 0; i < span_; ++i) {
      P score = 0;
      for (Index k = 0; k < classes_; ++k) {
        score += mixer_.posterior(k) * of_class(k)[i];
      }
      COGTRAJ_UNROLLED for (Index j = i; j < span_; ++j) {
        by_basis().add(j, score * pass_.cohort.span_root(i, j));
      }
    }
    for (Index s = 0; basis > span_ && s < segments_; ++s) add_gradient_outside_span(s);

    const std::vector<Index>& first = pass_.cohort.first_multiple;
    for (Index a = 0; a < basis; ++a) {
      const P score = weight * by_basis()[a];
      for (Index j = first[a]; j < first[a + 1]; ++j) {
        sums_.add(SumLayout::kMultipliers + j, score * multipliers()[j]);
      }
    }
  }

  COGTRAJ_INLINE void add_gradient_outside_span(Index s) const {
    P precision = 0;
    std::array<P, MaxSpan> curve;
    COGTRAJ_UNROLLED for (Index i = 0; i < span_; ++i) curve[i] = 0;
    for (Index k = 0; k < classes_; ++k) {
      const P share = mixer_.posterior(k) * pass_.precisions(block_.segments[s].level, k);
      precision += share;
      COGTRAJ_UNROLLED for (Index i = 0; i < span_; ++i) curve[i] += share * pass_.means(i, k);
      COGTRAJ_UNROLLED for (int a = 0; a < Q; ++a) {
        curve[a] += share * of_class(k)[pass_.memory.effects + a];
      }
    }
    const Index basis = pass_.cohort.basis;
    ConstSlots<P> row = first_row(s);
    for (Index r = 0; r < block_.segments[s].rows; row = row.from(1 + basis - r), ++r) {
      P score = precision * residual(s)[1 + span_ + r];
      COGTRAJ_UNROLLED for (Index i = 0; i < span_; ++i) {
        if (i >= r) score -= row[1 + i - r] * curve[i];
      }
      for (Index j = std::max(r, Index{span_}); j < basis; ++j)
        by_basis().add(j, score * row[1 + j - r]);
    }
  }

  const Pass& pass_;
  const Block& block_;
  const ConstSlots<P> cohort_;
  const Slots<P> sums_;
  const Slots<P> scratch_;
  const Index classes_;
  const Index segments_;
  const likelihood::ClassMixer<P> mixer_;
};

}  // namespace cogtraj::mixture
