#include "instances/text/keyword_file.hpp"

#include <algorithm>
#include <array>

#include "instances/input.hpp"
#include "instances/text/instance.hpp"

namespace waypost {
namespace {

constexpr int kLinesToRecognise = 20;

constexpr auto kKeys = std::to_array<std::string_view>(
    {"NAME", "COMMENT", "TYPE", "DIMENSION", "CAPACITY", "VEHICLES", "DISTANCE", "SERVICE_TIME",
     "EDGE_WEIGHT_TYPE", "EDGE_WEIGHT_FORMAT", "NODE_COORD_TYPE", "DISPLAY_DATA_TYPE",
     "VEHICLES_FIXED_COST", "VEHICLES_UNIT_DISTANCE_COST", "VEHICLES_MAX_DURATION",
     "VEHICLES_MAX_RELOADS"});

constexpr auto kSections = std::to_array<std::string_view>(
    {"NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "DISPLAY_DATA_SECTION", "DEMAND_SECTION",
     "DEPOT_SECTION", "SERVICE_TIME_SECTION", "TIME_WINDOW_SECTION", "PICKUP_AND_DELIVERY_SECTION",
     "CAPACITY_SECTION", "VEHICLES_DEPOT_SECTION", "VEHICLES_FIXED_COST_SECTION",
     "VEHICLES_UNIT_DISTANCE_COST_SECTION", "VEHICLES_ALLOWED_CLIENTS_SECTION",
     "VEHICLES_MAX_DURATION_SECTION", "VEHICLES_MAX_RELOADS_SECTION",
     "VEHICLES_RELOAD_DEPOT_SECTION", "PRIZE_SECTION", "RELEASE_TIME_SECTION",
     "MUTUALLY_EXCLUSIVE_GROUP_SECTION"});

/// Keywords of published dialects that would change the problem if they were ignored.
constexpr auto kUnsupported =
    std::to_array<std::string_view>({"VEHICLES_MAX_DISTANCE", "BACKHAUL", "LINEHAUL", "FIXED_EDGES",
                                     "EDGE_DATA", "EDGE_DATA_FORMAT", "DRAFT_LIMIT", "GTSP_SET",
                                     "SALESMEN", "SCALE", "DEMAND_DIMENSION", "RISK_THRESHOLD"});

/// As keys these would be ignored, which would change the problem.
constexpr auto kSectionsOnly = std::to_array<std::string_view>(
    {"VEHICLES_RELOAD_DEPOT", "PRIZE", "RELEASE_TIME", "MUTUALLY_EXCLUSIVE_GROUP"});

bool is_in(std::span<const std::string_view> list, std::string_view keyword) {
  return std::ranges::find(list, keyword) != list.end();
}

void refuse_if_unsupported(const std::string& keyword, const Line& line) {
  constexpr std::string_view kSuffix = "_SECTION";
  const bool is_section = keyword.ends_with(kSuffix);
  if (is_in(kUnsupported, keyword.substr(0, keyword.size() - (is_section ? kSuffix.size() : 0)))) {
    line.fail(keyword + " is not supported");
  }
  if (is_in(kSectionsOnly, keyword))
    line.fail(keyword + " must be given as " + keyword + "_SECTION");
  if (keyword == "TOUR_SECTION") line.fail("this file is a tour, not a problem");
  if (is_section && !is_in(kSections, keyword)) {
    line.fail("unknown section " + quote(keyword) + suggest(keyword, kSections));
  }
}

}  // namespace

std::pair<std::string, Line> split_keyword(Line line) {
  const std::size_t colon = std::min(line.text.find_first_of(":="), line.text.size());
  const std::string_view keyword = Line{line.text.substr(0, colon)}.take_word();
  line.text = trim(line.text.substr(keyword.size()));
  if (line.text.starts_with(':') || line.text.starts_with('=')) {
    line.text = trim(line.text.substr(1));
  }
  return {upper_case(keyword), line};
}

bool is_tsplib(Lines lines) {
  for (int i = 0; i < kLinesToRecognise; ++i) {
    const std::string keyword = split_keyword(lines.take()).first;
    if (is_in(kKeys, keyword) || is_in(kSections, keyword)) return true;
  }
  return false;
}

KeywordFile::KeywordFile(Lines lines, std::vector<std::string>& warnings) {
  Section* open_section = nullptr;
  while (!lines.done()) {
    const Line line = lines.take();
    if (line.is_data()) {
      if (open_section == nullptr) line.fail("numbers outside any section");
      open_section->rows.push_back(line);
      continue;
    }
    const auto [keyword, rest] = split_keyword(line);
    if (keyword == "EOF") {
      if (lines.done()) break;
      add_warning(warnings,
                  "line " + std::to_string(lines.peek().number) + ": what follows EOF is ignored");
      break;
    }
    refuse_if_unsupported(keyword, line);
    if (is_in(kSections, keyword)) {
      const auto [entry, is_new] = sections_.try_emplace(keyword, Section{keyword, line, {}});
      if (!is_new) line.fail(keyword + " appears twice");
      open_section = &entry->second;
      if (!rest.empty()) open_section->rows.push_back(rest);
    } else if (is_in(kKeys, keyword)) {
      open_section = nullptr;
      const auto [entry, is_new] = values_.try_emplace(keyword, rest);
      if (keyword != "COMMENT" && entry->second.text != rest.text) {
        line.fail(keyword + " appears twice, with different values");
      }
    } else if (open_section != nullptr && line.text.find(':') == std::string_view::npos) {
      line.fail("expected numbers in " + open_section->name + ", but found " + quote(line.text));
    } else {
      open_section = nullptr;
      add_warning(warnings, "line " + std::to_string(line.number) + ": unknown keyword " +
                                quote(keyword) + ", ignored" + suggest(keyword, kKeys));
    }
  }
}

std::optional<Line> KeywordFile::value(std::string_view key) const {
  const auto found = values_.find(key);
  if (found == values_.end()) return std::nullopt;
  return found->second;
}

std::string KeywordFile::word(std::string_view key) const {
  return upper_case(value(key).value_or(Line{}).take_word());
}

std::optional<double> KeywordFile::number(std::string_view key) const {
  auto line = value(key);
  if (!line) return std::nullopt;
  const double number = line->take_numbers(1, "one for " + std::string(key))[0];
  if (number < 0) line->fail(std::string(key) + " is negative");
  return number;
}

std::optional<std::int64_t> KeywordFile::whole(std::string_view key, std::int64_t least,
                                               std::int64_t most) const {
  const auto line = value(key);
  if (!line) return std::nullopt;
  return line->whole(number(key).value_or(0), least, most, key);
}

const Section* KeywordFile::section(std::string_view name) const {
  const auto found = sections_.find(name);
  return found == sections_.end() ? nullptr : &found->second;
}

}  // namespace waypost
