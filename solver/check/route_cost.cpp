#include "solver/check/route_cost.hpp"

#include <algorithm>
#include <cmath>

#include "solver/schedule/timetable.hpp"

namespace waypost::replay {
namespace {

constexpr std::int64_t kHour = 3600;
constexpr std::int64_t kKilometre = 1000;
constexpr std::int64_t kPerMetre = kCostUnit / kKilometre;

bool has_cost_matrix(const Itinerary& itinerary) {
  return !itinerary.problem.profiles[itinerary.vehicle.profile].costs.empty();
}

/// The search cost of one second in the durations matrix.
double driving_rate(const Vehicle& vehicle) {
  return std::round(1 / vehicle.speed_factor * kHundredths * vehicle.costs.per_hour);
}

template <typename Number, typename Sum>
Number travel_cost(const Itinerary& itinerary, const MatrixSums<Sum>& sums) {
  if (has_cost_matrix(itinerary)) return static_cast<Number>(kCostUnit) * sums.cost;
  const Vehicle& vehicle = itinerary.vehicle;
  return static_cast<Number>(driving_rate(vehicle)) * sums.duration +
         static_cast<Number>(kPerMetre) * vehicle.costs.per_km * sums.distance;
}

}  // namespace

Wide search_cost(const Itinerary& itinerary) {
  const VehicleCosts& costs = itinerary.vehicle.costs;
  const std::optional<Timing>& timing = itinerary.timing();
  return Wide{kCostUnit} * (costs.fixed + itinerary.move_cost) +
         travel_cost<Wide>(itinerary, itinerary.whole) +
         (timing ? time_cost(itinerary, timing->cost) : 0) +
         Wide{kHundredths} * costs.per_task_hour * (itinerary.setup + itinerary.service);
}

Wide time_cost(const Itinerary& itinerary, Wide rated_ticks) {
  return std::min(kMostExtraCost, rated_ticks / (itinerary.ticks_per_second / kHundredths));
}

double printed_units(const Problem& problem, Wide cost) {
  if (!problem.units.unrounded) cost -= cost % kCostUnit;
  return static_cast<double>(cost) / kCostUnit;
}

double printed_cost(const Itinerary& itinerary, std::optional<Seconds> printed_drive,
                    Seconds break_time) {
  const VehicleCosts& costs = itinerary.vehicle.costs;
  const Wide task_cost =
      Wide{costs.per_task_hour} * (itinerary.setup + itinerary.service + break_time);
  if (itinerary.problem.units.unrounded) {
    return costs.fixed + itinerary.move_cost +
           travel_cost<double>(itinerary, itinerary.real) / kCostUnit +
           static_cast<double>(task_cost) / kHour;
  }
  Wide travel = travel_cost<Wide>(itinerary, itinerary.whole);
  if (printed_drive && !has_cost_matrix(itinerary)) {
    travel = Wide{kHundredths} * costs.per_hour * *printed_drive +
             Wide{kPerMetre} * costs.per_km * itinerary.whole.distance + kCostUnit / 2;
  }
  const Wide total = costs.fixed + itinerary.move_cost + travel / kCostUnit + task_cost / kHour;
  return static_cast<double>(total);
}

double quoted_cost(const Itinerary& itinerary, bool feasible) {
  const Vehicle& vehicle = itinerary.vehicle;
  const Timing timing = itinerary.timing().value_or(Timing{});
  Seconds break_time = vehicle.rest ? timing.placement.rests * vehicle.rest->service : 0;
  for (const Break& pause : vehicle.breaks) break_time += pause.service;
  std::optional<Seconds> drive;
  if (itinerary.facts.has_windows) {
    // Printed clock times drop their fractions, so the printed driving time can depend on them.
    drive = feasible && itinerary.slowness % kHundredths != 0
                ? printed_drive(itinerary, make_timetable(itinerary))
                : static_cast<Seconds>(
                      std::min<Wide>(itinerary.drive / itinerary.ticks_per_second, kNever));
  }
  return printed_cost(itinerary, drive, break_time) +
         printed_units(itinerary.problem, time_cost(itinerary, timing.cost));
}

Wide balance_measure(const Itinerary& itinerary, std::optional<Ticks> span) {
  const Wide driving = Wide{itinerary.slowness} * itinerary.whole.duration;
  const Wide work = driving + Wide{kHundredths} * (itinerary.setup + itinerary.service);
  switch (itinerary.problem.balance.measure) {
    case Balance::Measure::duration:
      return driving;
    case Balance::Measure::distance:
      return Wide{kPerMetre} * itinerary.whole.distance;
    case Balance::Measure::tasks:
      return Wide{kCostUnit} * (std::ssize(itinerary.visits) - itinerary.reloads);
    case Balance::Measure::span:
      if (const std::optional<Timing>& timing = span ? std::nullopt : itinerary.timing())
        span = timing->span;
      return span ? *span / (itinerary.ticks_per_second / kHundredths) : work;
    case Balance::Measure::work:
      break;
  }
  return work;
}

}  // namespace waypost::replay
