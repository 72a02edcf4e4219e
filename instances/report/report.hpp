// The JSON that Waypost prints: see docs/output.md.
#pragma once

#include <chrono>
#include <exception>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "waypost/explain.hpp"
#include "waypost/schedule.hpp"
#include "waypost/solve.hpp"

namespace waypost {

struct ComputingTimes {
  std::chrono::milliseconds loading{};
  std::chrono::milliseconds solving{};
  std::chrono::milliseconds routing{};  ///< Spent fetching geometry.
};

/// The best plan at one moment of a search.
struct Milestone {
  double seconds = 0;
  double cost = 0;  ///< In the file's units.
  int routes = 0;
  int unassigned = 0;
};

/// Appends the milestone, and thins out a history that has grown long.
void record(std::vector<Milestone>& history, const Milestone& milestone);

struct Report {
  Solution solution;  ///< How the plan was found. Its routes are printed from `schedule`.
  Schedule schedule;
  ComputingTimes times;
  std::vector<std::string> warnings;  ///< For readers who cannot see standard error.
  std::vector<Milestone> history;     ///< For the page's convergence chart.
  /// From explain(), in the order of the unassigned tasks. May be left empty.
  std::vector<Reason> reasons;
  bool reasons_cut_short = false;  ///< The tasks past the last reason are `not_examined`.
};

/// Sets the reasons, if the report has unassigned tasks and its plan is feasible. A search uses all
/// its time, so this may go on for 40 ms past the search's `deadline`.
void add_reasons(const Problem& problem, Report& report,
                 std::optional<std::chrono::steady_clock::time_point> deadline = std::nullopt);

/// The same for a plan that is known to be feasible, with no time past the deadline.
void find_reasons(const Problem& problem, Report& report, const ExplainOptions& options);

/// Of an unassigned task. Null if the report has none.
const Reason* reason_for(const Report& report, int task);

/// For a plan that was found elsewhere. The rules that it breaks become the warnings.
Report report_of(const Problem& problem, const Plan& plan);

/// VROOM's output and our additions to it, on one line. It is streamed: no document is built.
void write_report(const Problem& problem, const Report& report, std::ostream& out);

/// What `waypost check` prints. `stated_cost` is what the plan's author claimed.
void write_verdict(const Problem& problem, const CheckResult& result,
                   std::optional<double> stated_cost, std::ostream& out);

/// A time, distance or cost in the file's units: plain digits, and at most six decimals.
std::string format_quantity(double value);

/// VROOM's `code`, which is also the exit status. `too_large` is the server's alone.
enum class ErrorCode { internal = 1, input = 2, routing = 3, too_large = 4 };

ErrorCode code_of(const std::exception& error);

/// `{"code":2,"error":"..."}`, on one line.
std::string format_error(ErrorCode code, std::string_view message);
std::string format_error(const std::exception& error);

}  // namespace waypost
