#include "regression/class_regression.h"

#include "likelihood/classes.h"
#include "likelihood/person_rows.h"

namespace cogtraj::regression {

namespace {

using Events = survival::ClassEvents;

constexpr Index kWeight = 0, kOutcome = 1, kDensities = 2;

}  // namespace

// The work on one block at a time.
class ClassRegression::Kernel {
 public:
  Kernel(const ClassRegression& model, const Vector& point)
      : model_(model),
        point_(point),
        prior_(Matrix::NullaryExpr(
            model.predictors_, model.classes_,
            [&](Index j, Index k) { return k > 0 ? point[model.at_[k].logits + j] : 0; })),
        exchange_(model.episodes_ ? Events::memory_size(*model.episodes_, model.classes_)
                                  : model.classes_ * Events::kPerClass),
        mixing_(model.classes_ * kPerClass),
        sums_(point.size() + 1 + model.predictors_) {
    if (!model.hazards_) return;
    hazards_.emplace(*model.hazards_, model.hazards_at_, point);
    on_hazards_.resize(hazards_->hazards.parameters.size());
  }

  void run(Index block, Matrix& result, Index row) {
    const std::optional<survival::Episodes>& episodes = model_.episodes_;
    as_matrix(sums_).setZero();
    as_matrix(exchange_).leftCols(model_.classes_ * Events::kPerClass).setZero();
    if (episodes && hazards_) Events{*episodes, hazards_->hazards}.open(block, exchange_.data());
    for_each_slice([&](auto slice) COGTRAJ_KERNEL { mix(slice, slice.of(model_.blocks_[block])); });
    result.middleRows(row, kLanes) = as_matrix(sums_).leftCols(result.cols());
    if (!episodes || !hazards_) return;
    Events{*episodes, hazards_->hazards}.close(block, exchange_.data(), on_hazards_.data(),
                                               episodes->form.size());
    hazards_->move_scores(on_hazards_, result, row);
  }

 private:
  // After the mixer's slots, a class has the outcome's derivatives in its mean and log variance.
  static constexpr Index kOnMean = likelihood::kMixerSlots, kOnVariance = kOnMean + 1;
  static constexpr Index kPerClass = kOnVariance + 1;

  template <class P>
  COGTRAJ_INLINE P log_outcome(Index k, const P& outcome, const P& mean, Slots<P> own) const {
    if (model_.kind_ == Kind::kBinary) {
      const P odds = exp(-abs(mean));
      own.set(kOnMean, outcome - select(mean, odds, P(1.0)) / (1.0 + odds));
      return outcome * mean - max(mean, P(0.0)) - log(1.0 + odds);
    }
    const double log_variance = point_.data()[model_.at_[k].log_variance];
    const P on_mean = (outcome - mean) * std::exp(-log_variance);
    own.set(kOnMean, on_mean);
    own.set(kOnVariance, 0.5 * (on_mean * (outcome - mean) - 1.0));
    return -0.5 * (on_mean * (outcome - mean) + log_variance + std::log(kTwoPi));
  }

