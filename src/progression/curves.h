#pragma once

#include <variant>

#include "progression/curves/change_point.h"
#include "progression/curves/exponential.h"
#include "progression/curves/logistic.h"
#include "progression/curves/spline.h"

namespace cogtraj::progression {

// One outcome's curve, of whichever kind the model names.
template <class... Kinds>
class AnyCurve {
 public:
  AnyCurve(const Parameters& parameters, Index outcome) {
    (void)((parameters.model.curve == Kinds::kName &&
            (curve_ = Kinds(parameters, outcome), true)) ||
           ...);
  }

  // Calls `visitor(curve)`. Unlike std::visit, this is sure to be inlined in a kernel.
  template <class Visitor>
  COGTRAJ_INLINE void visit(const Visitor& visitor) const {
    (void)((std::holds_alternative<Kinds>(curve_) &&
            (visitor(*std::get_if<Kinds>(&curve_)), true)) ||
           ...);
  }

 private:
  std::variant<std::monostate, Kinds...> curve_;
};

using Curve = AnyCurve<ExponentialCurve, LogisticCurve, SplineCurve, ChangePointCurve>;

}  // namespace cogtraj::progression
