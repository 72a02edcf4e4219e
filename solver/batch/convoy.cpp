#include "solver/batch/convoy.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "solver/batch/fiber.hpp"

namespace waypost::search {
namespace {

/// The thread works on one convoy while the device works on the other.
constexpr int kConvoysOnThread = 2;
/// A timed search proposes at least this many moves in a round.
constexpr int kNarrowest = 4;

class Convoy;
thread_local Convoy* current = nullptr;  ///< The one whose fiber is running.

class Convoy {
 public:
  Convoy(const Convoys& all, int seats, const std::function<void()>& body)
      : all_(all), launcher_(all.make_launcher()) {
    for (int seat = 0; seat < seats; ++seat) fibers_.emplace_back(std::cref(body));
  }

  /// Lets each search go on until it needs rounds, and starts those. False once all have ended.
  bool advance() {
    if (!waiting_.empty() && !failure_) attempt([&] { launcher_->finish(); });
    waiting_.clear();
    current = this;
    for (Fiber& fiber : fibers_) {
      running_ = &fiber;
      if (!fiber.done()) fiber.resume();
    }
    current = nullptr;
    failure_ = nullptr;
    if (!waiting_.empty()) attempt([&] { launcher_->start(waiting_); });
    return !waiting_.empty();
  }

  /// For the fiber that is running. Throws what the launcher threw.
  void wait_for_launch(Request& request) {
    waiting_.push_back(&request);
    running_->suspend();
    if (failure_) std::rethrow_exception(failure_);
  }

  void rethrow() const {
    for (const Fiber& fiber : fibers_) {
      if (fiber.error()) std::rethrow_exception(fiber.error());
    }
  }

  int width() const { return std::max(kNarrowest, launcher_->width() / all_.on_device); }
  int searches_on_thread() const { return all_.seats; }

 private:
  template <class Call>
  void attempt(const Call& call) {
    try {
      call();
    } catch (...) {
      failure_ = std::current_exception();
    }
  }

  const Convoys& all_;
  std::unique_ptr<Launcher> launcher_;
  std::deque<Fiber> fibers_;
  Fiber* running_ = nullptr;
  std::vector<Request*> waiting_;
  std::exception_ptr failure_;
};

class SharedBackend final : public Backend {
 public:
  SharedBackend(Convoy& convoy, const Tables& tables, Backend& cpu)
      : convoy_(convoy), cpu_(cpu), request_{.tables = &tables} {}

  void run(Arena& arena, const Rounds& rounds) override {
    request_.arena = &arena;
    request_.rounds = &rounds;
    const auto behind = [&](const IndividualState& one) { return one.round < rounds.count; };
    while (std::ranges::any_of(arena.individuals, behind) && !rounds.cutoff.reached()) {
      convoy_.wait_for_launch(request_);
    }
  }

  void sum_legs(const RouteBatch& routes, std::int64_t* sums) override {
    cpu_.sum_legs(routes, sums);
  }

  int width() const override { return convoy_.width(); }

 private:
  Convoy& convoy_;
  Backend& cpu_;
  Request request_;
};

}  // namespace

void run_in_convoys(const Convoys& convoys, const std::function<void()>& body) {
  std::deque<Convoy> own;
  try {
    for (int index = 0; index < kConvoysOnThread; ++index) {
      own.emplace_back(convoys, (convoys.seats + index) / kConvoysOnThread, body);
    }
  } catch (const std::exception&) {
    return body();
  }
  for (bool more = true; std::exchange(more, false);) {
    for (Convoy& convoy : own) more |= convoy.advance();
  }
  for (const Convoy& convoy : own) convoy.rethrow();
}

std::unique_ptr<Backend> join_convoy(const Tables& tables, Backend& cpu) {
  return current == nullptr ? nullptr : std::make_unique<SharedBackend>(*current, tables, cpu);
}

int searches_on_thread() { return current == nullptr ? 1 : current->searches_on_thread(); }

}  // namespace waypost::search
