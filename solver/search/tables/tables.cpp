#include "solver/search/tables/tables.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "solver/rules/load.hpp"
#include "solver/rules/travel.hpp"
#include "solver/search/move/random.hpp"
#include "solver/search/tables/neighbours.hpp"

namespace waypost::search {
namespace {

constexpr int kLongRoute = 200;

/// Keeps the order of values from 0 to 2^63, to one part in a thousand.
std::uint16_t key_of(double value) {
  const auto bits = [](double number) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(number));
  };
  return static_cast<std::uint16_t>((bits(1 + std::max(value, 0.0)) - bits(1)) >> 13);
}

/// The commonest of the types that pay for driving, which pays for nothing else.
VehicleType typical_of(const ProblemView& problem) {
  const auto pays = [](const VehicleType& type) {
    return type.per_duration + type.per_distance + type.per_toll > 0;
  };
  VehicleType type = std::ranges::max(problem.types, {}, [&](const VehicleType& candidate) {
    return std::pair(pays(candidate), candidate.count);
  });
  type.per_work = 0;
  if (!pays(type)) type.per_duration = 1;
  return type;
}

}  // namespace

double clipped_mean(std::vector<double> values) {
  std::erase(values, static_cast<double>(kImpossible));
  const auto count = static_cast<double>(values.size());
  std::erase(values, 0.0);
  if (values.empty()) return 0;
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  const double ceiling = 200 * *middle;
  double sum = 0;
  for (const double value : values) sum += std::min(value, ceiling);
  return sum / count;
}

Tables::Tables(const ProblemView& problem, const Workers& workers)
    : problem_(problem), typical_(typical_of(problem)), fast_(make_fast_tables(problem, workers)) {
  if (fast_) {
    view_.tasks = fast_->tasks;
    view_.types = fast_->types;
    view_.trip_types = fast_->trip_types;
    if (!fast_->releases.empty()) view_.releases = fast_->releases;
    view_.has_spans = fast_->has_spans;
    view_.legs_from = fast_->legs_from;
    view_.legs_to = fast_->legs_to.empty() ? fast_->legs_from : fast_->legs_to;
    view_.points = fast_->points;
    view_.metric = fast_->metric;
  } else {
    local_.adopt(problem_, workers);
    guide_ = make_guide(problem_, workers);
    view_.guide_rates = guide_.rates;
    view_.legs_from = view_.legs_to = guide_.legs;
    view_.points = guide_.points;
    view_.metric = guide_.metric;
  }
  planar_ = problem.profiles[typical_.profile].durations.points.size > 0;
  view_.has_priorities = std::ranges::max(problem.priorities) > 0;
  add_neighbours(workers);
  add_timely_neighbours(workers);
  add_order_keys();
  workers.cutoff.throw_if_reached();
  sample_legs();
  add_usual_lengths();
}

Cost Tables::drive(int from, int to) const {
  return leg_between(problem_, typical_, from, to).cost;
}

