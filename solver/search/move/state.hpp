// What a round reads and writes: the population in flat arrays, and the patches proposed for it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "solver/search/tables/tables_view.hpp"
#include "solver/view/view.hpp"

namespace waypost::search {

inline constexpr int kMaxSlots = 16;      ///< Routes that one move looks at.
inline constexpr int kMaxEmptySlots = 2;  ///< Of those, unused vehicles.
inline constexpr int kMaxTaken = 8;       ///< Unassigned jobs that one move tries to place.
inline constexpr int kMaxCourted = 24;    ///< The same where there are prizes. It then cuts less.
inline constexpr int kMaxCut = 64;        ///< Jobs that one move takes off their routes.
inline constexpr int kMaxRemoved = kMaxCut + kMaxTaken;
inline constexpr int kMaxProposals = 1 << 16;  ///< For one individual in one round.
inline constexpr int kMaxEdits = 9;            ///< Of one route in one round.
inline constexpr int kMaxPasses = 16;          ///< Of a commit.
inline constexpr int kMaxRounds = 1 << 27;     ///< Claims count them, and their passes, in 32 bits.

/// Positions that a workspace keeps free for unused vehicles and newly placed tasks.
inline constexpr int kWorkspaceReserve = 2 * kMaxEmptySlots + 2 * kMaxTaken;
/// And, with dispatch rules, for more such tasks and for reloads.
inline constexpr int kDispatchReserve = 2 * kMaxCourted;

/// A node on a route, and the leg that leads to it.
template <class LegType>
struct alignas(8) Visit {
  static constexpr std::uint32_t kClosed = kMaxSlots;  ///< No gap lies before this visit.
  static constexpr std::uint32_t kStale = 32;          ///< The leg has yet to be looked up.

  std::uint32_t tag;  ///< The node; in a workspace, its slot and the two flags too.
  LegType leg;

  static WAYPOST_SHARED std::uint32_t tag_of(int node, std::uint32_t slot_and_flags = 0) {
    return static_cast<std::uint32_t>(node) << 6 | slot_and_flags;
  }
  WAYPOST_SHARED int node() const { return static_cast<int>(tag >> 6); }
  WAYPOST_SHARED int slot() const { return static_cast<int>(tag & (kMaxSlots - 1)); }
  /// True of a start, and of a visit that stands for a Fold.
  WAYPOST_SHARED bool closed() const { return (tag & kClosed) != 0; }
  /// The slot that owns the gap before this visit, or a number past all slots.
  WAYPOST_SHARED int gap_owner() const { return static_cast<int>(tag & (kStale - 1)); }
};

struct RouteTotals {
  Cost cost = 0;              ///< Of the legs alone.
  std::int32_t load = 0;      ///< In the fast tiers.
  std::uint32_t driving = 0;  ///< In the general tier. It wraps: only differences are used.

  WAYPOST_SHARED RouteTotals operator+(const RouteTotals& other) const {
    return {cost + other.cost, load + other.load, driving + other.driving};
  }
  WAYPOST_SHARED RouteTotals operator-(const RouteTotals& other) const {
    return {cost - other.cost, load - other.load, driving - other.driving};
  }
};

/// Sums along a route that may be folded, up to and including one visit.
struct Mark {
  Cost legs = 0;
  std::int32_t load = 0;
  std::int32_t unused = 0;  ///< A warp passes a mark on word by word, so it has no padding.

  WAYPOST_SHARED Mark operator+(const Mark& next) const {
    return {legs + next.legs, load + next.load};
  }
};

/// A route is `length` visits to tasks and reloads, and one to its end terminal.
struct alignas(16) RouteHeader {
  int offset = 0;  ///< Into SearchState::visits.
  int length = 0;
  int room = 0;  ///< The length that it may reach before the host lays the routes out again.
  int type = 0;
  RouteTotals totals;
};

inline constexpr int kUnassigned = -1;
inline constexpr int kParked = -2;  ///< Unassigned, and no move tries to place it.

struct alignas(8) Whereabouts {
  int route = kUnassigned;  ///< Counted within the individual.
  int position = 0;
};

/// What an individual's moves may do about unassigned tasks.
enum class Mode : int {
  anneal,     ///< Place more of them, or exchange them for less cost.
  press,      ///< Also exchange them at any cost for ones that have been unassigned less often.
  eliminate,  ///< The same, even if more are left out for now.
  build,      ///< Round r places task `build_order[r]`, and removes nothing.
};

/// One cache line, since each has a thread of its own that writes to it.
struct alignas(64) IndividualState {
  int first_route = 0;  ///< Into SearchState::routes.
  int routes = 0;
  int first_spare = 0;           ///< Routes from here on were laid out empty.
  int unassigned = 0;            ///< Tasks, but for the parked ones.
  int round = 0;                 ///< Counted from the start of the generation.
  int edited = 0;                ///< Routes, in the round that is being committed.
  std::uint32_t last_claim = 0;  ///< The latest turn of a commit in which a patch made one.
  Mode mode = Mode::anneal;
  std::uint64_t moment = 0;  ///< The sum of each change in cost times its round. It may wrap.
};

/// New visits for positions `from` to `to` of a route. The last keeps its node.
struct Edit {
  int route;
  int from;
  int to;
  int first;  ///< Among the patch's visits.
  int count;
  RouteTotals change;

