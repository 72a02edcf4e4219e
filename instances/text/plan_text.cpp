#include "instances/plan_text.hpp"

#include <algorithm>

#include "instances/input.hpp"
#include "instances/read.hpp"
#include "instances/text/keyword_file.hpp"
#include "solver/model/validate.hpp"
#include "waypost/errors.hpp"

namespace waypost {
namespace {

constexpr int kNoTask = -1;

/// The task at each place, or kNoTask.
std::vector<int> tasks_by_place(const Problem& problem) {
  std::vector<int> task_at(place_count(problem), kNoTask);
  for (int task = 0; task < problem.tasks.size(); ++task) {
    const int place = problem.tasks[task].location.place;
    if (task_at[place] != kNoTask) {
      throw InputError(".sol and .tour files name a task by its place, but two tasks share place " +
                       std::to_string(place) + "; use JSON");
    }
    task_at[place] = task;
  }
  return task_at;
}

/// The vehicles of a text format differ in these fields only. For JSON, no two count as alike.
bool is_uniform_fleet(const Problem& problem) {
  const auto traits = [](const Vehicle& vehicle) {
    return std::tie(vehicle.capacity, vehicle.skills, vehicle.costs.fixed, vehicle.costs.per_hour,
                    vehicle.max_span, vehicle.max_reloads);
  };
  const auto depot = [](const Vehicle& vehicle) {
    return vehicle.start.value_or(Location{}).place;
  };
  const Vehicle& first = problem.vehicles.front();
  return problem.first_node && std::ranges::all_of(problem.vehicles, [&](const Vehicle& vehicle) {
           return traits(vehicle) == traits(first) && depot(vehicle) == depot(first) &&
                  std::ranges::equal(vehicle.reloads, first.reloads, {}, &Reload::id, &Reload::id);
         });
}

/// The index of the vehicle's first reload at `place`.
std::optional<int> reload_at(const Vehicle& vehicle, int place) {
  for (int index = 0; index < vehicle.reloads.size(); ++index) {
    if (vehicle.reloads[index].location.place == place) return index;
  }
  return std::nullopt;
}

void require_own_places(const Vehicle& vehicle, const std::vector<int>& task_at) {
  for (int index = 0; index < vehicle.reloads.size(); ++index) {
    const int place = vehicle.reloads[index].location.place;
    if (task_at[place] == kNoTask && reload_at(vehicle, place) == index) continue;
    throw InputError(".sol files name a reload by its place, but place " + std::to_string(place) +
                     " has a task or another reload too; use JSON");
  }
}

int tour_depot(const Problem& problem) {
  const Vehicle& vehicle = problem.vehicles.front();
  if (problem.vehicles.size() != 1 || !vehicle.start || !vehicle.end ||
      vehicle.start->place != vehicle.end->place) {
    throw InputError("a .tour file holds one vehicle's round trip; use .sol or JSON");
  }
  if (!vehicle.reloads.empty()) throw InputError("a .tour file holds no reloads; use .sol or JSON");
  const int depot = vehicle.start->place;
  if (tasks_by_place(problem)[depot] != kNoTask) {
    throw InputError("a .tour file cannot hold a task at the depot; use .sol or JSON");
  }
  return depot;
}

std::string format_sol(const Problem& problem, const Plan& plan, std::string_view cost) {
  const bool uniform = is_uniform_fleet(problem);
  std::string text;
  int written = 0;
  const auto start_route = [&] { text += "Route #" + std::to_string(++written) + ":"; };
  for (const Route& route : plan.routes) {
    // Other programs count lines to find the vehicle, so unused ones get an empty line.
    while (!uniform && written < route.vehicle) {
      start_route();
      text += '\n';
    }
    start_route();
    const auto add = [&](const Location& stop) { text += ' ' + std::to_string(stop.place); };
    const Vehicle& vehicle = problem.vehicles[route.vehicle];
    auto reload = route.reloads.begin();
    // Before a first stop to reload, the start is written out, so that the two are not confused.
    if (reload != route.reloads.end() && reload->before == 0 && vehicle.start &&
        vehicle.start->place == vehicle.reloads[reload->reload].location.place) {
      add(*vehicle.start);
    }
    for (int position = 0; position < route.tasks.size(); ++position) {
      if (reload != route.reloads.end() && reload->before == position) {
        add(vehicle.reloads[(reload++)->reload].location);
      }
      add(problem.tasks[route.tasks[position]].location);
    }
    text += '\n';
  }
  return text + "Cost " + std::string(cost) + '\n';
}

std::string format_tour(const Problem& problem, const Plan& plan, std::string_view cost) {
  std::vector<int> places{tour_depot(problem)};
  for (const Route& route : plan.routes) {
    for (const int task : route.tasks) places.push_back(problem.tasks[task].location.place);
  }
  std::string text = "NAME : " + (problem.name.empty() ? "plan" : problem.name) + ".tour\n";
  text += "COMMENT : Length = " + std::string(cost) + "\nTYPE : TOUR\n";
  text += "DIMENSION : " + std::to_string(places.size()) + "\nTOUR_SECTION\n";
  for (const int place : places) {
    text += std::to_string(place + problem.first_node.value_or(1)) + '\n';
  }
  return text + "-1\nEOF\n";
}

/// `first` is the file's number for place 0.
int take_place(Line& line, const std::vector<int>& task_at, int first) {
  return static_cast<int>(line.take_whole(first, std::ssize(task_at) - 1 + first, "a node")) -
         first;
}

/// Reads the nodes that follow TOUR_SECTION, and turns the cycle so that it starts at the depot.
Plan parse_tour(const Problem& problem, Line line, Lines lines) {
  const int depot = tour_depot(problem);
  const std::vector<int> task_at = tasks_by_place(problem);
  std::vector<int> tasks;
  while (!line.empty() || lines.peek().is_data()) {
    if (line.empty()) line = lines.take();
    if (Line(line).take_number() == -1) break;
    const int place = take_place(line, task_at, problem.first_node.value_or(1));
    if (task_at[place] == kNoTask && place != depot) line.fail("this node has no task");
    tasks.push_back(task_at[place]);
  }
  if (tasks.size() > 2 && tasks.front() == tasks.back()) tasks.pop_back();
  if (std::ranges::count(tasks, kNoTask) != 1) {
    line.fail("the tour must pass once through node " +
              std::to_string(depot + problem.first_node.value_or(1)));
  }
  std::rotate(tasks.begin(), std::ranges::find(tasks, kNoTask) + 1, tasks.end());
  tasks.pop_back();
  return tasks.empty() ? Plan{} : Plan{{Route{0, std::move(tasks)}}};
}

/// For "Route #3: 8 5", the label "3" and the visits "8 5". Nothing for any other line.
std::optional<std::pair<Line, Line>> split_route(const Line& line) {
  constexpr std::string_view kWord = "ROUTE";
  if (upper_case(line.text.substr(0, kWord.size())) != kWord) return std::nullopt;
  const std::size_t colon = line.text.find(':');
  Line label{trim(line.text.substr(0, colon).substr(kWord.size())), line.number};
  if (label.text.starts_with('#')) label.text = trim(label.text.substr(1));
  if (!label.is_data()) return std::nullopt;
  if (colon == std::string_view::npos) line.fail("expected a colon after the route's number");
  return std::pair(label, Line{trim(line.text.substr(colon + 1)), line.number});
}

/// The depot may be written at either end. Of reloads in a row, the last one counts.
Route take_route(Line visits, const Problem& problem, int index, const std::vector<int>& task_at) {
  const Vehicle& vehicle = problem.vehicles[index];
  Route route{index, {}, {}};
  int reload = -1;
  for (bool is_first = true; !visits.empty(); is_first = false) {
    const int place = take_place(visits, task_at, 0);
    const bool at_start = route.tasks.empty() && vehicle.start && vehicle.start->place == place;
    const bool at_end = visits.empty() && vehicle.end && vehicle.end->place == place;
    const std::optional<int> here = reload_at(vehicle, place);
    if (task_at[place] != kNoTask) {
      if (reload >= 0) route.reloads.push_back({static_cast<int>(route.tasks.size()), reload});
      reload = -1;
      route.tasks.push_back(task_at[place]);
    } else if (here && !(at_start && is_first)) {
      reload = *here;
    } else if (!at_start && !at_end) {
      visits.fail(std::to_string(place) + " is not a customer; nodes count from 0 in a .sol file");
    }
  }
  return route;
}

Plan parse_sol(const Problem& problem, Lines lines) {
  const std::vector<int> task_at = tasks_by_place(problem);
  const bool uniform = is_uniform_fleet(problem);
  const std::int64_t fleet = std::ssize(problem.vehicles);
  std::vector<bool> used(fleet);
  Plan plan;
  bool after_route = false;
  while (!lines.done()) {
    const Line line = lines.take();
    auto route = split_route(line);
    if (after_route && line.is_data()) line.fail("a route must be on one line");
    after_route = route.has_value();
    if (!route || route->second.empty()) continue;
    if (uniform && plan.routes.size() == fleet) {
      line.fail("more routes than the " + std::to_string(fleet) + " vehicles");
    }
    const auto vehicle = static_cast<int>(
        uniform ? plan.routes.size() : route->first.take_whole(1, fleet, "a route's number") - 1);
    if (used[vehicle]) line.fail("route " + std::to_string(vehicle + 1) + " appears twice");
    Route taken = take_route(route->second, problem, vehicle, task_at);
    if (taken.tasks.empty()) continue;
    used[vehicle] = true;
    plan.routes.push_back(std::move(taken));
  }
  std::ranges::sort(plan.routes, {}, &Route::vehicle);
  return plan;
}

}  // namespace

void require_plan_format(const Problem& problem, PlanFormat format) {
  if (format == PlanFormat::tour) {
    tour_depot(problem);
  } else {
    const std::vector<int> task_at = tasks_by_place(problem);
    for (const Vehicle& vehicle : problem.vehicles) require_own_places(vehicle, task_at);
  }
}

std::string format_plan(const Problem& problem, const Plan& plan, PlanFormat format,
                        std::string_view cost) {
  require_plan_format(problem, format);
  return format == PlanFormat::tour ? format_tour(problem, plan, cost)
                                    : format_sol(problem, plan, cost);
}

Plan parse_text_plan(const Problem& problem, std::string_view text) {
  Input input(text, ReadOptions{}.max_bytes);
  const Lines all(input.available());
  if (all.done()) throw InputError("the plan is empty");
  bool is_sol = false;
  for (Lines lines = all; !lines.done();) {
    const Line line = lines.take();
    const auto [keyword, rest] = split_keyword(line);
    if (keyword == "TOUR_SECTION") return parse_tour(problem, rest, lines);
    is_sol = is_sol || keyword == "COST" || split_route(line);
  }
  if (is_sol) return parse_sol(problem, all);
  refuse_wrapped_json(all.peek().text);
  throw InputError("the plan is no JSON object, and has no \"Route #1:\" line and no TOUR_SECTION");
}

}  // namespace waypost
