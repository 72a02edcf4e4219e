// A stop's *shift* is how much later it begins than it would if the route left at 0 and never
// waited. Along the route shifts never fall, except that a break may have a shift up to its leg's
// driving time above that of the leg's end. Costs are piecewise linear in the shifts, so some best
// solution uses only shifts that put a stop on the edge of a window or bound. Dynamic programming
// over those finds it. The best solutions form a lattice, so one of them is earliest everywhere.
#include "solver/schedule/soft_times.hpp"

#include <algorithm>

namespace waypost::replay {
namespace {

/// The total miss in the high bits, and the span below it.
using Price = Wide;
constexpr int kSpanBits = 56;
constexpr Price kImpossible = Price{1} << 124;

/// For each shift, the lowest price of the stops so far with the last at that shift or below.
using Row = std::vector<Price>;

template <typename Visitor>
void for_each_edge(const SoftStop& stop, Visitor visit) {
  const auto visit_ends = [&](const Interval& interval) {
    if (interval.from != -kNever) visit(interval.from);
    if (interval.to < kForever) visit(interval.to);
  };
  visit_ends(stop.bounds);
  std::ranges::for_each(stop.windows, visit_ends);
}

void sort_unique(std::vector<Ticks>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// A leg with breaks on it.
struct BrokenLeg {
  int first_break = 0;  ///< The breaks are the stops from this one up to `end`.
  int end = 0;
  std::vector<Ticks> edges;  ///< The breaks' own, as shifts, sorted.
  std::vector<Row> rows;     ///< Row k: after k of the breaks, none beyond the shift of `end`.
};

class SoftTiming {
 public:
  explicit SoftTiming(const std::vector<SoftStop>& stops) : stops_(stops) {
    Ticks clock = 0;
    for (int stop = 0; stop < stops.size(); ++stop) {
      offsets_.push_back(clock + stops[stop].drive);
      clock = offsets_.back() + stops[stop].stay;
      if (stops[stop].is_break) {
        if (!stops[stop - 1].is_break) legs_.push_back({stop, 0, {}, {}});
        legs_.back().end = stop + 1;
      }
      std::vector<Ticks>& edges = stops[stop].is_break ? legs_.back().edges : shifts_;
      for_each_edge(stops[stop], [&](Ticks edge) { edges.push_back(edge - offsets_[stop]); });
    }
    for (BrokenLeg& leg : legs_) {
      sort_unique(leg.edges);
      for (const Ticks edge : leg.edges) {
        shifts_.insert(shifts_.end(), {edge, edge - stops[leg.end].drive});
      }
    }
    std::erase_if(shifts_, [](Ticks shift) { return shift < 0; });
    shifts_.push_back(0);
    sort_unique(shifts_);
  }

  double work() const {
    double rows = static_cast<double>(stops_.size());
    for (const BrokenLeg& leg : legs_)
      rows += (leg.edges.size() + 2.0) * (leg.end - leg.first_break);
    return rows * shifts_.size();
  }

  std::optional<std::vector<Ticks>> solve(const Cutoff& cutoff) {
    improves_.resize(stops_.size() * shifts_.size());
    Row row(shifts_.size(), 0);
    auto leg = legs_.begin();
    for (int stop = 0; stop < stops_.size(); ++stop) {
      if (stop % 16 == 0) cutoff.throw_if_reached();
      if (leg != legs_.end() && stop >= leg->first_break) {
        leg->rows.push_back(row);
        if (stop == leg->end) allow_breaks_along(*leg++, row);
      }
      add_stop(stop, row);
    }
    if (row.back() >= kImpossible) return std::nullopt;
    return trace_back();
  }

 private:
  /// `before` plus the price of beginning `stop` at `shift`.
  Price with_stop(Price before, int stop, Ticks shift) const {
    const Ticks time = shift + offsets_[stop];
    const SoftStop& soft = stops_[stop];
    if (before >= kImpossible || time < soft.bounds.from || time > soft.bounds.to) {
      return kImpossible;
    }
    const Ticks span = stop == 0 ? -time : stop + 1 == stops_.size() ? time : 0;
    return before + (Price{std::abs(miss(soft.windows, time))} << kSpanBits) + span;
  }

  void add_stop(int stop, Row& row) {
    Price best = kImpossible;
    for (std::size_t at = 0; at < row.size(); ++at) {
      const Price price = with_stop(row[at], stop, shifts_[at]);
      if (price < best) {
        best = price;
        improves_[stop * row.size() + at] = true;
      }
      row[at] = best;
    }
  }

  /// With the leg's end at shift `at`: the shifts beyond it that its breaks may take, after that
  /// shift itself, and for each number of breaks the lowest price up to each of them.
  struct Detail {
    std::vector<Ticks> shifts;
    std::vector<Row> rows;
  };

  void fill_detail(const BrokenLeg& leg, std::size_t at, Detail& detail) const {
    const Ticks low = shifts_[at];
    const Ticks high = low + stops_[leg.end].drive;
    detail.shifts.assign(1, low);
    detail.shifts.insert(detail.shifts.end(), std::ranges::upper_bound(leg.edges, low),
                         std::ranges::upper_bound(leg.edges, high));
    detail.shifts.push_back(high);
    detail.rows.resize(leg.rows.size());
    for (int taken = 0; taken < leg.rows.size(); ++taken) {
      Row& row = detail.rows[taken];
      row.assign(detail.shifts.size(), leg.rows[taken][at]);
      for (std::size_t point = 1; taken > 0 && point < row.size(); ++point) {
        row[point] =
            std::min(row[point - 1], with_stop(detail.rows[taken - 1][point],
                                               leg.first_break + taken - 1, detail.shifts[point]));
      }
    }
  }

  void allow_breaks_along(const BrokenLeg& leg, Row& row) const {
    Detail detail;
    for (std::size_t at = 0; at < row.size(); ++at) {
      fill_detail(leg, at, detail);
      row[at] = detail.rows.back().back();
    }
  }

  /// Times the leg's breaks that lie beyond shift `at`, and returns the last stop that is left.
  int trace_breaks(const BrokenLeg& leg, std::size_t at, std::vector<Ticks>& begins) const {
    Detail detail;
    fill_detail(leg, at, detail);
    std::size_t point = detail.shifts.size() - 1;
    int stop = leg.end - 1;
    for (; stop >= leg.first_break; --stop) {
      const Row& row = detail.rows[stop - leg.first_break + 1];
      while (point > 0 && row[point] == row[point - 1]) --point;
      if (point == 0) break;
      begins[stop] = detail.shifts[point] + offsets_[stop];
    }
    return stop;
  }

  std::vector<Ticks> trace_back() const {
    std::vector<Ticks> begins(stops_.size());
    std::size_t at = shifts_.size() - 1;
    auto leg = legs_.rbegin();
    for (int stop = static_cast<int>(stops_.size()) - 1; stop >= 0;) {
      while (!improves_[stop * shifts_.size() + at]) --at;
      begins[stop] = shifts_[at] + offsets_[stop];
      const bool ends_broken_leg = leg != legs_.rend() && stop == leg->end;
      stop = ends_broken_leg ? trace_breaks(*leg++, at, begins) : stop - 1;
    }
    return begins;
  }

  const std::vector<SoftStop>& stops_;
  std::vector<Ticks> offsets_;  ///< When each stop begins at shift 0.
  std::vector<Ticks> shifts_;   ///< All that are worth trying, sorted.
  std::vector<BrokenLeg> legs_;
  std::vector<bool> improves_;  ///< By stop and shift: cheaper than at any lower shift.
};

}  // namespace

Ticks miss(const std::vector<Interval>& windows, Ticks time) {
  if (windows.empty()) return 0;
  const auto next = std::ranges::lower_bound(windows, time, {}, &Interval::to);
  const Ticks early = next == windows.end() ? kNever : std::max<Ticks>(0, next->from - time);
  const Ticks late = next == windows.begin() ? kNever : time - std::prev(next)->to;
  return late <= early ? late : -early;
}

double soft_times_work(const std::vector<SoftStop>& stops) { return SoftTiming(stops).work(); }

std::optional<std::vector<Ticks>> best_begins(const std::vector<SoftStop>& stops,
                                              const Cutoff& cutoff) {
  return SoftTiming(stops).solve(cutoff);
}

std::optional<std::vector<Ticks>> prompt_begins(const std::vector<SoftStop>& stops) {
  // A leg's end follows the stop before it at once, and the leg's start by the breaks and the
  // drive.
  std::vector<Ticks> begins(stops.size());
  Ticks arrive_by = kNever;
  Ticks leave_by = kNever;
  for (int index = static_cast<int>(stops.size()) - 1; index >= 0; --index) {
    const SoftStop& stop = stops[index];
    leave_by -= stop.stay;
    arrive_by = std::min(stop.bounds.to, arrive_by - stop.stay);
    if (!stop.is_break) {
      arrive_by = std::min(arrive_by, leave_by);
      leave_by = arrive_by - stop.drive;
    }
    begins[index] = arrive_by;
  }

  Ticks free_at = 0;
  Ticks left_at = 0;  // The leg's start, plus its breaks so far.
  for (std::size_t index = 0; index < stops.size(); ++index) {
    const SoftStop& stop = stops[index];
    Ticks begin = std::max({free_at, left_at + stop.drive, stop.bounds.from});
    if (begin > begins[index]) return std::nullopt;
    const auto next = std::ranges::lower_bound(stop.windows, begin, {}, &Interval::to);
    if (next != stop.windows.end()) begin = std::clamp(next->from, begin, begins[index]);
    begins[index] = begin;
    free_at = begin + stop.stay;
    left_at = stop.is_break ? left_at + stop.stay : free_at;
  }
  return begins;
}

}  // namespace waypost::replay
