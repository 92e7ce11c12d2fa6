#include "membership/likelihood.h"

#include <algorithm>
#include <limits>

namespace cogtraj::membership {

Likelihood::Likelihood(const Panel& panel, const TaskRunner& runner)
    : panel_(panel), runner_(runner), survival_(panel), work_(panel) {
  for (Index i = 0; i < panel.model.item_count(); ++i) items_.emplace_back(panel, i);
}

bool Likelihood::set(const Matrix& parameters) {
  coefficients_ = parameters.middleRows(panel_.model.membership, panel_.model.covariates);
  survival_.set(parameters);
  bool usable = parameters.allFinite();
  for (VisitFactors& item : items_) usable = item.set(parameters) && usable;
  return usable;
}

void Likelihood::set_concentrations(const Block& block) {
  for_each_slice([&](auto slice) COGTRAJ_KERNEL {
    slice.set(work_.total_concentration, 0);
    for (Index k = 0; k < work_.profiles; ++k) {
      typename decltype(slice)::Pack log_concentration = 0;
      for (Index c = 0; c < coefficients_.rows(); ++c) {
        log_concentration += coefficients_(c, k) * slice(block.covariates[c]);
      }
      slice.set(work_.concentration[k], exp(clamp(log_concentration, kWidestLogConcentration)));
      slice.add(work_.total_concentration, slice(work_.concentration[k]));
      slice.set(work_.concentration_score[k], 0);
    }
    slice.set(work_.log_likelihood, 0);
  });
}

void Likelihood::add_membership_gradient(const Block& block) {
  const Model& model = panel_.model;
  for_each_slice([&](auto slice) COGTRAJ_KERNEL {
    for (Index k = 0; k < model.profiles; ++k) {
      Lanes* const gradient = work_.gradient.data() + k * model.rows + model.membership;
      const auto score = slice(work_.concentration_score[k]);
      for (Index c = 0; c < model.covariates; ++c) {
        slice.add(gradient[c], score * slice(block.covariates[c]));
      }
    }
  });
}

Workspace& Likelihood::open(const Block& block, Factors factors) {
  runner_.checkpoint();
  work_.factors = panel_.factors(block);
  set_concentrations(block);
  if (factors != Factors::kUnused) {
    for (VisitFactors& item : items_) item.fill(block, work_, factors == Factors::kUsed);
    survival_.fill(block, work_);
  }
  return work_;
}

void Likelihood::condition_on_entry(const Block& block) {
  survival_.condition_on_entry(block, work_);
}

double Likelihood::evaluate(const Matrix& parameters, const Mixer& mixer, Factors factors,
                            Matrix& gradient) {
  gradient.setZero(parameters.rows(), parameters.cols());
  if (!set(parameters)) return -std::numeric_limits<double>::infinity();
  std::fill(work_.gradient.begin(), work_.gradient.end(), Lanes{});
  double value = 0;
  Index index = 0;
  for (const Block& block : panel_.blocks) {
    if (&block != &panel_.blocks.back()) panel_.blocks[index + 1].prefetch();
    mixer(index++, open(block, factors));
    if (factors == Factors::kUnused) survival_.open(block);
    condition_on_entry(block);
    value += total(work_.log_likelihood);
    if (factors == Factors::kValueOnly) continue;
    add_membership_gradient(block);
    if (factors == Factors::kUnused) continue;
    for (VisitFactors& item : items_) item.add_gradient(block, work_);
    survival_.add_gradient(block, work_);
  }
  std::transform(work_.gradient.begin(), work_.gradient.end(), gradient.data(), total);
  return value;
}

}  // namespace cogtraj::membership
