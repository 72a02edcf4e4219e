// The cost of every route in a batch, on the GPU or on CPU threads.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <ranges>
#include <string>

#include "waypost/device.hpp"
#include "waypost/errors.hpp"

struct CUstream_st;  // What a cudaStream_t points at.

namespace waypost {

/// An array of node numbers of 8 to 64 bits, signed or not. It does not own them.
struct Indices {
  const void* data = nullptr;
  std::int64_t size = 0;
  int width = 4;                                                     ///< In bytes.
  std::uint32_t largest = std::numeric_limits<std::int32_t>::max();  ///< That the type can hold.

  Indices() = default;

  template <std::integral Index>
  Indices(const Index* first, std::size_t count)
      : data(first),
        size(static_cast<std::int64_t>(count)),
        width(sizeof(Index)),
        largest(static_cast<std::uint32_t>(std::numeric_limits<Index>::max())) {
    static_assert(sizeof(Index) <= 8, "indices have 8, 16, 32 or 64 bits");
  }

  /// From a vector, a span or an array.
  template <std::ranges::contiguous_range Range>
  Indices(const Range& range) : Indices(std::ranges::data(range), std::ranges::size(range)) {}
};

enum class RouteEncoding {
  /// Entry k of a route is the k-th node that it visits. Nodes may repeat or be left out.
  visit_order,
  /// Entry k of a route is the node after node k. A route of n entries must be one cycle through
  /// the nodes 0 to n - 1. Open, it starts at node 0 and leaves out the leg back there.
  successors,
};

enum class RouteLayout {
  row_major,       ///< Entry k of route r is `indices[r * length + k]`.
  position_major,  ///< Entry k of route r is `indices[k * count + r]`. Not for ragged routes.
};

struct RouteBatch {
  Indices indices;
  std::int64_t count = 0;  ///< Of routes.
  /// For ragged routes, `count + 1` values: route r is `indices[offsets[r]]` up to but excluding
  /// `indices[offsets[r + 1]]`. When null, every route has `indices.size / count` entries.
  const std::int64_t* offsets = nullptr;
  bool closed = true;  ///< Count the leg from the last node back to the first.
  RouteEncoding encoding = RouteEncoding::visit_order;
  RouteLayout layout = RouteLayout::row_major;
};

/// `cells[from * size + to]` is the cost of a leg. No value has a special meaning.
template <class Cell>
struct CostMatrix {
  const Cell* cells = nullptr;
  int size = 0;
};

template <class Cell>
CostMatrix(const Cell*, int) -> CostMatrix<Cell>;

struct RouteCostOptions {
  /// `automatic` goes where the data is: to the GPU if any array is in its memory. `cpu` takes
  /// host pointers only. With the others, each array may be in either memory.
  Device device = Device::automatic;
  int threads = 0;                ///< The most that the CPU uses; 0 means one for each core.
  CUstream_st* stream = nullptr;  ///< GPU work is queued on this cudaStream_t.
  /// When false, a call whose arrays are all on the GPU returns once its kernel is queued. It
  /// then cannot throw RouteError, and a bad route shows only by its cost.
  bool wait = true;
};

/// The cost of a bad route over an integer matrix. Over a float matrix it is NaN.
inline constexpr std::int64_t kBadRouteCost = std::numeric_limits<std::int64_t>::max();

/// Names the first bad route of a batch. The costs of the good routes have all been written.
struct RouteError : InputError {
  enum class Cause { none, offsets, index, cycle };

  RouteError(std::int64_t bad_route, Cause why, const std::string& message)
      : InputError(message), route(bad_route), cause(why) {}

  std::int64_t route;
  Cause cause;
};

namespace gpu {
struct RouteCostScratch;
}

/// Writes `costs[r]` for each route r. It keeps its GPU buffers between calls, so a loop should
/// keep one scorer. One thread at a time may use it.
///
/// Integer costs are exact. Float cells are added in double precision, in no fixed order.
/// Throws RouteError for a bad route, InputError for a batch whose fields
/// contradict each other, and DeviceError.
class RouteScorer {
 public:
  explicit RouteScorer(const RouteCostOptions& options = {}) : options_(options) {}
  RouteScorer(RouteScorer&&) = default;
  RouteScorer& operator=(RouteScorer&&) = default;

  void operator()(CostMatrix<std::int32_t> matrix, const RouteBatch& routes, std::int64_t* costs);
  void operator()(CostMatrix<std::uint32_t> matrix, const RouteBatch& routes, std::int64_t* costs);
  void operator()(CostMatrix<float> matrix, const RouteBatch& routes, double* costs);

 private:
  template <class Cell, class Cost>
  void score(CostMatrix<Cell> matrix, const RouteBatch& routes, Cost* costs);

  RouteCostOptions options_;
  std::shared_ptr<gpu::RouteCostScratch> scratch_;
};

/// Scores one batch with a scorer of its own.
template <class Cell, class Cost>
void route_costs(CostMatrix<Cell> matrix, const RouteBatch& routes, Cost* costs,
                 const RouteCostOptions& options = {}) {
  RouteScorer scorer(options);
  scorer(matrix, routes, costs);
}

}  // namespace waypost
