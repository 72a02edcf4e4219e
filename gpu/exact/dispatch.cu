// The exact methods under dispatch rules.
#include <memory>

#include "gpu/device_view.cuh"
#include "solver/exact/dispatch/dispatch.hpp"
#include "waypost/backtrack.cuh"

namespace waypost::gpu {
namespace {

constexpr int kBlockSize = 64;

exact::Terms placed(exact::Terms terms, DeviceCopies& copies) {
  copies.move_over(terms.view, terms.tasks, terms.servable, terms.legs, terms.paths);
  return terms;
}

__global__ void __launch_bounds__(kBlockSize)
    take_turns(const __grid_constant__ exact::Terms terms, exact::Tails tails,
               exact::BestRoute* searches, std::size_t count, std::int64_t most_work) {
  const std::size_t index = blockIdx.x * std::size_t{kBlockSize} + threadIdx.x;
  if (index >= count) return;
  exact::BestRoute search = searches[index];
  search.take_turn(terms, tails, most_work);
  searches[index] = search;
}

}  // namespace

exact::TakeTurns turn_taker(const exact::Terms& terms, const exact::Tails& tails) {
  struct Memory {
    DeviceCopies copies;
    Buffer<exact::BestRoute> searches;
  };
  const auto memory = std::make_shared<Memory>();
  return [memory, terms = placed(terms, memory->copies),
          tails = exact::Tails{memory->copies.copy(tails.ways), tails.tasks}](
             std::span<exact::BestRoute> searches, std::int64_t most_work) {
    Buffer<exact::BestRoute>& buffer = memory->searches;
    if (buffer.size() < searches.size()) buffer = Buffer<exact::BestRoute>(searches.size());
    buffer.upload(searches);
    const auto blocks = static_cast<unsigned>((searches.size() + kBlockSize - 1) / kBlockSize);
    take_turns<<<blocks, kBlockSize>>>(terms, tails, buffer.data(), searches.size(), most_work);
    check(cudaGetLastError(), "starting the search of each set");
    buffer.download(searches);
  };
}

enumerate::Search<exact::DispatchTree> search_plans(exact::DispatchTree tree,
                                                    enumerate::Search<exact::DispatchTree> search,
                                                    const enumerate::Control& control) {
  if (search.complete()) return search;
  DeviceCopies copies;
  tree.terms = placed(tree.terms, copies);
  return enumerate::gpu_backtrack(tree, std::move(search), control);
}

}  // namespace waypost::gpu
