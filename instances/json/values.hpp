// The kinds of value that several objects of a JSON problem have. `owner` is such an object.
#pragma once

#include "instances/json/document.hpp"
#include "waypost/problem.hpp"

namespace waypost {

std::optional<std::int64_t> optional_whole(const Field& owner, std::string_view key,
                                           std::uint64_t most = UINT32_MAX);
std::optional<bool> optional_flag(const Field& owner, std::string_view key);
std::string optional_text(const Field& owner, std::string_view key);

/// Calls `read` on each entry of an optional array.
template <typename Read>
void for_each_entry(const Field& owner, std::string_view key, std::size_t most, Read read) {
  const auto array = owner.find(key);
  const std::size_t size = array ? array->array_size(most) : 0;
  for (std::size_t i = 0; i < size; ++i) read((*array)[i]);
}

Id read_id(const Field& owner);
Skills read_skills(const Field& owner);
TimeWindow read_window(const Field& field);
/// Sorts the windows, and joins those that touch.
TimeWindows read_windows(const Field& owner);
std::map<std::string, Seconds> read_per_type(const Field& owner, std::string_view key);

}  // namespace waypost
