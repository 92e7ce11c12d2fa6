#include "core/row_order.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cogtraj {

std::vector<int> order_rows(const IntVectorView& person, const std::vector<VectorView>& keys) {
  const auto row_precedes = [&](int a, int b) {
    for (const VectorView& key : keys) {
      if (key[a] < key[b] || key[a] > key[b]) return key[a] < key[b];
      if (std::isnan(key[a]) != std::isnan(key[b])) return std::isnan(key[b]);
    }
    return false;
  };

  const int people = person.size() > 0 ? person.maxCoeff() + 1 : 0;
  std::vector<int> first(people + 1, 0);
  for (Index row = 0; row < person.size(); ++row) ++first[person[row] + 1];
  std::partial_sum(first.begin(), first.end(), first.begin());
  std::vector<int> grouped(person.size());
  std::vector<int> next = first;
  for (int row = 0; row < person.size(); ++row) grouped[next[person[row]]++] = row;

  const auto begin = [&](int who) { return grouped.begin() + first[who]; };
  for (int who = 0; who < people; ++who) std::sort(begin(who), begin(who + 1), row_precedes);

  std::vector<int> sorted_people(people);
  std::iota(sorted_people.begin(), sorted_people.end(), 0);
  std::stable_sort(sorted_people.begin(), sorted_people.end(), [&](int a, int b) {
    const int more_rows = (first[b + 1] - first[b]) - (first[a + 1] - first[a]);
    if (more_rows != 0) return more_rows > 0;
    return std::lexicographical_compare(begin(a), begin(a + 1), begin(b), begin(b + 1),
                                        row_precedes);
  });

  std::vector<int> order;
  order.reserve(grouped.size());
  for (const int who : sorted_people) order.insert(order.end(), begin(who), begin(who + 1));
  return order;
}

}  // namespace cogtraj
