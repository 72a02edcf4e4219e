// Problems, and what needs no search: checking a plan, printing it, and inserting into it.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <sstream>

#include "apps/support/files.hpp"
#include "apps/support/regression.hpp"
#include "apps/support/roads.hpp"
#include "instances/regress/tight.hpp"
#include "python/bindings/archive.hpp"
#include "waypost/waypost.hpp"

namespace waypost::python {

namespace nb = nanobind;

using SharedProblem = std::shared_ptr<Problem>;
/// The stops of each vehicle: a task by its index, and reload k of the vehicle as -1 - k.
using Routes = std::vector<std::vector<int>>;
using Cells = nb::ndarray<const std::uint32_t, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

/// A report and the problem that it is about.
struct Answer {
  SharedProblem problem;
  Report report;
};

inline Plan to_plan(const Routes& routes) {
  Plan plan;
  for (int vehicle = 0; vehicle < std::ssize(routes); ++vehicle) {
    if (routes[vehicle].empty()) continue;
    Route& route = plan.routes.emplace_back(Route{vehicle, {}, {}});
    for (const int stop : routes[vehicle]) {
      if (stop >= 0) {
        route.tasks.push_back(stop);
      } else {
        route.reloads.push_back({static_cast<int>(route.tasks.size()), -1 - stop});
      }
    }
  }
  return plan;
}

inline Routes to_routes(const Plan& plan) {
  Routes routes(plan.routes.empty() ? 0 : plan.routes.back().vehicle + 1);
  for (const Route& route : plan.routes) {
    std::vector<int>& stops = routes[route.vehicle] = route.tasks;
    for (auto stop = route.reloads.rbegin(); stop != route.reloads.rend(); ++stop) {
      stops.insert(stops.begin() + stop->before, -1 - stop->reload);
    }
  }
  return routes;
}

/// What `write` puts on a stream.
template <class Write>
std::string text_of(const Write& write) {
  std::ostringstream out;
  write(out);
  return std::move(out).str();
}

inline Matrix borrowed(const Cells& cells) {
  if (cells.shape(0) != cells.shape(1)) throw InputError("a matrix is not square");
  const auto owner = std::make_shared<Cells>(cells);
  return {static_cast<int>(cells.shape(0)), {owner, owner->data()}};
}

inline std::string_view view_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

template <class T>
nb::bytes packed(T& value) {
  const std::string bytes = Archive::pack(value);
  return nb::bytes(bytes.data(), bytes.size());
}

/// Replaces the file whole or not at all. Returns an errno, or 0.
inline int save(const nb::bytes& path, const nb::bytes& content) {
  const std::string name(view_of(path));
  const std::string_view bytes = view_of(content);
  const nb::gil_scoped_release release;
  try {
    app::OutputFile::save(name, [&](std::ostream& out) { out << bytes; });
    return 0;
  } catch (const std::system_error& error) {
    return error.code().value() != 0 ? error.code().value() : EIO;
  }
}

/// `source` is JSON or, with `is_path`, a file's name. Warnings go to `notes`.
inline SharedProblem load(const nb::bytes& source, bool is_path, const std::vector<Cells>& matrices,
                          std::optional<Rounding> rounding, Objective objective, ReadNotes& notes) {
  ReadOptions options{.rounding = rounding};
  for (const Cells& cells : matrices) options.matrices.push_back(borrowed(cells));
  const std::string_view text = view_of(source);
  const nb::gil_scoped_release release;
  Problem problem = is_path ? read_problem(std::filesystem::path(text), options, &notes)
                            : parse_problem(text, options, &notes);
  problem.objective = objective;
  return std::make_shared<Problem>(std::move(problem));
}

inline SharedProblem generated(const std::string& kind, int size, std::uint64_t seed) {
  const auto family = std::ranges::find(app::families(), kind, &app::Family::name);
  constexpr int kLargestTight = 64;
  if (family == app::families().end()) throw InputError("kind: there is no kind '" + kind + "'");
  if (!family->kind && (size < 1 || size > kLargestTight)) {
    throw InputError("size: must be from 1 to " + std::to_string(kLargestTight));
  }
  auto problem = std::make_shared<Problem>(family->kind ? generate({*family->kind, size, seed})
                                                        : generate_tight(size, seed));
  problem->name = kind + "-" + std::to_string(size) + "-" + std::to_string(seed);
  return problem;
}

/// The job or the shipment of a JSON problem whose durations are matrix 0. Its one vehicle stands
/// for the host's of that id.
inline std::vector<Task> read_tasks(const Problem& host, const nb::bytes& json, ReadNotes& notes) {
  const std::vector<Point> places(host.profiles.front().durations.size());
  Problem read = parse_problem(view_of(json), {.matrices = {Matrix(places, {})}}, &notes);
  if (!read.tasks.front().vehicle) return read.tasks;
  const Id id = read.vehicles.front().id;
  if (std::ranges::count(host.vehicles, id, &Vehicle::id) != 1) {
    throw InputError("vehicle: " + std::to_string(id) + " is not the id of exactly one vehicle");
  }
  const auto owner = std::ranges::find(host.vehicles, id, &Vehicle::id) - host.vehicles.begin();
  for (Task& task : read.tasks) task.vehicle = static_cast<int>(owner);
  return read.tasks;
}

inline std::string verdict_of(const Problem& problem, const StatedPlan& stated) {
  return text_of(
      [&](auto& out) { write_verdict(problem, check(problem, stated), stated.cost, out); });
}

inline void bind_answer(nb::module_& module) {
  nb::class_<Answer>(module, "Answer")
      .def("__getstate__", [](Answer& it) { return std::pair(it.problem, packed(it.report)); })
      .def("__setstate__",
           [](Answer& it, const std::pair<SharedProblem, nb::bytes>& state) {
             new (&it) Answer{state.first, Archive::unpack<Report>(view_of(state.second))};
           })
      .def_prop_ro("routes", [](const Answer& it) { return to_routes(it.report.solution.plan); })
      .def_prop_ro("unassigned", [](const Answer& it) { return it.report.schedule.unassigned; })
      .def_prop_ro("optimal", [](const Answer& it) { return it.report.solution.optimal; })
      .def_prop_ro("lower_bound", [](const Answer& it) { return it.report.solution.lower_bound; })
      .def_prop_ro("device", [](const Answer& it) { return it.report.solution.device; })
      .def_prop_ro(
          "cost",
          [](const Answer& it) { return it.report.schedule.totals.cost / it.problem->units.scale; })
      .def("explain",
           [](Answer& it) {
             if (it.report.reasons.empty() && !it.report.reasons_cut_short)
               add_reasons(*it.problem, it.report);
           })
      .def("json",
           [](const Answer& it) {
             return text_of([&](auto& out) { write_report(*it.problem, it.report, out); });
           })
      .def(
          "picture",
          [](const Answer& it, const std::string& name) {
            const PictureFormat format = picture_format(name).value();
            return text_of([&](auto& out) { write_picture(*it.problem, it.report, format, out); });
          },
          nb::call_guard<nb::gil_scoped_release>())
      .def("plan_text", [](const Answer& it, bool is_tour) {
        const PlanFormat format = is_tour ? PlanFormat::tour : PlanFormat::sol;
        require_plan_format(*it.problem, format);
        const double cost = it.report.schedule.totals.cost / it.problem->units.scale;
        return format_plan(*it.problem, it.report.solution.plan, format, format_quantity(cost));
      });
}

inline void bind_inserter(nb::module_& module) {
  nb::class_<Insertion>(module, "Insertion")
      .def("__init__",
           [](Insertion* self, int vehicle, int position, int delivery_position,
              const std::vector<std::pair<int, int>>& reloads) {
             new (self) Insertion{0, vehicle, position, delivery_position};
             for (const auto& [before, reload] : reloads) self->reloads.push_back({before, reload});
           })
      .def_prop_ro("reloads",
                   [](const Insertion& it) {
                     std::vector<std::pair<int, int>> reloads;
                     for (const ReloadStop& stop : it.reloads)
                       reloads.emplace_back(stop.before, stop.reload);
                     return reloads;
                   })
      .def_ro("vehicle", &Insertion::vehicle)
      .def_ro("position", &Insertion::position)
      .def_ro("delivery_position", &Insertion::delivery_position)
      .def_ro("cost", &Insertion::cost);

  nb::class_<Inserter>(module, "Inserter")
      .def("__init__", [](Inserter* self, const Problem& problem,
                          const Routes& routes) { new (self) Inserter(problem, to_plan(routes)); })
      .def("cheapest",
           [](Inserter& it, const nb::bytes& json, ReadNotes& notes) {
             const std::vector<Task> tasks = read_tasks(it.problem(), json, notes);
             return tasks.size() == 1 ? it.cheapest(tasks[0]) : it.cheapest(tasks[0], tasks[1]);
           })
      .def("insert",
           [](Inserter& it, const nb::bytes& json, ReadNotes& notes, Insertion insertion) {
             const std::vector<Task> tasks = read_tasks(it.problem(), json, notes);
             Inserter grown(it.problem(), it.plan());  // A refusal leaves no task behind.
             insertion.task =
                 tasks.size() == 1 ? grown.add(tasks[0]) : grown.add(tasks[0], tasks[1]);
             grown.apply(insertion);
             it = std::move(grown);
           })
      .def("answer", [](const Inserter& it) {
        auto problem = std::make_shared<Problem>(it.problem());
        return std::pair(problem, Answer{problem, report_of(*problem, it.plan())});
      });
}

inline void bind_problems(nb::module_& module) {
  nb::enum_<Device>(module, "Device")
      .value("auto", Device::automatic)
      .value("cpu", Device::cpu)
      .value("gpu", Device::gpu);
  nb::enum_<Rounding>(module, "Rounding")
      .value("nearest", Rounding::nearest)
      .value("dimacs", Rounding::dimacs)
      .value("exact", Rounding::exact);
  nb::enum_<Objective>(module, "Objective")
      .value("cost", Objective::cost)
      .value("fleet_first", Objective::fleet_first);
  nb::class_<ReadNotes>(module, "Notes").def(nb::init()).def_ro("warnings", &ReadNotes::warnings);

  nb::class_<Problem>(module, "Problem")
      .def("__getstate__", &packed<Problem>)
      .def("__setstate__",
           [](Problem& it, const nb::bytes& state) {
             auto problem = Archive::unpack<Problem>(view_of(state));
             validate(problem);
             new (&it) Problem(std::move(problem));
           })
      .def_rw("name", &Problem::name)
      .def_ro("dimensions", &Problem::dimensions)
      .def_prop_ro("task_count", [](const Problem& it) { return it.tasks.size(); })
      .def_prop_ro("vehicle_count", [](const Problem& it) { return it.vehicles.size(); })
      .def("lacks_matrices", &lacks_matrices)
      .def("tasks",
           [](const Problem& it) {
             std::vector<std::pair<int, Id>> tasks;
             tasks.reserve(it.tasks.size());
             for (const Task& task : it.tasks)
               tasks.emplace_back(static_cast<int>(task.kind), task.id);
             return tasks;
           })
      .def("reloads",
           [](const Problem& it, int vehicle) {
             std::vector<Id> ids;
             if (vehicle < 0 || vehicle >= std::ssize(it.vehicles)) return ids;
             for (const Reload& reload : it.vehicles[vehicle].reloads) ids.push_back(reload.id);
             return ids;
           })
      .def("json",
           [](const Problem& it) { return text_of([&](auto& out) { write_json(it, out); }); })
      .def("check", [](const Problem& it,
                       const Routes& routes) { return verdict_of(it, {to_plan(routes)}); })
      .def("check_text",
           [](const Problem& it, const nb::bytes& text) {
             std::istringstream stream{std::string(view_of(text))};
             return verdict_of(it, read_plan(it, stream));
           })
      .def("read_routes", [](const Problem& it, const nb::bytes& text) {
        std::istringstream stream{std::string(view_of(text))};
        const Plan plan = read_plan(it, stream).plan;
        if (std::ranges::adjacent_find(plan.routes, {}, &Route::vehicle) != plan.routes.end()) {
          throw InputError("the plan gives a vehicle more than one route");
        }
        return to_routes(plan);
      });

  module.def("load", &load, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
             nb::arg());
  module.def("save", &save);
  module.def("generate", &generated, nb::call_guard<nb::gil_scoped_release>());
  module.def("given", [](const SharedProblem& problem, const Routes& routes) {
    const Plan plan = to_plan(routes);
    for (const Violation& violation : check(*problem, plan).violations) {
      if (violation.cause == Cause::malformed) throw InputError("plan: " + violation.message);
    }
    return Answer{problem, report_of(*problem, plan)};
  });
  bind_answer(module);
  bind_inserter(module);
}

}  // namespace waypost::python
