#include "solver/exact/branch/routes/pricer.hpp"

#include <algorithm>
#include <numeric>
#include <queue>

namespace waypost::exact {
namespace {

constexpr int kNeighbours = 7;
constexpr int kMemories = 1 << kNeighbours;
/// Long routes need more labels, and gain little from this bound.
constexpr std::int64_t kMostLabels = 10'000'000;
constexpr std::int64_t kMostLabelsInRun = 500'000;

}  // namespace

Pricer::Pricer(const Relaxation& problem) : problem_(problem) {
  for (int task = 0; task < problem.tasks; ++task) {
    std::vector<int> others(problem.tasks);
    std::iota(others.begin(), others.end(), 0);
    std::erase(others, task);
    std::ranges::stable_sort(others, {}, [&](int other) {
      return Cost{problem.legs[problem.at(task, other)]} + problem.legs[problem.at(other, task)];
    });
    others.resize(std::min<std::size_t>(others.size(), kNeighbours));
    TaskSet& near = neighbours_.emplace_back();
    for (const int other : others) near |= only(other);
  }
}

bool Pricer::run(const Duals& duals, bool thorough) {
  std::vector<Label> ends;
  for (int task = 0; task < problem_.tasks; ++task) {
    const Price home = problem_.legs[problem_.at(task, problem_.tasks)];
    if (home != kNoPrice) ends.push_back({problem_.weights[task], home, task, only(task), -1});
  }
  thorough_ = thorough;
  return extend(ends, duals);
}

bool Pricer::run_through(int task, const std::vector<Label>& all, const Duals& duals) {
  std::vector<Label> ends = all;
  std::erase_if(ends, [&](const Label& label) { return label.task != task; });
  thorough_ = true;
  return extend(ends, duals);
}

bool Pricer::extend(const std::vector<Label>& ends, const Duals& duals) {
  const int tasks = problem_.tasks;
  labels_.clear();
  least_.assign(static_cast<std::size_t>(tasks) * kMemories, kImpossible);
  std::priority_queue<Label, std::vector<Label>, std::greater<>> queue;
  const std::int64_t most = std::min(kMostLabels, tried_ + kMostLabelsInRun);
  const auto offer = [&](const Label& label) {
    if (label.load > problem_.capacity || label.price >= least_[slot(label)]) return;
    queue.push(label);
    ++tried_;
  };
  std::ranges::for_each(ends, offer);
  while (!queue.empty() && tried_ < most) {
    const Label label = queue.top();
    queue.pop();
    if (label.price >= least_[slot(label)]) continue;
    keep(label);
    for (const int before : Members{first_tasks(tasks) & ~label.memory}) {
      offer({label.load + problem_.weights[before], price_from(before, label, duals), before,
             (label.memory & neighbours_[before]) | only(before),
             static_cast<int>(labels_.size()) - 1});
    }
  }
  return queue.empty();
}

std::vector<Pricer::Priced> Pricer::best_routes(const Duals& duals) const {
  std::vector<Priced> best(problem_.tasks);
  for (const Label& label : labels_) {
    const std::int64_t price = price_from(problem_.tasks, label, duals);
    Priced& own = best[label.task];
    if (price >= own.reduced_cost) continue;
    own = {price, {static_cast<std::uint8_t>(label.task)}};
    for (int next = label.next; next >= 0; next = labels_[next].next) {
      own.route.push_back(labels_[next].task);
    }
  }
  return best;
}

std::int64_t Pricer::price_from(int before, const Label& label, const Duals& duals) const {
  const int leg = problem_.at(before, label.task);
  if (problem_.legs[leg] == kNoPrice) return kImpossible;
  return problem_.legs[leg] - duals.discounts[leg] - duals.tasks[label.task] + label.price;
}

int Pricer::slot(const Label& label) const {
  int bits = 0;
  for (const int other : Members{thorough_ ? neighbours_[label.task] : 0}) {
    bits = 2 * bits + (has(label.memory, other) ? 1 : 0);
  }
  return label.task * kMemories + bits;
}

void Pricer::keep(const Label& label) {
  labels_.push_back(label);
  const int own = slot(label);
  const int end = thorough_ ? (label.task + 1) * kMemories : own + 1;
  for (int more = own; more < end; more = (more + 1) | own) {
    least_[more] = std::min(least_[more], label.price);
  }
}

}  // namespace waypost::exact
