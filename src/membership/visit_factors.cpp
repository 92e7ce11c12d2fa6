#include "membership/visit_factors.h"

#include <cmath>

#include "membership/ordinal.h"

namespace cogtraj::membership {

namespace {

// Keeps products of two odds within the range of a double.
constexpr double kWidestLogit = 150;

}  // namespace

VisitFactors::VisitFactors(const Panel& panel)
    : model_(panel.model),
      odds_(Matrix::Ones(model_.states - 1, model_.profiles)),
      odds_rise_(odds_),
      lower_score_(panel.most_factors * model_.profiles),
      upper_score_(lower_score_.size()) {}

bool VisitFactors::set(const Matrix& parameters) {
  parameters_ = parameters;
  for (Index k = 0; k < model_.profiles; ++k) {
    for (Index m = 1; m + 1 < model_.states; ++m) {
      odds_rise_(m, k) = odds_(m - 1, k) * std::expm1(parameters(model_.gap(m), k));
      odds_(m, k) = odds_(m - 1, k) + odds_rise_(m, k);
    }
  }
  return (odds_.array() < std::exp(kWidestLogit)).all();
}

// With e = exp(-logit), a middle state between odds u and v has probability
// e (v - u) / ((1 + e u) (1 + e v)), which is free of cancellation. The lowest state has u = 0. The
// highest, and a missing visit, have e / e in place of the part in v.
void VisitFactors::fill(const Block& block, Workspace& work) {
  const Index profiles = model_.profiles;
  const Index states = model_.states;
  const Index terms = model_.terms;
  // Short loops in turn let the processor overlap more visits than one long one does.
  for_each_slice([&](auto slice) COGTRAJ_KERNEL {
    using P = typename decltype(slice)::Pack;
    Lanes* const table = work.probability.data();
    for (Index k = 0; k < profiles; ++k) {
      const auto profile = parameters_.col(k);
      for (Index visit = 0; visit < block.visits; ++visit) {
        const auto term = [&](Index t)
                              COGTRAJ_KERNEL { return slice(block.terms[visit * terms + t]); };
        const P logit = first_logit<P>(model_, profile, term);
        slice.set(table[visit * profiles + k], exp(-clamp(logit, kWidestLogit)));
      }
    }
    for (Index k = 0; k < profiles; ++k) {
      const double* const odds = &odds_(0, k);
      const double* const rise = &odds_rise_(0, k);
      for (Index visit = 0, at = k; visit < block.visits; ++visit, at += profiles) {
        const Lanes* const reached = &block.reached[visit * states];
        const P bounded = slice(reached[0]) - slice(reached[states - 1]);
        P lower = 0;
        P upper = 1 - bounded;
        P width = upper;
        for (Index m = 0; m + 1 < states; ++m) {
          const P here = slice(reached[m]) - slice(reached[m + 1]);
          lower += slice(reached[m + 1]) * rise[m];
          upper += here * odds[m];
          width += here * rise[m];
        }
        const P e = slice(table[at]);
        const P below = 1 + e * lower;
        const P above = bounded + e * upper;
        const P inverse = 1 / (below * above);
        slice.set(table[at], e * width * inverse);
        slice.set(lower_score_[at], e * lower * above * inverse);
        slice.set(upper_score_[at], bounded * below * inverse);
      }
    }
  });
}

void VisitFactors::add_gradient(const Block& block, Workspace& work) {
  const Index profiles = model_.profiles;
  for_each_slice([&](auto slice) COGTRAJ_KERNEL {
    using P = typename decltype(slice)::Pack;
    for (Index k = 0; k < profiles; ++k) {
      Lanes* const gradient = &work.gradient[k * model_.rows];
      const auto add_up = [&](Lanes& target, const auto& score) COGTRAJ_KERNEL {
        P result = 0;
        for (Index visit = 0, at = k; visit < block.visits; ++visit, at += profiles) {
          result += slice(work.share[at]) *
                    score(visit, slice(lower_score_[at]), slice(upper_score_[at]));
        }
        slice.add(target, result);
      };
      add_up(gradient[model_.intercept],
             [](Index, const P& lower, const P& upper) COGTRAJ_KERNEL { return lower - upper; });
      for (Index term = 0; term < model_.terms; ++term) {
        add_up(gradient[model_.slope(term)],
               [&](Index visit, const P& lower, const P& upper) COGTRAJ_KERNEL {
                 return (lower - upper) * slice(block.terms[visit * model_.terms + term]);
               });
      }
      for (Index m = 1; m + 1 < model_.states; ++m) {
        const double widening = odds_(m - 1, k) / odds_rise_(m, k);
        add_up(gradient[model_.gap(m)],
               [&](Index visit, const P& lower, const P& upper) COGTRAJ_KERNEL {
                 const Lanes* const reached = &block.reached[visit * model_.states + m];
                 const P beyond = slice(reached[1]);
                 return upper * slice(reached[0]) - lower * beyond +
                        widening * (slice(reached[0]) - beyond);
               });
      }
    }
  });
}

}  // namespace cogtraj::membership
