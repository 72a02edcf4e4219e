#include <random>

#include "instances/input.hpp"
#include "solver/model/validate.hpp"
#include "tests/instances/support.hpp"

namespace waypost {
namespace {

const std::string kDay = R"({
  "vehicles": [{"id": 1, "start_index": 0, "capacity": [9], "time_window": [0, 900]}],
  "jobs": [{"id": 4, "location_index": 1, "service": 10, "delivery": [2]},
           {"id": 5, "location_index": 2, "time_windows": [[50, 60], [10, 20]]}],
  "matrices": {"car": {"durations": [[0, 11, 12], [21, 0, 23], [31, 32, 0]]}}
})";

std::vector<std::string> warnings_of(const std::string& text) {
  ReadNotes notes;
  parse_problem(text, {}, &notes);
  return notes.warnings;
}

std::string with_matrix(const std::string& rows) {
  return R"({"vehicles": [{"id": 1, "start_index": 0}], "jobs": [{"id": 1, "location_index": 0}],
             "matrix": )" +
         rows + "}";
}

TEST(Json, ReadsValuesAndFillsDefaults) {
  const Problem problem = parse_problem(kDay);
  ASSERT_EQ(problem.tasks.size(), 2);
  EXPECT_EQ(problem.tasks[0].service, 10);
  EXPECT_THAT(problem.tasks[0].delivery, ElementsAre(2));
  EXPECT_THAT(problem.tasks[1].delivery, ElementsAre(0));
  EXPECT_THAT(problem.tasks[1].windows, ElementsAre(TimeWindow{10, 20}, TimeWindow{50, 60}));
  EXPECT_FALSE(problem.vehicles[0].end);
  EXPECT_EQ(problem.vehicles[0].costs.per_hour, 3600);
  EXPECT_THAT(cells_of(problem.profiles[0].durations),
              ElementsAre(0, 11, 12, 21, 0, 23, 31, 32, 0));
}

TEST(Json, MessyTextGivesTheCleanResult) {
  for (const std::string& messy :
       {"\xEF\xBB\xBF" + kDay, "\n\n" + kDay + "\n\n", replaced(kDay, "\n", "\r\n"),
        replaced(kDay, " ", "\t"), replaced(kDay, ", ", "\n ,"), replaced(kDay, "10", "10.0"),
        replaced(kDay, "10", "1e1"), replaced(kDay, "21", "21.0"), replaced(kDay, "23", "2.3e1"),
        replaced(kDay, "delivery", "amount"),
        replaced(kDay, "\"id\": 4", "\"id\": 4, \"skills\": null, \"note\": {\"matrix\": [1]}")}) {
    EXPECT_EQ(json_of(parse_problem(messy)), json_of(parse_problem(kDay))) << messy;
  }
}

TEST(Json, TouchingWindowsAreJoined) {
  const Problem problem = parse_problem(replaced(kDay, "[50, 60]", "[20, 60]"));
  EXPECT_THAT(problem.tasks[1].windows, ElementsAre(TimeWindow{10, 60}));
}

TEST(Json, IdsKeepAllSixtyFourBits) {
  const Problem problem =
      parse_problem(replaced(kDay, "\"id\": 4", "\"id\": 18446744073709551615"));
  EXPECT_EQ(problem.tasks[0].id, UINT64_MAX);
}

TEST(Json, WhatIsIgnoredIsWarnedOf) {
  EXPECT_THAT(warnings_of(kDay), ElementsAre());
  EXPECT_THAT(warnings_of(replaced(kDay, "service", "servcie")),
              ElementsAre("jobs[0].servcie: unknown key, ignored; did you mean \"service\"?"));
  EXPECT_THAT(warnings_of(replaced(kDay, "\"service\": 10", "\"amount\": [1]")),
              ElementsAre(HasSubstr("jobs[0].amount: ignored")));
  const std::string typed = replaced(kDay, "\"id\": 1,", R"("id": 1, "type": "Van ",)");
  EXPECT_THAT(
      warnings_of(replaced(typed, "\"service\": 10", R"("setup_per_type": {"van": 1, "bus": 2})")),
      ElementsAre(HasSubstr(R"(no vehicle has the type "van"; did you mean "Van "?)")));
}

