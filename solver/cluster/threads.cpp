#include "solver/cluster/threads.hpp"

#include <condition_variable>
#include <mutex>

#include "waypost/parallel.hpp"

namespace waypost {
namespace {

/// Where the threads' messages meet.
class Table {
 public:
  explicit Table(int ranks) : arriving_(ranks) {}

  int size() const { return static_cast<int>(arriving_.size()); }
  std::stop_source& stop() { return stop_; }

  std::vector<std::string> exchange(int rank, const std::string& message) {
    std::unique_lock lock(mutex_);
    arriving_[rank] = message;
    const std::int64_t meeting = arrivals_++ / size();
    if (arrivals_ % size() == 0) {
      complete_ = arriving_;
      changed_.notify_all();
    }
    changed_.wait(lock, [&] { return failure_ || arrivals_ / size() > meeting; });
    if (failure_) throw std::runtime_error("another rank has failed");
    return complete_;
  }

  /// Only the first failure is kept.
  void abandon(std::exception_ptr failure) {
    const std::lock_guard lock(mutex_);
    if (!failure_) failure_ = std::move(failure);
    stop_.request_stop();
    changed_.notify_all();
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::string> arriving_;
  std::vector<std::string> complete_;
  std::int64_t arrivals_ = 0;
  std::exception_ptr failure_;
  std::stop_source stop_;
};

class ThreadRank final : public Cluster {
 public:
  ThreadRank(Table& table, int rank) : table_(table), rank_(rank) {}

  int rank() const override { return rank_; }
  int size() const override { return table_.size(); }
  std::vector<std::string> exchange(const std::string& message) override {
    return table_.exchange(rank_, message);
  }
  void finish() override {}

 private:
  Table& table_;
  int rank_;
};

}  // namespace

Solution solve_on_threads(int ranks, const Problem& problem, const SolveOptions& options,
                          const RankSolver& solver) {
  Table table(ranks);
  const std::stop_callback forward(options.stop, [&] { table.stop().request_stop(); });
  Solution solution;
  on_threads(ranks, [&](int rank) {
    try {
      SolveOptions own = options;
      own.threads = std::max(1, thread_count(options.threads) / ranks);
      own.stop = table.stop().get_token();
      if (rank > 0) own.on_progress = nullptr;
      ThreadRank cluster(table, rank);
      Meetings meetings(cluster, problem, own, std::nullopt, nullptr);
      Solution all = meetings.conclude(solver(meetings, problem, own));
      if (rank == 0) solution = std::move(all);
    } catch (...) {
      table.abandon(std::current_exception());
    }
  });
  table.rethrow();
  return solution;
}

}  // namespace waypost
