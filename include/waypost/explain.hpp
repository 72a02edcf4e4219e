// Why a plan leaves a task out, and what would let it in. docs/reasons.md gives the details.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "waypost/plan.hpp"
#include "waypost/problem.hpp"

namespace waypost {

enum class ReasonCode {
  skills,
  capacity,
  max_tasks,
  no_road,
  max_distance,
  max_travel_time,
  time_window,
  shift,
  breaks,
  max_span,
  max_ride_time,
  reload,  ///< Its goods cannot be loaded.
  relation,
  alternative,   ///< Another task of its one-of group is served.
  prize,         ///< Serving it would cost more than it earns.
  fleet,         ///< It needs a vehicle of its own, and none is left.
  not_placed,    ///< It fits as things are: the plan's author did not get to it.
  not_examined,  ///< The deadline came first.
};

/// One edit of a problem.
struct Change {
  enum class Kind {
    skill,      ///< `vehicle` gains the skill `to`.
    capacity,   ///< Of `vehicle`, in dimension `index`.
    max_tasks,  ///< Of `vehicle`, as are the next five.
    max_distance,
    max_travel_time,
    max_span,
    shift_end,
    drop_break,     ///< Break `index` is taken away.
    window_end,     ///< Of the last window of `task`.
    max_ride_time,  ///< Of the shipment that `task` begins.
    prize,          ///< Of `task`.
    drop_relation,  ///< Relation `index` is taken away.
    add_vehicle,    ///< A copy of `vehicle`, without its steps, joins the end of the fleet.
  };

  Kind kind = Kind::skill;
  int vehicle = -1;  ///< Into Problem::vehicles, or -1.
  int task = -1;     ///< Into Problem::tasks, or -1.
  int index = -1;
  /// The old and the new value, in the problem's integers, for the kinds that have them.
  std::optional<std::int64_t> from;
  std::optional<std::int64_t> to;
  std::string text;  ///< "raise capacity[0] of vehicle 3 from 10 to 12", in the file's units.

  /// Whether `from` and `to` are times, distances or costs, which Units::scale multiplies.
  bool is_scaled() const;
};

/// The enumerators' own names.
std::string_view name_of(ReasonCode code);
std::string_view name_of(Change::Kind kind);

struct Reason {
  int task = 0;  ///< Into Problem::tasks. The two ends of a shipment have the same reason.
  ReasonCode code = ReasonCode::not_examined;
  std::string text;     ///< "No vehicle has skill 7."
  bool proven = false;  ///< No plan at all serves the task. Otherwise it only did not fit this one.
  /// The smallest edit that was found to let the task in, with every other task staying where it
  /// is. All of these are needed together. None if no edit is needed, or none was found.
  std::vector<Change> changes;
  /// Where the task then goes: its vehicle, or -1, and the indices in the new route of the job or
  /// pickup, and of the delivery.
  int vehicle = -1;
  int position = -1;
  int delivery_position = -1;
  std::vector<ReloadStop> reloads;  ///< Of the new route. It may have one more than the old.
};

struct ExplainOptions {
  /// The tasks that are left then get ReasonCode::not_examined. Without a deadline the work is
  /// still bounded, and the result is the same on every machine.
  std::optional<std::chrono::steady_clock::time_point> deadline;
};

/// One reason for each unassigned task, in the order of Problem::tasks. `problem` must be valid,
/// and `plan` must have passed check().
std::vector<Reason> explain(const Problem& problem, const Plan& plan,
                            const ExplainOptions& options = {});

/// Makes the reason's changes in `problem`, and puts its task into `plan`, which stays feasible.
/// Throws InputError if the reason names no vehicle.
void let_in(const Reason& reason, Problem& problem, Plan& plan);

}  // namespace waypost
