#include "apps/server/dispatcher.hpp"

#include <algorithm>
#include <sstream>

#include "apps/server/request_options.hpp"
#include "instances/read.hpp"
#include "solver/model/validate.hpp"
#include "waypost/parallel.hpp"

namespace waypost::server {
namespace {

using app::Clock;

constexpr int kReadingWorkers = 2;
constexpr int kRoutedWorkers = 16;
constexpr int kQuickTasks = 30;
constexpr int kNormalTasks = 300;
constexpr double kNormalSeconds = 5;
constexpr double kSecondsPerByte = 1e-8;
constexpr double kSecondsPerTask = 0.005;

/// Ends a run with this response.
struct Refusal {
  Response response;
};

/// Ends the run with the error, if `step` throws one.
void guarded(Run& run, State on_error, const std::function<void()>& step) {
  try {
    step();
  } catch (const Refusal& refusal) {
    run.publish({on_error, 0, refusal.response});
  } catch (const std::exception& error) {
    const int status = code_of(error) == ErrorCode::input ? 400 : 500;
    run.publish({on_error, 0, {status, share(format_error(error))}});
  }
}

Status never_started() {
  return {State::cancelled, 0, try_later("the solve was stopped before it began", 503)};
}

Response queue_is_full() { return try_later("too many requests of this size are waiting"); }

void require_at_most(std::int64_t count, int limit, const std::string& things) {
  if (count <= limit) return;
  throw Refusal{refusal(413, ErrorCode::too_large,
                        "Too many " + things + " (" + std::to_string(count) +
                            ") in query, maximum is set to " + std::to_string(limit))};
}

/// A guess, good enough to order a queue.
double weight_of(const Run::Work& work) {
  const double limit = work.order.time_limit.value_or(0);
  const std::optional<double> effort = work.order.options.effort;
  return effort ? std::min(limit, *effort * kSecondsPerTask * work.problem.tasks.size()) : limit;
}

Response respond(const Run::Work& work, Report report) {
  report.warnings.insert(report.warnings.begin(), work.warnings.begin(), work.warnings.end());
  std::ostringstream out;
  write_report(work.problem, report, out);
  return {200, share(std::move(out).str())};
}

/// Publishes the best plan when it has changed, in at most a twentieth of the search's time.
class PlanPublisher {
 public:
  explicit PlanPublisher(Run& run) : run_(run) {}

  void operator()(const Progress& progress) {
    constexpr std::chrono::milliseconds kShortestPause(100);
    run_.set_progress(progress.done);
    const Clock::time_point start = Clock::now();
    const std::tuple figures(progress.cost, progress.routes, progress.unassigned);
    if (start < next_ || figures == shown_) return;
    shown_ = figures;

    const Run::Work& work = *run_.work;
    const Plan plan = progress.plan();
    if (!check(work.problem, plan).feasible()) return;
    Report report;
    report.solution.moves = progress.moves;
    report.solution.method = "unfinished";
    report.schedule = make_schedule(work.problem, plan);
    run_.publish({State::running, progress.done, respond(work, std::move(report))});
    next_ = start + std::max<Clock::duration>(kShortestPause, 20 * (Clock::now() - start));
  }

