// A checked batch of routes, and the steps of scoring it that the CPU and the GPU share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <type_traits>

#include "waypost/portable.hpp"
#include "waypost/route_costs.hpp"

namespace waypost::costs {

using Cause = RouteError::Cause;

/// The most entries in one route. Positions then fit an int, and sums an int64.
inline constexpr int kLongestRoute = 1 << 30;

/// A bad route and the cause, packed so that the least of several is the first route's.
using Fault = unsigned long long;
inline constexpr Fault kNoFault = ~Fault{0};

WAYPOST_SHARED Fault fault_of(std::int64_t route, Cause cause) {
  return cause == Cause::none ? kNoFault : route * Fault{4} + static_cast<Fault>(cause);
}

/// Where a route lies: its entry k is at `first + k * stride`.
struct Extent {
  std::int64_t first = 0;
  std::int64_t stride = 1;
  int length = 0;
  bool valid = true;  ///< False for offsets that make no sense; the length is then 0.
};

struct Job {
  RouteBatch routes;
  int length = 0;  ///< Of every route, or the mean when they are ragged.
  const void* cells = nullptr;
  int nodes = 0;
  std::uint32_t last_node = 0;  ///< The highest valid index. Negative ones read as higher.
  bool floating = false;
  /// Signed cells are read with their top bit flipped, which adds 2^31 and makes them unsigned, so
  /// that one piece of code serves both. This is that bit, or 0.
  std::uint32_t bias = 0;
  void* costs = nullptr;

  WAYPOST_SHARED Extent extent(std::int64_t route) const {
    if (routes.layout == RouteLayout::position_major) return {route, routes.count, length};
    if (routes.offsets == nullptr) return {route * length, 1, length};
    const std::int64_t begin = routes.offsets[route];
    const std::int64_t end = routes.offsets[route + 1];
    if (begin < 0 || end < begin || end > routes.indices.size || end - begin > kLongestRoute) {
      return {0, 1, 0, false};
    }
    return {begin, 1, static_cast<int>(end - begin)};
  }
};

/// A cell is read as a Word, which is uint32 or float, and added into a Sum.
template <class Word>
using Sum = std::conditional_t<std::is_integral_v<Word>, std::uint64_t, double>;

WAYPOST_SHARED std::uint32_t biased(std::uint32_t cell, std::uint32_t bias) { return cell ^ bias; }
WAYPOST_SHARED float biased(float cell, std::uint32_t /*bias*/) { return cell; }

/// Looks up biased cells in a row-major matrix.
template <class Word>
struct Legs {
  const Word* cells;
  std::uint32_t nodes;
  std::uint32_t bias;

  WAYPOST_SHARED explicit Legs(const Job& job)
      : cells(static_cast<const Word*>(job.cells)), nodes(job.nodes), bias(job.bias) {}

  WAYPOST_SHARED Word operator()(std::uint32_t from, std::uint32_t to) const {
    return biased(cells[std::size_t{from} * nodes + to], bias);
  }
};

/// Writes the cost of a route of `length` entries whose biased cells add up to `sum`.
template <class Total>
WAYPOST_SHARED Fault write_cost(const Job& job, std::int64_t route, int length, Total sum,
                                Cause cause) {
  if constexpr (std::is_integral_v<Total>) {
    const std::uint64_t legs = job.routes.closed || length == 0 ? length : length - 1;
    const auto cost = static_cast<std::int64_t>(sum - legs * job.bias);
    static_cast<std::int64_t*>(job.costs)[route] = cause == Cause::none ? cost : kBadRouteCost;
  } else {
    const double bad = std::numeric_limits<double>::quiet_NaN();
    static_cast<double*>(job.costs)[route] = cause == Cause::none ? sum : bad;
  }
  return fault_of(route, cause);
}

/// Scores a successor array by following it from node 0. It is one cycle exactly when the walk
/// first comes back to node 0 on its last step.
template <class Index, class Word>
WAYPOST_SHARED Fault score_successors(const Job& job, const Legs<Word>& legs, std::int64_t route,
                                      const Index* entries, const Extent& extent) {
  Cause cause = extent.valid ? Cause::none : Cause::offsets;
  Sum<Word> sum = 0;
  std::uint32_t node = 0;
  for (int left = extent.length - 1; left >= 0; --left) {
    const std::uint32_t next = entries[extent.first + node * extent.stride];
    if (next > job.last_node) {
      cause = Cause::index;
      break;
    }
    if (next >= static_cast<std::uint32_t>(extent.length) || (next == 0) != (left == 0)) {
      cause = Cause::cycle;
      break;
    }
    if (left > 0 || job.routes.closed) sum += legs(node, next);
    node = next;
  }
  return write_cost(job, route, extent.length, sum, cause);
}

/// Calls `body(Index{}, Word{})` with the unsigned types that read the job's arrays, whose indices
/// have at most 32 bits.
template <class Body>
auto with_types(const Job& job, const Body& body) {
  const auto with_index = [&](auto index) {
    return job.floating ? body(index, float{}) : body(index, std::uint32_t{});
  };
  if (job.routes.indices.width == 1) return with_index(std::uint8_t{});
  if (job.routes.indices.width == 2) return with_index(std::uint16_t{});
  return with_index(std::uint32_t{});
}

Fault score_on_cpu(const Job& job, int threads);

}  // namespace waypost::costs

namespace waypost::gpu {

/// Whether any of the job's arrays is in device memory. It never starts CUDA.
bool holds_any_array(const costs::Job& job);

/// Creates `scratch` if it is null.
costs::Fault score_routes(costs::Job job, const RouteCostOptions& options,
                          std::shared_ptr<RouteCostScratch>& scratch);

}  // namespace waypost::gpu