TEST(Json, AnErrorNamesThePlaceAndTheCause) {
  const std::vector<std::tuple<const char*, const char*, const char*>> cases{
      {"[10, 20]", "[20, 10]", "jobs[1].time_windows[1]: ends before it starts"},
      {"[10, 20]", "[10, 55]", "jobs[1].time_windows[0]: overlaps"},
      {"[[50, 60], [10, 20]]", "[]", "jobs[1].time_windows: is empty"},
      {"[[50, 60], [10, 20]]", "[50, 60]", "jobs[1].time_windows[0]: expected an array"},
      {"\"service\": 10", "\"service\": -1", "jobs[0].service: expected a whole number"},
      {"\"service\": 10", "\"service\": 1.5", "jobs[0].service: expected a whole number"},
      {"\"service\": 10", "\"service\": 4294967296", "jobs[0].service: expected a whole number"},
      {"\"service\": 10", "\"service\": \"10\"", "but found the string \"10\""},
      {"\"service\": 10", "\"priority\": 101", "jobs[0].priority"},
      {"\"service\": 10", "\"id\": 10", "jobs[0].id: this key appears twice (line 3)"},
      {"[2]", "[2, 1]", "jobs[0].delivery: has length 2"},
      {"\"id\": 5", "\"id\": 4", "jobs[1].id: 4 is also the id of jobs[0]"},
      {"\"id\": 5,", "", "jobs[1].id: is missing"},
      {"index\": 2", "index\": 65537", "jobs[1].location_index: 65537 is outside the matrices"},
      {"\"start_index\": 0,", "", "vehicles[0]: needs a start or an end"},
      {"\"id\": 1,", "\"id\": 1, \"speed_factor\": 0,", "vehicles[0].speed_factor"},
      {"\"id\": 1,", "\"id\": 1, \"max_distance\": 5,", "max_distance needs a distances matrix"},
      {"\"id\": 1,", "\"id\": 1, \"profile\": \"bike\",", "no durations for profile bike"},
      {"\"id\": 1,", R"("id": 1, "breaks": [{"id": 2, "service": 901}],)", "does not fit"},
      {"\"id\": 1,", R"("id": 1, "steps": [{"type": "job", "id": 9}],)", "no job with id 9"},
      {"21, 0, 23", "21, 0", "matrices.car.durations[1]: has 2 entries"},
      {"21, 0, 23", "21, 0, 23, 4", "matrices.car.durations[1]: is longer than the first row"},
      {"21, 0, 23", "21, 0, -3", "matrices.car.durations[1][2]: expected a whole number"},
      {"21, 0, 23", "21, 0, nan", "matrices.car.durations[1][2]: expected a whole number"},
      {", [31, 32, 0]", "", "must be square"},
      {"0]]}}\n}", "0]]}}\n} 7", "line 6: not valid JSON"},
  };
  for (const auto& [from, to, message] : cases) {
    EXPECT_THAT(refusal(replaced(kDay, from, to)), HasSubstr(message));
  }
}

TEST(Json, KeysAndDepthAreCheckedInAnyValue) {
  std::string keys;
  for (int key = 0; key < 100; ++key) keys += "\"k" + std::to_string(key) + "\": [], ";
  const auto with_options = [](const std::string& value) {
    return replaced(kDay, "\"jobs\"", "\"options\": " + value + ", \"jobs\"");
  };
  const std::string large = with_options("{" + keys + "\"last\": 1}");
  for (const std::string key : {"k0", "k31", "k32", "k99"}) {
    EXPECT_THAT(refusal(replaced(large, "last", key)),
                HasSubstr("options." + key + ": this key appears twice"));
  }
  EXPECT_THAT(refusal(with_options("[[], [1, {\"a\": [2, ?")),
              HasSubstr("options[1][1].a[1]: not"));
  EXPECT_THAT(refusal(with_options(std::string(99, '['))), HasSubstr("options: is nested deeper"));
  const std::string options = R"({"a":[-1,2.5,null,true,{}],"b":"","c":18446744073709551615})";
  ReadNotes notes;
  parse_problem(with_options(options), {}, &notes);
  EXPECT_EQ(notes.options, options);
}

