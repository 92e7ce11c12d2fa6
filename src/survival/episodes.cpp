#include "survival/episodes.h"

#include <boost/math/quadrature/gauss.hpp>
#include <cmath>
#include <utility>

namespace cogtraj::survival {

namespace {

struct Node {
  double time;
  double log_weight;
};

// Gauss-Legendre nodes in ascending order, laid evenly in a root of time.
void add_rule(double lower, double upper, int root, std::vector<Node>& nodes) {
  using Rule = boost::math::quadrature::gauss<double, 8>;
  const auto count = static_cast<int>(Rule::abscissa().size());
  const double half = (upper - lower) / 2;
  for (int i = -count; i < count; ++i) {
    const auto place = static_cast<std::size_t>(i < 0 ? -1 - i : i);
    const double at = lower + half * (1 + std::copysign(Rule::abscissa()[place], i));
    const double slope = root == 1 ? 1 : std::pow(at, root - 1);
    nodes.push_back({slope * at, std::log(root * slope * half * Rule::weights()[place])});
  }
}

void add_panel(const Form& form, double lower, double upper, std::vector<Node>& nodes) {
  if (form.basis || lower > upper / 4) return add_rule(lower, upper, 1, nodes);
  // A Weibull hazard is not smooth at the origin, but is nearly so in the fourth root of time.
  const double first = std::pow(std::max(lower, 0.0), 0.25), last = std::pow(upper, 0.25);
  add_rule(first, (first + last) / 2, 4, nodes);
  add_rule((first + last) / 2, last, 4, nodes);
}

// No panel crosses a knot. A very long span gets wider panels, so that their number is bounded.
std::vector<Node> lay_nodes(const Form& form, double lower, double upper) {
  std::vector<Node> nodes;
  const double widest = std::max(form.widest_panel, (upper - lower) / 16);
  while (lower < upper) {
    double end = upper;
    if (form.basis) {
      const Vector& knots = form.basis->knots;
      const Index passed = (knots.array() <= lower).count();
      if (passed < knots.size()) end = std::min(end, knots[passed]);
    }
    const double panels = std::ceil((end - lower) / widest);
    if (panels > 1) end = lower + (end - lower) / panels;
    add_panel(form, lower, end, nodes);
    lower = end;
  }
  return nodes;
}

std::vector<Node> lay_times(const Form& form, const FollowUp& people, Index person) {
  const bool integrated = people.ill.size() > 0, ill = integrated && people.ill[person] > 0;
  std::vector<Node> times;
  if (integrated) times = lay_nodes(form, people.earliest[person], people.latest[person]);
  // An onset that is known exactly has a density.
  if (ill && times.empty()) times.push_back({people.latest[person], 0});
  times.insert(times.begin(),
               {{people.entry[person], 0}, {people.exit[person], ill ? Episodes::kImpossible : 0}});
  return times;
}

}  // namespace

Episodes::Episodes(Form shape, const FollowUp& people)
    : form(std::move(shape)),
      per_time(1 + (form.basis ? 2 * form.basis->size() : 2)),
      blocks(padded(people.exit.size()) / kLanes) {
  const double start = form.basis ? form.basis->knots[0] : 0;
  for (Index first = 0; first < people.exit.size(); first += kLanes) {
    Block& block = blocks[first / kLanes];
    std::vector<std::vector<Node>> times;
    for (Index person = first; person < std::min(first + kLanes, people.exit.size()); ++person) {
      times.push_back(lay_times(form, people, person));
      block.times = std::max(block.times, static_cast<Index>(times.back().size()));
      block.delayed = block.delayed || people.entry[person] != start;
    }
    most_times = std::max(most_times, block.times);
    block.slots.resize(time_at(block.times));
    for (Index t = kFirstNode; t < block.times; ++t) {
      block.slots[time_at(t)].person.fill(kImpossible);
    }
    for (Index lane = 0; lane < static_cast<Index>(times.size()); ++lane) {
      auto to = as_matrix(block.slots).row(lane);
      const auto status = static_cast<Index>(people.status[first + lane]);
      if (status > 0) to[status - 1] = 1;
      to.segment(form.hazards, form.covariates) = people.covariates.row(first + lane);
      Index slot = time_at(0);
      for (const Node& node : times[lane]) {
        to[slot] = node.log_weight;
        if (form.basis) {
          form.basis->evaluate(node.time, to.segment(slot + 1, per_time - 1));
        } else {
          const Time<double> time = at_time(node.time);
          to.segment<2>(slot + 1) << time.log, time.at_risk;
        }
        slot += per_time;
      }
    }
  }
}

}  // namespace cogtraj::survival
