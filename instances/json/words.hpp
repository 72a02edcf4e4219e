// The words that JSON has for the model's enumerators, each list in its enumeration's order.
#pragma once

#include <array>
#include <string_view>

namespace waypost {

template <std::size_t Count>
using Words = std::array<std::string_view, Count>;

inline constexpr Words<3> kTaskWords{"job", "pickup", "delivery"};
/// Those of the tasks, and then the other steps of a route.
inline constexpr Words<7> kStepWords{"job", "pickup", "delivery", "start",
                                     "end", "break",  "reload"};
inline constexpr Words<3> kLockWords{"none", "vehicle", "order"};
inline constexpr Words<4> kRelationWords{"same_route", "in_order", "different_routes", "one_of"};
inline constexpr Words<5> kMeasureWords{"work", "duration", "span", "distance", "tasks"};

}  // namespace waypost
