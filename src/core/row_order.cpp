#include "core/row_order.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace cogtraj {

namespace {

// Negative if row a comes first, and zero if nothing tells the two apart.
int compare_rows(const std::vector<SortKey>& keys, int a, int b) {
  const auto compare = [&](const auto& key) {
    if (key[a] < key[b] || key[a] > key[b]) return key[a] < key[b] ? -1 : 1;
    return static_cast<int>(std::isnan(key[a])) - static_cast<int>(std::isnan(key[b]));
  };
  for (const SortKey& key : keys) {
    if (const int order = std::visit(compare, key); order != 0) return order;
  }
  return 0;
}

// Each person's rows, side by side.
class RowsByPerson {
 public:
  explicit RowsByPerson(const IntVectorView& person)
      : first_(person.size() > 0 ? person.maxCoeff() + 2 : 1, 0), rows_(person.size()) {
    for (Index row = 0; row < person.size(); ++row) ++first_[person[row] + 1];
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    std::vector<int> next = first_;
    for (int row = 0; row < person.size(); ++row) rows_[next[person[row]]++] = row;
  }

  int people() const { return static_cast<int>(first_.size()) - 1; }
  int count(int who) const { return first_[who + 1] - first_[who]; }
  int* begin(int who) { return rows_.data() + first_[who]; }
  int* end(int who) { return begin(who + 1); }

 private:
  std::vector<int> first_;
  std::vector<int> rows_;
};

// Sorts people who all have the same number of rows, and the rows of each.
void sort_people(std::vector<int>& people, RowsByPerson& rows, const std::vector<SortKey>& keys) {
  for (const int who : people) {
    std::sort(rows.begin(who), rows.end(who),
              [&](int a, int b) { return compare_rows(keys, a, b) < 0; });
  }
  std::stable_sort(people.begin(), people.end(), [&](int a, int b) {
    int order = 0;
    for (int i = 0; order == 0 && i < rows.count(a); ++i) {
      order = compare_rows(keys, rows.begin(a)[i], rows.begin(b)[i]);
    }
    return order < 0;
  });
}

}  // namespace

RowOrder order_rows(const IntVectorView& person, const std::vector<SortKey>& keys,
                    TaskRunner& runner) {
  RowsByPerson rows(person);
  std::map<int, std::vector<int>> by_count;
  for (int who = 0; who < rows.people(); ++who) {
    if (rows.count(who) > 0) by_count[rows.count(who)].push_back(who);
  }
  std::vector<std::vector<int>> groups;
  groups.reserve(by_count.size());
  for (auto& [count, people] : by_count) groups.push_back(std::move(people));
  runner.for_each(static_cast<Index>(groups.size()),
                  [&](Index group) { sort_people(groups[group], rows, keys); });

  RowOrder order;
  order.rows.reserve(person.size());
  for (const std::vector<int>& people : groups) {
    for (const int who : people) {
      order.rows.insert(order.rows.end(), rows.begin(who), rows.end(who));
      order.people.push_back(who);
      order.counts.push_back(rows.count(who));
    }
  }
  return order;
}

}  // namespace cogtraj
