// Going through the orders of one set of tasks, with every choice of reloads, for one vehicle type.
#pragma once

#include "solver/exact/dispatch/outlook.hpp"

namespace waypost::exact {

inline constexpr int kMaxWalkedTasks = 18;

struct Sequence {
  std::uint8_t tasks[kMaxWalkedTasks] = {};
  std::uint8_t reloads[kMaxWalkedTasks] = {};

  WAYPOST_SHARED Stops first(int length) const { return {tasks, reloads, length}; }
};

/// By type, then set, then the stop before it: the way through the whole set to the end.
struct Tails {
  Span<Least> ways;
  int tasks = 0;

  WAYPOST_SHARED std::size_t index(int type, TaskSet set, int from) const {
    return (std::size_t(type) << tasks | set) * (tasks + 1) + from;
  }
};

/// A depth-first search that can be left off and taken up again: its state is its path.
struct Walker {
  int type = 0;
  std::uint32_t set = 0;
  int depth = 0;  ///< Of the stop that is tried next, or -1 when all is tried.
  Sequence path;

  /// Goes on for about `most_work` units, and returns how many it took. `sink.admits(worth)` is
  /// false if no route that is at best worth that is wanted; `sink.take(worth, sequence)` gets the
  /// others.
  template <class Sink>
  WAYPOST_SHARED std::int64_t walk(const Terms& terms, const Tails& tails, std::int64_t most_work,
                                   Sink& sink) {
    constexpr int kStepWork = 40;
    constexpr int kReplayWork = 300;
    std::int64_t work = 0;
    while (depth >= 0 && work < most_work) {
      TaskSet left = set;
      for (int at = 0; at < depth; ++at) left ^= only(path.tasks[at]);
      const TaskSet waiting = terms.with_partners(left & terms.pickups) & terms.deliveries;
      const TaskSet untried = left & ~waiting & ~first_tasks(path.tasks[depth]);
      if (untried == 0) {
        if (--depth >= 0) pass_over(terms);
        continue;
      }
      const int task = *Members{untried};
      path.tasks[depth] = static_cast<std::uint8_t>(task);
      left ^= only(task);
      work += kStepWork * (depth + 2);
      const Outlook outlook(terms, type, path.first(depth + 1));
      bool promising = outlook.possible();
      if (promising) {
        const Worth best = outlook.finish(tails.ways[tails.index(type, left, task)], size_of(left));
        promising = best.exists() && sink.admits(best);
      }
      for (const int next : Members{left}) promising = promising && outlook.reaches(next);
      if (promising && left != 0) {
        ++depth;
        path.tasks[depth] = path.reloads[depth] = 0;
        continue;
      }
      if (promising) {
        work += kReplayWork * (depth + 2);
        const Worth worth = terms.worth(type, path.first(depth + 1));
        if (worth.exists() && sink.admits(worth)) sink.take(worth, path);
      }
      pass_over(terms);
    }
    return work;
  }

 private:
  WAYPOST_SHARED void pass_over(const Terms& terms) {
    if (++path.reloads[depth] <= terms.reload_places(type)) return;
    path.reloads[depth] = 0;
    ++path.tasks[depth];
  }
};

/// The search for the best route of one set. Of equal routes it keeps the first.
struct BestRoute {
  Walker walker;
  Worth worth;
  Sequence sequence;
  std::int64_t work = 0;  ///< Of its last turn.

  WAYPOST_SHARED bool admits(const Worth& other) const { return other.score < worth.score; }

  WAYPOST_SHARED void take(const Worth& better, const Sequence& path) {
    worth = better;
    sequence = path;
  }

  WAYPOST_SHARED void take_turn(const Terms& terms, const Tails& tails, std::int64_t most_work) {
    work = walker.walk(terms, tails, most_work, *this);
  }
};

}  // namespace waypost::exact
