#include "solver/search/backend/engine.hpp"

#include "solver/batch/convoy.hpp"
#include "solver/support/gpu.hpp"
#include "waypost/errors.hpp"

namespace waypost::search {

Engine::Engine(const Tables& tables, int threads)
    : tables_(tables),
      cpu_(make_cpu_backend(tables, threads)),
      gpu_(join_convoy(tables, *cpu_)),
      tried_gpu_(gpu_ != nullptr) {
  if (gpu_) note_ = gpu_status().description + ", in shared launches";
}

void Engine::set_note(std::string note) {
  if (!tried_gpu_) note_ = std::move(note);
}

bool Engine::move_to_gpu_if_awake() {
  if (tried_gpu_) return false;
  if (!gpu_is_started()) {
    note_ = "the search ended before the GPU had started";
    return false;
  }
  tried_gpu_ = true;
  note_ = gpu_status().description;
  if (!gpu_status().usable) return false;
  try {
    if constexpr (kWithCuda) gpu_ = gpu::make_search_backend(tables_);
  } catch (const DeviceError& error) {
    note_ = std::string("the GPU failed while ") + error.what();
  }
  return gpu_ != nullptr;
}

template <class Call>
void Engine::on_backend(const Call& call) {
  if (gpu_) {
    try {
      return call(*gpu_);
    } catch (const DeviceError& error) {
      gpu_.reset();
      note_ = std::string("the GPU failed while ") + error.what();
    }
  }
  call(*cpu_);
}

std::int64_t Engine::run(Arena& arena, const Rounds& rounds) {
  // Placing tasks one by one is sequential work.
  if (arena.individuals.front().mode == Mode::build) {
    cpu_->run(arena, rounds);
  } else {
    on_backend([&](Backend& backend) { backend.run(arena, rounds); });
  }
  std::int64_t done = 0;
  for (const IndividualState& individual : arena.individuals) done += individual.round;
  return arena.moves_without_rounds.value_or(done * rounds.proposals);
}

void Engine::sum_legs(const RouteBatch& routes, std::int64_t* sums) {
  on_backend([&](Backend& backend) { backend.sum_legs(routes, sums); });
}

}  // namespace waypost::search
