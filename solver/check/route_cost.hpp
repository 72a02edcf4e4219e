// What a route costs: exactly, and as it is printed.
#pragma once

#include <optional>

#include "solver/check/itinerary.hpp"

namespace waypost::replay {

inline constexpr std::int64_t kCostUnit = 360'000;  ///< Search costs are in this part of a unit.
/// A larger time cost of a route, or cost of balance, counts as this.
inline constexpr Wide kMostExtraCost = Wide{12'509'998'964} * kCostUnit;

/// In search units, with its moved tasks and its time cost if it has a timing. Breaks are free.
Wide search_cost(const Itinerary& itinerary);

/// Turns rates times ticks into search units.
Wide time_cost(const Itinerary& itinerary, Wide rated_ticks);

/// Turns search units into what is printed: rounded down, unless Units::unrounded.
double printed_units(const Problem& problem, Wide cost);

/// In the problem's cost unit, without the time cost, and a whole number unless Units::unrounded.
/// `printed_drive` is the route's printed `duration` in a problem with windows or in plan mode, and
/// nothing otherwise.
double printed_cost(const Itinerary& itinerary, std::optional<Seconds> printed_drive,
                    Seconds break_time);

/// The whole printed cost of the route with all its breaks, found without a timetable where it can
/// be.
double quoted_cost(const Itinerary& itinerary, bool feasible);

/// What a balance rate of 1 charges for the route, in search units. Without `span`, it is that of
/// the route's timing.
Wide balance_measure(const Itinerary& itinerary, std::optional<Ticks> span = std::nullopt);

}  // namespace waypost::replay
