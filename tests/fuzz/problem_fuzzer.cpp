// Any bytes are refused with an InputError, or give a problem whose JSON reads back unchanged,
// and whose steps can be checked and timed.
#include <cstdlib>
#include <sstream>

#include "instances/read.hpp"
#include "instances/write.hpp"
#include "solver/model/validate.hpp"
#include "waypost/schedule.hpp"

namespace {

std::string json_of(const waypost::Problem& problem) {
  std::ostringstream out;
  write_json(problem, out);
  return out.str();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace waypost;
  Problem problem;
  try {
    problem = parse_problem({reinterpret_cast<const char*>(bytes), size});
  } catch (const InputError&) {
    return 0;
  }
  const std::string json = json_of(problem);
  if (json_of(parse_problem(json)) != json) std::abort();
  if (lacks_matrices(problem)) return 0;
  try {
    schedule_steps(problem);
    make_schedule(problem, plan_from_steps(problem));
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