 private:
  Run& run_;
  Clock::time_point next_;
  std::optional<std::tuple<double, int, int>> shown_;
};

}  // namespace

Dispatcher::Dispatcher(const Settings& settings)
    : settings_(settings),
      reading_(kReadingWorkers, settings.max_queue),
      quick_(std::max(2, thread_count(settings.defaults.options.threads)), settings.max_queue),
      routed_(kRoutedWorkers, settings.max_queue),
      normal_(settings.workers, settings.max_queue),
      lengthy_(settings.workers, settings.max_queue) {}

void Dispatcher::submit(const std::shared_ptr<Run>& run) {
  const std::int64_t bytes = std::ssize(run->work->body);
  Lane& lane = bytes <= kSmallBody ? quick_ : reading_;
  const auto step = [this, &lane](const std::shared_ptr<Run>& next) {
    guarded(*next, State::refused, [&] { read(next, lane); });
  };
  if (!lane.push(run, kSecondsPerByte * bytes, step)) {
    run->publish({State::refused, 0, queue_is_full()});
  }
}

void Dispatcher::cancel(Run& run) {
  run.stop.request_stop();
  for (Lane* lane : {&reading_, &quick_, &routed_, &normal_, &lengthy_}) {
    if (lane->remove(run)) run.publish(never_started());
  }
}

void Dispatcher::read(const std::shared_ptr<Run>& run, const Lane& present) {
  const Clock::time_point start = Clock::now();
  Run::Work& work = *run->work;
  ReadOptions options;
  options.json_only = true;
  ReadNotes notes;
  work.problem = parse_problem(std::exchange(work.body, {}), options, &notes);
  work.warnings = std::move(notes.warnings);
  work.order = order_of(notes.options, settings_, work.warnings);
  if (run->kind == Run::Kind::health) {
    work.order.geometry = work.order.plan_mode = false;
  } else {
    require_at_most(std::ssize(work.problem.tasks), settings_.max_tasks, "locations");
    require_at_most(std::ssize(work.problem.vehicles), settings_.max_vehicles, "vehicles");
  }
  work.reading_time = Clock::now() - start;

  Lane& lane = lane_of(work);
  const auto step = [this, &lane](const std::shared_ptr<Run>& next) {
    guarded(*next, State::failed, [&] { solve(*next, lane); });
  };
  if (&lane == &present) return step(run);
  if (!lane.push(run, weight_of(work), step)) throw Refusal{queue_is_full()};
  run->mark_queued();
  if (run->stop.stop_requested()) cancel(*run);  // That came while it was in no lane.
}

Lane& Dispatcher::lane_of(const Run::Work& work) {
  const app::Order& order = work.order;
  const bool stops_by_itself = order.options.effort.has_value();
  const std::size_t tasks = work.problem.tasks.size();
  if (stops_by_itself && tasks <= kQuickTasks) {
    return order.geometry || lacks_matrices(work.problem) ? routed_ : quick_;
  }
  const bool brief = order.time_limit <= kNormalSeconds;
  return brief || (stops_by_itself && tasks <= kNormalTasks) ? normal_ : lengthy_;
}

void Dispatcher::solve(Run& run, const Lane& lane) {
  const std::stop_callback on_closing(closing_.get_token(), [&] { run.stop.request_stop(); });
  if (run.stop.stop_requested()) return run.publish(never_started());
  if (run.kind == Run::Kind::blocking &&
      Clock::now() > app::after(run.arrived + run.work->reading_time, settings_.max_seconds)) {
    throw Refusal{try_later("the request waited too long for its turn")};
  }
  run.publish({State::running, 0, {}});

  Run::Work& work = *run.work;
  app::Order& order = work.order;
  order.started = Clock::now() - work.reading_time;
  order.options.stop = run.stop.get_token();
  if (run.kind == Run::Kind::asynchronous) order.options.on_progress = PlanPublisher(run);

  const bool is_larger = &lane == &normal_ || &lane == &lengthy_;
  const Claim running(larger_solves_, is_larger ? 1 : 0);
  const int all_threads = thread_count(settings_.defaults.options.threads);
  const int share = is_larger ? static_cast<int>(all_threads / larger_solves_) : 1;
  order.options.threads = std::clamp(share, 1, order.options.threads);

  Report report = answer(order, work.problem);
  if (!run.stop.stop_requested()) {
    return run.publish({State::done, 1, respond(work, std::move(report))});
  }
  report.warnings.emplace_back("the solve was stopped early; this is its best plan so far");
  run.publish({State::cancelled, run.status().progress, respond(work, std::move(report))});
}

}  // namespace waypost::server
