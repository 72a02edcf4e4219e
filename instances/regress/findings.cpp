#include "instances/regress/findings.hpp"

#include <iomanip>
#include <ostream>
#include <sstream>

#include "instances/input.hpp"

namespace waypost {
namespace {

constexpr int kMostListed = 20;

/// With its quotes.
std::string attribute(std::string_view text) {
  std::string escaped = "\"";
  for (const char letter : printable(text)) {
    if (std::string_view("<>&\"").find(letter) == std::string_view::npos) {
      escaped += letter;
    } else {
      escaped.append("&#").append(std::to_string(letter)).append(";");
    }
  }
  return escaped + '"';
}

const char* element_of(Verdict verdict) {
  if (verdict == Verdict::skipped) return "skipped";
  return verdict == Verdict::crash || verdict == Verdict::hang ? "error" : "failure";
}

}  // namespace

void write_summary(const RegressReport& report, std::ostream& out) {
  std::ostringstream text;
  int listed = 0;
  for (const Trial& trial : report.trials) {
    if (trial.verdict == Verdict::passed || ++listed > kMostListed) continue;
    text << printable(trial.name) << ": " << name_of(trial.verdict) << ": "
         << printable(trial.message) << '\n';
  }
  if (listed > kMostListed) text << "and " << listed - kMostListed << " more\n";
  text << report.trials.size() << " instances: " << report.count(Verdict::passed) << " passed, "
       << report.count(Verdict::miss) << " missed, " << report.count(Verdict::infeasible)
       << " infeasible, " << report.count(Verdict::crash) << " crashed, "
       << report.count(Verdict::hang) << " hung, " << report.count(Verdict::skipped) << " skipped\n"
       << std::fixed << std::setprecision(3) << "gap: mean " << 100 * report.mean_gap()
       << "%, worst " << 100 * report.worst_gap() << "%\n"
       << "proofs: " << report.exact_seconds << " s on the "
       << (report.exact_device == Device::gpu ? "GPU" : "CPU") << '\n';
  out << text.str();
}

void write_saved(const Shrunk& shrunk, std::string_view path, std::ostream& out) {
  out << "saved " << printable(path) << " (tasks: " << shrunk.problem.tasks.size()
      << ", vehicles: " << shrunk.problem.vehicles.size()
      << "): " << printable(shrunk.finding.message) << '\n';
}

void write_junit(const RegressReport& report, std::ostream& out) {
  double seconds = 0;
  for (const Trial& trial : report.trials) seconds += trial.seconds;
  std::ostringstream xml;
  xml.imbue(std::locale::classic());
  xml << std::fixed << std::setprecision(3) << R"(<?xml version="1.0" encoding="UTF-8"?>)"
      << "\n<testsuites>\n"
      << R"(  <testsuite name="waypost regress" tests=")" << report.trials.size()
      << R"(" failures=")" << report.count(Verdict::miss) + report.count(Verdict::infeasible)
      << R"(" errors=")" << report.count(Verdict::crash) + report.count(Verdict::hang)
      << R"(" skipped=")" << report.count(Verdict::skipped) << R"(" time=")" << seconds << "\">\n";
  for (const Trial& trial : report.trials) {
    xml << R"(    <testcase classname="regress" name=)" << attribute(trial.name) << R"( time=")"
        << trial.seconds << '"';
    if (trial.verdict == Verdict::passed) {
      xml << "/>\n";
      continue;
    }
    xml << "><" << element_of(trial.verdict);
    if (trial.failed()) xml << " type=" << attribute(name_of(trial.verdict));
    xml << " message=" << attribute(trial.message) << "/></testcase>\n";
  }
  out << xml.str() << "  </testsuite>\n</testsuites>\n";
}

}  // namespace waypost
