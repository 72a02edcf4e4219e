// Moves a batch's host arrays to the GPU, shapes the launch, and brings the costs back.
#include <link.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "gpu/route_costs/columns.cuh"
#include "gpu/route_costs/cycles.cuh"
#include "gpu/route_costs/narrow.cuh"
#include "gpu/route_costs/rows.cuh"
#include "gpu/route_costs/slabs.cuh"
#include "waypost/cuda.cuh"

namespace waypost::gpu {

/// Device memory that stands in for host arrays, or holds narrowed indices or filed legs. It only
/// grows.
struct RouteCostScratch {
  Buffer<char> cells, indices, offsets, costs, narrowed, filed;
  Buffer<costs::Fault> first_fault;
  bool faultless = false;  ///< `first_fault` holds kNoFault.
};

namespace {

using costs::Job;
using costs::kBlockThreads;
using costs::kWarp;
using costs::Shape;

/// Copies of the matrix leave the rest of the multiprocessor's memory to loads in flight.
constexpr std::int64_t kBytesForCopies = 160 * 1024;
constexpr std::int64_t kMostFiledBytes = 256 << 20;
constexpr std::int64_t kLeastEntriesForSlabs = 1 << 22;
constexpr int kShortStretch = 8;
constexpr int kLongStretch = 128;
constexpr int kWarpsInBlock = kBlockThreads / kWarp;
constexpr int kFewWarps = 8;
constexpr int kPackBytes = 16;
constexpr int kCellBytes = 4;
constexpr int kCostBytes = 8;

struct Card {
  int room;  ///< The most shared memory for one block.
  int multiprocessors;
  cudaStream_t stream;

  template <class... Arguments>
  void start(void (*kernel)(Arguments...), int blocks, int threads, int shared_bytes,
             Arguments... arguments) const {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, room),
          "reserving shared memory");
    kernel<<<blocks, threads, shared_bytes, stream>>>(arguments...);
    check(cudaGetLastError(), "starting the route-cost kernel");
  }
};

struct Launch {
  void (*kernel)(Job, Shape);
  Shape shape;
  std::int64_t lanes;  ///< That could all have work.
};

bool on_device(const void* pointer) {
  cudaPointerAttributes attributes;
  check(cudaPointerGetAttributes(&attributes, pointer), "locating an array");
  return attributes.type == cudaMemoryTypeDevice || attributes.type == cudaMemoryTypeManaged;
}

/// Staging pays only when the batch reads at least as many cells as are staged.
int matrix_copies(const Job& job, const Card& card) {
  const std::int64_t cells = std::int64_t{job.nodes} * job.nodes;
  if (cells > card.room / kCellBytes || cells > job.routes.indices.size) return 0;
  const std::int64_t fit =
      std::min<std::int64_t>(card.room, kBytesForCopies) / (cells * kCellBytes);
  const std::int64_t repaid = job.routes.indices.size / (cells * card.multiprocessors * 16);
  // Fewer than 16 copies collide about as often as one.
  const std::int64_t copies = std::min(fit, repaid);
  return copies >= kWarp ? kWarp : copies >= kWarp / 2 ? kWarp / 2 : 1;
}

/// For `routes` routes. Ragged ones get half as much again as their mean length needs.
std::int64_t tile_bytes(const Job& job, int routes) {
  const std::int64_t entries = std::int64_t{job.length} * routes;
  const std::int64_t spare = job.routes.offsets != nullptr ? entries / 2 : 0;
  return (entries + spare + costs::kTileSlack + kPackBytes - 1) / kPackBytes * kPackBytes;
}

std::int64_t staged_bytes(const Job& job, int copies) {
  return (std::int64_t{copies} * job.nodes * job.nodes * kCellBytes + kPackBytes - 1) / kPackBytes *
         kPackBytes;
}

/// Lanes take long stretches of a route, as far as the warps' tiles fit and there are routes enough
/// to fill the card. With no tiles, they take few legs each, to stay coalesced.
template <class Index, class Word>
Launch plan_rows(const Job& job, const Card& card) {
  Shape shape{.copies = matrix_copies(job, card)};
  const bool staged = shape.copies > 0;
  const int most_tile =
      (card.room - staged_bytes(job, shape.copies)) / kWarpsInBlock / kPackBytes * kPackBytes;
  const auto too_few_lanes = [&](int group) {
    const int stretch = job.length / group;
    const bool fills_card = job.routes.count * group >= card.multiprocessors * kBlockThreads;
    if (!staged || !fills_card) return stretch > kShortStretch;
    return stretch > kLongStretch || tile_bytes(job, kWarp / group) > most_tile;
  };
  while (shape.group < kWarp && too_few_lanes(shape.group)) shape.group *= 2;
  if (staged) shape.tile = std::min<std::int64_t>(tile_bytes(job, kWarp / shape.group), most_tile);
  return {staged ? costs::score_rows<Index, Word, true> : costs::score_rows<Index, Word, false>,
          shape, job.routes.count * shape.group};
}

