#include "instances/report/report.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <sstream>

#include "instances/report/json_stream.hpp"
#include "instances/report/rules_used.hpp"
#include "solver/check/route_rules.hpp"
#include "solver/explain/examine.hpp"
#include "solver/model/fetch_ahead.hpp"
#include "solver/model/validate.hpp"

namespace waypost {
namespace {

using Kind = VehicleStep::Kind;

constexpr double kExactIntegers = 9e15;

std::optional<std::int64_t> as_whole(double value) {
  if (!(std::abs(value) < kExactIntegers)) return std::nullopt;
  const auto whole = static_cast<std::int64_t>(value);
  return static_cast<double>(whole) == value ? std::optional(whole) : std::nullopt;
}

/// Keys come in VROOM's order, for clients that compare text.
class ReportWriter {
 public:
  ReportWriter(const Problem& problem, std::ostream& out)
      : problem_(problem), with_distances_(uses_distances(problem)), used_(problem), json_(out) {}

  void write(const Report& report) {
    json_.open('{');
    json_.key("code").number(0);
    summary(report);
    json_.list("unassigned", report.schedule.unassigned,
               [&](int task) { unassigned(task, reason_for(report, task)); });
    json_.list("routes", report.schedule.routes, [&](const ScheduledRoute& each) { route(each); });
    json_.key("optimal").boolean(report.solution.optimal);
    json_.key("method").text(report.solution.method);
    if (report.solution.lower_bound) {
      json_.key("lower_bound").raw(format_quantity(*report.solution.lower_bound));
    }
    if (!report.solution.repairs.empty()) {
      json_.list("repairs", report.solution.repairs, [&](const Repair& each) { repair(each); });
    }
    if (!report.warnings.empty()) {
      json_.list("warnings", report.warnings,
                 [&](const std::string& warning) { json_.text(warning); });
    }
    json_.close('}');
    json_.finish();
  }

 private:
  void quantity(std::string_view key, double value) {
    value /= problem_.units.scale;
    if (const std::optional<std::int64_t> whole = as_whole(value))
      return json_.key(key).number(*whole);
    json_.key(key).raw(format_quantity(value));
  }

  void amounts(std::string_view key, std::span<const std::int64_t> values) {
    if (!values.empty()) json_.list(key, values, [&](std::int64_t value) { json_.number(value); });
  }

  void description(const std::string& text) {
    if (!text.empty()) json_.key("description").text(text);
  }

  void location(const Location& where) {
    if (where.coordinates) {
      json_.list("location", std::array{where.coordinates->x, where.coordinates->y},
                 [&](double coordinate) {
                   const std::optional<std::int64_t> whole = as_whole(coordinate);
                   whole ? json_.number(*whole) : json_.number(coordinate);
                 });
    }
    if (problem_.places_given) json_.key("location_index").number(where.place);
  }

  void violations(const Breaches& breaches) {
    json_.key("violations").open('[');
    for (int bit = 0; breaches.causes >> bit != 0; ++bit) {
      const auto cause = static_cast<Cause>(bit);
      if (!breaches.has(cause)) continue;
      json_.open('{');
      if (cause == Cause::lead_time) quantity("duration", breaches.lead_time);
      if (cause == Cause::delay) quantity("duration", breaches.delay);
      json_.key("cause").word(name_of(cause));
      json_.close('}');
    }
    json_.close(']');
  }

  void sums(const Totals& totals) {
    amounts("delivery", totals.delivery);
    amounts("amount", totals.delivery);
    amounts("pickup", totals.pickup);
    quantity("setup", totals.setup);
    quantity("service", totals.service);
    quantity("duration", totals.duration);
    quantity("waiting_time", totals.waiting_time);
    json_.key("priority").number(totals.priority);
    if (with_distances_) quantity("distance", totals.distance);
    if (used_.soft_windows) quantity("lateness", totals.lateness);
    if (used_.timed) {
      quantity("span", totals.span);
      quantity("overtime", totals.overtime);
      quantity("time_cost", totals.time_cost);
    }
    if (used_.reloads) json_.key("reloads").number(totals.reloads);
    if (used_.moves) {
      json_.key("moved").number(totals.moved);
      quantity("move_cost", totals.move_cost);
    }
  }

  void summary(const Report& report) {
    const Schedule& schedule = report.schedule;
    json_.key("summary").open('{');
    quantity("cost", schedule.totals.cost);
    json_.key("routes").number(schedule.routes.size());
    json_.key("unassigned").number(schedule.unassigned.size());
    sums(schedule.totals);
    if (used_.prizes) quantity("lost_prizes", schedule.lost_prizes);
    if (used_.balance) quantity("balance_cost", schedule.balance_cost);
    violations(schedule.totals.breaches);
    json_.key("computing_times").open('{');
    json_.key("loading").number(report.times.loading.count());
    json_.key("solving").number(report.times.solving.count());
    json_.key("routing").number(report.times.routing.count());
    json_.close('}');
    json_.key("device").word(report.solution.device == Device::gpu ? "gpu" : "cpu");
    json_.key("device_note").text(report.solution.device_note);
    json_.key("moves").number(report.solution.moves);
    json_.key("search_seconds").raw(format_quantity(report.solution.search_seconds));
    json_.close('}');
  }