  WAYPOST_SHARED int growth() const { return count - (to + 1 - from); }
};

/// An accepted move.
struct Patch {
  int edits;    ///< At most one for each route.
  int taken;    ///< Jobs that were unassigned and are now placed.
  int dropped;  ///< Jobs that are now unassigned.
  Cost delta;   ///< The rise in cost.
  Cost margin;  ///< How much more it could cost and still be accepted.
  Edit edit[kMaxSlots];
  int taken_jobs[kMaxCourted];
  int dropped_jobs[kMaxCut];
};

/// The edits that are booked for one route in the round that is being committed.
struct alignas(16) Ledger {
  int count = 0;
  int growth = 0;  ///< Of those that lengthen it.
  std::int32_t load = 0;
  int edits[kMaxEdits] = {};  ///< Along the route. Each is `proposal * kMaxSlots + index`.
};

inline constexpr std::uint32_t kNoBid = ~0U;

/// Each individual's bids lie a cache line or more from the next one's.
WAYPOST_SHARED std::size_t bid_stride(int proposals) { return proposals + 16; }

/// Fixed for one generation.
struct MoveSettings {
  std::uint32_t key = 0;  ///< Of all random draws.
  float temperature = 0;
  float overload_price = 0;  ///< For one unit. At 0, overload is forbidden.
  float moved_bonus = 0;     ///< What a job that changes routes counts for in a conflict.
  float ramp = 0;      ///< From 0 to 1: over how much of a usual route a fixed cost is spread.
  Cost surcharge = 0;  ///< Added to every fixed cost, to put the fleet first.
  Cost shortcut = 1;   ///< What an insertion is taken to save at most.
  int unpruned_percent = 0;  ///< Of moves that do not count on that.
  int longest_string = 10;
  int most_cut = kMaxCut;       ///< In all the strings of a move.
  int strings_times_256 = 512;  ///< A move cuts from 1 to this many routes, rounded up.
  int near_routes = 12;
  int scan_length = 160;    ///< A move adds no more routes to those it cuts past so many visits.
  int tail_percent = 0;     ///< Of moves that exchange two routes' tails.
  int twice_percent = 0;    ///< That cut two routes in two places where they meet.
  int flip_percent = 0;     ///< That reverse a stretch of one route.
  int vehicle_percent = 0;  ///< That hand a route to another vehicle.
  int clear_percent = 0;    ///< That empty a whole route.
  int open_percent = 0;     ///< That insist on using an unused vehicle.
  int far_percent = 0;      ///< That look at a route from anywhere.
  int wild_percent = 0;     ///< That overlook a third of the gaps, not one in a hundred.
  int empty_slots = 1;
  int fold_length = 0;       ///< Routes longer than this are folded, if any are.
  int shown_neighbours = 0;  ///< Of the seed, whose visits a folded route shows. Up to 64.
  int shown_margin = 1;      ///< Visits that it shows on either side of those.
  int passes = 3;            ///< Of a commit.
  int allure = 0;            ///< Prizes count for so many 256ths more than they are.
  bool reversible = false;   ///< A stretch of a route is likely to be as good backwards.
  bool timely = false;       ///< Half the moves use the second table of neighbours.
};

/// Trivially copyable. Its pointers are all on the host or all on the device.
struct SearchState {
  ProblemView problem;
  TablesView tables;
  MoveSettings settings;
  int proposals = 1;  ///< For each individual in each round.
  int capacity = 0;   ///< Visits in a workspace.
  int patch_capacity = 0;

  IndividualState* individuals = nullptr;
  RouteHeader* routes = nullptr;
  void* visits = nullptr;              ///< Of the tier's own Visit type, as are `patch_visits`.
  Mark* marks = nullptr;               ///< Parallel to `visits`. Null unless moves may fold routes.
  Whereabouts* whereabouts = nullptr;  ///< By individual, then task.
  /// By individual, then task: the rounds that it has spent unassigned, less the current round's
  /// number while it still is.
  int* absences = nullptr;
  const int* build_order = nullptr;

  // By individual, then proposal.
  std::uint32_t* bids = nullptr;  ///< The lowest wins a conflict. See bid_stride.
  Patch* patches = nullptr;
  void* patch_visits = nullptr;

  Ledger* ledgers = nullptr;  ///< Parallel to `routes`. All zero at first.
  int* edited = nullptr;      ///< As large as `routes`: for each individual, a list of them.
  std::uint64_t* route_claims = nullptr;  ///< Parallel to `routes`. All bits set at first.
  std::uint64_t* task_claims = nullptr;   ///< Parallel to `whereabouts`. Likewise.
};

}  // namespace waypost::search
