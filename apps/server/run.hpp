// One request's problem on its way through the server.
#pragma once

#include <mutex>
#include <stop_token>

#include "apps/server/claim.hpp"
#include "apps/server/message.hpp"
#include "apps/support/pipeline.hpp"

namespace waypost::server {

enum class State { reading, refused, queued, running, done, cancelled, failed };

struct Status {
  State state = State::reading;
  double progress = 0;
  Response result;  ///< The best plan so far, or the error. It has no body until there is one.

  bool is_final() const { return state == State::refused || state > State::running; }
};

/// `{"id":...,"status":...,"progress":...,"result":...}`, on one line.
std::string describe(const std::string& id, const Status& status);

class Run {
 public:
  enum class Kind { blocking, asynchronous, health };

  /// What the workers use, one at a time. It goes when the run ends.
  struct Work {
    std::string body;
    Problem problem;
    app::Order order;
    std::vector<std::string> warnings;
    app::Clock::duration reading_time{};
  };

  /// Sees the status, and returns whether it wants to see more. It may see one status twice.
  using Watcher = std::function<bool(const Status&)>;

  Run(Kind kind, std::string client, std::string body, Claim claim);

  Status status() const;
  void watch(Watcher watcher);
  void publish(Status status);
  /// Its result no longer counts as held, though a worker may have the run for a moment more.
  void forget();
  /// Does nothing if a worker has taken the run further already.
  void mark_queued();
  void set_progress(double progress);

  const Kind kind;
  const std::string client;
  const app::Clock::time_point arrived = app::Clock::now();
  std::stop_source stop;
  std::unique_ptr<Work> work = std::make_unique<Work>();

 private:
  void notify();

  mutable std::mutex mutex_;
  Status status_;
  std::vector<Watcher> watchers_;
  Claim claim_;
  bool is_kept_ = kind == Kind::asynchronous;
};

}  // namespace waypost::server
