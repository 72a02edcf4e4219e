// Reading, generating and writing problems, and plans as JSON, text or pictures. docs/cpp.md lists
// what these headers declare.
#pragma once

#include "instances/generate.hpp"
#include "instances/picture/picture.hpp"
#include "instances/plan_text.hpp"
#include "instances/read.hpp"
#include "instances/regress/findings.hpp"
#include "instances/report/read_plan.hpp"
#include "instances/report/report.hpp"
#include "instances/write.hpp"
#include "solver/model/validate.hpp"

namespace waypost {

/// What write_report() and write_picture() take, for a solution of this problem. To have them
/// say why tasks are unassigned, call add_reasons() on it.
inline Report make_report(const Problem& problem, const Solution& solution) {
  Report report;
  report.solution = solution;
  report.schedule = make_schedule(problem, solution.plan);
  return report;
}

}  // namespace waypost
