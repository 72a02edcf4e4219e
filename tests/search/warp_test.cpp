// The moves of the fast tiers, made by an emulated warp in a workspace full of noise.
#include <gtest/gtest.h>

#include "tests/search/emulated_warp.hpp"
// It needs the emulation.
#include "gpu/search/warp.cuh"
#include "solver/search/backend/bind.hpp"
#include "solver/search/backend/host_memory.hpp"
#include "solver/search/move/commit.hpp"
#include "solver/search/move/evaluators.hpp"
#include "solver/search/move/propose.hpp"
#include "tests/search/trials.hpp"

namespace waypost::search {
namespace {

class EmulatedBackend final : public Backend {
 public:
  explicit EmulatedBackend(const Tables& tables) : tables_(tables) {}

  void run(Arena& arena, const Rounds& rounds) override {
    with_evaluator<gpu::WarpTeam>(tables_, [&]<class Evaluator>(std::type_identity<Evaluator>) {
      if constexpr (!Evaluator::kGeneral) run_as<Evaluator>(arena, rounds);
    });
  }

  void sum_legs(const RouteBatch& /*routes*/, std::int64_t* /*sums*/) override { ADD_FAILURE(); }
  int width() const override { return 1; }

 private:
  template <class Evaluator>
  void run_as(Arena& arena, const Rounds& rounds) {
    std::vector<Scratch> blocks;
    HostMemory memory{blocks};
    SearchState state{.problem = tables_.problem(), .tables = tables_.view()};
    bind(state, arena, rounds, sizeof(typename Evaluator::Space::VisitType), memory);
    std::vector<std::byte> workspace(workspace_bytes<Evaluator>(state));
    Random noise(1);
    for (int round = 0; round < rounds.count; ++round) {
      for (int proposal = 0; proposal < rounds.proposals; ++proposal) {
        std::ranges::generate(workspace, [&] { return static_cast<std::byte>(noise.next()); });
        gpu::EmulatedWarp::run(
            [&] { propose<gpu::WarpTeam, Evaluator>(state, 0, proposal, workspace.data()); });
      }
      Committer(state, 0).run<Evaluator>(ThreadCrew{});
    }
  }

  const Tables& tables_;
};

TEST(EmulatedWarp, MakesTheMovesOfOneThread) {
  std::vector<Problem> problems = one_for_each_evaluator();
  problems.push_back(generate({ProblemKind::atsp, 70, 1}));
  problems.push_back(generate({ProblemKind::fleet, 70, 1}));
  problems.push_back(generate({ProblemKind::cvrp, 3200, 1}));
  int compared = 0;
  for (const Problem& problem : problems) {
    const CompactProblem compact(problem);
    const Campaign campaign(compact, kFirstPlan, {});
    if (campaign.tables().tier() == Tier::general) continue;
    ++compared;
    const Trial trial{.rounds = 12, .proposals = 3};
    EmulatedBackend emulated(campaign.tables());
    const std::vector<int> plan = after(trial, campaign, emulated);
    EXPECT_NE(plan, campaign.best().nodes) << problem.name;
    EXPECT_EQ(plan, after(trial, campaign, *make_cpu_backend(campaign.tables(), 1)))
        << problem.name;
  }
  EXPECT_EQ(compared, 9);
}

}  // namespace
}  // namespace waypost::search
