#include "solver/tour/local/lin_kernighan.hpp"

#include <algorithm>
#include <array>

namespace waypost::tsp {

namespace {

/// A move that may well be undone reverses no more cities than about this.
constexpr int kReach = 1500;

}  // namespace

LinKernighan::LinKernighan(const Cities& cities, Ring& ring, int depth)
    : cities_(cities), ring_(ring), depth_(depth), queued_(cities.size()) {}

void LinKernighan::descend(search::Random& random, const Cutoff& cutoff) {
  const int first = random.below(ring_.size());
  for (int at = first; at < ring_.size(); ++at) wake(ring_.order[at]);
  for (int at = 0; at < first; ++at) wake(ring_.order[at]);
  drain(cutoff);
}

void LinKernighan::descend_from_long_edges(const Cutoff& cutoff) {
  const auto listed = [&](int city, int other) {
    return std::ranges::count(cities_.candidates(city), other, &Candidate::city) > 0;
  };
  for (int city = 0; city < ring_.size(); ++city) {
    const int next = ring_.next(city);
    if (cities_.locked(city, next) || listed(city, next) || listed(next, city)) continue;
    wake(city);
    wake(next);
  }
  drain(cutoff);
}

void LinKernighan::drain(const Cutoff& cutoff) {
  while (head_ < queue_.size() && (head_ % 32 != 0 || !cutoff.reached())) {
    improve_next();
    journal_.clear();
  }
}

void LinKernighan::kick(search::Random& random) {
  constexpr int kWalk = 12;
  ++moves_;
  std::array<int, 4> cuts{};
  int city = random.below(ring_.size());
  for (int& cut : cuts) {
    for (int step = 0; step < kWalk; ++step) {
      const auto near = cities_.candidates(city);
      city = near.empty() ? ring_.next(city) : near[random.below(std::ssize(near))].city();
      if (cities_.directed) city ^= 1;
    }
    cut = ring_.position[city];
    if (cities_.locked(city, ring_.next(city))) cut = ring_.before(cut);
  }
  std::ranges::sort(cuts);
  if (std::ranges::adjacent_find(cuts) != cuts.end()) return;

  std::array<int, 4> tail{};
  std::array<int, 4> head{};
  for (int index = 0; index < 4; ++index) {
    tail[index] = ring_.order[cuts[index]];
    head[index] = ring_.order[ring_.after(cuts[index])];
  }
  const Cost length = ring_.length;
  journal_.clear();
  queue_.erase(queue_.begin(), queue_.begin() + static_cast<std::ptrdiff_t>(head_));
  head_ = 0;
  for (int index = 0; index < 4; ++index) {
    ring_.length += cities_.cost(tail[index], head[index ^ 2]);
    ring_.length -= cities_.cost(tail[index], head[index]);
    wake(tail[index]);
    wake(head[index]);
  }
  reverse_path(tail[0], head[0], tail[3]);
  reverse_path(tail[0], tail[3], head[2]);
  reverse_path(tail[3], tail[2], head[1]);
  reverse_path(tail[2], tail[1], head[0]);

  while (head_ < queue_.size()) improve_next();
  if (ring_.length > length) {
    undo_to(0);
    ring_.length = length;
  }
}

void LinKernighan::improve_next() {
  const int t1 = queue_[head_++];
  queued_[t1] = 0;
  for (const int t2 : {ring_.next(t1), ring_.previous(t1)}) {
    if (!cities_.locked(t1, t2) && run_chain(t1, t2)) return;
  }
}

bool LinKernighan::run_chain(int t1, int t2) {
  const std::size_t mark = journal_.size();
  added_.clear();
  Cost gained = cities_.cost(t1, t2);
  for (int level = 1;; ++level) {
    ++moves_;
    const Move move =
        ring_.next(t1) == t2 ? best_move<true>(t1, t2, gained) : best_move<false>(t1, t2, gained);
    if (move.gain <= 0 && (move.kind == Move::Kind::none || level == depth_)) break;
    if (move.gain <= 0 && reach(t2, move) > kReach) break;
    make(t1, t2, move);
    added_.push_back({t2, move.t3});
    added_.push_back({move.t4, move.kind == Move::Kind::two_opt ? t1 : move.t5});
    if (move.gain > 0) {
      ring_.length -= move.gain;
      wake(t1);
      for (const auto [a, b] : added_) {
        wake(a);
        wake(b);
      }
      if (move.kind != Move::Kind::two_opt) wake(move.t6);
      return true;
    }
    t2 = move.t6;
    gained = move.open_gain;
  }
  undo_to(mark);
  return false;
}

/// The first move that shortens the tour, or else the one that leaves the most to go on with.
/// "Forward" is the way from t1 to t2.
template <bool Forward>
LinKernighan::Move LinKernighan::best_move(int t1, int t2, Cost gained) const {
  using enum Move::Kind;
  const auto ahead = [&](int city) { return Forward ? ring_.next(city) : ring_.previous(city); };
  const auto behind = [&](int city) { return Forward ? ring_.previous(city) : ring_.next(city); };
  const auto from_t2 = [&, origin = ring_.position[t2]](int city) {
    const int at = ring_.position[city];
    return Forward ? ring_.steps(origin, at) : ring_.steps(at, origin);
  };

  Move best;
  for (const Candidate second : cities_.candidates(t2)) {
    const Cost g1 = gained - second.cost();
    if (g1 <= 0) break;
    const int t3 = second.city();
    if (ring_.adjacent(t2, t3)) continue;
    const int t3_steps = from_t2(t3);
    for (const bool closes : {true, false}) {
      const int t4 = closes ? behind(t3) : ahead(t3);
      if (cities_.locked(t3, t4) || was_added(t3, t4)) continue;
      const Cost g2 = g1 + cities_.cost(t3, t4);
      if (closes) {
        const Cost gain = g2 - cities_.cost(t4, t1);
        if (gain > 0) return {.kind = two_opt, .t3 = t3, .t4 = t4, .gain = gain};
      }
      for (const Candidate third : cities_.candidates(t4)) {
        const Cost g3 = g2 - third.cost();
        if (g3 <= 0) break;
        const int t5 = third.city();
        const bool inside = from_t2(t5) < t3_steps;
        if ((!closes && !inside) || t5 == t1 || ring_.adjacent(t4, t5)) continue;

        const auto gains = [&](Move::Kind kind, int t6) {
          if (t6 == t1 || cities_.locked(t5, t6)) return false;
          const Cost g4 = g3 + cities_.cost(t5, t6);
          const Cost gain = g4 - cities_.cost(t6, t1);
          if (gain > 0 || (g4 > best.open_gain && !was_added(t5, t6))) {
            best = {kind, t3, t4, t5, t6, g4, gain};
          }
          return gain > 0;
        };
        if (closes ? gains(nested, inside ? ahead(t5) : behind(t5))
                   : gains(swap, ahead(t5)) || gains(reverse_both, behind(t5))) {
          return best;
        }
      }
    }
  }
  return best;
}

void LinKernighan::make(int t1, int t2, const Move& move) {
  switch (move.kind) {
    case Move::Kind::two_opt:
      reverse_path(t1, t2, move.t4);
      break;
    case Move::Kind::nested:
      reverse_path(t1, t2, move.t4);
      reverse_path(t1, move.t4, move.t6);
      break;
    case Move::Kind::swap:
      reverse_path(t1, t2, move.t3);
      reverse_path(t1, move.t3, move.t6);
      reverse_path(move.t3, move.t5, t2);
      break;
    case Move::Kind::reverse_both:
      reverse_path(t1, t2, move.t6);
      reverse_path(t2, move.t5, move.t3);
      break;
    case Move::Kind::none:
      break;
  }
}

/// About how many cities the move would reverse.
int LinKernighan::reach(int t2, const Move& move) const {
  const auto apart = [&](int a, int b) {
    const int steps = std::abs(ring_.position[a] - ring_.position[b]);
    return std::min(steps, ring_.size() - steps);
  };
  return std::max(apart(t2, move.t3), apart(t2, move.t5));
}

bool LinKernighan::was_added(int a, int b) const {
  return std::ranges::any_of(added_, [&](Edge edge) {
    return (edge.a == a && edge.b == b) || (edge.a == b && edge.b == a);
  });
}

/// `outside` is the neighbour of `first` that is not on the path. Reversing the rest of the ring
/// instead gives the same tour.
void LinKernighan::reverse_path(int outside, int first, int last) {
  if (ring_.next(outside) != first) std::swap(first, last);
  const int count = ring_.steps(ring_.position[first], ring_.position[last]) + 1;
  journal_.push_back(2 * count <= ring_.size()
                         ? Reversal{ring_.position[first], count}
                         : Reversal{ring_.after(ring_.position[last]), ring_.size() - count});
  reverse(journal_.back());
}

void LinKernighan::reverse(Reversal reversal) {
  const int size = ring_.size();
  int* const order = ring_.order.data();
  int* const position = ring_.position.data();
  int low = reversal.first;
  int high = low + reversal.count - 1;
  if (high >= size) high -= size;
  for (int left = reversal.count / 2; left > 0;) {
    const int run = std::min({left, size - low, high + 1});
    for (const int end = low + run; low < end; ++low, --high) {
      const int rising = order[low];
      const int falling = order[high];
      order[low] = falling;
      order[high] = rising;
      position[falling] = low;
      position[rising] = high;
    }
    left -= run;
    if (low == size) low = 0;
    if (high < 0) high = size - 1;
  }
}

void LinKernighan::undo_to(std::size_t mark) {
  for (; journal_.size() > mark; journal_.pop_back()) reverse(journal_.back());
}

void LinKernighan::wake(int city) {
  if (std::exchange(queued_[city], 1) == 0) queue_.push_back(city);
}

}  // namespace waypost::tsp
