#include "solver/search/start/sweep.hpp"

#include <algorithm>
#include <span>

#include "solver/rules/plan_score.hpp"

namespace waypost::search {
namespace {

class Sweep {
 public:
  Sweep(const ProblemView& problem, const Cutoff& cutoff) : problem_(problem), cutoff_(cutoff) {
    for (int task = 0; task < problem.tasks; ++task) {
      if (problem.nodes[task].kind != TaskKind::delivery) jobs_.push_back(task);
    }
  }

  std::vector<TypedRoute> run() {
    std::vector<TypedRoute> routes;
    for (int type = 0; type < problem_.types.size; ++type) {
      const std::int64_t count = problem_.types[type].count;
      // A job that an empty vehicle refuses goes to the back of the line, up to the type's share.
      std::int64_t refusals = kReach + count * problem_.tasks / problem_.vehicles;
      for (std::int64_t unused = count; unused > 0 && refusals > 0;) {
        if (next_ == jobs_.size() || cutoff_.reached()) return routes;
        TypedRoute route{type, fill(type)};
        if (route.nodes.empty()) {
          jobs_.push_back(jobs_[next_++]);
          --refusals;
        } else {
          routes.push_back(std::move(route));
          --unused;
        }
      }
    }
    return routes;
  }

 private:
  /// Appends runs of jobs, which double while they fit and halve when they do not. Jobs that are
  /// passed over stay in line for the next vehicle.
  std::vector<int> fill(int type) {
    const std::size_t patience = problem_.has_times ? kReach : 4;
    std::vector<int> nodes;
    if (problem_.has_times && sorted_ < next_ + kReach / 2) put_urgent_first();
    std::vector<int> passed;
    std::size_t end = next_;
    for (std::size_t run = 1; end < jobs_.size() && passed.size() < patience;) {
      run = std::min(run, jobs_.size() - end);
      if (append(type, std::span(jobs_).subspan(end, run), nodes)) {
        end += run;
        run *= 2;
      } else if (run > 1) {
        run /= 2;
      } else if (nodes.empty()) {
        break;
      } else {
        passed.push_back(jobs_[end++]);
      }
      if (nodes.size() > kLongRoute && cutoff_.reached()) break;
    }
    next_ = end - passed.size();
    std::ranges::copy(passed, jobs_.data() + next_);
    return nodes;
  }

  void put_urgent_first() {
    sorted_ = std::min(next_ + kReach, jobs_.size());
    std::ranges::stable_sort(std::span(jobs_).first(sorted_).subspan(next_), {},
                             [&](int job) { return problem_.nodes[job].windows.hull.close; });
  }

  bool append(int type, std::span<const int> jobs, std::vector<int>& nodes) const {
    const std::size_t length = nodes.size();
    for (const int job : jobs) {
      nodes.push_back(job);
      if (const int delivery = problem_.nodes[job].partner; delivery >= 0)
        nodes.push_back(delivery);
    }
    const bool fits = replay_route(problem_, type, nodes).feasible();
    if (!fits) nodes.resize(length);
    return fits;
  }

  static constexpr int kReach = 64;
  static constexpr std::size_t kLongRoute = 32;

  const ProblemView& problem_;
  const Cutoff& cutoff_;
  std::vector<int> jobs_;   ///< A shipment stands here as its pickup.
  std::size_t sorted_ = 0;  ///< Where put_urgent_first() has reached.
  std::size_t next_ = 0;    ///< The jobs before it are dealt with.
};

}  // namespace

std::vector<TypedRoute> sweep_plan(const ProblemView& problem, const Cutoff& cutoff) {
  return Sweep(problem, cutoff).run();
}

}  // namespace waypost::search
