#include "solver/tour/plain.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "solver/rules/load.hpp"
#include "solver/rules/skills.hpp"

namespace waypost::tsp {
namespace {

bool fits_in_any_order(const ProblemView& view, const VehicleType& type) {
  for (int dimension = 0; dimension < view.dimensions; ++dimension) {
    std::int64_t peak = 0;
    for (int task = 0; task < view.tasks; ++task) {
      const Demand demand = demand_of(view, task, dimension);
      peak += std::max(demand.delivery, demand.pickup);
    }
    if (peak > capacity_of(view, type, dimension)) return false;
  }
  return true;
}

/// Setup is skipped between tasks at one place, so its cost would depend on the order.
bool setups_cost_alike(const ProblemView& view, const VehicleType& type) {
  if (type.per_work == 0) return true;
  std::vector<int> visitors(view.profiles[type.profile].durations.size);
  const auto place = [&](int node) { return view.nodes[node].place; };
  if (place(type.start) != kNowhere) ++visitors[place(type.start)];
  for (int task = 0; task < view.tasks; ++task) ++visitors[place(task)];
  for (int task = 0; task < view.tasks; ++task) {
    const Work work = view.work[type.work_table * view.nodes.size + task];
    if (work.setup > 0 && visitors[place(task)] > 1) return false;
  }
  return true;
}

/// Within the shift, every task has the same one window.
bool windows_alike(const ProblemView& view, const VehicleType& type) {
  const auto in_shift = [&](const Node& node) {
    return Window{std::max(node.windows.hull.open, type.shift.open),
                  std::min(node.windows.hull.close, type.shift.close)};
  };
  return std::all_of(view.nodes.begin(), view.nodes.begin() + view.tasks, [&](const Node& node) {
    return node.windows.count == 1 && in_shift(node) == in_shift(view.nodes[0]);
  });
}

/// What the legs between some places have in one matrix.
struct Survey {
  Cost longest = 0;
  bool symmetric = true;
  bool complete = true;
};

/// `places` are sorted. What it has no time to see, it assumes the worst of.
Survey survey(const MatrixView& matrix, std::span<const int> places, const Cutoff& cutoff) {
  if (matrix.cells.data == nullptr) {
    if (matrix.points.data == nullptr) return {};
    std::uint32_t radius = 0;
    for (const int place : places) radius = std::max(radius, matrix(places[0], place));
    return {.longest = 2 * (Cost{radius} + 1)};
  }
  constexpr std::size_t kBand = 16;  // Rows whose mirror entries share a cache line.
  Survey found;
  for (std::size_t band = 0; band < places.size(); band += kBand) {
    if (band > 16 * kBand && cutoff.reached()) return {kNoRoad, false, false};
    const auto rows = places.subspan(band, std::min(kBand, places.size() - band));
    for (const int column : places.subspan(band)) {
      for (const int row : rows) {
        const std::array both{matrix(row, column), matrix(column, row)};
        found.symmetric &= both[0] == both[1];
        for (const std::uint32_t entry : both) {
          found.complete &= entry != kNoRoad;
          found.longest = std::max<Cost>(found.longest, entry == kNoRoad ? 0 : entry);
        }
      }
    }
  }
  return found;
}

/// Sets the terms, and says whether they are symmetric. Where the range of a cost has room, it
/// also breaks ties as the objective does: by driving time, then by distance.
bool weigh_matrices(const ProfileView& profile, const VehicleType& type, std::vector<int> places,
                    const Cutoff& cutoff, Cities& cities) {
  const auto legs = static_cast<double>(places.size());
  std::erase(places, kNowhere);
  if (profile.durations.cells.data != nullptr) std::ranges::sort(places);
  std::array terms{Term{profile.durations, type.per_duration},
                   Term{profile.distances, type.per_distance}, Term{profile.costs, type.per_toll}};
  std::array<Survey, 3> surveys;
  Cost unit = 0;
  for (int index = 0; index < 3; ++index) {
    surveys[index] = survey(terms[index].matrix, places, cutoff);
    if (surveys[index].longest == 0) terms[index].weight = 0;
    unit = std::gcd(unit, terms[index].weight);
  }
  for (Term& term : terms) term.weight /= std::max<Cost>(unit, 1);
  const auto dearest = [&] {
    double sum = 0;
    for (int index = 0; index < 3; ++index) {
      sum += static_cast<double>(terms[index].weight) * static_cast<double>(surveys[index].longest);
    }
    return sum;
  };

  for (const int tie : {0, 1}) {
    const bool decided = terms[tie].weight > 0 && terms[1 - tie].weight + terms[2].weight == 0;
    if (decided || surveys[tie].longest == 0) continue;
    const double span = legs * static_cast<double>(surveys[tie].longest) + 1;
    if (dearest() * span > kDearestRoad / 2.0) break;
    for (Term& term : terms) term.weight *= static_cast<Cost>(span);
    ++terms[tie].weight;
  }
  while (dearest() > static_cast<double>(kDearestRoad << cities.shift)) ++cities.shift;

  bool symmetric = true;
  for (int index = 0; index < 3; ++index) {
    if (terms[index].weight == 0 && surveys[index].complete) continue;
    cities.terms.push_back(terms[index]);
    symmetric &= surveys[index].symmetric;
  }
  if (cities.terms.empty()) cities.terms.push_back(terms[0]);
  return symmetric;
}

int first_task_city(const Cities& cities) { return cities.pairs > 0 ? 2 : 1; }

}  // namespace

std::optional<int> sole_vehicle(const ProblemView& view) {
  if (view.has_shipments) return {};
  std::optional<int> sole;
  for (int index = 0; index < static_cast<int>(view.types.size); ++index) {
    int served = 0;
    for (int task = 0; task < view.tasks; ++task) served += may_serve(view, index, task) ? 1 : 0;
    if (view.types[index].max_tasks == 0 || served == 0) continue;
    if (sole || view.types[index].count > 1 || served < view.tasks) return {};
    sole = index;
  }
  if (!sole) return {};
  const VehicleType& type = view.types[*sole];
  const bool plain = type.breaks == 0 && type.max_tasks >= view.tasks &&
                     windows_alike(view, type) && fits_in_any_order(view, type) &&
                     setups_cost_alike(view, type);
  return plain ? sole : std::nullopt;
}

Cities make_cities(const ProblemView& view, const VehicleType& type, const Cutoff& cutoff) {
  const int start = view.nodes[type.start].place;
  const int end = view.nodes[type.end].place;
  std::vector<int> stops{end, start};
  stops.reserve(view.tasks + 2);
  for (int task = 0; task < view.tasks; ++task) stops.push_back(view.nodes[task].place);

  Cities cities;
  cities.open = start == kNowhere || end == kNowhere;
  cities.directed = !weigh_matrices(view.profiles[type.profile], type, stops, cutoff, cities);
  if (cities.directed) {
    cities.pairs = view.tasks + 1;
    cities.places = {end, start};
    for (const int place : std::span(stops).subspan(2)) {
      cities.places.insert(cities.places.end(), 2, place);
    }
    return cities;
  }
  cities.pairs = cities.open || start != end ? 1 : 0;
  cities.places.assign(stops.begin() + 1 - cities.pairs, stops.end());
  const auto computed = [](const Term& term) { return term.matrix.points.data != nullptr; };
  if (std::ranges::all_of(cities.terms, computed)) {
    const MatrixView matrix = cities.terms[0].matrix;
    if (cities.terms.size() == 1) cities.terms.clear();
    cities.metric = matrix.metric;
    cities.points.reserve(cities.size());
    for (const int place : cities.places) {
      cities.points.push_back(place == kNowhere ? Point{} : matrix.points[place]);
    }
  }
  return cities;
}

Ring ring_of(const Cities& cities, std::span<const int> tasks) {
  const int first = first_task_city(cities);
  std::vector<int> order(first);
  std::iota(order.begin(), order.end(), 0);
  for (const int task : tasks) {
    order.push_back(first + (cities.directed ? 2 * task : task));
    if (cities.directed) order.push_back(order.back() + 1);
  }
  return {cities, std::move(order)};
}

std::vector<int> tasks_of(const Cities& cities, const Ring& ring) {
  const int first = first_task_city(cities);
  const bool forward = cities.pairs > 0 ? ring.next(0) == 1 : ring.next(0) < ring.previous(0);
  std::vector<int> tasks;
  tasks.reserve(ring.size());
  for (int step = 0, at = ring.position[0]; step < ring.size(); ++step) {
    const int city = ring.order[at] - first;
    if (city >= 0 && !cities.directed) tasks.push_back(city);
    if (city >= 0 && cities.directed && city % 2 == 0) tasks.push_back(city / 2);
    at = forward ? ring.after(at) : ring.before(at);
  }
  return tasks;
}

}  // namespace waypost::tsp
