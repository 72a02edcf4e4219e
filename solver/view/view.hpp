// The problem as route rules see it: integers in flat arrays, valid on either device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "waypost/matrix.hpp"
#include "waypost/portable.hpp"
#include "waypost/problem.hpp"

namespace waypost {

using Cost = std::int64_t;  ///< In units of ProblemView::cost_unit.
using Time = std::int64_t;  ///< In hundredths of a second.

inline constexpr Time kTicksPerSecond = 100;
inline constexpr std::int64_t kTicksPerCost = 360'000;

/// Above every real cost and time, and small enough that a few of them can be added up.
inline constexpr std::int64_t kImpossible = std::int64_t{1} << 60;

/// An array that something else owns.
template <class T>
struct Span {
  const T* data = nullptr;
  std::size_t size = 0;

  Span() = default;
  Span(const T* first, std::size_t count) : data(first), size(count) {}
  Span(const std::vector<T>& items) : data(items.data()), size(items.size()) {}

  WAYPOST_SHARED const T& operator[](std::size_t index) const { return data[index]; }
  const T* begin() const { return data; }
  const T* end() const { return data + size; }
};

/// Stored when it has cells, computed when it has points, and absent when it has neither.
struct MatrixView {
  Span<std::uint32_t> cells;
  Span<Point> points;
  Metric metric;
  int size = 0;

  WAYPOST_SHARED std::uint32_t operator()(int from, int to) const {
    if (cells.data != nullptr) return cells[static_cast<std::size_t>(from) * size + to];
    return points.data != nullptr ? metric(points[from], points[to]) : 0;
  }
};

struct ProfileView {
  MatrixView durations;
  MatrixView distances;
  MatrixView costs;
};

/// Both ends are included.
struct Window {
  Time open = 0;
  Time close = kImpossible - 1;

