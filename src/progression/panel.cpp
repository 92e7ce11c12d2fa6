#include "progression/panel.h"

#include <algorithm>
#include <cmath>

namespace cogtraj::progression {

namespace {

Columns arrange_columns(const Visits& visits) {
  Columns columns{};
  columns.scores = Columns::kScored + visits.scores.cols();
  columns.codes = columns.scores + visits.scores.cols();
  columns.stage = columns.codes + 2 * static_cast<Index>(visits.families.size());
  columns.rate = columns.stage + visits.stage.cols();
  columns.level = columns.rate + visits.rate.cols();
  columns.pace = columns.level + visits.level.cols();
  columns.count = columns.pace + visits.pace.cols();
  return columns;
}

double clock_origin(const Visits& visits, Index person) {
  for (Index row = visits.layout.first_row(person); row < visits.layout.first_row(person + 1);
       ++row) {
    if (!visits.scores.values.row(row).array().isNaN().all()) return visits.time(row, 0);
  }
  return visits.entries[person];
}

bool changes_within_anybody(const CohortLayout& layout, const double* column) {
  for (Index person = 0; person < layout.people(); ++person) {
    for (Index row = layout.first_row(person) + 1; row < layout.first_row(person + 1); ++row) {
      if (column[row] != column[row - 1]) return true;
    }
  }
  return false;
}

}  // namespace

Panel::Panel(const Visits& visits, TaskRunner& runner)
    : layout_(visits.layout),
      columns_(arrange_columns(visits)),
      scaling_(visits.scores.by),
      rate_changes_(Vector::Zero(visits.rate.cols())) {
  for (const family::Family& family : visits.families) {
    observed_.emplace_back(family, visits.observed.col(static_cast<Index>(observed_.size())));
  }
  for (Index first = 0; first < layout_.people(); first += kLanes) {
    first_visit_.push_back(first_visit_.back() + layout_.most_visits(first, kLanes));
  }
  if (visits.hazard_form && visits.follow_up)
    episodes_.emplace(*visits.hazard_form, *visits.follow_up);
  divide_into_tasks();
  groups_.resize(first_group_.back());
  weights_.resize(groups_.size());
  runner.for_each(tasks(), [&](Index task) {
    for (Index group = first_group(task); group < first_group(task + 1); ++group) {
      groups_[group].resize(this->visits(group) * columns_.count);
      for (Index lane = 0; lane < kLanes; ++lane) copy_person(visits, group, lane);
    }
  });
  for (Index k = 1; k < visits.rate.cols(); ++k) {
    rate_changes_[k] = changes_within_anybody(layout_, visits.rate.values.col(k).data()) ? 1 : 0;
  }
}

std::vector<family::Limits> Panel::limits(const Parameters& parameters) const {
  std::vector<family::Limits> all;
  for (const family::Scores& scores : observed_) {
    const auto k = static_cast<Index>(all.size());
    all.push_back(scores.limits(parameters.link(k), scaling_.centre[k], scaling_.sd[k]));
  }
  return all;
}

Index Panel::most_visits(Index task) const {
  Index most = 0;
  for (Index group = first_group(task); group < first_group(task + 1); ++group) {
    most = std::max(most, visits(group));
  }
  return most;
}

void Panel::copy_person(const Visits& source, Index group, Index lane) {
  const Index person = std::min(group * kLanes + lane, layout_.people() - 1);
  const Index first = layout_.first_row(person);
  const Index count = layout_.visits(person);
  const double origin = clock_origin(source, person);
  double clock = origin;
  if (person == group * kLanes + lane) weights_[group].person[lane] = source.weights[person];

  for (Index visit = 0; visit < visits(group); ++visit) {
    const Index row = first + std::min(visit, count - 1);
    Eigen::Map<Vector, 0, Eigen::InnerStride<kLanes>> to(
        &groups_[group][visit * columns_.count].person[lane], columns_.count);
    const double time = source.time(row, 0);
    to[Columns::kTime] = time;
    to[Columns::kStep] = std::max(time - clock, 0.0);
    to[Columns::kLead] = std::max(origin - time, 0.0);
    if (source.marks.size() > 0 && visit < count) to[Columns::kMark] = source.marks[row];
    clock = std::max(clock, time);
    for (Index outcome = 0; outcome < source.scores.cols(); ++outcome) {
      if (visit >= count || std::isnan(source.scores.values(row, outcome))) continue;
      to[Columns::kScored + outcome] = 1;
      to[columns_.scores + outcome] = source.scores(row, outcome);
      if (observed_.empty()) continue;
      const Index code = observed_[outcome].code(row);
      to[columns_.codes + 2 * outcome] = static_cast<double>(code);
      to[columns_.codes + 2 * outcome + 1] = observed_[outcome].is_interval(code) ? 1 : 0;
    }
    const auto copy = [&](const ScaledView& design, Index column) {
      for (Index k = 0; k < design.cols(); ++k) to[column + k] = design(row, k);
    };
    copy(source.stage, columns_.stage);
    copy(source.rate, columns_.rate);
    copy(source.level, columns_.level);
    copy(source.pace, columns_.pace);
  }
}

void Panel::divide_into_tasks() {
  constexpr Index kMostTasks = 64;
  constexpr Index kLeastWork = 128;
  // A person's quadrature costs about as much as this many visits.
  constexpr Index kPersonWork = 8;
  const Index groups = static_cast<Index>(first_visit_.size()) - 1;
  const auto work_before = [&](Index group) { return first_visit_[group] + kPersonWork * group; };
  const Index share = std::max(kLeastWork, work_before(groups) / kMostTasks);
  for (Index group = 1; group <= groups; ++group) {
    if (group == groups || work_before(group) - work_before(first_group_.back()) >= share) {
      first_group_.push_back(group);
    }
  }
}

}  // namespace cogtraj::progression
