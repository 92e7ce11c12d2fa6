#pragma once

#include <optional>
#include <vector>

#include "survival/basis.h"
#include "survival/weibull.h"

namespace cogtraj::survival {

// The hazards of an illness-death model, in their order.
constexpr Index kWellToIll = 0;
constexpr Index kWellToDead = 1;
constexpr Index kIllToDead = 2;

// The form of a model of events. Hazard j is its baseline times exp(covariates' effects +
// association * lead), where a person's lead is how far they are ahead on a timeline.
//
// A class's parameters are each hazard's baseline (a Weibull's shape and log scale, or the log
// weights of a basis), then each one's effects, and then any associations.
struct Form {
  Index hazards;
  bool illness;
  Index covariates;
  bool associated;
  std::optional<Basis> basis;
  // The widest span of time that one panel of a quadrature may cover.
  double widest_panel;

  // Those that compete to be a person's first event.
  Index first_hazards() const { return illness ? kIllToDead : hazards; }
  Index baseline_size() const { return basis ? basis->size() : 2; }
  Index baseline_at(Index j) const { return j * baseline_size(); }
  Index effects_at(Index j) const { return baseline_at(hazards) + j * covariates; }
  Index association_at(Index j) const { return effects_at(hazards) + j; }
  Index size() const { return association_at(associated ? hazards : 0); }
};

// What befalls one person.
struct Fate {
  double onset;  // of illness; infinite if there is none
  double exit;
  Index status;  // the number of the cause from 1, or 0 for none; with an illness, 1 for death

  Eigen::RowVector3d row() const { return {onset, exit, static_cast<double>(status)}; }
};

// The hazards of some classes, with a column of parameters each.
class Hazards {
 public:
  Hazards(const Form& shape, Matrix values);

  Index classes() const { return parameters.cols(); }
  const Weibull& weibull(Index j, Index k) const { return weibulls_[k * form->hazards + j]; }
  const double* weights(Index j, Index k) const { return &weights_(form->baseline_at(j), k); }

  // One person, in class k.
  struct Person {
    Index k;
    Vector covariates;
    double lead;
  };

  // The log of the probability of having had no event by `time`.
  double log_event_free(const Person& person, double time) const;

  // For somebody with no event by `start`, who is followed until `end`. It takes a standard
  // exponential draw for each hazard.
  Fate draw(const Person& person, double start, double end, const Vector& exponentials) const;

  const Form* form;
  Matrix parameters;

 private:
  double ratio(const Person& person, Index j) const;
  double cumulative(Index j, Index k, double time) const;
  // When the baseline has added `amount` since `start`, or infinity if that is after `end`.
  double time_to_add(Index j, Index k, double amount, double start, double end) const;

  std::vector<Weibull> weibulls_;
  Matrix weights_;
};

}  // namespace cogtraj::survival