  template <class P>
  COGTRAJ_INLINE void mix(Slice<P> slice, ConstSlots<P> data) {
    const Index classes = model_.classes_, size = point_.size();
    const ConstSlots<P> predictors = data.from(kDensities + 2 * classes);
    const ConstSlots<P> covariates = predictors.from(model_.predictors_);
    const Slots<P> exchange = slice.of(exchange_), mixing = slice.of(mixing_),
                   sums = slice.of(sums_);
    const likelihood::ClassMixer<P> mixer(prior_, predictors, mixing, kPerClass, exchange);
    const bool measured = model_.kind_ == Kind::kNormal || model_.kind_ == Kind::kBinary;
    P shared = 0.0;
    for (Index j = 0; j < model_.covariates_; ++j) {
      shared += point_.data()[model_.effects_at_ + j] * covariates[j];
    }
    for (Index k = 0; k < classes; ++k) {
      // The outcome is conditional on entry within each class, so only the fit's own events thin
      // them.
      const Slots<P> events = exchange.from(k * Events::kPerClass);
      events.add(Events::kLikelihood, -events[Events::kEntry]);
      events.set(Events::kEntry, data[kDensities + classes + k]);
      P density = data[kDensities + k];
      if (measured) {
        const P mean = shared + (k > 0 ? point_.data()[model_.at_[k].contrast] : 0);
        density += log_outcome(k, data[kOutcome], mean, mixing.from(k * kPerClass));
      }
      mixer.set_density(k, density, 1.0);
    }
    const P weight = data[kWeight];
    sums.set(size, weight * mixer.template mix<false>());
    for (Index k = 0; k < classes; ++k) {
      // The first class's go to spare slots.
      mixer.add_scores(k, weight, sums.from(k > 0 ? model_.at_[k].logits : size + 1));
      exchange.set(k * Events::kPerClass + Events::kEntryShare, weight * mixer.posterior(k));
      if (!measured) continue;
      const Slots<P> own = mixing.from(k * kPerClass);
      const P share = weight * mixer.posterior(k);
      for (Index j = 0; j < model_.covariates_; ++j) {
        sums.add(model_.effects_at_ + j, share * own[kOnMean] * covariates[j]);
      }
      if (k > 0) sums.add(model_.at_[k].contrast, share * own[kOnMean]);
      if (model_.kind_ == Kind::kNormal)
        sums.add(model_.at_[k].log_variance, share * own[kOnVariance]);
    }
  }

  const ClassRegression& model_;
  const Vector& point_;
  const likelihood::ClassPrior prior_;
  std::optional<survival::HazardPoint> hazards_;
  LaneArray exchange_, mixing_, sums_, on_hazards_;
};

ClassRegression::ClassRegression(const ParameterTable& table, Kind kind, const People& people,
                                 const std::optional<survival::HazardScaling>& hazards,
                                 TaskRunner& tasks)
    : PersonModel({}, {20, 1, 0.01, 1, 2, 1e-4, true, 0}, tasks),
      kind_(kind),
      people_(people.weights.size()),
      classes_(people.log_densities.cols()),
      predictors_(people.predictors.cols()),
      covariates_(people.covariates.cols()),
      effects_at_(table.first("effect")),
      hazards_at_(table, classes_),
      hazards_(hazards) {
  for (Index k = 0; k < classes_; ++k) {
    at_.push_back(
        {table.first("membership", k), table.first("contrast", k), table.first("log_variance", k)});
  }
  if (hazards && people.follow_up) episodes_.emplace(hazards->form, *people.follow_up);
  for (Index first = 0; first < people_; first += kLanes) {
    LaneArray& block = blocks_.emplace_back(kDensities + 2 * classes_ + predictors_ + covariates_);
    const Index count = std::min(kLanes, people_ - first);
    Index slot = 0;
    const auto copy = [&](const auto& values) {
      as_matrix(block).block(0, slot, count, values.cols()) = values.middleRows(first, count);
      slot += values.cols();
    };
    copy(people.weights), copy(people.outcome), copy(people.log_densities),
        copy(people.log_entries);
    copy(people.predictors), copy(people.covariates);
  }
}

Matrix ClassRegression::run(const Vector& point, Index first, Index last) const {
  Kernel kernel(*this, point);
  Matrix result((last - first) * kLanes, point.size() + 1);
  for (Index block = first; block < last; ++block)
    kernel.run(block, result, (block - first) * kLanes);
  return result;
}

likelihood::Evaluation ClassRegression::evaluate(const Vector& point,
                                                 bool with_score_products) const {
  return likelihood::sum_person_rows(
      padded(people_) / kLanes, likelihood::kBlocksPerTile, point.size(), with_score_products,
      runner, [&](Index first, Index last) { return run(point, first, last); });
}

Matrix ClassRegression::scores(const Vector& point) const {
  return run(point, 0, padded(people_) / kLanes).topLeftCorner(people_, point.size());
}

}  // namespace cogtraj::regression
