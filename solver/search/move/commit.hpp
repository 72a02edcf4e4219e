// The end of a round: choosing patches that go together, and writing them.
//
// In each pass, patches claim their routes and jobs, and those that hold all their claims are
// booked. Where routes are long, a loser tries again if its edits still fit beside the booked ones,
// so that a route takes several patches in one round.
#pragma once

#include "solver/search/move/fold.hpp"

namespace waypost::search {

/// One individual's share of the state, as a commit sees it.
class Committer {
 public:
  WAYPOST_SHARED Committer(const SearchState& state, int index)
      : state_(state),
        individual_(state.individuals[index]),
        first_route_(individual_.first_route),
        round_(individual_.round),
        first_task_(static_cast<std::size_t>(index) * state.problem.tasks),
        first_patch_(static_cast<std::size_t>(index) * state.proposals),
        bids_(state.bids + index * bid_stride(state.proposals)) {}

  template <class Evaluator, class Crew>
  WAYPOST_SHARED void run(const Crew& crew) {
    if (state_.proposals == 1) {
      if (bids_[0] != kNoBid) crew.once([&] { book<Evaluator, Crew>(0); });
    } else {
      for (int pass = 0; pass < state_.settings.passes; ++pass) {
        crew.for_each(state_.proposals, [&](int index) { claim<Evaluator, Crew>(index, pass); });
        if (individual_.last_claim != turn(pass)) break;
        crew.for_each(state_.proposals, [&](int index) { settle<Evaluator, Crew>(index, pass); });
      }
    }
    crew.for_each_team(individual_.edited, [&](const auto& team, int index) {
      rewrite<Evaluator>(team, state_.edited[first_route_ + index]);
    });
    crew.once([&] {
      individual_.edited = 0;
      ++individual_.round;
    });
  }

 private:
  WAYPOST_SHARED const Patch& patch_of(int proposal) const {
    return state_.patches[first_patch_ + proposal];
  }

  WAYPOST_SHARED const Edit& booked(const Ledger& ledger, int index) const {
    return patch_of(ledger.edits[index] / kMaxSlots).edit[ledger.edits[index] % kMaxSlots];
  }

  WAYPOST_SHARED std::uint32_t turn(int pass) const {
    return static_cast<std::uint32_t>(round_) * kMaxPasses + pass + 1;
  }

  /// The lowest claim holds. Later turns undercut earlier ones, so that claims need no clearing.
  WAYPOST_SHARED std::uint64_t claim_of(int proposal, int pass) const {
    return std::uint64_t{~turn(pass)} << 32 | bids_[proposal];
  }

  template <class Body>
  WAYPOST_SHARED void for_each_claim(const Patch& patch, const Body& body) const {
    for (int index = 0; index < patch.edits; ++index) {
      body(state_.route_claims + first_route_ + patch.edit[index].route);
    }
    for (int index = 0; index < patch.taken; ++index) {
      const int job = patch.taken_jobs[index];
      const ProblemView& problem = state_.problem;
      body(state_.task_claims + first_task_ +
           (problem.has_relations ? problem.dispatch_nodes[job].kin : job));
    }
  }

  /// Such a job may depend on one that a booked patch has placed.
  WAYPOST_SHARED bool is_related(int job) const {
    const ProblemView& problem = state_.problem;
    if (!problem.has_relations) return false;
    const int partner = problem.nodes[job].partner;
    return problem.dispatch_nodes[job].links > 0 ||
           (partner >= 0 && problem.dispatch_nodes[partner].links > 0);
  }

  WAYPOST_SHARED bool overlaps(const Ledger& ledger, const Edit& edit) const {
    for (int index = 0; index < ledger.count; ++index) {
      const Edit& other = booked(ledger, index);
      if (other.from <= edit.to && edit.from <= other.to) return true;
    }
    return false;
  }

  /// Whether a patch is still possible, and acceptable, after those that are booked.
  template <class Evaluator>
  WAYPOST_SHARED bool still_holds(const Patch& patch) const {
    for (int index = 0; index < patch.taken; ++index) {
      const int job = patch.taken_jobs[index];
      if (state_.whereabouts[first_task_ + job].route >= 0 || is_related(job)) return false;
    }
    Cost margin = patch.margin;
    for (int index = 0; index < patch.edits; ++index) {
      const Edit& edit = patch.edit[index];
      const Ledger& ledger = state_.ledgers[first_route_ + edit.route];
      if (ledger.count == 0) continue;
      if constexpr (!Evaluator::kJoins) {
        return false;
      } else {
        const RouteHeader& header = state_.routes[first_route_ + edit.route];
        if (ledger.count == kMaxEdits || overlaps(ledger, edit) ||
            header.length + ledger.growth + edit.growth() > header.room) {
          return false;
        }
        const Cost extra = Evaluator::joint_cost(state_, header, ledger.load, edit.change.load);
        if (extra == kImpossible) return false;
        margin -= extra;
      }
    }
    return margin >= 0;
  }

