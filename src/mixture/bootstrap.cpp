#include "mixture/bootstrap.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "mixture/search.h"
#include "mixture/simulate.h"

namespace cogtraj::mixture {

namespace {

// Every replicate gets this many searches.
constexpr Index kLeastSearches = 2;
// Far more than the rest of the quick searches, and then the patient ones, have been seen to add to
// a statistic.
constexpr double kQuickReach = 50, kPatientReach = 25;

void keep_best(const std::vector<Solution>& runs, Solution& best) {
  for (const Solution& run : runs) {
    if (run.beats(best)) best = run;
  }
}

// As the observed statistic has it, on the user's scale. That the maximum moves a little matters
// far less.
Solution with_exact_value(const Likelihood& likelihood, Solution solution) {
  if (solution.flaw != Flaw::kNone) return solution;
  if (likelihood.latent) {
    solution.log_likelihood =
        likelihood.exactly(solution.point).evaluate(solution.point, false).value;
  } else {
    const Inputs& inputs = likelihood.inputs;
    solution.log_likelihood -=
        static_cast<double>(inputs.design.layout.rows()) * std::log(inputs.scaling.units[0]);
  }
  return solution;
}

Solution refit_null(const BootstrapTest& test, const Matrix& outcome, const RandomStream& random,
                    TaskRunner& runner) {
  const Candidate& null = test.null;
  const Likelihood likelihood(null, outcome, runner);
  Solution single = fit_one_class(likelihood);
  if (null.shape.classes == 1) return with_exact_value(likelihood, single);
  Solution best = refit(likelihood, test.null_point);
  const auto search = make_searches(likelihood, single.point, std::nullopt, random);
  for (Index number = 0; number < null.searches.size(); ++number) {
    keep_best(search.run(number, null.searches[number]), best);
  }
  return with_exact_value(likelihood, best);
}

}  // namespace

double run_replicate(const BootstrapTest& test, const RandomStream& random, TaskRunner& runner) {
  const double failed = std::numeric_limits<double>::quiet_NaN();
  RandomStream draws = random.child(0);
  const Matrix drawn =
      test.drawn.size() > 0 ? test.drawn : simulate_outcome(test.null, test.null_point, draws);
  const Solution null = refit_null(test, drawn, random.child(1), runner);
  if (null.flaw != Flaw::kNone) return failed;

  const Candidate& model = test.alternative;
  const Matrix outcome = Matrix::NullaryExpr(drawn.rows(), drawn.cols(), [&](Index row, Index m) {
    return drawn(test.null_rows[row], m);
  });
  const Likelihood likelihood(model, outcome, runner);
  std::optional<Parameters> base;
  if (test.same_form) base = decode(test.null.shape, null.point);

  Solution best;
  const auto statistic = [&] {
    const double value = with_exact_value(likelihood, best).log_likelihood;
    return std::max(0.0, 2 * (value - null.log_likelihood));
  };
  const auto search =
      make_searches(likelihood, fit_one_class(likelihood).point, base, random.child(2));
  for (Index number = 0; number < model.searches.size(); ++number) {
    const double shortfall = test.observed - statistic();
    const bool wanted = number < test.first_searches ? shortfall < kQuickReach
                                                     : shortfall > 0 && shortfall < kPatientReach;
    if (number >= kLeastSearches && best.flaw == Flaw::kNone && !wanted) break;
    keep_best(search.run(number, model.searches[number]), best);
  }
  return best.flaw == Flaw::kNone ? statistic() : failed;
}

}  // namespace cogtraj::mixture
