#include "solver/tour/local/long_edges.hpp"

#include "solver/tour/cities/candidates.hpp"
#include "solver/tour/cities/excerpt.hpp"
#include "solver/tour/genetic/assembly.hpp"
#include "solver/tour/local/lin_kernighan.hpp"

namespace waypost::tsp {
namespace {

/// Half as long again as the edge to the sixth candidate of either city.
bool is_long(const Cities& cities, int a, int b) {
  constexpr std::size_t kRank = 5;
  if (cities.locked(a, b) || cities.nowhere(a) || cities.nowhere(b)) return false;
  const Cost cost = cities.cost(a, b);
  const auto far_from = [&](int city) {
    const auto near = cities.candidates(city);
    return near.size() > kRank && 2 * cost > 3 * near[kRank].cost();
  };
  return far_from(a) || far_from(b);
}

}  // namespace

std::int64_t reorder_long_edges(const Cities& cities, Ring& ring, search::Random& random,
                                Crew& crew, const Cutoff& cutoff) {
  if (cutoff.reached()) return 0;
  std::vector<Member> members;
  bool led_here = is_long(cities, ring.order.back(), ring.order.front());
  for (int at = 0; at < ring.size(); ++at) {
    const bool leads_on = is_long(cities, ring.order[at], ring.order[ring.after(at)]);
    if (std::exchange(led_here, leads_on) || leads_on)
      members.push_back({ring.order[at], leads_on});
  }
  // With many, the cities form no clusters, and their candidates would take long to find.
  if (std::ssize(members) < Excerpt::kFewestMembers || 3 * std::ssize(members) > ring.size())
    return 0;

  Excerpt excerpt(cities, members);
  if (!add_candidates(excerpt.cities, crew, cutoff)) return 0;
  Ring better = excerpt.ring;
  LinKernighan local(excerpt.cities, better);
  local.descend(random, cutoff);
  constexpr int kCitiesForOneKick = 8;
  for (int left = better.size() / kCitiesForOneKick; left > 0 && !cutoff.reached(); --left) {
    local.kick(random);
  }
  Assembly(cities).apply(ring, excerpt.exchange_for(better));
  return local.moves();
}

}  // namespace waypost::tsp
