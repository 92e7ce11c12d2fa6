#pragma once

#include <vector>

#include "likelihood/classes.h"
#include "progression/model.h"

namespace cogtraj::progression {

// One point in the parameter space, as each subtype that people may have sees it.
struct Subtypes {
  Subtypes(const Model& model, const Vector& values)
      : prior(Matrix::NullaryExpr(1, model.known_subtype ? 1 : model.subtypes, [&](Index, Index k) {
          return k > 0 ? values[model.membership + k - 1] : 0;
        })) {
    for (Index k = 0; k < count(); ++k)
      models.push_back(model.of_subtype(model.known_subtype.value_or(k)));
    for (const Model& one : models) parameters.emplace_back(one, values);
  }
  // The parameters refer to the models.
  Subtypes(const Subtypes&) = delete;
  Subtypes& operator=(const Subtypes&) = delete;

  Index count() const { return prior.logits.cols(); }

  likelihood::ClassPrior prior;
  std::vector<Model> models;
  std::vector<Parameters> parameters;
};

}  // namespace cogtraj::progression
