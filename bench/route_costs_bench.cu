// Batch route costs on the GPU, against a device-to-device copy and a kernel with a thread for each
// route. The routes are random tours of all the nodes, and are already on the device.
#include <benchmark/benchmark.h>

#include <random>
#include <vector>

#include "waypost/cuda.cuh"
#include "waypost/route_costs.hpp"

namespace waypost {
namespace {

using gpu::Buffer;
using gpu::check;

constexpr std::int64_t kEntries = 1 << 29;
constexpr int kThreads = 256;

enum Form { kRows, kColumns, kRagged, kSuccessors, kSuccessorColumns };

template <class Index>
struct Tours {
  Index* entries;
  int nodes;
  std::int64_t count;
  Form form;

  __host__ __device__ bool successors() const { return form >= kSuccessors; }
  __host__ __device__ bool columns() const { return form == kColumns || form == kSuccessorColumns; }

  __device__ Index& at(std::int64_t route, int position) const {
    return entries[columns() ? position * count + route : route * nodes + position];
  }
};

/// Fisher and Yates's shuffle, or for successors Sattolo's, which makes one cycle.
template <class Index>
__global__ void shuffle(Tours<Index> tours) {
  const std::int64_t route = blockIdx.x * kThreads + threadIdx.x;
  if (route >= tours.count) return;
  std::uint64_t state = route * 0x9E3779B97F4A7C15 + 1;
  for (int node = 0; node < tours.nodes; ++node) {
    state = (state ^ state >> 29) * 0xBF58476D1CE4E5B9 + 1;
    const int other = __umulhi(state >> 32, tours.successors() ? node : node + 1);
    if (other != node) tours.at(route, node) = tours.at(route, other);
    tours.at(route, other) = node;
  }
}

template <class Index>
__global__ void thread_per_route(Tours<Index> tours, const int* cells, std::int64_t* costs) {
  const std::int64_t route = blockIdx.x * kThreads + threadIdx.x;
  if (route >= tours.count) return;
  std::int64_t cost = 0;
  if (tours.successors()) {
    for (int from = 0; from < tours.nodes; ++from)
      cost += cells[from * tours.nodes + tours.at(route, from)];
  } else {
    int from = tours.at(route, tours.nodes - 1);
    for (int position = 0; position < tours.nodes; ++position) {
      const int to = tours.at(route, position);
      cost += cells[from * tours.nodes + to];
      from = to;
    }
  }
  costs[route] = cost;
}

/// The mean of a few calls, after one to warm up.
template <class Work>
double seconds_for(const Work& work) {
  constexpr int kCalls = 10;
  cudaEvent_t events[2];
  for (cudaEvent_t& event : events) check(cudaEventCreate(&event), "timing");
  work();
  check(cudaEventRecord(events[0]), "timing");
  for (int call = 0; call < kCalls; ++call) work();
  check(cudaEventRecord(events[1]), "timing");
  check(cudaEventSynchronize(events[1]), "timing");
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, events[0], events[1]), "timing");
  for (cudaEvent_t event : events) cudaEventDestroy(event);
  return milliseconds / 1e3 / kCalls;
}

/// Bytes read and written a second. It is measured once, before anything else runs.
double copy_bandwidth() {
  static const double bandwidth = [] {
    constexpr std::size_t kBytes = 1 << 30;
    const Buffer<char> memory(2 * kBytes);
    check(cudaMemset(memory.data(), 0x5A, kBytes), "filling");
    return 2.0 * kBytes / seconds_for([&] {
             cudaMemcpyAsync(memory.data() + kBytes, memory.data(), kBytes,
                             cudaMemcpyDeviceToDevice);
           });
  }();
  return bandwidth;
}

template <class Index, Form kForm>
void score(benchmark::State& state) {
  if (!gpu_status().usable) return state.SkipWithError("no GPU");
  const double bandwidth = copy_bandwidth();
  const int nodes = state.range(0);
  const std::int64_t count = kEntries * (sizeof(Index) == 1 ? 2 : 1) / nodes / 32 * 32;
  std::mt19937 random(1);
  std::vector<int> matrix(nodes * nodes);
  for (int& cell : matrix) cell = random() % 1000000;
  std::vector<std::int64_t> starts(kForm == kRagged ? count + 1 : 0);
  for (std::size_t route = 0; route < starts.size(); ++route) starts[route] = route * nodes;
  const Buffer<int> cells{std::span<const int>(matrix)};
  const Buffer<std::int64_t> offsets{std::span<const std::int64_t>(starts)};
  const Buffer<Index> entries(count * nodes);
  const Buffer<std::int64_t> costs(count);
  const Tours<Index> tours{entries.data(), nodes, count, kForm};
  const int blocks = (count - 1) / kThreads + 1;
  shuffle<<<blocks, kThreads>>>(tours);

  const double plain = seconds_for(
      [&] { thread_per_route<<<blocks, kThreads>>>(tours, cells.data(), costs.data()); });
  std::vector<std::int64_t> expected(count);
  costs.download(expected);
  check(cudaMemset(costs.data(), 0xFF, count * sizeof(std::int64_t)), "clearing");

  const RouteBatch routes{
      .indices = {entries.data(), entries.size()},
      .count = count,
      .offsets = offsets.data(),
      .encoding = tours.successors() ? RouteEncoding::successors : RouteEncoding::visit_order,
      .layout = tours.columns() ? RouteLayout::position_major : RouteLayout::row_major};
  RouteScorer scorer({.wait = false});
  double seconds = 0;
  while (state.KeepRunning()) {
    seconds = seconds_for([&] { scorer(CostMatrix{cells.data(), nodes}, routes, costs.data()); });
    state.SetIterationTime(seconds);
  }
  std::vector<std::int64_t> found(count);
  costs.download(found);
  if (found != expected) return state.SkipWithError("wrong costs");
  const double bytes = entries.size() * sizeof(Index) + (count + offsets.size()) * 8.0;
  state.counters["edges_per_s"] = entries.size() / seconds;
  state.counters["of_copy"] = bytes / seconds / bandwidth;
  state.counters["over_plain"] = plain / seconds;
  state.counters["copy_bytes_per_s"] = bandwidth;
}

template <int... kNodes>
void sizes(benchmark::internal::Benchmark* bench) {
  (bench->Arg(kNodes), ...);
  bench->UseManualTime()->Iterations(1)->Unit(benchmark::kMillisecond);
}

BENCHMARK(score<std::int32_t, kRows>)->Apply(sizes<33, 100, 200, 400, 1000, 3000>);
BENCHMARK(score<std::int32_t, kColumns>)->Apply(sizes<33, 100, 200, 400, 1000, 3000>);
BENCHMARK(score<std::int32_t, kRagged>)->Apply(sizes<33, 100, 200, 1000>);
BENCHMARK(score<std::int32_t, kSuccessors>)->Apply(sizes<33, 100, 200, 1000>);
BENCHMARK(score<std::int32_t, kSuccessorColumns>)->Apply(sizes<33, 100, 200, 1000>);
BENCHMARK(score<std::int64_t, kRows>)->Apply(sizes<33, 100, 200, 1000>);
BENCHMARK(score<std::uint16_t, kRows>)->Apply(sizes<33, 100, 200, 1000>);
BENCHMARK(score<std::uint16_t, kColumns>)->Apply(sizes<33, 100, 200, 1000>);
BENCHMARK(score<std::uint8_t, kRows>)->Apply(sizes<33, 100, 200>);
BENCHMARK(score<std::uint8_t, kColumns>)->Apply(sizes<33, 100, 200>);

}  // namespace
}  // namespace waypost

BENCHMARK_MAIN();
