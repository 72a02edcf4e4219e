#include "solver/search/start/savings.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "solver/search/move/fast_evaluator.hpp"

namespace waypost::search {
namespace {

struct Link {
  std::int32_t saving;
  int from;
  int to;
};

/// Calls `body` with each item, and throws CutShort if the cutoff comes first.
template <class Item, class Body>
void for_each_in_time(const std::vector<Item>& items, const Cutoff& cutoff, const Body& body) {
  constexpr std::size_t kStride = 1 << 16;
  for (std::size_t first = 0; first < items.size(); first += kStride) {
    cutoff.throw_if_reached();
    std::for_each_n(&items[first], std::min(kStride, items.size() - first), body);
  }
}

/// A radix sort: the highest saving first, and equal ones in the order that they had.
void sort_links(std::vector<Link>& links, const Cutoff& cutoff) {
  if (links.empty()) return;
  constexpr int kBits = 11;
  const auto range = std::ranges::minmax(links, {}, &Link::saving);
  const auto shortfall = [&](const Link& link) {
    return std::int64_t{range.max.saving} - link.saving;
  };
  std::vector<Link> sorted(links.size());
  for (int shift = 0; shortfall(range.min) >> shift > 0; shift += kBits) {
    const auto digit = [&](const Link& link) {
      return shortfall(link) >> shift & ((1 << kBits) - 1);
    };
    std::array<int, 1 << kBits> next{};
    for (const Link& link : links) ++next[digit(link)];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0);
    for_each_in_time(links, cutoff, [&](const Link& link) { sorted[next[digit(link)]++] = link; });
    links.swap(sorted);
  }
}

/// Paths of tasks, which grow by being joined end to end.
class Paths {
 public:
  explicit Paths(const Tables& tables)
      : view_(tables.view()),
        type_(tables.problem().types[0]),
        reversible_(view_.legs_to.data == view_.legs_from.data && type_.start == type_.end),
        tasks_(tables.problem().tasks) {
    for (int task = 0; task < std::ssize(tasks_); ++task) {
      const std::int32_t demand = view_.tasks[task].demand;
      const bool usable =
          demand <= view_.types[0].capacity && type_.max_tasks > 0 &&
          may_serve(tables.problem(), 0, task) &&
          fast_leg(view_, type_.start, task) + fast_leg(view_, task, type_.end) < kFastNoRoad;
      tasks_[task] = {.other_end = task, .length = usable ? 1 : 0, .load = demand};
      count_ += usable ? 1 : 0;
    }
  }

  bool too_many() const { return count_ > type_.count; }

  Link link(int from, int to) const {
    return {fast_leg(view_, from, type_.end) + fast_leg(view_, type_.start, to) -
                fast_leg(view_, from, to),
            from, to};
  }

  /// False unless the two are free ends of different paths that fit in one vehicle.
  bool join(int from, int to) {
    Entry& left = tasks_[from];
    Entry& right = tasks_[to];
    const int out = reversible_ && left.next[1] >= 0 ? 0 : 1;
    const int in = reversible_ && right.next[0] >= 0 ? 1 : 0;
    const int length = left.length + right.length;
    const std::int32_t load = left.load + right.load;
    if (left.next[out] >= 0 || right.next[in] >= 0 || left.other_end == to || left.length == 0 ||
        right.length == 0 || length > type_.max_tasks || load > view_.types[0].capacity ||
        fast_leg(view_, from, to) == kFastNoRoad) {
      return false;
    }
    left.next[out] = to;
    right.next[in] = from;
    const int first = left.other_end;
    const int last = right.other_end;
    tasks_[first] = {tasks_[first].next, last, length, load};
    tasks_[last] = {tasks_[last].next, first, length, load};
    --count_;
    return true;
  }