template <class Index, class Word>
Launch plan_columns(const Job& job, const Card& card) {
  const Shape shape{.copies = matrix_copies(job, card)};
  return {shape.copies > 0 ? costs::score_columns<Index, Word, true>
                           : costs::score_columns<Index, Word, false>,
          shape, (job.routes.count - 1) / costs::kColumnRoutes + 1};
}

template <class Index, class Word>
Launch plan_cycles(const Job& job, const Card& card) {
  const std::int64_t tile = tile_bytes(job, kWarp);
  int copies = matrix_copies(job, card);
  while (copies > 1 && staged_bytes(job, copies) + kWarpsInBlock * tile > card.room) copies /= 2;
  if (copies > 0 && staged_bytes(job, copies) + kFewWarps * tile <= card.room) {
    return {costs::score_short_cycles<Index, Word>,
            {.copies = copies, .tile = static_cast<int>(tile)},
            job.routes.count};
  }
  // A tile of 16-bit nodes. No cycle is longer than the matrix is wide.
  const std::int64_t longest = job.routes.offsets == nullptr
                                   ? job.length
                                   : std::min<std::int64_t>(job.nodes, 4L * job.length + kWarp);
  const int bytes = 2 * std::min<std::int64_t>({longest + 1, card.room / 2, 1 << 16});
  return {costs::score_long_cycles<Index, Word>, {.tile = bytes}, job.routes.count * kWarp};
}

Launch plan(const Job& job, const Card& card) {
  return costs::with_types(job, [&]<class Index, class Word>(Index, Word) {
    if (job.routes.encoding == RouteEncoding::successors)
      return plan_cycles<Index, Word>(job, card);
    if (job.routes.layout == RouteLayout::row_major) return plan_rows<Index, Word>(job, card);
    return plan_columns<Index, Word>(job, card);
  });
}

char* reserve(Buffer<char>& buffer, std::size_t bytes) {
  if (buffer.size() < bytes) {
    buffer = {};
    buffer = Buffer<char>(bytes + bytes / 8);
  }
  return buffer.data();
}

/// Filing pays for a large batch of routes that visit most nodes about once, when the matrix is too
/// large for the first-level cache, and a block's files fit in shared memory.
bool suits_slabs(const Job& job, std::int64_t room) {
  const std::int64_t nodes = job.nodes;
  return job.routes.encoding == RouteEncoding::visit_order && job.routes.indices.width > 1 &&
         nodes * nodes > 2 * room / kCellBytes &&
         (nodes + 2 * costs::kOctet) * costs::kFiledColumns * kCellBytes <= room &&
         job.length >= nodes / 2 && job.length <= nodes + nodes / 4 &&
         job.routes.indices.size >= std::max(kLeastEntriesForSlabs, 2 * nodes * nodes);
}

template <class Word>
void enqueue_slabs(const Job& job, const Shape& shape, Buffer<char>& buffer, const Card& card) {
  using costs::file_legs;
  using costs::kFiledColumns;
  using costs::kFiledRows;
  using costs::kOctet;
  costs::Filed filed{.octets = (job.nodes - 1) / kOctet + 1};
  const std::int64_t route_bytes = filed.octets * sizeof *filed.successors;
  const std::int64_t at_once =
      std::min(job.routes.count, kMostFiledBytes / route_bytes / kWarp * kWarp);
  filed.successors =
      reinterpret_cast<decltype(filed.successors)>(reserve(buffer, at_once * route_bytes));
  const int routes = job.routes.layout == RouteLayout::row_major ? kFiledRows : kFiledColumns;
  const auto file_for = [&]<class Index>(Index) {
    return routes == kFiledRows ? file_legs<Index, Word, kFiledRows>
                                : file_legs<Index, Word, kFiledColumns>;
  };
  const auto file =
      job.routes.indices.width == 2 ? file_for(std::uint16_t{}) : file_for(std::uint32_t{});
  const int file_bytes = routes * (kCostBytes + (1 + filed.words()) * kCellBytes);
  const int octet_bytes = kOctet * (job.nodes + 1) * kCellBytes;
  const int slab_octets = card.room / octet_bytes;
  for (; filed.first < job.routes.count; filed.first += at_once) {
    filed.count = std::min(at_once, job.routes.count - filed.first);
    card.start(file, (filed.count - 1) / routes + 1, routes * kWarp, file_bytes, job, shape, filed);
    card.start(costs::add_slabs<Word>, card.multiprocessors, kBlockThreads,
               slab_octets * octet_bytes, job, filed, slab_octets);
  }
}

