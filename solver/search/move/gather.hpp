// The first step of a move: choosing a seed task, and the routes and unassigned jobs to work with.
#pragma once

#include "solver/rules/skills.hpp"
#include "solver/search/move/dispatch_steps.hpp"

namespace waypost::search {

inline constexpr int kDraws = 32;  ///< Random picks in search of something that may be rare.

template <class M>
WAYPOST_SHARED const int* neighbours_of_seed(const M& move) {
  const TablesView& tables = move.state.tables;
  return &tables.neighbours[static_cast<std::size_t>(move.list) * tables.neighbour_count];
}

/// Any task, but half the time an unassigned one if a few draws find one.
template <class M>
WAYPOST_SHARED int pick_seed(M& move) {
  if (move.individual.mode == Mode::build) return move.state.build_order[move.individual.round];
  const Random draws(move.random.next());
  const auto task = [&](int draw) { return draws.branch(draw).below(move.state.problem.tasks); };
  if (move.has_prizes() && move.random.percent(50)) {
    const auto served = [&](int draw) { return move.whereabouts[task(draw)].route >= 0; };
    return task(std::max(typename M::Team{}.first(kDraws, served), 0));
  }
  if (move.individual.unassigned == 0 || move.random.percent(50)) return task(0);
  const auto unassigned = [&](int draw) {
    return move.whereabouts[task(draw)].route == kUnassigned;
  };
  return task(std::max(typename M::Team{}.first(2 * kDraws, unassigned), 0));
}

/// Puts unassigned jobs near the seed at the front of the removed ones.
template <class M>
WAYPOST_SHARED void take_unassigned(M& move) {
  const bool seed_is_out = move.whereabouts[move.seed].route == kUnassigned;
  if (move.individual.unassigned == 0 || (!seed_is_out && move.random.percent(50))) return;
  const int* near = neighbours_of_seed(move);
  // Where most jobs may stay out, the nearest are not always the ones worth a try.
  const std::uint32_t skips = move.has_prizes() && move.random.percent(50) ? move.random.next() : 0;
  const auto job = [&](int rank) {
    const int task = near[rank];
    if (move.whereabouts[task].route != kUnassigned) return -1;
    if (rank > 0 && (skips >> rank % 32 & 1) != 0) return -1;
    return move.job_of(task);
  };
  const int most = move.has_prizes() && move.random.percent(30) ? +kMaxCourted : +kMaxTaken;
  const int limit = move.individual.mode == Mode::build ? 1 : 1 + move.random.below(most);
  move.removed = move.taken = typename M::Team{}.distinct(
      move.state.tables.neighbour_count, limit, job,
      [&](int rank, int index) { move.evaluator.space.removed[index] = job(rank); });
}

/// Adds a slot for a random route that may serve the seed, if a few draws find one.
template <class M>
WAYPOST_SHARED void add_random_route(M& move, bool empty) {
  const IndividualState& individual = move.individual;
  int& count = move.evaluator.space.slot_count;
  const Random draws(move.random.next());
  const bool has_spares = individual.first_spare < individual.routes;
  const auto route = [&](int draw) {
    const int lowest = empty && has_spares && draw % 2 == 0 ? individual.first_spare : 0;
    return lowest + draws.branch(draw).below(individual.routes - lowest);
  };
  const int found =
      typename M::Team{}.first(std::min(+kDraws, 4 * individual.routes), [&](int draw) {
        const int index = route(draw);
        const RouteHeader& header = move.routes[index];
        if ((header.length == 0) != empty) return false;
        for (int slot = empty ? std::max(count - 1, 0) : 0; slot < count; ++slot) {
          if (move.slot(slot).route == index) return false;
        }
        return may_serve(move.state.problem, header.type, move.seed);
      });
  if (found < 0) return;
  typename M::Team{}.once([&] {
    move.slot(count).route = route(found);
    move.slot(count).anchor = draws.branch(kDraws).below(move.routes[route(found)].length);
  });
  ++count;
}

template <class M>
WAYPOST_SHARED void read_headers(M& move, int first) {
  typename M::Team{}.for_each(move.evaluator.space.slot_count - first, [&](int index) {
    auto& slot = move.slot(first + index);
    const RouteHeader header = move.routes[slot.route];
    slot.offset = header.offset;
    slot.old_length = header.length;
    slot.room = header.room;
    slot.type = header.type;
    slot.totals = header.totals;
    slot.cut = {};
    slot.folded = 0;
    slot.hidden = {};
    slot.opening = Opening::of(move.state, header.type);
    move.evaluator.prepare(slot);
  });
}

/// Fills the slots with routes in use, the nearest to the seed first. Returns how many of them the
/// move should keep even if they are long: `wanted`, or more.
template <class M>
WAYPOST_SHARED int gather_routes(M& move, int wanted) {
  const MoveSettings& settings = move.state.settings;
  int& count = move.evaluator.space.slot_count;
  const int* near = neighbours_of_seed(move);
  const bool placing = move.whereabouts[move.seed].route == kUnassigned;
  const bool far = move.random.percent(placing ? 25 : settings.far_percent) &&
                   move.individual.mode != Mode::build;
  const int most = far ? std::min(wanted, settings.near_routes) : settings.near_routes;
  const int nearest = pull_relation(move);
  const auto task = [&](int rank) {
    return move.has_relations() && rank == 0 ? nearest : near[rank];
  };
  count = typename M::Team{}.distinct(
      move.state.tables.neighbour_count, most,
      [&](int rank) {
        const int route = move.whereabouts[task(rank)].route;
        const bool useless = placing && route >= 0 && (!move.has_relations() || rank > 0) &&
                             !may_serve(move.state.problem, move.routes[route].type, move.seed);
        return useless ? -1 : route;
      },
      [&](int rank, int index) {
        const Whereabouts found = move.whereabouts[task(rank)];
        move.slot(index).route = found.route;
        move.slot(index).anchor = found.position;
      });
  if (far || placing) {
    for (int extra = 0; extra < 2; ++extra) add_random_route(move, false);
    if (far) wanted += 2;
  }
  read_headers(move, 0);
  return wanted;
}

/// Hides what is far from the seed and from the cuts on long routes.
template <class M>
WAYPOST_SHARED void hide_far_visits(M& move) {
  using Team = typename M::Team;
  const MoveSettings& settings = move.state.settings;
  const int slots = move.evaluator.space.slot_count;
  const int margin = settings.shown_margin;
  const auto least_shown = [&](const auto& slot) {
    Hidden hidden = Hidden::most_of(slot.old_length);
    const Cut cut = slot.cut;
    hidden.chunks &= ~hidden.covering(slot.anchor - margin, slot.anchor + margin);
    if (cut.to > 0) {
      hidden.chunks &= ~hidden.covering(cut.from - margin, cut.keep_from + margin - 1) &
                       ~hidden.covering(cut.keep_to - margin, cut.to + margin - 1);
    }
    return hidden;
  };
  const std::uint32_t long_ones = Team{}.ballot(slots, [&](int index) {
    auto& slot = move.slot(index);
    if (slot.old_length > settings.fold_length) slot.hidden = least_shown(slot);
    return slot.hidden.chunks != 0;
  });
  if (long_ones == 0) return;

  const int* near = neighbours_of_seed(move);
  const int count = std::min(settings.shown_neighbours, move.state.tables.neighbour_count);
  const auto show = [&](int rank) {
    const Whereabouts found = move.whereabouts[near[rank]];
    int index = 0;
    while (index < slots && move.slot(index).route != found.route) ++index;
    if ((long_ones >> index & 1) == 0) return Bits{};
    Hidden& hidden = move.slot(index).hidden;
    const Hidden grid{0, hidden.size_bits};
    return Bits{&hidden.chunks, grid.covering(found.position - margin, found.position + margin)};
  };
  Team{}.clear_bits(count, show);
  // Neighbours may be scattered all along a route.
  Team{}.for_each(slots, [&](int index) {
    auto& slot = move.slot(index);
    const int shown = slot.old_length - slot.hidden.count();
    if ((long_ones >> index & 1) != 0 && 3 * shown > 2 * move.state.capacity - kWorkspaceReserve) {
      slot.hidden = least_shown(slot);
    }
  });
}

/// Keeps the first routes: `wanted` may fill the workspace, the others only the scan length. Then
/// adds unused vehicles. Returns how many routes it kept.
template <class M>
WAYPOST_SHARED int fit_routes(M& move, int wanted) {
  const MoveSettings& settings = move.state.settings;
  int& count = move.evaluator.space.slot_count;
  if (move.folds()) hide_far_visits(move);
  int used = 0;
  for (int size = 0, folds = 0; used < count; ++used) {
    auto& slot = move.slot(used);
    size += slot.old_length + 2;
    if (move.folds() && slot.hidden.chunks != 0) {
      typename M::Team{}.once([&] { slot.first_fold = folds; });
      size -= slot.hidden.count();
      folds += slot.hidden.stretches();
    }
    constexpr int kReserve = kWorkspaceReserve + (M::Evaluator::kDispatch ? kDispatchReserve : 0);
    if (size > move.state.capacity - kReserve || folds > kMaxFolds) break;
    if (used >= wanted && size > settings.scan_length) break;
  }
  count = used;
  for (int spare = 0; spare < settings.empty_slots; ++spare) add_random_route(move, true);
  read_headers(move, used);
  if constexpr (M::Evaluator::kDispatch && M::Evaluator::kGeneral) {
    if (move.state.problem.has_balance) move.evaluator.others = extremes_elsewhere(move);
  }
  return used;
}

}  // namespace waypost::search
