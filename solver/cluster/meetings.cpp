#include "solver/cluster/meetings.hpp"

#include <algorithm>
#include <climits>

#include "solver/search/budget.hpp"

namespace waypost {
namespace {

constexpr int kFinished = INT_MAX;
constexpr double kFewestMeetings = 20;
constexpr double kMostMeetings = 1e6;
constexpr double kMostSecondsApart = 5;

std::size_t digest_of(const Problem& problem, std::size_t digest) {
  digest += static_cast<std::size_t>(problem.objective) + 2 * problem.units.scale;
  for (const Profile& profile : problem.profiles) {
    for (const Matrix* matrix : {&profile.durations, &profile.distances, &profile.costs}) {
      if (matrix->cells() == nullptr) continue;
      const std::size_t bytes = sizeof(std::uint32_t) * matrix->size() * matrix->size();
      const std::string_view cells(reinterpret_cast<const char*>(matrix->cells()), bytes);
      digest = 31 * digest + std::hash<std::string_view>{}(cells);
    }
  }
  return digest;
}

}  // namespace

struct Meetings::Word {
  struct Status {
    int stage = 0;  ///< The calls of gather() so far, or kFinished.
    bool optimal = false;
    std::int64_t moves = 0;
    std::optional<double> lower_bound;
  };

  Status status;
  Plan plan;
};

Meetings::Meetings(Cluster& cluster, const Problem& problem, const SolveOptions& options,
                   std::optional<std::size_t> fingerprint,
                   std::function<void(const Plan&)> on_better)
    : cluster_(cluster), on_better_(std::move(on_better)), best_(problem, 1) {
  const bool timed = options.deadline && !options.iterations;
  const double seconds =
      timed ? search::seconds_between(search::Timer::now(), *options.deadline) : 0;
  if (fingerprint) require_same_input(cluster, digest_of(problem, *fingerprint));
  const double wanted = std::clamp(seconds / kMostSecondsApart, kFewestMeetings, kMostMeetings);
  planned_ = std::stoi(cluster.exchange(std::to_string(static_cast<int>(wanted))).front());
}

std::vector<Meetings::Word> Meetings::meet(const Word& own) {
  MessageWriter writer;
  writer.put(own.status);
  for (const Route& route : own.plan.routes) {
    writer.put(route.vehicle);
    writer.put_list(route.tasks);
    writer.put_list(route.reloads);
  }

  const std::vector<Plan> before = best_.plans();
  std::vector<Word> words;
  for (const std::string& message : cluster_.exchange(writer.bytes())) {
    MessageReader reader(message);
    Word word{reader.take<Word::Status>(), {}};
    while (!reader.at_end()) {
      word.plan.routes.push_back({reader.take<int>(), reader.take_list<std::vector<int>>(),
                                  reader.take_list<std::vector<ReloadStop>>()});
    }
    // Only rank 0 answers, so the others spare themselves checking every plan.
    if (rank() == 0 || std::ssize(words) == rank()) best_.offer(word.plan);
    words.push_back(std::move(word));
  }
  if (on_better_ && best_.plans() != before) on_better_(best_.plans().front());
  return words;
}

std::vector<Meetings::Word> Meetings::wait_for_all(const Word& own) {
  const auto behind = [&](const Word& word) { return word.status.stage < own.status.stage; };
  std::vector<Word> words = meet(own);
  while (std::ranges::any_of(words, behind)) words = meet(own);
  return words;
}

void Meetings::attend(double done, const Plan& best) {
  for (; due(done); ++held_) meet({{gathered_}, best});
}

std::vector<Plan> Meetings::gather(const Plan& own) {
  std::vector<Plan> plans;
  for (Word& word : wait_for_all({{++gathered_}, own})) plans.push_back(std::move(word.plan));
  return plans;
}

SolveOptions Meetings::attended(SolveOptions options) {
  const auto start = search::Timer::now();
  const double seconds = options.deadline ? search::seconds_between(start, *options.deadline) : 0;
  options.on_progress = [=, this, also = options.on_progress](const Progress& progress) {
    // A proof may reach its deadline with next to none of its work done.
    const double spent = search::seconds_between(start, search::Timer::now());
    const double done = std::max(progress.done, seconds > 0 ? spent / seconds : 0);
    if (due(done)) attend(done, progress.plan());
    if (also) also(progress);
  };
  return options;
}

Solution Meetings::conclude(const Solution& own) {
  const std::vector<Word> words =
      wait_for_all({{kFinished, own.optimal, own.moves, own.lower_bound}, own.plan});
  Solution all = own;
  all.plan = best_.plans().front();
  all.moves = 0;
  for (const Word& word : words) {
    all.moves += word.status.moves;
    all.optimal &= word.status.optimal;
    all.lower_bound = std::min(all.lower_bound, word.status.lower_bound);  // None is the least.
  }
  if (all.optimal) all.lower_bound.reset();
  all.device_note += "; " + std::to_string(words.size()) + " ranks";
  return all;
}

}  // namespace waypost