/// The narrowest copy of 64-bit indices that has a value to spare for those out of range.
Indices narrowed(const Job& job, Buffer<char>& buffer, const Card& card) {
  constexpr int kBlocksPerMultiprocessor = 8;
  const std::int64_t size = job.routes.indices.size;
  const auto to = [&]<class Index>(Index) {
    auto* const copy = reinterpret_cast<Index*>(reserve(buffer, size * sizeof(Index)));
    const int blocks = std::min<std::int64_t>(size / costs::kNarrowedByBlock + 1,
                                              card.multiprocessors * kBlocksPerMultiprocessor);
    costs::narrow_indices<<<blocks, costs::kNarrowingThreads, 0, card.stream>>>(
        static_cast<const std::uint64_t*>(job.routes.indices.data), size, copy);
    check(cudaGetLastError(), "narrowing the indices");
    return Indices(copy, size);
  };
  if (job.nodes <= UINT8_MAX) return to(std::uint8_t{});
  return job.nodes <= UINT16_MAX ? to(std::uint16_t{}) : to(std::uint32_t{});
}

/// All of the job's arrays are in device memory. Each multiprocessor gets one block.
void enqueue(Job job, costs::Fault* first_fault, RouteCostScratch& scratch, cudaStream_t stream) {
  const Card card{device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin),
                  device_attribute(cudaDevAttrMultiProcessorCount), stream};
  if (job.routes.indices.width == 8) job.routes.indices = narrowed(job, scratch.narrowed, card);
  if (suits_slabs(job, card.room)) {
    const auto by_slabs = job.floating ? enqueue_slabs<float> : enqueue_slabs<std::uint32_t>;
    return by_slabs(job, {.first_fault = first_fault}, scratch.filed, card);
  }
  auto [kernel, shape, lanes] = plan(job, card);
  shape.first_fault = first_fault;
  const int matrix_bytes = staged_bytes(job, shape.copies);
  int warps = std::clamp<std::int64_t>((lanes - 1) / (kWarp * card.multiprocessors) + 1, kFewWarps,
                                       kWarpsInBlock);
  if (shape.tile > 0) warps = std::min(warps, (card.room - matrix_bytes) / shape.tile);
  const int blocks =
      std::min<std::int64_t>((lanes - 1) / (warps * kWarp) + 1, card.multiprocessors);
  card.start(kernel, blocks, warps * kWarp, matrix_bytes + warps * shape.tile, job, shape);
}

}  // namespace

bool holds_any_array(const Job& job) {
  // A process that has not loaded the driver has no device memory, and asking would load it.
  const auto is_driver = [](dl_phdr_info* library, std::size_t /*size*/, void* /*data*/) {
    return static_cast<int>(std::strstr(library->dlpi_name, "libcuda.so") != nullptr);
  };
  if (dl_iterate_phdr(is_driver, nullptr) == 0 || !gpu_status().usable) return false;
  return on_device(job.cells) || on_device(job.routes.indices.data) ||
         on_device(job.routes.offsets) || on_device(job.costs);
}

costs::Fault score_routes(Job job, const RouteCostOptions& options,
                          std::shared_ptr<RouteCostScratch>& scratch) {
  if (!scratch) scratch = std::make_shared<RouteCostScratch>();
  const cudaStream_t stream = options.stream;
  bool wait = options.wait;
  const auto bring = [&]<class T>(const T*& array, std::size_t bytes, Buffer<char>& buffer) {
    if (array == nullptr || bytes == 0 || on_device(array)) return;
    check(cudaMemcpyAsync(reserve(buffer, bytes), array, bytes, cudaMemcpyHostToDevice, stream),
          "copying routes to the GPU");
    array = reinterpret_cast<const T*>(buffer.data());
    wait = true;
  };
  RouteBatch& routes = job.routes;
  bring(job.cells, std::size_t{kCellBytes} * job.nodes * job.nodes, scratch->cells);
  bring(routes.indices.data, routes.indices.size * routes.indices.width, scratch->indices);
  bring(routes.offsets, (routes.count + 1) * sizeof(std::int64_t), scratch->offsets);
  void* const host_costs = on_device(job.costs) ? nullptr : job.costs;
  if (host_costs != nullptr) job.costs = reserve(scratch->costs, routes.count * kCostBytes);

  costs::Fault fault = costs::kNoFault;
  if (!wait && host_costs == nullptr) {
    enqueue(job, nullptr, *scratch, stream);
    return fault;
  }
  if (scratch->first_fault.size() == 0) scratch->first_fault = Buffer<costs::Fault>(1);
  costs::Fault* const first_fault = scratch->first_fault.data();
  if (!std::exchange(scratch->faultless, false)) {
    check(cudaMemsetAsync(first_fault, 0xFF, sizeof fault, stream), "scoring routes");
  }
  enqueue(job, first_fault, *scratch, stream);
  const auto fetch = [&](void* to, const void* from, std::size_t bytes) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream), "scoring routes");
  };
  if (host_costs != nullptr) fetch(host_costs, job.costs, routes.count * kCostBytes);
  fetch(&fault, first_fault, sizeof fault);
  check(cudaStreamSynchronize(stream), "scoring routes");
  scratch->faultless = fault == costs::kNoFault;
  return fault;
}

}  // namespace waypost::gpu
