// Made-up working days that combine the rules of docs/dispatch.md with VROOM's features.
#pragma once

#include "instances/generate.hpp"

namespace waypost {

Problem generate_dispatch(const GenerateOptions& options);

}  // namespace waypost