  auto operator<=>(const Window&) const = default;
};

/// Sorted windows. Only when there are several do they stand in ProblemView::windows.
struct WindowSet {
  Window hull;  ///< From the first opening to the last closing.
  int first = 0;
  int count = 1;
};

inline constexpr int kNowhere = -1;  ///< The place of a missing start or end.

/// A task, a reload, or a terminal: a place where vehicles start or end.
struct Node {
  WindowSet windows;
  int place = kNowhere;
  int partner = -1;  ///< The other end of a shipment.
  int skill_set = 0;
  TaskKind kind = TaskKind::job;
};

struct Demand {
  std::uint32_t delivery = 0;
  std::uint32_t pickup = 0;
};

/// In seconds.
struct Work {
  std::uint32_t setup = 0;
  std::uint32_t service = 0;
};

struct BreakView {
  WindowSet windows;
  Time length = 0;
  int max_load = -1;  ///< Where its limits begin in ProblemView::capacities, if it has any.
};

/// Vehicles that no rule can tell apart.
struct VehicleType {
  int start = 0;  ///< A terminal node, as is `end`.
  int end = 0;
  int count = 0;     ///< How many such vehicles there are.
  int capacity = 0;  ///< Where its capacities begin in ProblemView::capacities.
  int profile = 0;
  int work_table = 0;
  int skill_set = 0;
  int first_break = 0;
  int breaks = 0;
  bool breaks_limit_load = false;
  int max_tasks = 0;
  Time drive_ticks = kTicksPerSecond;  ///< Driving time for one unit of the durations matrix.
  Window shift;
  std::int64_t max_duration = kImpossible;  ///< In units of the durations matrix.
  std::int64_t max_distance = kImpossible;
  Cost fixed = 0;
  Cost per_duration = 0;  ///< For one unit of each matrix, and one second of work.
  Cost per_distance = 0;
  Cost per_toll = 0;
  Cost per_work = 0;
};

/// What the rules of docs/dispatch.md add to a node.
struct DispatchNode {
  std::int64_t weight = 0;  ///< As task_weight returns it: 0 for a task with a prize.
  Cost prize = 0;           ///< A shipment's stands on its pickup.
  Time release = 0;
  Time due = kImpossible;  ///< Lateness counts from here. The node's windows include the most.
  Cost per_late = 0;       ///< For one tick, as are all rates of time.
  Time max_ride = kImpossible;
  Cost move_cost = 0;  ///< Paid on any type of vehicle but `home`.
  int home = -1;
  int locked_to = -1;  ///< A type, which has one vehicle.
  int rank = -1;       ///< Tasks that have one are served in its order.
  int first_link = 0;  ///< Into ProblemView::links.
  int links = 0;
  int kin = 0;  ///< The same task for all that relations and shipments connect.
  bool in_prefix = false;
  bool on_board = false;
};

/// What they add to a vehicle type.
struct DispatchType {
  Time max_span = kImpossible;
  Time overtime_after = kImpossible;
  Cost per_wait = 0;
  Cost per_overtime = 0;
  Time rest_after = 0;  ///< 0 without rests.
  Time rest_length = 0;
  int first_reload = 0;  ///< Into ProblemView::reloads.
  int reloads = 0;       ///< Places.
  int max_reloads = 0;
  int initial_load = 0;  ///< Where it begins in ProblemView::capacities, as does the next.
  int on_board = 0;
  bool rest_counts_work = false;  ///< Setup and service, besides driving.
  bool load_at_start = true;
  bool timed = false;  ///< Its earliest timing need not be feasible, or the best.
  bool has_prefix = false;
};

/// A task's part in a relation. Except under `in_order`, a shipment's is its pickup's.
struct RelationLink {
  int relation;
  int rank;  ///< Among the relation's members.
};

struct RelationView {
  Relation::Kind kind;
  int first;  ///< Into ProblemView::members.
  int count;
};

/// The rates are for one tick, one unit of distance or one task.
struct BalanceView {
  Balance::Measure measure = Balance::Measure::work;
  Cost longest = 0;
  Cost spread = 0;
};

/// Trivially copyable. Nodes below `tasks` are tasks, numbered so that close ones tend to have
/// close numbers; the rest are terminals and reloads.
struct ProblemView {
  int tasks = 0;
  int dimensions = 0;
  int max_breaks = 0;
  int vehicle_skill_sets = 0;
  bool has_shipments = false;
  bool has_pickups = false;  ///< Some load rises along a route.
  bool has_skills = false;   ///< Some vehicle may not serve some task.
  bool has_times = false;    ///< There is a window, a break or an end of shift.
  bool plain_times = true;   ///< There is no break, and no task has several windows.
  bool fleet_first = false;
  std::int64_t cost_unit = 1;  ///< One Cost, in 1/kTicksPerCost of the problem's cost unit.

  Span<Node> nodes;
  Span<int> priorities;  ///< By task.
  Span<Demand> demands;  ///< By node, then dimension.
  Span<Work> work;       ///< By work table, then node.
  Span<Window> windows;
  Span<std::uint8_t> may_serve;  ///< By the task's skill set, then the vehicle's.
  Span<VehicleType> types;
  Span<std::uint32_t> capacities;
  Span<BreakView> breaks;
  Span<ProfileView> profiles;

  // The rest is for the rules of docs/dispatch.md, and is empty without `has_dispatch`.
  bool has_dispatch = false;
  bool has_locks = false;  ///< It implies `has_skills`.
  bool has_prizes = false;
  bool has_reloads = false;
  bool has_releases = false;
  bool has_relations = false;
  bool has_balance = false;
  int vehicles = 0;
  Cost all_prizes = 0;  ///< What the empty plan costs.
  Cost most_cost = 0;   ///< The cap on a route's time cost, and on the cost of balance.
  BalanceView balance;
  Span<DispatchNode> dispatch_nodes;
  Span<DispatchType> dispatch_types;
  Span<int> reloads;  ///< Nodes.
  Span<RelationLink> links;
  Span<RelationView> relations;
  Span<int> members;  ///< Tasks.
};

/// Calls `body` once, with every array of a view but its profiles, which hold arrays of their own.
template <class Body>
void with_arrays(ProblemView& view, const Body& body) {
  body(view.nodes, view.priorities, view.demands, view.work, view.windows, view.may_serve,
       view.types, view.capacities, view.breaks, view.dispatch_nodes, view.dispatch_types,
       view.reloads, view.links, view.relations, view.members);
}

}  // namespace waypost