void Tables::add_neighbours(const Workers& workers) {
  const int tasks = problem_.tasks;
  const int count = std::min(tasks, tasks > 200'000 ? 32 : 64);
  const Span<Point> places = problem_.profiles[typical_.profile].durations.points;
  if (places.size > 0) {
    std::vector<Point> points(tasks);
    for (int task = 0; task < tasks; ++task) points[task] = places[problem_.nodes[task].place];
    neighbours_ = nearest_points(points, count, workers);
  } else {
    const bool stored = view_.legs_from.size > 0;
    neighbours_ = nearest_by_rows(tasks, count, workers, [&](int task, std::span<float> row) {
      const std::size_t first = task * problem_.nodes.size;
      for (int other = 0; other < tasks; ++other) {
        row[other] = static_cast<float>(
            stored ? std::min(view_.legs_from[first + other], view_.legs_to[first + other])
                   : drive(task, other));
      }
    });
  }
  view_.neighbour_count = count;
  view_.neighbours = neighbours_;
}

void Tables::add_timely_neighbours(const Workers& workers) {
  const int tasks = problem_.tasks;
  if (tier() != Tier::windows || !problem_.has_times || view_.legs_from.size == 0 ||
      tasks == view_.neighbour_count) {
    return;
  }
  // The measure is that of Vidal, Crainic, Gendreau and Prins (2013).
  const auto strain = [&](const FastTask& from, const FastTask& to, std::int32_t leg) {
    const std::int32_t wait = std::max(to.open - from.close - from.work - leg, 0);
    const std::int32_t late = std::max(from.open + from.work + leg - to.close, 0);
    const std::int32_t measure = leg + wait / 5 + late;
    return static_cast<float>(measure);
  };
  const std::vector<int> timely =
      nearest_by_rows(tasks, view_.neighbour_count, workers, [&](int task, std::span<float> row) {
        const std::size_t first = task * problem_.nodes.size;
        for (int other = 0; other < tasks; ++other) {
          const FastTask& one = view_.tasks[task];
          const FastTask& two = view_.tasks[other];
          row[other] = std::min(strain(one, two, view_.legs_from[first + other]),
                                strain(two, one, view_.legs_to[first + other]));
        }
      });
  neighbours_.insert(neighbours_.end(), timely.begin(), timely.end());
  view_.neighbours = neighbours_;
}

void Tables::add_order_keys() {
  const int tasks = problem_.tasks;
  Time origin = kImpossible;
  for (const Node& node : problem_.nodes) {
    if (node.windows.hull.open > 0) origin = std::min(origin, node.windows.hull.open);
  }
  order_keys_.resize(static_cast<std::size_t>(kOrders) * tasks);
  for (int task = 0; task < tasks; ++task) {
    const auto set = [&](Order order, double value, bool highest_first) {
      order_keys_[order * tasks + task] = highest_first ? key_of(value) : ~key_of(value);
    };
    double share = 0;
    for (int dimension = 0; dimension < problem_.dimensions; ++dimension) {
      const Demand demand = demand_of(problem_, task, dimension);
      share += std::max(demand.delivery, demand.pickup) /
               (1.0 + static_cast<double>(capacity_of(problem_, typical_, dimension)));
    }
    const auto remote =
        static_cast<double>(drive(typical_.start, task) + drive(task, typical_.end));
    const Window window = problem_.nodes[task].windows.hull;
    set(heaviest, 1e6 * share, true);
    set(farthest, remote, true);
    set(nearest, remote, false);
    set(tightest, static_cast<double>(window.close - window.open), false);
    set(earliest, static_cast<double>(window.open - origin), false);
    set(latest, static_cast<double>(window.close - origin), true);
  }
  view_.order_keys = order_keys_;
}

void Tables::add_usual_lengths() {
  const double tasks = problem_.tasks;
  std::vector<double> delivered(problem_.dimensions);
  std::vector<double> picked_up(problem_.dimensions);
  double work = 0;
  for (int task = 0; task < problem_.tasks; ++task) {
    work += problem_.work[task].service;
    if (problem_.nodes[task].kind != TaskKind::job) continue;
    for (int dimension = 0; dimension < problem_.dimensions; ++dimension) {
      delivered[dimension] += demand_of(problem_, task, dimension).delivery;
      picked_up[dimension] += demand_of(problem_, task, dimension).pickup;
    }
  }
  double drive = 0;
  for (int task = 0; task < problem_.tasks; ++task) {
    const int other = neighbours(task)[std::min(view_.neighbour_count - 1, 5)];
    drive +=
        std::min<double>(leg_between(problem_, typical_, task, other).duration, kLongestFastLeg);
  }

  for (const VehicleType& type : problem_.types) {
    double length = std::min<double>(type.max_tasks, tasks);
    const auto limit = [&](double available, double needed_by_all) {
      if (needed_by_all > 0) length = std::min(length, tasks * available / needed_by_all);
    };
    for (int dimension = 0; dimension < problem_.dimensions; ++dimension) {
      if (problem_.has_reloads) break;
      limit(static_cast<double>(capacity_of(problem_, type, dimension)),
            std::max(delivered[dimension], picked_up[dimension]));
    }
    limit(static_cast<double>(type.shift.close - type.shift.open) / kTicksPerSecond, work + drive);
    limit(static_cast<double>(type.max_duration), drive);
    usual_lengths_.push_back(static_cast<float>(std::min<double>(length, kLongestRamp)));
    long_routes_ |= tier() == Tier::capacity && !problem_.has_dispatch && length >= kLongRoute;
  }
  view_.usual_lengths = usual_lengths_;
}

void Tables::sample_legs() {
  const int count = view_.neighbour_count;
  const int samples = std::min(problem_.tasks * count, 4000);
  std::vector<double> fifths;
  Random random(1);
  for (int sample = 0; sample < samples; ++sample) {
    const int via = static_cast<int>(std::int64_t{sample} * problem_.tasks / samples);
    const int from = neighbours(via)[random.below(std::min(count, 20))];
    const int to = neighbours(via)[random.below(std::min(count, 20))];
    const int fifth = neighbours(via)[std::min(count - 1, 5)];
    fifths.push_back(static_cast<double>(std::min(drive(via, fifth), drive(fifth, via))));
    if (from == to) continue;
    const Cost direct = drive(from, to);
    const Cost margin = direct / 8 + typical_.per_duration + typical_.per_toll;
    if (direct == kImpossible || direct - margin > drive(from, via) + drive(via, to))
      shortcut_share_ += 1.0 / samples;
    if (direct - 4 * margin > drive(to, from)) one_way_share_ += 1.0 / samples;
  }
  spacing_ = clipped_mean(std::move(fifths));
}

}  // namespace waypost::search