  /// Nothing for -1.
  void vehicle_id(std::string_view key, int vehicle) {
    if (vehicle >= 0 && vehicle < problem_.vehicles.size())
      json_.key(key).number(problem_.vehicles[vehicle].id);
  }

  void task_id(int index) {
    json_.key("id").number(problem_.tasks[index].id);
    json_.key("type").word(replay::name_of(problem_.tasks[index].kind));
  }

  void change(const Change& change) {
    json_.open('{');
    json_.key("kind").word(name_of(change.kind));
    vehicle_id("vehicle", change.vehicle);
    if (change.task >= 0) task_id(change.task);
    if (change.index >= 0) json_.key("index").number(change.index);
    for (const auto& [key, value] : {std::pair{"from", change.from}, {"to", change.to}}) {
      if (value && change.is_scaled()) quantity(key, *value);
      if (value && !change.is_scaled()) json_.key(key).number(*value);
    }
    json_.key("text").text(change.text);
    json_.close('}');
  }

  void reason(const Reason& reason) {
    json_.key("reason").open('{');
    json_.key("code").word(name_of(reason.code));
    json_.key("text").text(reason.text);
    json_.key("proven").boolean(reason.proven);
    vehicle_id("vehicle", reason.vehicle);
    json_.list("changes", reason.changes, [&](const Change& each) { change(each); });
    json_.close('}');
  }

  void repair(const Repair& repair) {
    json_.open('{');
    task_id(repair.task);
    vehicle_id("vehicle", repair.vehicle);
    if (repair.new_vehicle < 0) json_.key("new_vehicle").raw("null");
    vehicle_id("new_vehicle", repair.new_vehicle);
    json_.key("text").text(repair.text);
    json_.close('}');
  }

  void unassigned(int index, const Reason* why) {
    const Task& task = problem_.tasks[index];
    json_.open('{');
    json_.key("id").number(task.id);
    location(task.location);
    json_.key("type").word(replay::name_of(task.kind));
    description(task.description);
    if (why != nullptr) reason(*why);
    json_.close('}');
  }

  void route(const ScheduledRoute& route) {
    const Vehicle& vehicle = problem_.vehicles[route.vehicle];
    json_.open('{');
    json_.key("vehicle").number(vehicle.id);
    quantity("cost", route.totals.cost);
    description(vehicle.description);
    sums(route.totals);
    const std::int64_t* load = route.loads.data();
    json_.list("steps", route.steps, [&](const ScheduledStep& each) {
      fetch_ahead(problem_, &each - route.steps.data(), std::ssize(route.steps), [&](int at) {
        return route.steps[at].kind == Kind::task ? route.steps[at].index : -1;
      });
      step(route, each, {load, load + problem_.dimensions});
      load += problem_.dimensions;
    });
    violations(route.totals.breaches);
    if (!route.geometry.empty()) json_.key("geometry").text(route.geometry);
    json_.close('}');
  }

  void identify(const ScheduledRoute& route, const ScheduledStep& step) {
    if (step.kind == Kind::task) {
      const Task& task = problem_.tasks[step.index];
      json_.key("type").word(replay::name_of(task.kind));
      description(task.description);
      location(task.location);
      json_.key("id").number(task.id);
    } else if (step.kind == Kind::pause) {
      const Break& pause = problem_.vehicles[route.vehicle].breaks[step.index];
      json_.key("type").word("break");
      description(pause.description);
      json_.key("id").number(pause.id);
    } else if (step.kind == Kind::rest) {
      const Rest rest = problem_.vehicles[route.vehicle].rest.value_or(Rest{});
      json_.key("type").word("break");
      description(rest.description);
      json_.key("id").number(rest.id);
    } else if (step.kind == Kind::reload) {
      const Reload& reload = problem_.vehicles[route.vehicle].reloads[step.index];
      json_.key("type").word("reload");
      description(reload.description);
      location(reload.location);
      json_.key("id").number(reload.id);
    } else {
      const Location& depot = step.kind == Kind::start ? route.start : route.end;
      json_.key("type").word(step.kind == Kind::start ? "start" : "end");
      location(depot);
      if (problem_.first_node) json_.key("id").number(depot.place + *problem_.first_node);
    }
  }

  void step(const ScheduledRoute& route, const ScheduledStep& step,
            std::span<const std::int64_t> load) {
    json_.open('{');
    identify(route, step);
    quantity("setup", step.setup);
    quantity("service", step.service);
    quantity("waiting_time", step.waiting_time);
    if (step.kind == Kind::task) json_.key("job").number(problem_.tasks[step.index].id);
    amounts("load", load);
    quantity("arrival", step.arrival);
    quantity("duration", step.duration);
    violations(step.breaches);
    if (with_distances_) quantity("distance", step.distance);
    if (used_.soft_windows && step.kind == Kind::task) quantity("lateness", step.lateness);
    if (step.ride_time) quantity("ride_time", *step.ride_time);
    json_.close('}');
  }

