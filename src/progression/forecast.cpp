#include "progression/forecast.h"

#include <array>

#include "family/score_map.h"
#include "progression/forecaster.h"
#include "progression/node_mixture.h"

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

// With `z` above zero this also finds intervals, and `result.sd` arrives holding a variance to add.
template <class P>
COGTRAJ_INLINE void forecast_task(const Panel& panel, const Parameters& parameters, Target target,
                                  double z, const Tables& tables, Index task,
                                  const TaskRunner& runner, Forecast& result) {
  // Quantiles need a finer grid than means do, most of all where nothing else smooths the nodes.
  const Index least_nodes = z == 0                     ? (tables.maps.empty() ? 0 : 1)
                            : target == Target::kStage ? 129
                                                       : 65;
  ShiftPosterior<P> posterior(parameters, panel, tables.limits, panel.most_visits(task), runner);
  Forecaster<P> forecaster(parameters.model, target, panel.most_visits(task));
  NodeMixture<P> mixture;
  for_each_pack<P>(panel, task, runner, [&](const Panel::Window<P>& window) COGTRAJ_KERNEL {
    posterior.load(window);
    forecaster.compute(posterior, least_nodes);
    for (Index quantity = 0; quantity < forecaster.count(); ++quantity) {
      const Places<P> places(panel.layout(), window, target, quantity);
      const Index outcome = quantity / window.visits;
      const P mean = forecaster.average(
          posterior.grid, quantity, [&](const P& value, const P& variance) COGTRAJ_KERNEL {
            if (tables.maps.empty()) return value;
            return tables.maps[outcome].expected(
                value, square_root(variance + parameters.noise_variance(outcome)), tables.squared);
          });
      places.write(mean, result.mean);
      if (z == 0) continue;

      runner.checkpoint();
      const auto own = [](const P& /*value*/, const P& variance)
                           COGTRAJ_KERNEL { return variance; };
      const P within =
          forecaster.average(posterior.grid, quantity, own) + places.read(result.sd) + 1e-24;
      const auto square = [&](const P& value, const P& /*variance*/)
                              COGTRAJ_KERNEL { return (value - mean) * (value - mean); };
      const P sd = square_root(within + forecaster.average(posterior.grid, quantity, square));
      places.write(sd, result.sd);
      const bool normal = target == Target::kCurve;
      if (!normal) {
        mixture.assign(posterior.grid, forecaster.means(quantity), forecaster.count(), within);
      }
      for (const double side : {-z, z}) {
        places.write(normal ? mean + side * sd : mixture.quantile(side, mean, sd),
                     side < 0 ? result.lower : result.upper);
      }
    }
  });
}

void fill(const Panel& panel, const Parameters& parameters, Target target, double z, int power,
          TaskRunner& runner, Forecast& result) {
  Tables tables{panel.limits(parameters), {}, power == 2};
  for (Index k = 0; power > 0 && k < parameters.model.outcomes; ++k) {
    tables.maps.emplace_back(parameters.model.families[k], parameters.link(k),
                             panel.scaling().centre[k], panel.scaling().sd[k]);
  }
  runner.for_each(panel.tasks(), [&](Index task) {
    vectorised([&](auto lanes) COGTRAJ_KERNEL {
      forecast_task<decltype(lanes)>(panel, parameters, target, z, tables, task, runner, result);
    });
  });
}

}  // namespace

Matrix forecast_mean(const Panel& panel, const Parameters& parameters, Target target,
                     TaskRunner& runner, int power) {
  Forecast result;
  result.mean.resize(is_by_person(target) ? panel.layout().people() : panel.layout().rows(),
                     target == Target::kStage ? 1 : parameters.model.outcomes);
  fill(panel, parameters, target, 0, power, runner, result);
  return result.mean;
}

Forecast forecast(const Panel& panel, const Parameters& parameters, const Matrix& root,
                  Target target, double z, TaskRunner& runner) {
  // A nearly straight curve is far from linear in its parameters, so the step is as short as the
  // accuracy of the means allows. The curve itself needs no quadrature.
  const double step = target == Target::kCurve ? 1e-6 : 2e-4;
  const Matrix mean = forecast_mean(panel, parameters, target, runner);
  Forecast result{mean, Matrix::Zero(mean.rows(), mean.cols()), mean, mean};
  for (Index k = 0; k < root.cols(); ++k) {
    const Parameters moved(parameters.model, parameters.values + step * root.col(k));
    result.sd += ((forecast_mean(panel, moved, target, runner) - mean) / step).cwiseAbs2();
  }
  fill(panel, parameters, target, z, 0, runner, result);
  result.mean = mean;
  return result;
}

}  // namespace cogtraj::progression
