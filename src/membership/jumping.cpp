#include <cmath>
#include <vector>

#include "core/no_u_turn.h"
#include "membership/atlas.h"
#include "membership/chain.h"

namespace cogtraj::membership {

namespace {

constexpr int kJumps = 10;
// Regions are picked by this power of their densities, so that an orbit can cross between them.
constexpr double kSoftness = 0.3;

double log_sum(const Matrix& logs) {
  const double top = logs.maxCoeff();
  return top + std::log((logs.array() - top).exp().sum());
}

// It moves among unordered sets of profiles. Each iteration proposes some independent draws from
// the atlas, and then takes an orbit under the metric of a region that it is in.
class JumpingSampler {
 public:
  JumpingSampler(Posterior& posterior, const Atlas& atlas, const Vector& start,
                 const ChainSettings& settings, RandomStream& random)
      : posterior_(posterior),
        atlas_(atlas),
        settings_(settings),
        random_(random),
        height_(posterior.marginal_height()),
        here_{start, height_(start), atlas.log_densities(start)},
        visits_(atlas.regions.size()) {
    const Objective target = posterior.marginal();
    for (const Atlas::Region& region : atlas.regions) dynamics_.emplace_back(target, region.root);
  }

  Iteration iterate() {
    for (int attempt = 0; attempt < kJumps; ++attempt) jump();
    const Matrix logs = kSoftness * here_.mapped;
    const Matrix chances = (logs.array() - log_sum(logs)).exp();
    const Index pick = random_.categorical(chances.data(), chances.size());
    const Index region = pick % chances.rows();
    Leapfrog& dynamics = dynamics_[region];
    NoUTurnSampler sampler(dynamics, atlas_.reordered(here_.point, pick / chances.rows()),
                           {0, settings_.acceptance, settings_.max_depth});
    const Transition transition = sampler.advance(random_);
    const PhasePoint& end = sampler.point();
    const Place next{end.position, end.log_density, atlas_.log_densities(end.position)};
    // The way back must pick the same region, and the first ordering leaves the profiles in place.
    const double back = kSoftness * next.mapped(region, 0) - log_sum(kSoftness * next.mapped);
    if (random_.uniform() * chances(pick) < std::exp(back)) here_ = next;

    if (++done_ <= settings_.warm_up * settings_.thin) {
      // A short warm-up sees each region only a few times, so they also learn from each other.
      const double surplus = transition.acceptance - settings_.acceptance;
      for (Leapfrog& each : dynamics_)
        each.set_step_size(each.step_size() * std::exp(1.5 * surplus / (done_ + 3)));
      dynamics.set_step_size(dynamics.step_size() * std::exp(surplus / (++visits_[region] + 3)));
    }
    return {posterior_.to_parameters(here_.point), transition, dynamics.step_size()};
  }

 private:
  struct Place {
    Vector point;
    double height;
    Matrix mapped;  // from Atlas::log_densities()
  };

  void jump() {
    const Vector point = atlas_.draw(random_);
    const Place next{point, height_(point), atlas_.log_densities(point)};
    const double gain = next.height - log_sum(next.mapped) - here_.height + log_sum(here_.mapped);
    if (gain > -random_.exponential()) here_ = next;
  }

  Posterior& posterior_;
  const Atlas& atlas_;
  const ChainSettings& settings_;
  RandomStream& random_;
  std::function<double(const Vector&)> height_;
  Place here_;
  std::vector<Leapfrog> dynamics_;
  std::vector<int> visits_;
  int done_ = 0;
};

}  // namespace

Chain run_jumping(Posterior& posterior, const Atlas& atlas, const Matrix& start,
                  const ChainSettings& settings, RandomStream& random, TaskRunner& runner) {
  JumpingSampler sampler(posterior, atlas, flatten(posterior.to_coordinates(start)), settings,
                         random);
  return record_chain(posterior.panel().model, settings, runner, [&] { return sampler.iterate(); });
}

}  // namespace cogtraj::membership
