#pragma once

#include <functional>

#include "core/task_runner.h"
#include "membership/survival_factor.h"
#include "membership/visit_factors.h"

namespace cogtraj::membership {

// What both samplers share: all of the likelihood but how the profiles are mixed. It holds working
// memory, so each thread has its own.
class Likelihood {
 public:
  // Adds a block's mixed log likelihood to the workspace, with the shares and scores it implies.
  using Mixer = std::function<void(Index block, Workspace& work)>;
  enum class Factors { kUsed, kUnused, kValueOnly };

  Likelihood(const Panel& panel, const TaskRunner& runner);

  // False if the parameters are beyond what can be computed.
  bool set(const Matrix& parameters);
  // Starts on a block, by setting its concentrations and, if they are used, its factors.
  Workspace& open(const Block& block, Factors factors = Factors::kUsed);
  // Ends a block, after mixing.
  void condition_on_entry(const Block& block);

  // The whole cohort's log likelihood, and its gradient by the parameters.
  double evaluate(const Matrix& parameters, const Mixer& mixer, Factors factors, Matrix& gradient);

 private:
  void set_concentrations(const Block& block);
  void add_membership_gradient(const Block& block);

  const Panel& panel_;
  const TaskRunner& runner_;
  Matrix coefficients_;
  std::vector<VisitFactors> items_;
  SurvivalFactor survival_;
  Workspace work_;
};

}  // namespace cogtraj::membership
