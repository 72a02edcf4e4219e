#include "instances/json/values.hpp"

#include <algorithm>
#include <tuple>

namespace waypost {

std::optional<std::int64_t> optional_whole(const Field& owner, std::string_view key,
                                           std::uint64_t most) {
  const auto field = owner.find(key);
  if (!field) return std::nullopt;
  return static_cast<std::int64_t>(field->whole(most));
}

std::optional<bool> optional_flag(const Field& owner, std::string_view key) {
  const auto field = owner.find(key);
  if (!field) return std::nullopt;
  return field->boolean();
}

std::string optional_text(const Field& owner, std::string_view key) {
  const auto field = owner.find(key);
  return field ? field->text() : std::string();
}

Id read_id(const Field& owner) { return owner.at("id").whole(UINT64_MAX); }

Skills read_skills(const Field& owner) {
  Skills skills;
  for_each_entry(owner, "skills", SIZE_MAX,
                 [&](const Field& skill) { skills.push_back(skill.whole()); });
  std::ranges::sort(skills);
  skills.erase(std::unique(skills.begin(), skills.end()), skills.end());
  return skills;
}

TimeWindow read_window(const Field& field) {
  if (field.array_size() != 2) field.fail("expected [start, end]");
  const TimeWindow window{static_cast<Seconds>(field[0].whole()),
                          static_cast<Seconds>(field[1].whole())};
  if (window.close < window.open) field.fail("ends before it starts");
  return window;
}

TimeWindows read_windows(const Field& owner) {
  const auto field = owner.find("time_windows");
  if (!field) return {};
  const std::size_t count = field->array_size(kMaxWindows);
  if (count == 0) field->fail("is empty; leave it out to allow any time");
  std::vector<std::tuple<Seconds, Seconds, std::size_t>> listed;
  for (std::size_t i = 0; i < count; ++i) {
    const TimeWindow window = read_window((*field)[i]);
    listed.emplace_back(window.open, window.close, i);
  }
  std::ranges::sort(listed);
  TimeWindows windows;
  for (const auto& [open, close, index] : listed) {
    if (windows.empty() || open > windows.back().close) {
      windows.push_back({open, close});
    } else if (open == windows.back().close) {
      windows.back().close = close;
    } else {
      (*field)[index].fail("overlaps another window");
    }
  }
  return windows;
}

std::map<std::string, Seconds> read_per_type(const Field& owner, std::string_view key) {
  std::map<std::string, Seconds> seconds;
  if (const auto field = owner.find(key)) {
    for (const auto& [type, value] : field->members()) seconds[type] = value.whole();
  }
  return seconds;
}

}  // namespace waypost
