#include "membership/people.h"

#include <optional>

#include "membership/exact_sum.h"
#include "membership/indicators.h"
#include "membership/likelihood.h"
#include "membership/sampled_sum.h"

namespace cogtraj::membership {

namespace {

// The indicators carry over from one draw to the next, and these sweeps let them catch up.
constexpr int kFirstSweeps = 200;
constexpr int kSweepsPerDraw = 10;

// The posterior of one block's weights, at one draw after another.
class WeightSampler {
 public:
  WeightSampler(Index profiles, Index factors, bool exact)
      : weights(profiles), expected(profiles), counts(profiles) {
    for (Lanes& weight : weights) weight.person.fill(1);
    if (exact) sum_.emplace(profiles, factors, ExactSum::Wanted::kGradient);
  }

  void update(Workspace& work, bool draw_them, RandomStream& random) {
    if (sum_) {
      sum_->integrate(work);
      if (draw_them) sum_->draw_counts(work, random, counts);
    } else {
      draw_indicators(work, weights.data(), sweeps_, random, counts.data());
      sweeps_ = kSweepsPerDraw;
    }
    if (draw_them || !sum_) draw_weights(work, counts.data(), random, weights.data());
    expected = work.concentration;
    for_each_slice([&](auto slice) COGTRAJ_KERNEL {
      for (Index j = 0; j < work.factors; ++j) {
        for (Index k = 0; k < work.profiles; ++k) {
          slice.add(expected[k], slice(work.share[j * work.profiles + k]));
        }
      }
    });
  }

  LaneArray weights;
  LaneArray expected;  // the concentrations plus the expected counts
  LaneArray counts;

 private:
  std::optional<ExactSum> sum_;
  int sweeps_ = kFirstSweeps;
};

void weigh_block(const Panel& panel, const Block& block, const MatrixView& draws, Index most_exact,
                 RandomStream random, const TaskRunner& runner, PersonWeights& result) {
  const Index profiles = panel.model.profiles;
  Likelihood likelihood(panel, runner);
  WeightSampler sampler(profiles, panel.factors(block), panel.factors(block) <= most_exact);
  const bool draw_them = result.draws.size() > 0;
  for (Index draw = 0; draw < draws.cols(); ++draw) {
    likelihood.set(panel.model.parameters(draws, draw));
    sampler.update(likelihood.open(block), draw_them, random);
    for (Index lane = 0; lane < block.people; ++lane) {
      const Index person = block.first_person + lane;
      double all = 0;
      for (const Lanes& expected : sampler.expected) all += expected.person[lane];
      for (Index k = 0; k < profiles; ++k) {
        result.expected(draw, person * profiles + k) = sampler.expected[k].person[lane] / all;
        if (draw_them) result.draws(draw, person * profiles + k) = sampler.weights[k].person[lane];
      }
    }
  }
}

// Its points follow the weights' posterior, over all the draws.
SampledSum place_points(const Panel& panel, const Block& block, const MatrixView& draws,
                        Likelihood& likelihood, RandomStream random) {
  SampledSum sum(panel.model.profiles);
  WeightSampler sampler(panel.model.profiles, panel.factors(block), false);
  for (Index m = 0; m < SampledSum::kPoints; ++m) {
    likelihood.set(panel.model.parameters(draws, m * draws.cols() / SampledSum::kPoints));
    Workspace& work = likelihood.open(block);
    sampler.update(work, true, random);
    sum.add_point(work, sampler.counts, random);
  }
  return sum;
}

}  // namespace

Vector person_log_likelihoods(const Panel& panel, const MatrixView& draws, Index most_exact,
                              const RandomStream& random, TaskRunner& runner,
                              Eigen::Map<Matrix> result) {
  const auto blocks = static_cast<Index>(panel.blocks.size());
  Vector errors = Vector::Zero(panel.people);
  runner.for_each(blocks, [&](Index task) {
    // The longest first, so that the threads finish together.
    const Block& block = panel.blocks[blocks - 1 - task];
    Likelihood likelihood(panel, runner);
    const auto fill = [&](auto&& sum) {
      for (Index draw = 0; draw < draws.cols(); ++draw) {
        likelihood.set(panel.model.parameters(draws, draw));
        Workspace& work = likelihood.open(block, Likelihood::Factors::kValueOnly);
        sum.integrate(work);
        likelihood.condition_on_entry(block);
        for (Index lane = 0; lane < block.people; ++lane) {
          result(draw, block.first_person + lane) = work.log_likelihood.person[lane];
        }
      }
    };
    if (panel.factors(block) <= most_exact) {
      fill(ExactSum(panel.model.profiles, panel.factors(block), ExactSum::Wanted::kValue));
    } else {
      SampledSum sum = place_points(panel, block, draws, likelihood, random.child(task));
      fill(sum);
      for (Index lane = 0; lane < block.people; ++lane)
        errors[block.first_person + lane] = sum.error(lane);
    }
    runner.advance(block.people);
  });
  return errors;
}

PersonWeights person_weights(const Panel& panel, const MatrixView& draws, Index most_exact,
                             bool draw_them, const RandomStream& random, TaskRunner& runner) {
  const Index columns = panel.people * panel.model.profiles;
  PersonWeights result{Matrix(draws.cols(), columns),
                       Matrix(draws.cols(), draw_them ? columns : 0)};
  runner.for_each(static_cast<Index>(panel.blocks.size()), [&](Index block) {
    weigh_block(panel, panel.blocks[block], draws, most_exact, random.child(block), runner, result);
  });
  return result;
}

}  // namespace cogtraj::membership
