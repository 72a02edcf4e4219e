#include "instances/text/instance.hpp"

#include <algorithm>
#include <cmath>

#include "instances/input.hpp"
#include "solver/model/validate.hpp"
#include "waypost/errors.hpp"

namespace waypost {
namespace {

/// Scaled legs and times below these let the search use 32-bit arithmetic.
constexpr double kLongestScaledLeg = 6e7;
constexpr double kLatestScaledTime = 5e8;
/// Files write a number from here up for a window that never closes.
constexpr double kStandsForNever = 999'999'999;

/// Whether the value is an integer but for the error of binary fractions, as 0.1 * 30 is.
bool is_whole(double value) { return std::abs(value - std::round(value)) < 1e-6; }

std::string node_name(const TextInstance& instance, int node) {
  return "node " + std::to_string(node + instance.first_node);
}

/// No leg is longer.
double longest_leg(const TextInstance& instance) {
  double longest = 0;
  if (!instance.weights.empty()) {
    for (const double weight : instance.weights) {
      if (weight < kNoRoad) longest = std::max(longest, weight);
    }
    return longest;
  }
  const auto extent = [&](double Point::*axis) {
    const auto along = [&](const TextNode& node) { return node.point.value_or(Point{}).*axis; };
    const auto [low, high] = std::ranges::minmax_element(instance.nodes, {}, along);
    return along(*high) - along(*low);
  };
  return Metric{}.unrounded({}, {extent(&Point::x), extent(&Point::y)});
}

/// Every finite time in the file.
std::vector<double> times_of(const TextInstance& instance) {
  std::vector<double> times{0};
  const auto add = [&](double time) {
    if (time > 0 && time < kStandsForNever) times.push_back(time);
  };
  add(instance.max_route_length);
  for (const TextNode& node : instance.nodes) {
    for (const double time : {node.service, node.open, node.close, node.release}) add(time);
  }
  for (const TextVehicle& vehicle : instance.vehicles) add(vehicle.max_span);
  return times;
}

/// The largest power of ten, up to `scale`, that keeps legs, times and costs within their bounds.
std::int64_t finest_scale(const TextInstance& instance, std::int64_t scale) {
  const double leg = longest_leg(instance);
  const double horizon = std::ranges::max(times_of(instance));
  double cost = 0;
  for (const TextVehicle& vehicle : instance.vehicles) {
    cost = std::max({cost, vehicle.fixed_cost, vehicle.unit_cost * (leg + 1)});
  }
  const double prize = std::ranges::max_element(instance.nodes, {}, &TextNode::prize)->prize;
  while (scale > 1 && (leg * scale >= kLongestScaledLeg || horizon * scale >= kLatestScaledTime ||
                       cost * scale * 360'000 >= kMaxSingleCost || prize * scale > kMaxAmount)) {
    scale /= 10;
  }
  return scale;
}

/// The smallest power of ten that keeps all decimals of the stated weights, times and costs.
std::int64_t sufficient_scale(const TextInstance& instance, std::int64_t most) {
  const std::int64_t finest = finest_scale(instance, most);
  std::int64_t scale = 1;
  const auto cover = [&](double value) {
    while (scale < finest && !is_whole(value * scale)) scale *= 10;
  };
  std::ranges::for_each(instance.weights, cover);
  std::ranges::for_each(times_of(instance), cover);
  for (const TextVehicle& vehicle : instance.vehicles) cover(vehicle.fixed_cost);
  for (const TextNode& node : instance.nodes) cover(node.prize);
  return scale;
}

class ProblemBuilder {
 public:
  ProblemBuilder(const TextInstance& instance, std::int64_t max_scale,
                 std::vector<std::string>& warnings)
      : instance_(instance), max_scale_(max_scale), warnings_(warnings) {}

  Problem build(std::optional<Rounding> rounding) {
    problem_.name = printable(instance_.name);
    problem_.first_node = instance_.first_node;
    problem_.dimensions = instance_.has_capacity ? 1 : 0;
    problem_.profiles.emplace_back().durations =
        instance_.weights.empty() ? computed_matrix(rounding) : stored_matrix(rounding);
    add_tasks();
    add_alternatives();
    problem_.vehicles.reserve(instance_.vehicles.size());
    for (const TextVehicle& vehicle : instance_.vehicles) add_vehicle(vehicle);
    return std::move(problem_);
  }

 private:
  Matrix computed_matrix(std::optional<Rounding> chosen) {
    const Rounding rounding = chosen.value_or(instance_.convention);
    Metric metric{chosen ? Metric::Rounding::nearest : instance_.direction, 1};
    if (rounding == Rounding::dimacs) metric = {Metric::Rounding::down, 10};
    if (rounding == Rounding::exact) {
      metric = {Metric::Rounding::up, static_cast<double>(finest_scale(instance_, max_scale_))};
    }
    problem_.units = {std::llround(metric.scale), rounding == Rounding::exact};
    scale_is_fixed_ = rounding != Rounding::exact;
    std::vector<Point> points;
    points.reserve(instance_.nodes.size());
    for (const TextNode& node : instance_.nodes) points.push_back(node.point.value_or(Point{}));
    return {std::move(points), metric};
  }

  Matrix stored_matrix(std::optional<Rounding> chosen) {
    if (chosen)
      add_warning(warnings_, "--round has no effect: the weights are not plane Euclidean");
    problem_.units.scale = sufficient_scale(instance_, max_scale_);
    std::vector<std::uint32_t> cells;
    cells.reserve(instance_.weights.size());
    bool rounded = false;
    for (const double weight : instance_.weights) {
      const double value = weight * problem_.units.scale;
      rounded = rounded || !is_whole(value);
      cells.push_back(static_cast<std::uint32_t>(std::min<double>(value + 0.5, kNoRoad)));
    }
    if (rounded) {
      add_warning(warnings_, "weights are rounded to 1/" + std::to_string(problem_.units.scale));
    }
    return {static_cast<int>(instance_.nodes.size()), std::move(cells)};
  }

  /// Decimals past the scale's are rounded the way that makes the rule stricter. The two rounded
  /// conventions have few decimals, so they refuse instead.
  std::int64_t scaled(double value, Metric::Rounding stricter, const char* what, int node) const {
    const double exact = value * problem_.units.scale;
    const auto fail = [&](const std::string& cause) {
      throw InputError(node_name(instance_, node) + ": " + what + " " + number_text(value) + cause);
    };
    if (exact < 0) fail(" is negative");
    if (exact > kMaxSingleCost) fail(" is too large");
    if (is_whole(exact)) return std::llround(exact);
    if (scale_is_fixed_) fail(" has more decimals than the distances; use --round exact");
    return std::llround(stricter == Metric::Rounding::up ? std::ceil(exact) : std::floor(exact));
  }

  Seconds deadline(double value, const char* what, int node) const {
    if (value * problem_.units.scale >= kEndOfTime) return kEndOfTime;
    return scaled(value, Metric::Rounding::down, what, node);
  }

  TimeWindow window_of(int index) const {
    const TextNode& node = instance_.nodes[index];
    if (node.close < node.open) {
      throw InputError(node_name(instance_, index) + ": the time window ends before it starts");
    }
    const Seconds open = scaled(node.open, Metric::Rounding::up, "the ready time", index);
    return {open, std::max(open, deadline(node.close, "the due time", index))};
  }

  Amounts amounts(std::int64_t amount) const { return Amounts(problem_.dimensions, amount); }

  void add_task(int index, TaskKind kind, std::int64_t unloaded, std::int64_t loaded) {
    const TextNode& node = instance_.nodes[index];
    Task& task = problem_.tasks.emplace_back();
    task.id = index + instance_.first_node;
    task.kind = kind;
    task.location = {index, node.point};
    task.service = scaled(node.service, Metric::Rounding::up, "the service time", index);
    task.delivery = amounts(unloaded);
    task.pickup = amounts(loaded);
    task.skills = node.skills;
    if (const TimeWindow window = window_of(index); window != TimeWindow{}) task.windows = {window};
    task.release = scaled(node.release, Metric::Rounding::up, "the release time", index);
    const TextNode& order = kind == TaskKind::delivery ? instance_.nodes[node.pickup] : node;
    if (order.prize != 0)
      task.prize = scaled(order.prize, Metric::Rounding::up, "the prize", index);
  }

  void check_siblings(int index) const {
    const TextNode& node = instance_.nodes[index];
    const bool loads = node.delivery >= 0;
    const int other = loads ? node.delivery : node.pickup;
    const auto fail = [&](const std::string& cause) {
      throw InputError(node_name(instance_, index) + ": its " + (loads ? "delivery" : "pickup") +
                       ", " + node_name(instance_, other) + ", " + cause);
    };
    if (other >= instance_.nodes.size()) fail("is not in the file");
    const TextNode& sibling = instance_.nodes[other];
    if (sibling.is_depot) fail("is a depot");
    if ((loads ? sibling.pickup : sibling.delivery) != index) fail("does not name it in return");
    if (loads && (node.demand < 0 || sibling.demand != -node.demand)) {
      fail("must have the negative of its demand");
    }
  }

  void add_tasks() {
    const bool has_reloads = std::ranges::any_of(
        instance_.vehicles, [](const TextVehicle& one) { return !one.reload_depots.empty(); });
    problem_.tasks.reserve(instance_.nodes.size());
    for (int index = 0; index < instance_.nodes.size(); ++index) {
      const TextNode& node = instance_.nodes[index];
      if (node.is_depot) {
        if (node.demand == 0 && (node.service == 0 || has_reloads)) continue;
        add_warning(warnings_,
                    node_name(instance_, index) +
                        (has_reloads ? ": a depot's demand is ignored"
                                     : ": a depot's demand and service time are ignored"));
      } else if (node.pickup >= 0 || node.delivery >= 0) {
        check_siblings(index);
        if (node.delivery < 0) continue;
        add_task(index, TaskKind::pickup, 0, node.demand);
        add_task(node.delivery, TaskKind::delivery, node.demand, 0);
      } else if (node.demand < 0) {
        throw InputError(node_name(instance_, index) + ": the demand is negative");
      } else {
        add_task(index, TaskKind::job, node.demand, 0);
      }
    }
  }

  void add_alternatives() {
    if (instance_.alternatives.empty()) return;
    std::vector<int> task_at(instance_.nodes.size());
    for (int task = 0; task < problem_.tasks.size(); ++task) {
      task_at[problem_.tasks[task].location.place] = task;
    }
    for (const std::vector<int>& nodes : instance_.alternatives) {
      Relation& group = problem_.relations.emplace_back(Relation{Relation::Kind::one_of, {}});
      for (const int node : nodes) group.tasks.push_back(task_at[node]);
    }
  }

  Reload reload_at(int depot) const {
    const TextNode& node = instance_.nodes[depot];
    Reload reload{static_cast<Id>(depot + instance_.first_node), {depot, node.point}};
    reload.service = scaled(node.service, Metric::Rounding::up, "the service time", depot);
    if (const TimeWindow window = window_of(depot); window != TimeWindow{})
      reload.windows = {window};
    return reload;
  }

  void add_vehicle(const TextVehicle& source) {
    Vehicle& vehicle = problem_.vehicles.emplace_back();
    vehicle.id = problem_.vehicles.size();
    vehicle.start = vehicle.end = Location{source.depot, instance_.nodes[source.depot].point};
    vehicle.capacity = amounts(source.capacity);
    vehicle.skills = source.skills;
    vehicle.shift = window_of(source.depot);
    // With no windows nobody waits, so a route's length is its time from 0.
    vehicle.shift.close = std::min(vehicle.shift.close,
                                   deadline(instance_.max_route_length, "DISTANCE", source.depot));
    const Seconds span = deadline(source.max_span, "VEHICLES_MAX_DURATION", source.depot);
    if (span != kEndOfTime) vehicle.max_span = span;
    for (const int depot : source.reload_depots) vehicle.reloads.push_back(reload_at(depot));
    vehicle.max_reloads = source.max_reloads;
    vehicle.costs.fixed =
        scaled(source.fixed_cost, Metric::Rounding::up, "a vehicle's fixed cost", source.depot);
    const double per_hour = 3600 * source.unit_cost;
    if (!is_whole(per_hour)) {
      add_warning(warnings_, "unit distance costs are rounded to multiples of 1/3600");
    }
    vehicle.costs.per_hour = std::llround(std::min<double>(per_hour, kMaxSingleCost));
  }

  const TextInstance& instance_;
  std::int64_t max_scale_;
  std::vector<std::string>& warnings_;
  Problem problem_;
  bool scale_is_fixed_ = false;
};

}  // namespace

void link_siblings(TextNode& node, const Line& line, double pickup, double delivery,
                   int first_node) {
  if (pickup != 0 && delivery != 0) line.fail("a node cannot have both a pickup and a delivery");
  const auto sibling = [&](double number) {
    if (number == 0) return -1;
    return static_cast<int>(line.whole(number, 1, kMaxTasks + 1, "a sibling")) - first_node;
  };
  node.pickup = sibling(pickup);
  node.delivery = sibling(delivery);
}

Problem to_problem(const TextInstance& instance, const ReadOptions& options,
                   std::vector<std::string>& warnings) {
  return ProblemBuilder(instance, options.max_scale, warnings).build(options.rounding);
}

}  // namespace waypost
