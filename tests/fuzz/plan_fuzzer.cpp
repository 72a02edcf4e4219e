// Any bytes are refused with an InputError, or give a plan that the checker can replay.
#include <array>
#include <sstream>

#include "instances/read.hpp"
#include "instances/report/read_plan.hpp"
#include "waypost/errors.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace waypost;
  static const std::array problems{read_problem("instances/examples/deliveries.json"),
                                   read_problem("tests/fuzz/seeds/text/upper_row.tsp"),
                                   read_problem("tests/fuzz/seeds/text/li_lim.txt"),
                                   read_problem("tests/fuzz/seeds/text/trips.vrp"),
                                   read_problem("tests/fuzz/seeds/json/dispatch.json")};
  for (const Problem& problem : problems) {
    std::istringstream stream(std::string(bytes, bytes + size));
    try {
      check(problem, read_plan(problem, stream));
    } catch (const InputError&) {
      continue;
    }
  }
  return 0;
}
