#include "progression/forecast.h"

#include <array>

#include "core/normal_mixture.h"
#include "family/score_map.h"
#include "progression/forecaster.h"

namespace cogtraj::progression {

namespace {

// Where one quantity of each person in a pack belongs in a result; nowhere for padding.
template <class P>
class Places {
 public:
  COGTRAJ_INLINE Places(const CohortLayout& layout, const Panel::Window<P>& window, Target target,
                        Index quantity) {
    const Index visit = quantity % window.visits;
    for (int lane = 0; lane < P::width; ++lane) {
      const Index person = window.first_person + lane;
      places_[lane] = kNowhere;
      if (person >= layout.people()) continue;
      if (is_by_person(target)) {
        places_[lane] = quantity * layout.people() + person;
      } else if (visit < layout.visits(person)) {
        places_[lane] = quantity / window.visits * layout.rows() + layout.first_row(person) + visit;
      }
    }
  }

  COGTRAJ_INLINE P read(const Matrix& from) const {
    std::array<double, P::width> values{};
    for (int lane = 0; lane < P::width; ++lane) {
      if (places_[lane] != kNowhere) values[lane] = from.data()[places_[lane]];
    }
    return P::load(values.data());
  }

  COGTRAJ_INLINE void write(const P& values, Matrix& to) const {
    for (int lane = 0; lane < P::width; ++lane) {
      if (places_[lane] != kNowhere) to.data()[places_[lane]] = values[lane];
    }
  }

 private:
  static constexpr Index kNowhere = -1;
  std::array<Index, P::width> places_;
};

struct Tables {
  std::vector<family::Limits> limits;
  // If there are any, means are of the scores, in their own points.
  std::vector<family::ScoreMap> maps;
  bool squared;
};

// A quantity's parts, each with at least this variance. A part is widened to meet its neighbour, or
// the mixture would be a comb.
template <class P>
COGTRAJ_INLINE void mix_parts(const Forecaster<P>& forecaster, Index quantity, const P& variance,
                              const P& least_sd, NormalMixture<P>& mixture) {
  const P sd = max(square_root(variance), least_sd);
  const auto& parts = forecaster.parts;
  mixture.clear();
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (sum(parts[i].weight) < 1e-7) continue;
    const bool alone = parts[i].first && (i + 1 == parts.size() || parts[i + 1].first);
    const P mean = forecaster.mean(i, quantity);
    const P gap = alone ? P(0.0) : forecaster.mean(parts[i].first ? i + 1 : i - 1, quantity) - mean;
    mixture.add(parts[i].weight, mean, max(sd, 0.5 * abs(gap)));
  }
}

// Quantiles need a finer grid than means do, most of all where nothing else smooths the nodes.
LeastNodes quantile_nodes(const Model& model, Target target) {
  if (model.random_pace) return {0, target == Target::kPace ? 64 : 24};
  return {target >= Target::kCurve || target == Target::kLevel ? 65 : 129, 0};
}

// With `z` above zero this also finds intervals, and `result.sd` arrives holding a variance to add.
template <class P>
COGTRAJ_INLINE void forecast_task(const Panel& panel, const Subtypes& subtypes, Target target,
                                  double z, const Tables& tables, Index task,
                                  const TaskRunner& runner, Forecast& result) {
  const Parameters& parameters = subtypes.parameters[0];
  const Model& model = parameters.model;
  PersonIntegral<P> integral(subtypes, panel, tables.limits, panel.most_visits(task), runner);
  Forecaster<P> forecaster(model, target, z > 0 || !tables.maps.empty(), panel.most_visits(task));
  NormalMixture<P> mixture;
  for_each_pack<P>(panel, task, runner, [&](const Panel::Window<P>& window) COGTRAJ_KERNEL {
    forecaster.compute(integral, subtypes, window,
                       z > 0 ? quantile_nodes(model, target) : LeastNodes{});
    for (Index quantity = 0; quantity < forecaster.count(); ++quantity) {
      const Places<P> places(panel.layout(), window, target, quantity);
      const Index outcome = quantity / window.visits;
      const P mean =
          forecaster.average(quantity, [&](const P& value, const P& variance) COGTRAJ_KERNEL {
            if (tables.maps.empty()) return value;
            return tables.maps[outcome].expected(
                value, square_root(variance + parameters.noise_variance(outcome)), tables.squared);
          });
      places.write(mean, result.mean);
      if (z == 0) continue;

      runner.checkpoint();
      const auto own = [](const P& /*value*/, const P& variance)
                           COGTRAJ_KERNEL { return variance; };
      const P within = forecaster.average(quantity, own) + places.read(result.sd) + 1e-24;
      const auto square = [&](const P& value, const P& /*variance*/)
                              COGTRAJ_KERNEL { return (value - mean) * (value - mean); };
      // A typical curve is one number, however many subtypes it averages.
      const bool normal = target == Target::kCurve;
      const P sd = square_root(normal ? within : within + forecaster.average(quantity, square));
      places.write(sd, result.sd);
      const P pace_step =
          target == Target::kPace ? integral.step(0) * parameters.of_pace(model.pace_sd) : P(0.0);
      if (!normal) mix_parts(forecaster, quantity, within, 0.5 * abs(pace_step), mixture);
      for (const double side : {-z, z}) {
        places.write(normal ? mean + side * sd : mixture.quantile(side, mean, sd),
                     side < 0 ? result.lower : result.upper);
      }
    }
  });
}

void fill(const Panel& panel, const Subtypes& subtypes, Target target, double z, int power,
          TaskRunner& runner, Forecast& result) {
  const Parameters& parameters = subtypes.parameters[0];
  Tables tables{panel.limits(parameters), {}, power == 2};
  for (Index k = 0; power > 0 && k < parameters.model.outcomes; ++k) {
    tables.maps.emplace_back(parameters.model.families[k], parameters.link(k),
                             panel.scaling().centre[k], panel.scaling().sd[k]);
  }
  runner.for_each(panel.tasks(), [&](Index task) {
    vectorised([&](auto lanes) COGTRAJ_KERNEL {
      forecast_task<decltype(lanes)>(panel, subtypes, target, z, tables, task, runner, result);
    });
  });
}

}  // namespace

Matrix forecast_mean(const Panel& panel, const Subtypes& subtypes, Target target,
                     TaskRunner& runner, int power) {
  Forecast result;
  result.mean.resize(is_by_person(target) ? panel.layout().people() : panel.layout().rows(),
                     count_columns(subtypes.models[0], target));
  fill(panel, subtypes, target, 0, power, runner, result);
  return result.mean;
}

Forecast forecast(const Panel& panel, const Model& model, const Vector& values, const Matrix& root,
                  Target target, double z, TaskRunner& runner) {
  // A nearly straight curve is far from linear in its parameters, so the step is as short as the
  // accuracy of the means allows. The curve itself needs no quadrature.
  const double step = target == Target::kCurve ? 1e-6 : 2e-4;
  const Matrix mean = forecast_mean(panel, {model, values}, target, runner);
  Forecast result{mean, Matrix::Zero(mean.rows(), mean.cols()), mean, mean};
  for (Index k = 0; k < root.cols(); ++k) {
    const Subtypes moved(model, values + step * root.col(k));
    result.sd += ((forecast_mean(panel, moved, target, runner) - mean) / step).cwiseAbs2();
  }
  fill(panel, {model, values}, target, z, 0, runner, result);
  result.mean = mean;
  return result;
}

}  // namespace cogtraj::progression