  template <class Evaluator, class Crew>
  WAYPOST_SHARED void claim(int proposal, int pass) const {
    if (bids_[proposal] == kNoBid) return;
    const Patch& patch = patch_of(proposal);
    if (pass > 0 && !still_holds<Evaluator>(patch)) {
      bids_[proposal] = kNoBid;
      return;
    }
    const std::uint64_t offer = claim_of(proposal, pass);
    for_each_claim(patch, [&](std::uint64_t* held) { Crew::lower(held, offer); });
    individual_.last_claim = turn(pass);
  }

  template <class Evaluator, class Crew>
  WAYPOST_SHARED void settle(int proposal, int pass) const {
    if (bids_[proposal] == kNoBid) return;
    const std::uint64_t offer = claim_of(proposal, pass);
    bool holds = true;
    for_each_claim(patch_of(proposal), [&](const std::uint64_t* held) { holds &= *held == offer; });
    if (!holds) return;
    bids_[proposal] = kNoBid;
    book<Evaluator, Crew>(proposal);
  }

  template <class Evaluator, class Crew>
  WAYPOST_SHARED void book(int proposal) const {
    const Patch& patch = patch_of(proposal);
    Crew::add(&individual_.moment, static_cast<std::uint64_t>(patch.delta) * (round_ + 1));
    // Each read here is a wait for the whole round. Without joins, the ledgers are known to be
    // empty.
    const int edits = patch.edits;
    int listed = Evaluator::kJoins ? 0 : Crew::add(&individual_.edited, edits);
    for (int index = 0; index < edits; ++index) {
      const Edit& edit = patch.edit[index];
      Ledger& ledger = state_.ledgers[first_route_ + edit.route];
      int place = Evaluator::kJoins ? ledger.count : 0;
      ledger.count = place + 1;
      if (Evaluator::kJoins && place == 0) listed = Crew::add(&individual_.edited, 1);
      if (place == 0) state_.edited[first_route_ + listed++] = edit.route;
      for (; place > 0 && booked(ledger, place - 1).from > edit.from; --place) {
        ledger.edits[place] = ledger.edits[place - 1];
      }
      ledger.edits[place] = proposal * kMaxSlots + index;
      if (!Evaluator::kJoins) continue;
      ledger.growth += std::max(edit.growth(), 0);
      ledger.load += edit.change.load;
    }
    for (int index = 0; index < patch.taken + patch.dropped; ++index) {
      const bool taken = index < patch.taken;
      const int job = taken ? patch.taken_jobs[index] : patch.dropped_jobs[index - patch.taken];
      const int partner = state_.problem.nodes[job].partner;
      state_.absences[first_task_ + job] += taken ? round_ : -round_;
      Crew::add(&individual_.unassigned, (taken ? -1 : 1) * (partner < 0 ? 1 : 2));
      // Any route marks a job as placed, until `rewrite` gives the right one.
      state_.whereabouts[first_task_ + job] = {taken ? 0 : kUnassigned};
      if (!taken && partner >= 0) state_.whereabouts[first_task_ + partner] = {};
    }
  }

  /// Applies a route's booked edits, the last first. Without joins there is one, of the whole.
  template <class Evaluator, class Team>
  WAYPOST_SHARED void rewrite(const Team& team, int route) const {
    using VisitType = typename Evaluator::Space::VisitType;
    Ledger& ledger = state_.ledgers[first_route_ + route];
    RouteHeader header = state_.routes[first_route_ + route];
    VisitType* visits = static_cast<VisitType*>(state_.visits) + header.offset;
    int changed = 0;
    const auto locate = [&](int node, int position) {
      if (Evaluator::kDispatch && node >= state_.problem.tasks) return;
      state_.whereabouts[first_task_ + node] = {route, position};
    };
    for (int index = Evaluator::kJoins ? ledger.count - 1 : 0; index >= 0; --index) {
      const Edit edit = booked(ledger, index);
      const VisitType* fresh =
          static_cast<const VisitType*>(state_.patch_visits) + edit.first +
          (first_patch_ + ledger.edits[index] / kMaxSlots) * state_.patch_capacity;
      const int growth = edit.growth();
      changed = edit.from;
      if (Evaluator::kJoins && growth != 0) {
        team.shift(visits + edit.to + 1, header.length - edit.to, growth);
      }
      team.for_each(edit.count, [&](int at) {
        const VisitType visit = visits[changed + at] = fresh[at];
        if (!Evaluator::kJoins && at + 1 < edit.count) locate(visit.node(), at);
      });
      header.length += growth;
      header.totals = header.totals + edit.change;
    }
    if constexpr (Evaluator::kJoins) {
      team.for_each(header.length - changed,
                    [&](int at) { locate(visits[changed + at].node(), changed + at); });
      write_marks(team, state_, header, changed);
    }
    team.once([&] {
      state_.routes[first_route_ + route] = header;
      ledger.count = ledger.growth = ledger.load = 0;
    });
  }

  const SearchState& state_;
  IndividualState& individual_;
  int first_route_;
  int round_;
  std::size_t first_task_;
  std::size_t first_patch_;
  std::uint32_t* bids_;
};

}  // namespace waypost::search