TEST(Json, ManyPlacesKeepTheirNumbers) {
  std::string text = R"({"vehicles": [{"id": 1, "start": [-0.0, 1]}], "jobs": [)";
  for (int job = 0; job < 900; ++job) {
    text += (job == 0 ? "{\"id\": " : ", {\"id\": ") + std::to_string(job) + ", \"location\": [" +
            std::to_string(job % 300) + ", 1.0]}";
  }
  const Problem problem = parse_problem(text + "]}");
  for (const Task& task : problem.tasks) {
    EXPECT_EQ(task.location.place, task.id % 300);
  }
}

TEST(Json, TextThatIsCutAnywhereIsRefused) {
  for (std::size_t length = 0; length < kDay.size(); ++length) {
    EXPECT_NE(refusal(kDay.substr(0, length)), "accepted") << length;
  }
}

TEST(Json, NullAndHugeEntriesAreNoRoad) {
  const Problem problem = parse_problem(with_matrix("[[4294967294, null], [1e30, 4294967295]]"));
  EXPECT_THAT(cells_of(problem.profiles[0].durations),
              ElementsAre(kNoRoad - 1, kNoRoad, kNoRoad, kNoRoad));
}

TEST(Json, EntriesOfEveryLengthSurviveBlockBoundaries) {
  constexpr int kSize = 200;
  std::mt19937 random(1);
  std::vector<std::uint32_t> cells(kSize * kSize);
  std::string rows = "[[";
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const int shift = static_cast<int>(random() % 31) + 1;
    cells[i] = random() >> shift;
    rows += std::to_string(cells[i]) + (random() % 5 == 0 ? ".0" : "");
    rows += i + 1 == cells.size() ? "]]" : (i + 1) % kSize == 0 ? "],\n[" : ",";
    rows.append(random() % 3, ' ');
  }
  std::istringstream stream(with_matrix(rows));
  EXPECT_EQ(cells_of(read_problem(stream).profiles[0].durations), cells);
  EXPECT_EQ(cells_of(parse_problem(stream.str()).profiles[0].durations), cells);
}

TEST(Json, EqualCoordinatesShareAPlace) {
  const Problem problem = parse_problem(R"({"vehicles": [{"id": 1, "start": [1, 2]}],
      "jobs": [{"id": 1, "location": [3, 4]}, {"id": 2, "location": [1.0, 2.0]}]})");
  EXPECT_TRUE(lacks_matrices(problem));
  EXPECT_EQ(problem.tasks[0].location.place, 1);
  EXPECT_EQ(problem.tasks[1].location.place, 0);
  EXPECT_EQ(json_of(parse_problem(json_of(problem))), json_of(problem));
}

TEST(Json, LimitsAreEnforced) {
  const auto list = [](int count, const std::string& entry) {
    std::string text = "[" + entry;
    for (int i = 1; i < count; ++i) text.append(",").append(entry);
    return text + "]";
  };
  EXPECT_THAT(refusal(std::string(100'000, '[')), HasSubstr("nested deeper than the limit"));
  EXPECT_THAT(refusal(kDay, {.max_bytes = 100}), HasSubstr("limit of 100 bytes"));
  EXPECT_THAT(refusal(replaced(kDay, "[9]", list(65, "1"))), HasSubstr("the limit is 64"));
  EXPECT_THAT(refusal(replaced(kDay, "[[50, 60], [10, 20]]", list(1001, "[1,1]"))),
              HasSubstr("the limit is 1000"));
  EXPECT_THAT(refusal(replaced(kDay, "[9]", "[9], \"breaks\": " + list(17, "{}"))),
              HasSubstr("the limit is 16"));
  EXPECT_THAT(refusal(with_matrix(list(1, list(kMaxMatrixSize + 1, "0")))),
              HasSubstr("longer than the limit"));
}

TEST(Read, SaysWhyAFileIsOfNoUse) {
  EXPECT_THAT(refusal(" \n"), HasSubstr("is empty"));
  EXPECT_THAT(refusal(std::string("\xFF\xFE{\0}\0", 6)), HasSubstr("UTF-16"));
  EXPECT_THAT(refusal("id,lat,lon\n1,2,3"), HasSubstr("it starts with \"id,lat,lon"));
  EXPECT_THAT(refusal("DIMENSION: 3", {.json_only = true}), HasSubstr("not valid JSON"));
  EXPECT_THAT(refusal_of([] { read_problem("instances"); }), HasSubstr("is a folder"));
  EXPECT_THAT(refusal_of([] { read_problem("no/such.json"); }), HasSubstr("No such file"));
}

}  // namespace
}  // namespace waypost
