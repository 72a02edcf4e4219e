// Foreseeing what the dynamic program will take.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "solver/exact/dp/dp.hpp"
#include "solver/exact/dp/fleet.hpp"
#include "solver/exact/dp/layers.hpp"

namespace waypost::exact {
namespace {

constexpr int kPilotSize = 3;  // The layers up to this one are run for real.
constexpr int kMaxSampledTypes = 8;
constexpr int kLoadSamples = 32;
constexpr double kEntryBytes = sizeof(Score) + sizeof(std::uint32_t);
constexpr double kEntryWork = 10;

/// By size: the share of random sets whose jobs fit the vehicle.
Density share_that_fits(const Model& model, const VehicleType& type) {
  Density share{1};
  std::minstd_rand random;  // The standard fixes its sequence.
  std::vector<int> order(model.tasks());
  std::iota(order.begin(), order.end(), 0);
  for (int sample = 0; sample < kLoadSamples; ++sample) {
    for (int index = 1; index < model.tasks(); ++index) {
      std::swap(order[index], order[random() % (index + 1)]);
    }
    int fitting = type.max_tasks;
    for (int dimension = 0; dimension < model.view.dimensions; ++dimension) {
      std::int64_t preload = 0;
      std::int64_t picked_up = 0;
      for (int index = 0; index < fitting; ++index) {
        if (model.view.nodes[order[index]].kind != TaskKind::job) continue;
        const Demand demand = demand_of(model.view, order[index], dimension);
        preload += demand.delivery;
        picked_up += demand.pickup;
        if (later(preload, picked_up) > capacity_of(model.view, type, dimension)) fitting = index;
      }
    }
    for (int size = 1; size <= fitting; ++size) share[size] += 1.0 / kLoadSamples;
  }
  return share;
}

struct Pilot {
  Density density{};
  Density labels{};  ///< By size, for each live set.
};

/// Without foresight, which the caller allows for.
Pilot run_pilot(const Model& model, int type) {
  const int tasks = model.tasks();
  const LabelShape shape(model, model.view.types[type]);
  const SolveOptions no_stop;
  Meter meter(no_stop, {kUnlimited, kUnlimited});
  const std::unique_ptr<Machine> machine = cpu_machine(1);
  Layers layers(*machine, {Driver{&model, type, nullptr, nullptr}}, tasks, false, shape.words());
  Pilot result;
  for (int size = 0; size <= std::min(kPilotSize, tasks); ++size) {
    const LayerCounts counts = layers.extend(meter, 0);
    if (counts.labels == 0) return result;
    result.density[size] = static_cast<double>(counts.live_slots) / choose(tasks, size);
    result.labels[size] = static_cast<double>(counts.labels) / counts.live_slots;
  }
  if (tasks <= kPilotSize) return result;

  // Loads thin the sets out as sampled; the other rules go on as they did in the last pilot layer.
  const Density fits = share_that_fits(model, model.view.types[type]);
  if (fits[kPilotSize] == 0) return result;
  const auto survival = [&](int size) { return result.density[size] / fits[size]; };
  double decay = std::min(1.0, survival(kPilotSize) / survival(kPilotSize - 1));
  if (model.view.has_shipments) decay = std::sqrt(decay);  // Larger sets hold more pairs.
  const double front = result.labels[kPilotSize] / kPilotSize;
  double share = survival(kPilotSize);
  for (int size = kPilotSize + 1; size <= tasks; ++size) {
    share *= decay;
    result.density[size] = std::min(1.0, share * fits[size]);
    result.labels[size] = size * (front <= 1 ? front : 1 + (front - 1) * (size - 2));
  }
  return result;
}

Effort label_effort(const Model& model, int type, const Pilot& pilot) {
  const int tasks = model.tasks();
  const LabelShape shape(model, model.view.types[type]);
  Effort effort{std::ldexp(kEntryWork, tasks), std::ldexp(kEntryBytes, tasks)};
  double widest = 0;
  for (int size = 1; size <= tasks && pilot.density[size - 1] > 0; ++size) {
    const double slots = std::ldexp(choose(tasks, size), shape.foresight ? tasks - size : 0);
    const double labels = slots * pilot.density[size] * pilot.labels[size];
    const double steps = slots * pilot.density[size] * size * pilot.labels[size - 1];
    const double front = pilot.labels[size] / size;
    effort.work += slots * slot_work(tasks, size) + steps * (shape.step_work() + 4 * front);
    effort.bytes += labels * sizeof(Trail);
    widest = std::max(widest, slots * sizeof(Slot) + labels * shape.words() * sizeof(Word));
  }
  effort.bytes += 2 * widest;
  return effort;
}

}  // namespace

Effort least_dp_effort(const ProblemView& view) {
  const double entries = std::ldexp(view.types.size + 1, view.tasks);
  return {entries * (kEntryWork + view.tasks), entries * kEntryBytes + ModelTables::bytes(view)};
}

Effort estimate_dp(const Model& model) {
  const int sampled = std::min(model.types(), kMaxSampledTypes);
  const double weight = static_cast<double>(model.types()) / sampled;
  Effort total;
  Density density{};
  for (int sample = 0; sample < sampled; ++sample) {
    const int type = static_cast<int>(sample * weight);
    const Pilot expected = run_pilot(model, type);
    const Effort effort = label_effort(model, type, expected);
    total.work += weight * effort.work;
    total.bytes += weight * effort.bytes;
    for (int size = 0; size <= model.tasks(); ++size) {
      density[size] = std::min(1.0, density[size] + weight * expected.density[size]);
    }
  }
  const Effort partition = Fleet(model, density).likely_effort();
  return {total.work + partition.work, total.bytes + partition.bytes};
}

}  // namespace waypost::exact
