#include "solver/search/start/construct.hpp"

#include <algorithm>
#include <array>

#include "solver/rules/plan_score.hpp"
#include "solver/rules/replay.hpp"

namespace waypost::search {
namespace {

bool serves_alone(const ProblemView& problem, int type, std::span<const int> tasks) {
  if (replay_route(problem, type, tasks).feasible()) return true;
  if (!problem.has_reloads) return false;
  const DispatchType& extra = problem.dispatch_types[type];
  std::vector<int> stops{0};
  stops.insert(stops.end(), tasks.begin(), tasks.end());
  for (int place = 0; place < extra.reloads; ++place) {
    stops[0] = problem.reloads[extra.first_reload + place];
    if (replay_route(problem, type, stops).feasible()) return true;
  }
  return false;
}

/// What every plan loses on the alternatives that it does not choose, misfits aside.
std::int64_t loss_of_alternatives(const ProblemView& problem, const std::vector<int>& hopeless,
                                  const std::vector<int>& doubtful) {
  if (!problem.has_relations) return 0;
  std::vector<bool> misfit(problem.tasks);
  for (const auto* tasks : {&hopeless, &doubtful}) {
    for (const int task : *tasks) misfit[task] = true;
  }
  std::int64_t loss = 0;
  for (const RelationView& relation : problem.relations) {
    if (relation.kind != Relation::Kind::one_of) continue;
    std::int64_t heaviest = 0;
    for (int rank = 0; rank < relation.count; ++rank) {
      const int job = problem.members[relation.first + rank];
      if (misfit[job]) continue;
      const std::int64_t weight =
          task_weight(problem, job) * (problem.nodes[job].partner < 0 ? 1 : 2);
      loss += std::min(weight, heaviest);
      heaviest = std::max(weight, heaviest);
    }
  }
  return loss;
}

}  // namespace

void insert_unassigned(const Tables& tables, Engine& engine, Cost surcharge, const Cutoff& cutoff,
                       Individual& plan) {
  const ProblemView& problem = tables.problem();
  const MoveSettings settings{
      .surcharge = surcharge, .scan_length = 256, .empty_slots = kMaxEmptySlots};
  constexpr int kMostSweeps = 4;
  Arena arena;
  Random random(0);
  for (int sweep = 0; sweep < kMostSweeps; ++sweep) {
    std::vector<int> jobs = plan.unassigned_jobs(problem);
    std::ranges::stable_sort(jobs, std::greater{},
                             [&](int job) { return task_weight(problem, job); });
    const std::size_t before = plan.nodes.size();
    // Between batches the routes are laid out anew, with more room and more unused vehicles.
    for (auto next = jobs.begin(); next != jobs.end() && !cutoff.reached();) {
      const int batch = static_cast<int>(
          std::min(jobs.end() - next,
                   16 + std::max<std::ptrdiff_t>(std::ssize(plan.nodes), next - jobs.begin()) / 8));
      arena.pack(tables, {&plan, 1},
                 {.mode = Mode::build,
                  .scan_length = settings.scan_length,
                  .growth = 16 + batch / 16,
                  .parked = {}},
                 Random(random.next()));
      arena.build_order.assign(next, next + batch);
      Rounds rounds{.count = batch, .settings = settings, .cutoff = cutoff};
      rounds.settings.key = random.next();
      engine.run(arena, rounds);
      arena.unpack({&plan, 1});
      next += batch;
    }
    if (plan.nodes.size() == before) break;
  }
}

Misfits find_misfits(const ProblemView& problem, const Individual& plan) {
  Misfits misfits;
  std::vector<int> doubtful;
  for (const int job : plan.unassigned_jobs(problem)) {
    const std::array tasks{job, problem.nodes[job].partner};
    const int length = tasks[1] < 0 ? 1 : 2;
    const auto task_at = [&](int at) { return tasks[at]; };
    bool carried = false;
    bool served = false;
    for (int type = 0; type < problem.types.size && !served; ++type) {
      carried |= may_serve(problem, type, job) && length <= problem.types[type].max_tasks &&
                 loads_fit(problem, problem.types[type], length, task_at);
      served = serves_alone(problem, type, std::span(tasks).first(length));
    }
    for (int at = 0; at < length && !served; ++at) {
      (carried ? doubtful : misfits.all).push_back(tasks[at]);
      misfits.loss += task_weight(problem, tasks[at]);
    }
  }
  misfits.loss += loss_of_alternatives(problem, misfits.all, doubtful);
  misfits.hopeless = static_cast<int>(misfits.all.size());
  misfits.all.insert(misfits.all.end(), doubtful.begin(), doubtful.end());
  return misfits;
}

}  // namespace waypost::search
