// Vector arithmetic with no serial part and no memory traffic: the most that threads can gain here.

#include <Rcpp/Lightest>
#include <array>
#include <future>

namespace {

double multiply_and_add(int rounds) {
  using Vector __attribute__((vector_size(64))) = double;
  std::array<Vector, 12> sums{};
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += static_cast<double>(i);
  for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
    for (Vector& sum : sums) sum = sum * 0.999 + 1;
  }
  Vector total{};
  for (const Vector& sum : sums) total += sum;
  return total[0] + total[7];
}

}  // namespace

// [[Rcpp::export(rng = false)]]
double arithmetic(int rounds, bool two_threads) {
  if (!two_threads) return multiply_and_add(rounds);
  std::future<double> other = std::async(std::launch::async, multiply_and_add, rounds / 2);
  const double own = multiply_and_add(rounds / 2);
  return own + other.get();
}
