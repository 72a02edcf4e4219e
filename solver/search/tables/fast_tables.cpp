#include "solver/search/tables/fast_tables.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <numeric>

#include "solver/rules/load.hpp"
#include "solver/rules/travel.hpp"

namespace waypost::search {
namespace {

/// A matrix of more nodes than this misses the cache, and computing a leg is as quick.
constexpr int kMostNodesToStore = 3100;
/// Moves count the cells of a matrix in 32 bits.
constexpr int kMostNodesToIndex = 65'535;
constexpr int kRowsForOneThread = 128;
/// A smaller problem can afford the general tier, which also finds the places for a shipment that
/// only a breach of the triangle inequality opens.
constexpr int kFewestForShipments = 31;

constexpr auto kRates = std::to_array({&VehicleType::per_duration, &VehicleType::per_distance,
                                       &VehicleType::per_toll, &VehicleType::per_work});

Cost common_factor(const VehicleType& type) {
  Cost factor = 0;
  for (const auto rate : kRates) factor = std::gcd(factor, type.*rate);
  return factor;
}

/// A vehicle of whose legs' costs those of every type are a multiple, if there is one.
std::optional<VehicleType> common_vehicle(const ProblemView& problem) {
  const auto& paying = *std::ranges::max_element(problem.types, {}, common_factor);
  const Cost factor = common_factor(paying);
  if (factor > kLongestFastLeg) return {};
  VehicleType base = paying;
  for (const auto rate : kRates) base.*rate /= std::max<Cost>(factor, 1);
  if (factor == 0) base.per_duration = 1;

  for (const VehicleType& type : problem.types) {
    const auto proportional = [&](auto rate) {
      return type.*rate == base.*rate * common_factor(type);
    };
    if (type.profile != base.profile || type.work_table != base.work_table ||
        type.max_duration != kImpossible || type.max_distance != kImpossible ||
        !std::ranges::all_of(kRates, proportional)) {
      return {};
    }
  }
  return base;
}

/// Jobs that only pick up fill a vehicle exactly as ones that only deliver.
bool add_loads(const ProblemView& problem, FastTables& tables) {
  std::int64_t delivered = 0;
  std::int64_t picked_up = 0;
  for (int task = 0; problem.dimensions > 0 && task < problem.tasks; ++task) {
    delivered += demand_of(problem, task, 0).delivery;
    picked_up += demand_of(problem, task, 0).pickup;
  }
  tables.loads_rise = problem.has_shipments || (delivered > 0 && picked_up > 0);
  for (int task = 0; problem.dimensions > 0 && task < problem.tasks; ++task) {
    const Demand demand = demand_of(problem, task, 0);
    tables.tasks[task].demand = static_cast<std::int32_t>(
        tables.loads_rise ? load_step(problem, task, 0).preload : demand.delivery + demand.pickup);
  }
  const std::int64_t total = delivered + picked_up;
  for (std::size_t type = 0; problem.dimensions > 0 && type < problem.types.size; ++type) {
    tables.types[type].capacity =
        static_cast<std::int32_t>(std::min(total, capacity_of(problem, problem.types[type], 0)));
  }
  return total < kLargestFastLoad;
}

bool places_are_unique(const ProblemView& problem) {
  std::vector<int> places;
  for (const Node& node : problem.nodes) places.push_back(node.place);
  std::ranges::sort(places);
  return std::ranges::adjacent_find(places) == places.end();
}

/// The windows tier reads a leg both as its cost and as its time.
bool legs_are_times(const ProblemView& problem, const VehicleType& base) {
  const auto at_matrix_speed = [](const VehicleType& type) {
    return type.drive_ticks == kTicksPerSecond;
  };
  const auto has_setup = [](const Work& work) { return work.setup > 0; };
  return base.per_duration == 1 && base.per_distance == 0 && base.per_toll == 0 &&
         base.per_work == 0 && std::ranges::all_of(problem.types, at_matrix_speed) &&
         (std::ranges::none_of(problem.work, has_setup) || places_are_unique(problem));
}

bool has_spans(const ProblemView& problem) {
  return std::ranges::any_of(problem.dispatch_types,
                             [](const DispatchType& type) { return type.max_span != kImpossible; });
}

/// Whether TripEvaluator knows all the dispatch rules that a problem uses.
bool trips_suffice(const ProblemView& problem) {
  const auto plain_node = [](const DispatchNode& node) {
    return node.per_late == 0 && node.move_cost == 0 && node.rank < 0 && !node.on_board;
  };
  for (std::size_t index = 0; index < problem.types.size; ++index) {
    const DispatchType& type = problem.dispatch_types[index];
    if (type.per_wait > 0 || type.per_overtime > 0 || type.rest_after > 0 || type.reloads > 1 ||
        !type.load_at_start ||
        (problem.dimensions > 0 && problem.capacities[type.initial_load] > 0) ||
        (problem.has_reloads && problem.types[index].max_tasks < problem.tasks)) {
      return false;
    }
    // Only the general tier begins a route with a reload, which is of no use where the start is.
    if (type.max_reloads > 0 && problem.has_releases &&
        problem.nodes[problem.reloads[type.first_reload]].place !=
            problem.nodes[problem.types[index].start].place) {
      return false;
    }
  }
  return !problem.has_relations && !problem.has_balance &&
         !(has_spans(problem) && (problem.has_reloads || problem.has_releases)) &&
         std::ranges::all_of(problem.dispatch_nodes, plain_node);
}

/// False if some route could run past kFastHorizon.
bool add_times(const ProblemView& problem, const VehicleType& base, Cost longest_leg,
               FastTables& tables) {
  Time origin = kImpossible;
  Time last_close = 0;
  Time last_open = 0;
  for (const VehicleType& type : problem.types) {
    origin = std::min(origin, type.shift.open);
    last_open = std::max(last_open, type.shift.open);
    last_close = std::max(last_close, type.shift.close);
  }
  const auto seconds = [&](Time time) {
    return static_cast<std::int32_t>(
        std::clamp<Time>((time - origin) / kTicksPerSecond, -1, kFastHorizon));
  };

  Time busy = longest_leg;
  std::vector<bool> is_stop(problem.tasks, true);
  is_stop.resize(problem.nodes.size);
  for (const int reload : problem.reloads) is_stop[reload] = true;
  if (problem.has_reloads || problem.has_releases) tables.releases.resize(problem.nodes.size);
  Time longest_reload = 0;
  for (int task = 0; task < std::ssize(is_stop); ++task) {
    if (!is_stop[task]) continue;
    const Window window = problem.nodes[task].windows.hull;
    const Work work = problem.work[base.work_table * problem.nodes.size + task];
    const std::int64_t length = std::int64_t{work.setup} + work.service;
    if (length >= kLongestFastLeg) return false;
    FastTask& fast = tables.tasks[task];
    fast = {fast.demand, seconds(window.open), seconds(window.close),
            static_cast<std::int32_t>(length)};
    last_open = std::max(last_open, window.open);
    busy += length + longest_leg;
    if (task >= problem.tasks) longest_reload = std::max(longest_reload, length + longest_leg);
    if (!problem.has_releases) continue;
    tables.releases[task] = seconds(problem.dispatch_nodes[task].release);
    last_open = std::max(last_open, problem.dispatch_nodes[task].release);
  }
  busy += longest_reload * problem.tasks;
  tables.has_spans = has_spans(problem);
  for (const DispatchType& type : problem.dispatch_types) {
    tables.trip_types.push_back(
        {static_cast<std::int32_t>(std::min<Time>(type.max_span / kTicksPerSecond, kFastHorizon)),
         type.reloads > 0 ? problem.reloads[type.first_reload] : -1, type.max_reloads});
  }
  for (std::size_t type = 0; type < problem.types.size; ++type) {
    tables.types[type].open = seconds(problem.types[type].shift.open);
    tables.types[type].close = seconds(problem.types[type].shift.close);
  }
  return seconds(std::min(last_close, last_open + busy * kTicksPerSecond)) < kFastHorizon;
}

/// Whether every leg is the distance between two points.
bool is_planar(const ProblemView& problem, const VehicleType& base) {
  const ProfileView& profile = problem.profiles[base.profile];
  return profile.durations.points.size > 0 && profile.distances.cells.size == 0 &&
         profile.costs.size == 0 && base.per_duration == 1 && base.per_distance == 0 &&
         base.per_work == 0 &&
         std::ranges::none_of(problem.nodes, [](const Node& node) { return node.place < 0; });
}

/// These two return a bound on the legs that can be driven.
Cost add_points(const ProblemView& problem, const MatrixView& matrix, FastTables& tables) {
  tables.metric = matrix.metric;
  for (const Node& node : problem.nodes) tables.points.push_back(matrix.points[node.place]);
  const auto across = std::ranges::minmax(tables.points, {}, &Point::x);
  const auto along = std::ranges::minmax(tables.points, {}, &Point::y);
  const Point low{across.min.x, along.min.y};
  const Point high{across.max.x, along.max.y};
  return static_cast<Cost>(matrix.metric.unrounded(low, high)) + 1;
}

Cost add_legs(const ProblemView& problem, const VehicleType& base, const Workers& workers,
              FastTables& tables) {
  const int size = static_cast<int>(problem.nodes.size);
  const auto cell = [&](int row, int column) {
    return static_cast<std::size_t>(row) * size + column;
  };
  const Workers few = workers.at_most(1 + size / kRowsForOneThread);
  std::vector<std::int32_t>& legs = tables.legs_from;
  legs.resize(cell(size, 0));
  std::vector<Cost> longest(size);
  few.for_each(size, [&](int from) {
    Cost most = 0;
    for (int to = 0; to < size; ++to) {
      const bool unused = from == to && from < problem.tasks;
      const Leg leg = unused ? Leg{} : leg_between(problem, base, from, to);
      legs[cell(from, to)] = leg.drivable() ? static_cast<std::int32_t>(leg.cost) : kFastNoRoad;
      if (leg.drivable()) most = std::max(most, leg.cost);
    }
    longest[from] = most;
  });

  // Both passes read a column for several rows at once, which share its cache lines.
  constexpr int kBand = 16;
  const auto for_each_cell = [&](const auto& body) {
    few.for_each((size + kBand - 1) / kBand, [&](int band) {
      for (int column = 0; column < size; ++column) {
        for (int row = band * kBand; row < std::min(size, (band + 1) * kBand); ++row) {
          body(cell(row, column), legs[cell(column, row)]);
        }
      }
    });
  };
  std::atomic<bool> symmetric = true;
  for_each_cell([&](std::size_t at, std::int32_t mirror) {
    if (legs[at] != mirror && symmetric) symmetric = false;
  });
  if (!symmetric) {
    tables.legs_to.resize(legs.size());
    for_each_cell([&](std::size_t at, std::int32_t mirror) { tables.legs_to[at] = mirror; });
  }
  return std::ranges::max(longest);
}

}  // namespace

std::optional<FastTables> make_fast_tables(const ProblemView& problem, const Workers& workers) {
  if ((problem.has_dispatch && !trips_suffice(problem)) || !problem.plain_times ||
      problem.dimensions > 1) {
    return {};
  }
  const std::optional<VehicleType> base = common_vehicle(problem);
  if (!base) return {};

  FastTables tables;
  tables.tasks.resize(problem.nodes.size);
  for (const VehicleType& type : problem.types) {
    tables.types.push_back({static_cast<std::int32_t>(common_factor(type)), 0, 0, 0});
  }
  if (!add_loads(problem, tables)) return {};
  if (tables.loads_rise && (problem.has_dispatch || problem.tasks < kFewestForShipments)) return {};
  const bool timed = problem.has_times || problem.has_dispatch || tables.loads_rise;
  if (timed && !legs_are_times(problem, *base)) return {};
  tables.tier = timed ? Tier::windows : Tier::capacity;

  // A matrix between nodes must not dwarf the one between places, which many nodes may share.
  const MatrixView& durations = problem.profiles[base->profile].durations;
  const bool large = problem.nodes.size > kMostNodesToStore;
  const bool computed = large && is_planar(problem, *base);
  if (large && !computed &&
      (durations.cells.size == 0 || problem.nodes.size > kMostNodesToIndex ||
       problem.nodes.size > durations.size * 3 / 2)) {
    return {};
  }
  const Cost longest =
      computed ? add_points(problem, durations, tables) : add_legs(problem, *base, workers, tables);
  if (longest >= kLongestFastLeg) return {};
  if (timed && !add_times(problem, *base, longest, tables)) return {};
  return tables;
}

}  // namespace waypost::search
