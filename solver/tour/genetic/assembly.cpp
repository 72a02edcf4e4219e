#include "solver/tour/genetic/assembly.hpp"

#include <algorithm>

namespace waypost::tsp {
namespace {

constexpr int kJoinReach = 50;  ///< How far into a segment a join is looked for, from each end.

}  // namespace

Assembly::Assembly(const Cities& cities) : cities_(cities), changed_(cities.size()) {}

bool Assembly::complete(const Ring& ring, Exchange& exchange, Cost floor) {
  if (exchange.gain <= floor) return false;
  cut(ring, exchange);
  find_subtours();
  if (subtours_.size() <= 1) return true;
  for (std::size_t left = subtours_.size(); left > 1; --left) {
    const auto smallest = std::ranges::min_element(subtours_, {}, &Subtour::cities);
    const int subtour = static_cast<int>(smallest - subtours_.begin());
    const Cost ceiling = std::min(exchange.gain - floor, 4 * kMissingRoad);
    Join join = cheapest_join(subtour, ceiling);
    if (join.a < 0 && ceiling > kMissingRoad) join = any_join(subtour);
    exchange.gain -= join.cost;
    if (join.a < 0 || exchange.gain <= floor) return false;
    merge(subtour, join);
  }
  write(exchange);
  return true;
}

void Assembly::apply(Ring& ring, const Exchange& exchange) {
  if (exchange.removed.empty()) return;
  cut(ring, exchange);
  // The longest segment stays where it is.
  const auto longest = std::ranges::max_element(
      segments_, {}, [&](const Segment& segment) { return cities_in(segment); });
  const int kept = static_cast<int>(longest - segments_.begin());
  moved_.resize(ring.size());
  auto out = moved_.begin();
  follow(kept, [&](int index, bool forward) {
    if (index == kept) return;
    const Segment& segment = segments_[index];
    const auto order = ring.order.begin();
    const auto begin = out;
    if (segment.first > segment.last) out = std::copy(order + segment.first, ring.order.end(), out);
    out = std::copy(segment.first > segment.last ? order : order + segment.first,
                    order + segment.last + 1, out);
    if (!forward) std::reverse(begin, out);
  });
  int at = longest->last;
  for (const int city : std::span(moved_.begin(), out)) {
    at = ring.after(at);
    ring.order[at] = city;
    ring.position[city] = at;
  }
  ring.length -= exchange.gain;
}

void Assembly::cut(const Ring& ring, const Exchange& exchange) {
  ring_ = &ring;
  if (++stamp_ == 0) {
    std::ranges::fill(changed_, Changed{});
    stamp_ = 1;
  }
  touched_.clear();
  cuts_.clear();
  for (const auto [a, b] : exchange.removed) {
    relink(a, b, -1);
    relink(b, a, -1);
    cuts_.push_back(ring.position_of({a, b}));
  }
  for (const auto [a, b] : exchange.added) {
    relink(a, -1, b);
    relink(b, -1, a);
  }
  std::ranges::sort(cuts_);
  segments_.clear();
  for (std::size_t index = 0; index < cuts_.size(); ++index) {
    const int first = ring.after(index == 0 ? cuts_.back() : cuts_[index - 1]);
    segments_.push_back({first, cuts_[index]});
    changed_[ring.order[first]].segment = static_cast<int>(index);
    changed_[ring.order[cuts_[index]]].segment = static_cast<int>(index);
  }
}

void Assembly::relink(int city, int from, int to) {
  Changed& entry = changed_[city];
  if (entry.stamp != stamp_) {
    entry.links = links(city);
    entry.stamp = stamp_;
    touched_.push_back(city);
  }
  entry.links[entry.links[0] == from ? 0 : 1] = to;
}

Assembly::Links Assembly::links(int city) const {
  if (changed_[city].stamp == stamp_) return changed_[city].links;
  return {ring_->previous(city), ring_->next(city)};
}

int Assembly::segment_at(int position) const {
  if (position > cuts_.back()) return 0;
  const int* low = cuts_.data();
  for (std::size_t count = cuts_.size(); count > 1; count -= count / 2) {
    low += low[count / 2 - 1] < position ? count / 2 : 0;
  }
  return static_cast<int>(low - cuts_.data());
}

int Assembly::cities_in(const Segment& segment) const {
  return ring_->steps(segment.first, segment.last) + 1;
}

/// Calls `visit(segment, forward)` once around the subtour, beginning forward on the given one.
/// An added edge has taken the slot of a removed one, so slot 0 leads back and slot 1 on.
template <class Visit>
void Assembly::follow(int segment, const Visit& visit) const {
  int index = segment;
  bool forward = true;
  do {
    visit(index, forward);
    const int exit = ring_->order[forward ? segments_[index].last : segments_[index].first];
    const Changed& entered = changed_[changed_[exit].links[forward ? 1 : 0]];
    const int entry = changed_[exit].links[forward ? 1 : 0];
    index = entered.segment;
    forward = entered.links[0] == exit && ring_->order[segments_[index].first] == entry;
  } while (index != segment);
}

void Assembly::find_subtours() {
  subtours_.clear();
  for (int first = 0; first < std::ssize(segments_); ++first) {
    if (segments_[first].subtour >= 0) continue;
    Subtour subtour;
    follow(first, [&](int index, bool /*forward*/) {
      segments_[index].subtour = static_cast<int>(subtours_.size());
      segments_[index].next = std::exchange(subtour.first_segment, index);
      subtour.cities += cities_in(segments_[index]);
    });
    subtours_.push_back(subtour);
  }
}

/// Of a long segment it tries only the stretches near its ends, where the subtour was split off.
Assembly::Join Assembly::cheapest_join(int subtour, Cost ceiling) const {
  Join best{.cost = ceiling};
  for (int index = subtours_[subtour].first_segment; index >= 0; index = segments_[index].next) {
    const Segment& segment = segments_[index];
    const int count = cities_in(segment);
    for (int step = 0; step < count; ++step) {
      if (step == kJoinReach) step = std::max(step, count - kJoinReach);
      const int at = segment.first + step;
      try_candidates(at < ring_->size() ? at : at - ring_->size(), segment, best);
    }
  }
  return best;
}

/// One of a join's two new edges adds at most half of its cost, and it is found from that one.
void Assembly::try_candidates(int position, const Segment& segment, Join& best) const {
  const int a = ring_->order[position];
  const Links around = links(a);
  constexpr Cost kLocked = -4 * kMissingRoad;
  const std::array<Cost, 2> saved{
      cities_.locked(a, around[0]) ? kLocked : cities_.cost(a, around[0]),
      cities_.locked(a, around[1]) ? kLocked : cities_.cost(a, around[1])};
  const Cost most_saved = std::max(saved[0], saved[1]);
  const int span = ring_->steps(segment.first, segment.last);
  for (const Candidate candidate : cities_.candidates(a)) {
    if (2 * (candidate.cost() - most_saved) >= best.cost) break;
    const int at = ring_->position[candidate.city()];
    if (ring_->steps(segment.first, at) <= span) continue;
    if (segments_[segment_at(at)].subtour == segment.subtour) continue;
    for (const int side : {0, 1}) {
      const Cost so_far = candidate.cost() - saved[side];
      if (2 * so_far < best.cost) try_join(a, around[side], candidate.city(), so_far, best);
    }
  }
}

void Assembly::try_join(int a, int a2, int b, Cost so_far, Join& best) const {
  for (const int b2 : links(b)) {
    if (cities_.locked(b, b2)) continue;
    const Cost cost = so_far + cities_.cost(a2, b2) - cities_.cost(b, b2);
    if (cost < best.cost) best = {cost, a, a2, b, b2};
  }
}

/// For a subtour that no candidate leads out of: from one of its changed cities to any other.
Assembly::Join Assembly::any_join(int subtour) const {
  Join best{.cost = kImpossible};
  const int a = ring_->order[segments_[subtours_[subtour].first_segment].first];
  for (const int a2 : links(a)) {
    if (cities_.locked(a, a2)) continue;
    for (const int b : touched_) {
      if (segments_[segment_at(ring_->position[b])].subtour == subtour) continue;
      if (cities_.joinable(a, b))
        try_join(a, a2, b, cities_.cost(a, b) - cities_.cost(a, a2), best);
    }
  }
  return best;
}

void Assembly::merge(int subtour, const Join& join) {
  relink(join.a, join.a2, join.b);
  relink(join.a2, join.a, join.b2);
  relink(join.b, join.b2, join.a);
  relink(join.b2, join.b, join.a2);
  const int target = segments_[segment_at(ring_->position[join.b])].subtour;
  for (int index = subtours_[subtour].first_segment; index >= 0;) {
    Segment& segment = segments_[index];
    segment.subtour = target;
    index = std::exchange(segment.next, std::exchange(subtours_[target].first_segment, index));
  }
  subtours_[target].cities += std::exchange(subtours_[subtour].cities, ring_->size() + 1);
}

void Assembly::write(Exchange& exchange) const {
  exchange.removed.clear();
  exchange.added.clear();
  for (const int city : touched_) {
    const Links now = changed_[city].links;
    const int next = ring_->next(city);
    if (now[0] != next && now[1] != next) exchange.removed.push_back({city, next});
    for (const int other : now) {
      if (city < other && !ring_->adjacent(city, other)) exchange.added.push_back({city, other});
    }
  }
}

}  // namespace waypost::tsp