  const Problem& problem_;
  bool with_distances_;
  RulesUsed used_;
  JsonStream json_;
};

std::string error_line(ErrorCode code, std::string_view message, std::string_view detail) {
  std::ostringstream out;
  JsonStream json(out);
  json.open('{');
  json.key("code").number(static_cast<int>(code));
  json.key("error").text(message);
  if (!detail.empty()) json.key("detail").text(detail);
  json.close('}');
  json.finish();
  return out.str();
}

}  // namespace

void record(std::vector<Milestone>& history, const Milestone& milestone) {
  constexpr std::size_t kMostMilestones = 1000;
  if (history.size() >= kMostMilestones) {
    std::erase_if(history, [&](const Milestone& old) { return (&old - history.data()) % 2 == 1; });
  }
  history.push_back(milestone);
}

void add_reasons(const Problem& problem, Report& report,
                 std::optional<std::chrono::steady_clock::time_point> deadline) {
  constexpr std::chrono::milliseconds kGrace{40};
  const Plan& plan = report.solution.plan;
  if (report.schedule.unassigned.empty() || !check(problem, plan).feasible()) return;
  if (deadline) *deadline += kGrace;
  find_reasons(problem, report, {deadline});
}

void find_reasons(const Problem& problem, Report& report, const ExplainOptions& options) {
  report.reasons = reasons::examine(problem, report.solution.plan, options);
  report.reasons_cut_short = report.reasons.size() < report.schedule.unassigned.size();
}

const Reason* reason_for(const Report& report, int task) {
  const auto found = std::ranges::lower_bound(report.reasons, task, {}, &Reason::task);
  if (found != report.reasons.end()) return found->task == task ? &*found : nullptr;
  return report.reasons_cut_short ? &reasons::unexamined() : nullptr;
}

Report report_of(const Problem& problem, const Plan& plan) {
  Report report;
  report.solution.plan = plan;
  report.solution.method = "given";
  report.schedule = make_lenient_schedule(problem, plan);
  for (Violation& violation : check(problem, plan).violations) {
    report.warnings.push_back(std::move(violation.message));
  }
  return report;
}

void write_report(const Problem& problem, const Report& report, std::ostream& out) {
  ReportWriter(problem, out).write(report);
}

void write_verdict(const Problem& problem, const CheckResult& result,
                   std::optional<double> stated_cost, std::ostream& out) {
  JsonStream json(out);
  json.open('{');
  json.key("feasible").boolean(result.feasible());
  json.key("cost").raw(format_quantity(result.cost));
  if (stated_cost) json.key("stated_cost").raw(format_quantity(*stated_cost));
  const RulesUsed used(problem);
  if (used.prizes) json.key("lost_prizes").raw(format_quantity(result.lost_prizes));
  if (used.balance) json.key("balance_cost").raw(format_quantity(result.balance_cost));
  json.key("routes").number(result.routes);
  json.key("assigned").number(result.assigned);
  json.key("unassigned").number(problem.tasks.size() - result.assigned);
  json.key("priority").number(result.priority);
  json.key("violations").open('[');
  for (const Violation& violation : result.violations) {
    json.open('{');
    json.key("cause").word(name_of(violation.cause));
    if (violation.vehicle >= 0) json.key("vehicle").number(problem.vehicles[violation.vehicle].id);
    if (violation.task >= 0) {
      json.key("type").word(replay::name_of(problem.tasks[violation.task].kind));
      json.key("id").number(problem.tasks[violation.task].id);
    }
    json.key("message").text(violation.message);
    json.close('}');
  }
  json.close(']');
  json.close('}');
  json.finish();
}

std::string format_quantity(double value) {
  constexpr double kMillion = 1e6;
  if (const std::optional<std::int64_t> whole = as_whole(value)) return std::to_string(*whole);
  if (std::abs(value) < kExactIntegers) {
    value = std::round(value * kMillion) / kMillion + 0.0;  // Adding zero turns -0 into 0.
  }
  std::array<char, 320> digits;
  return {digits.data(),
          std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed).ptr};
}

ErrorCode code_of(const std::exception& error) {
  if (dynamic_cast<const InputError*>(&error) != nullptr) return ErrorCode::input;
  if (dynamic_cast<const RoutingError*>(&error) != nullptr) return ErrorCode::routing;
  return ErrorCode::internal;
}

std::string format_error(ErrorCode code, std::string_view message) {
  return error_line(code, message, "");
}

std::string format_error(const std::exception& error) {
  const auto* steps = dynamic_cast<const StepsError*>(&error);
  return steps ? error_line(ErrorCode::input, steps->vroom_message, error.what())
               : error_line(code_of(error), error.what(), "");
}

}  // namespace waypost
