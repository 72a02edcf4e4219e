// Made-up working days that combine the features of the JSON format.
#pragma once

#include "instances/generate.hpp"

namespace waypost {

inline constexpr Seconds kMinute = 60;
inline constexpr Seconds kHour = 3600;

Problem generate_mixed(const GenerateOptions& options);

}  // namespace waypost
