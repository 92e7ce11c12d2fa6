#pragma once

#include "core/optimiser.h"
#include "membership/likelihood.h"

namespace cogtraj::membership {

// A gamma or a log-normal prior. With u the log of the value, the density of u is proportional to
// exp(power u - rate exp(u) - precision (u - centre)^2 / 2).
struct PositivePrior {
  double power;
  double rate;
  double centre;
  double precision;
};

// The same for each profile. The normal parts are cut at zero for the gaps.
struct Prior {
  Vector mean;
  Matrix precision;  // with zeros in a Weibull's rows
  PositivePrior shape;
  PositivePrior scale;
  // The log of a typical time of exit.
  double log_reference;
};

// The posterior in the unconstrained coordinates that the samplers move in. In place of the
// intercept, each profile has each item's logit at its `anchor`, the threshold that its data fix
// best. A threshold that the profile never reaches then leaves a ridge along one log gap alone. In
// place of the Weibull scale it has the log cumulative hazard at the reference time.
class Posterior {
 public:
  Posterior(const Panel& panel, const Prior& prior, IntVector anchors, const TaskRunner& runner);

  // Both give a matrix shaped as the parameters are. Coordinates may also come as one column.
  Matrix to_coordinates(Matrix values) const;
  Matrix to_parameters(Matrix values) const;

  double evaluate(const Matrix& coordinates, const Likelihood::Mixer& mixer,
                  Likelihood::Factors factors, Matrix& gradient);
  // With the weights integrated out. The result refers to this object.
  Objective marginal();
  // The same with no gradient.
  std::function<double(const Vector&)> marginal_height();

  Likelihood& likelihood() { return likelihood_; }
  const Panel& panel() const { return panel_; }

 private:
  // Calls `use` with each gap's row, its intercept's, and whether it lies below the anchor.
  template <class Use>
  void for_each_gap(Index k, const Use& use) const {
    for (Index i = 0; i < model_.item_count(); ++i) {
      const Item& item = model_.items[i];
      for (Index m = 1; m + 1 < item.states; ++m)
        use(item.gap(m), item.intercept, m <= anchors_[k * model_.item_count() + i]);
    }
  }

  double add_prior(const Matrix& parameters, Matrix& gradient) const;
  // Turns a gradient by the parameters into one by the coordinates, and returns the log Jacobian.
  double change_variables(const Matrix& parameters, Matrix& gradient) const;

  const Panel& panel_;
  const Model& model_;
  const Prior& prior_;
  IntVector anchors_;
  Likelihood likelihood_;
};

}  // namespace cogtraj::membership
