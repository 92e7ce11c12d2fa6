#include "progression/panel.h"

#include <algorithm>
#include <cmath>

namespace cogtraj::progression {

namespace {

Columns arrange_columns(const Visits& visits) {
  Columns columns{};
  columns.scores = Columns::kScored + visits.scores.cols();
  columns.stage = columns.scores + visits.scores.cols();
  columns.rate = columns.stage + visits.stage.cols();
  columns.level = columns.rate + visits.rate.cols();
  columns.count = columns.level + visits.level.cols();
  return columns;
}

double brownian_origin(const Visits& visits, Index first, Index count) {
  for (Index row = first; row < first + count; ++row) {
    if (!visits.scores.row(row).array().isNaN().all()) return visits.time[row];
  }
  return visits.usual_entry;
}

}  // namespace

Panel::Panel(const Visits& visits)
    : layout_(visits.layout),
      columns_(arrange_columns(visits)),
      rate_changes_(Vector::Zero(visits.rate.cols())) {
  for (Index first = 0; first < layout_.people(); first += kLanes) {
    Index most = 0;
    for (Index person = first; person < std::min(first + kLanes, layout_.people()); ++person) {
      most = std::max(most, layout_.visits(person));
    }
    first_visit_.push_back(first_visit_.back() + most);
  }
  values_.resize(first_visit_.back() * columns_.count * kLanes);
  for (Index place = 0; place < padded(layout_.people()); ++place) copy_person(visits, place);
  divide_into_tasks();
}

Index Panel::most_visits(Index task) const {
  Index most = 0;
  for (Index group = first_group(task); group < first_group(task + 1); ++group) {
    most = std::max(most, visits(group));
  }
  return most;
}

void Panel::copy_person(const Visits& source, Index place) {
  const Index person = std::min(place, layout_.people() - 1);
  const Index group = place / kLanes;
  const Index first = layout_.first_row(person);
  const Index count = layout_.visits(person);
  const double origin = brownian_origin(source, first, count);
  double clock = origin;

  for (Index visit = 0; visit < visits(group); ++visit) {
    const Index row = first + std::min(visit, count - 1);
    const Index start = (first_visit_[group] + visit) * columns_.count * kLanes + place % kLanes;
    Eigen::Map<Vector, 0, Eigen::InnerStride<kLanes>> to(values_.data() + start, columns_.count);
    const double time = source.time[row];
    to[Columns::kTime] = time;
    to[Columns::kStep] = std::max(time - clock, 0.0);
    to[Columns::kLead] = std::max(origin - time, 0.0);
    clock = std::max(clock, time);
    for (Index outcome = 0; outcome < source.scores.cols(); ++outcome) {
      if (visit >= count || std::isnan(source.scores(row, outcome))) continue;
      to[Columns::kScored + outcome] = 1;
      to[columns_.scores + outcome] = source.scores(row, outcome);
    }
    to.segment(columns_.stage, source.stage.cols()) = source.stage.row(row);
    to.segment(columns_.rate, source.rate.cols()) = source.rate.row(row);
    to.segment(columns_.level, source.level.cols()) = source.level.row(row);
    for (Index k = 1; k < source.rate.cols(); ++k) {
      if (source.rate(row, k) != source.rate(first, k)) rate_changes_[k] = 1;
    }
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
