// Everything that searches or proves. It all runs as an Errand.
#pragma once

#include "apps/support/pipeline.hpp"
#include "python/bindings/errand.hpp"
#include "python/bindings/problems.hpp"
#include "solver/cluster/gpus.hpp"
#include "solver/embed/given_plan.hpp"

namespace waypost::python {

/// The keywords that all of these functions share.
struct Limits {
  Limits(std::optional<double> seconds, std::optional<std::int64_t> iterations, std::uint64_t seed,
         const std::string& device, int threads)
      : time_limit(seconds), given{.iterations = iterations, .seed = seed, .threads = threads} {
    try {
      set_device(given, device);
    } catch (const InputError& error) {
      throw InputError(std::string("device: ") + error.what());
    }
  }

  std::optional<double> time_limit;
  SolveOptions given;
  app::Clock::time_point started = app::Clock::now();

  SolveOptions options(const Errand& errand) const {
    SolveOptions result = given;
    result.stop = errand.token();
    if (time_limit) result.deadline = app::after(started, *time_limit);
    return result;
  }
};

/// Solves as the command line does. `progress` is None or a callable, and `stop` None or an event.
inline nb::object answer(const SharedProblem& problem, const Limits& limits, nb::handle progress,
                         nb::handle stop, app::Solver solver) {
  Errand errand(stop);
  app::Order order{.started = limits.started,
                   .time_limit = limits.time_limit,
                   .options = limits.options(errand),
                   .solver = std::move(solver)};
  if (!progress.is_none()) {
    order.options.on_progress = [&](const Progress& now) {
      const Routes routes = to_routes(now.plan());
      errand.call_back([&] { progress(now.done, now.moves, now.cost, now.unassigned, routes); });
    };
  }
  return errand.run([&] { return Answer{problem, app::answer(order, *problem)}; });
}

inline SharedProblem started(const SharedProblem& problem, const Routes& start) {
  return std::make_shared<Problem>(starting_from(*problem, to_plan(start)));
}

inline std::vector<Problem> copies_of(const std::vector<SharedProblem>& problems) {
  std::vector<Problem> copies;
  copies.reserve(problems.size());
  for (const SharedProblem& problem : problems) copies.push_back(*problem);
  return copies;
}

/// An answer, or the error to raise for it.
struct Attempt {
  Answer answer;
  std::exception_ptr error;
};

inline nb::object batch(const std::vector<SharedProblem>& problems, const Limits& limits,
                        bool exact, double max_seconds, nb::handle stop) {
  Errand errand(stop);
  return errand.run([&] {
    const std::vector<Outcome> outcomes =
        solve_batch(copies_of(problems), {limits.options(errand), exact, max_seconds});
    std::vector<Attempt> attempts(problems.size());
    for (std::size_t index = 0; index < problems.size(); ++index) {
      const Outcome& outcome = outcomes[index];
      attempts[index].error = outcome.error;
      if (outcome.error) continue;
      attempts[index].answer = {problems[index], make_report(*problems[index], outcome.solution)};
    }
    return attempts;
  });
}

/// `heuristic` returns routes, or else why it has none and whether that was a crash.
inline nb::object regression(const std::vector<SharedProblem>& problems, nb::handle heuristic,
                             const Limits& limits, double max_gap, bool strict, int shrink,
                             double max_seconds) {
  Errand errand;
  const RegressOptions options{
      .exact = {.solve = limits.options(errand), .max_seconds = max_seconds},
      .max_gap = max_gap,
      .strict = strict,
      .shrink = shrink};
  const Heuristic from_python = [&](const Problem& problem) {
    Routes routes;
    std::optional<std::pair<std::string, bool>> failure;
    errand.call_back([&] {
      const nb::object result = heuristic(std::make_shared<Problem>(problem));
      if (nb::isinstance<nb::tuple>(result)) {
        failure = nb::cast<std::pair<std::string, bool>>(result);
      } else {
        routes = nb::cast<Routes>(result);
      }
    });
    if (!failure) return to_plan(routes);
    throw HeuristicFailure(failure->second ? Verdict::crash : Verdict::infeasible, failure->first);
  };
  std::vector<Problem> named = copies_of(problems);
  for (std::size_t index = 0; index < named.size(); ++index) {
    if (named[index].name.empty()) named[index].name = "problems[" + std::to_string(index) + "]";
  }
  return errand.run([&] { return regress(named, from_python, options); });
}

inline nb::object fetch_roads(Problem& problem, const std::vector<std::string>& routers,
                              std::optional<double> straight_line, ReadNotes& notes) {
  app::Roads roads{.straight_line = straight_line};
  for (const std::string& router : routers) app::add_router(roads, router);
  Errand errand;
  return errand.run([&] {
    app::fill_matrices(roads, false, errand.token(), problem, notes.warnings);
    return true;
  });
}

inline void bind_regress(nb::module_& module) {
  nb::class_<RegressReport>(module, "Findings")
      .def("summary",
           [](const RegressReport& it) {
             return text_of([&](auto& out) { write_summary(it, out); });
           })
      .def(
          "junit",
          [](const RegressReport& it) { return text_of([&](auto& out) { write_junit(it, out); }); })
      .def("trials", [](const RegressReport& it) {
        nb::list trials;
        for (const Trial& trial : it.trials) {
          const SharedProblem shrunk =
              trial.shrunk ? std::make_shared<Problem>(trial.shrunk->problem) : nullptr;
          trials.append(nb::make_tuple(trial.name, std::string(name_of(trial.verdict)), trial.gap,
                                       trial.message, shrunk));
        }
        return trials;
      });
  module.def("regress", &regression);
}

inline void bind_solving(nb::module_& module) {
  const nb::arg plain;
  const auto or_none = nb::arg().none();
  nb::enum_<ExactMethod>(module, "Method")
      .value("auto", ExactMethod::automatic)
      .value("permutations", ExactMethod::permutations)
      .value("dp", ExactMethod::dp)
      .value("branch", ExactMethod::branch);
  nb::class_<Limits>(module, "Limits")
      .def(nb::init<std::optional<double>, std::optional<std::int64_t>, std::uint64_t, std::string,
                    int>(),
           or_none, or_none, plain, plain, plain);
  nb::class_<Attempt>(module, "Attempt").def("answer", [](const Attempt& it) {
    if (it.error) std::rethrow_exception(it.error);
    return it.answer;
  });

  module.def("started", &started);
  module.def("fetch_roads", &fetch_roads, plain, plain, or_none, plain);
  module.def("solve_batch", &batch, plain, plain, plain, plain, or_none);
  module.def(
      "solve",
      [](const SharedProblem& problem, Limits limits, nb::handle progress, nb::handle stop,
         bool repair) {
        limits.given.repair = repair;
        return answer(problem, limits, progress, stop, solve_valid);
      },
      plain, plain, or_none, or_none, plain);
  module.def(
      "solve_exact",
      [](const SharedProblem& problem, const Limits& limits, nb::handle progress, nb::handle stop,
         ExactMethod method, double max_seconds, const std::optional<Routes>& routes) {
        std::optional<Plan> known;
        if (routes) known = accept_plan(*problem, to_plan(*routes), "heuristic");
        return answer(problem, limits, progress, stop, [=](const Problem& it, const auto& options) {
          return solve_exact(
              it, {.method = method, .solve = options, .max_seconds = max_seconds, .known = known});
        });
      },
      plain, plain, or_none, or_none, plain, plain, or_none);
  module.def(
      "gpu_status", [] { return std::pair(gpu_status().usable, gpu_status().description); },
      nb::call_guard<nb::gil_scoped_release>());

  nb::class_<Solver>(module, "Solver")
      .def(nb::init<const Problem&, int>())
      .def(
          "run",
          [](Solver& it, const SharedProblem& problem, const Limits& limits, nb::handle progress,
             nb::handle stop) {
            return answer(problem, limits, progress, stop,
                          [&](const Problem&, const auto& options) { return it.run(options); });
          },
          plain, plain, or_none, or_none)
      .def("elites",
           [](const Solver& it) {
             std::vector<Routes> elites;
             for (const Plan& plan : it.elites()) elites.push_back(to_routes(plan));
             return elites;
           })
      .def("inject", [](Solver& it, const std::vector<Routes>& given) {
        std::vector<Plan> plans(given.size());
        std::ranges::transform(given, plans.begin(), to_plan);
        it.inject(plans);
      });
  bind_regress(module);
}

}  // namespace waypost::python