  /// The first task of each path.
  std::vector<int> heads() const {
    std::vector<int> found;
    for (int task = 0; task < std::ssize(tasks_); ++task) {
      const Entry& entry = tasks_[task];
      const bool first = reversible_ ? std::ranges::min(entry.next) < 0 && task <= entry.other_end
                                     : entry.next[0] < 0;
      if (first && entry.length > 0) found.push_back(task);
    }
    return found;
  }

  int tail(int head) const { return tasks_[head].other_end; }
  std::int32_t load(int head) const { return tasks_[head].load; }

  std::vector<int> walk(int head) const {
    std::vector<int> path;
    for (int before = -1, task = head; task >= 0;) {
      path.push_back(task);
      const std::array next = tasks_[task].next;
      before = std::exchange(task, next[0] == before ? next[1] : next[0]);
    }
    return path;
  }

 private:
  /// All but `next` hold only at the ends of a path. A task that no route can take has length 0.
  struct Entry {
    std::array<int, 2> next{-1, -1};
    int other_end = 0;
    int length = 0;
    std::int32_t load = 0;
  };

  const TablesView& view_;
  const VehicleType& type_;
  bool reversible_;
  std::vector<Entry> tasks_;
  int count_ = 0;
};

void join_along(std::vector<Link> links, const Cutoff& cutoff, Paths& paths) {
  sort_links(links, cutoff);
  for_each_in_time(links, cutoff, [&](const Link& link) {
    if (link.saving >= 0 || paths.too_many()) paths.join(link.from, link.to);
  });
}

/// Neighbour lists leave short paths stranded among full ones. This links each path that carries at
/// most `load` to the next few of them in the order of their tasks, which is spatial.
std::vector<Link> links_among_light(const Paths& paths, std::int32_t load) {
  constexpr std::size_t kReach = 8;
  std::vector<int> heads = paths.heads();
  std::erase_if(heads, [&](int head) { return paths.load(head) > load; });
  std::vector<Link> links;
  for (std::size_t one = 0; one < heads.size(); ++one) {
    for (std::size_t other = one + 1; other < std::min(heads.size(), one + 1 + kReach); ++other) {
      links.push_back(paths.link(paths.tail(heads[one]), heads[other]));
      links.push_back(paths.link(paths.tail(heads[other]), heads[one]));
    }
  }
  return links;
}

}  // namespace

bool savings_apply(const Tables& tables) {
  return tables.tier() == Tier::capacity && tables.problem().types.size == 1 &&
         !tables.view().has_priorities;
}

Individual savings_plan(const Tables& tables, const Cutoff& cutoff) {
  const int tasks = tables.problem().tasks;
  const int reach = std::min(tables.view().neighbour_count, std::clamp(4'000'000 / tasks, 10, 64));
  Paths paths(tables);
  std::vector<Link> links;
  links.reserve(static_cast<std::size_t>(tasks) * reach);
  for (int from = 0; from < tasks; ++from) {
    if (from % 1024 == 0) cutoff.throw_if_reached();
    for (const int to : tables.neighbours(from).subspan(1, reach - 1)) {
      links.push_back(paths.link(from, to));
    }
  }
  join_along(std::move(links), cutoff, paths);
  const std::int32_t capacity = tables.view().types[0].capacity;
  for (const std::int32_t load : {capacity - capacity / 8, capacity / 2}) {
    join_along(links_among_light(paths, load), cutoff, paths);
  }

  // Where the fleet is short, the rest are joined whatever it costs.
  int last = -1;
  for (const int head : paths.heads()) {
    const int tail = paths.tail(head);
    if (last >= 0 && paths.too_many()) paths.join(last, head);
    last = tail;
  }

  std::vector<int> heads = paths.heads();
  if (paths.too_many()) {
    std::ranges::stable_sort(heads, std::greater{}, [&](int head) { return paths.load(head); });
    heads.resize(tables.problem().types[0].count);
  }
  Individual plan;
  for (const int head : heads) plan.add({}, paths.walk(head));
  return plan;
}

}  // namespace waypost::search
