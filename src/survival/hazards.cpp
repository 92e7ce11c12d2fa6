#include "survival/hazards.h"

#include <limits>
#include <utility>

namespace cogtraj::survival {

namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

}  // namespace

Hazards::Hazards(const Form& shape, Matrix values) : form(&shape), parameters(std::move(values)) {
  if (shape.basis) {
    weights_ = parameters.topRows(shape.effects_at(0)).array().exp();
    return;
  }
  weibulls_.reserve(classes() * shape.hazards);
  for (Index k = 0; k < classes(); ++k) {
    for (Index j = 0; j < shape.hazards; ++j) {
      weibulls_.emplace_back(&parameters(shape.baseline_at(j), k));
    }
  }
}

double Hazards::ratio(const Person& person, Index j) const {
  const auto own = parameters.col(person.k);
  return exp(own.segment(form->effects_at(j), form->covariates).dot(person.covariates) +
             (form->associated ? own[form->association_at(j)] * person.lead : 0));
}

double Hazards::cumulative(Index j, Index k, double time) const {
  const std::optional<Basis>& basis = form->basis;
  if (!basis) return weibull(j, k).cumulative(at_time(time));
  Vector values(2 * basis->size());
  basis->evaluate(time, values);
  return values.tail(basis->size()).dot(VectorView(weights(j, k), basis->size()));
}

double Hazards::log_event_free(const Person& person, double time) const {
  double total = 0;
  for (Index j = 0; j < form->first_hazards(); ++j) {
    total -= ratio(person, j) * cumulative(j, person.k, time);
  }
  return total;
}

double Hazards::time_to_add(Index j, Index k, double amount, double start, double end) const {
  const double target = cumulative(j, k, start) + amount;
  if (!(cumulative(j, k, end) >= target)) return kNever;
  if (!form->basis) return std::max(start, weibull(j, k).inverse(target));
  for (int halving = 0; halving < 40; ++halving) {
    const double middle = (start + end) / 2;
    (cumulative(j, k, middle) < target ? start : end) = middle;
  }
  return end;
}

Fate Hazards::draw(const Person& person, double start, double end,
                   const Vector& exponentials) const {
  const auto when = [&](Index j, double from) {
    return time_to_add(j, person.k, exponentials[j] / ratio(person, j), from, end);
  };
  Fate fate{kNever, end, 0};
  for (Index j = 0; j < form->first_hazards(); ++j) {
    const double time = when(j, start);
    if (time <= fate.exit) fate = {kNever, time, j + 1};
  }
  if (!form->illness || fate.status == 0) return fate;
  if (fate.status == kWellToDead + 1) return {kNever, fate.exit, 1};
  const double death = when(kIllToDead, fate.exit);
  return {fate.exit, std::min(death, end), death <= end ? 1 : 0};
}

}  // namespace cogtraj::survival
