#include <algorithm>

#include "instances/generate.hpp"
#include "instances/plan_text.hpp"
#include "tests/instances/support.hpp"
#include "waypost/check.hpp"

namespace waypost {
namespace {

const std::string kCvrp = R"(NAME : tiny
TYPE : CVRP
DIMENSION : 4
CAPACITY : 10
EDGE_WEIGHT_TYPE : EUC_2D
NODE_COORD_SECTION
1 0 0
2 3 4
3 6 8
4 1 2
DEMAND_SECTION
1 0
2 7
3 2
4 5
DEPOT_SECTION
1
-1
EOF
)";

const std::string kSolomon = R"(TINY

VEHICLE
NUMBER     CAPACITY
  2         30

CUSTOMER
CUST NO.  XCOORD.   YCOORD.    DEMAND   READY TIME  DUE DATE   SERVICE TIME

  0   0   0    0    0   200   0
  1   1   1   20   15    60   9
  2   4   5   12    0   100   9
)";

const std::string kLiLim = R"(3 50 1
0 0 0   0  0 500 0 0 0
1 3 4 -20 40 300 5 2 0
2 6 8  20 10 100 5 0 1
)";

std::string tsp_file(int size, const std::string& type, const std::string& rest) {
  return "TYPE: TSP\nDIMENSION: " + std::to_string(size) + "\nEDGE_WEIGHT_TYPE: " + type + "\n" +
         rest;
}

Matrix weights(const std::string& text, const ReadOptions& options = {}) {
  return parse_problem(text, options).profiles[0].durations;
}

TEST(Vrplib, ReadsAFreeFleetAndNamesTasksByNode) {
  const Problem problem = parse_problem(kCvrp);
  ASSERT_EQ(problem.tasks.size(), 3);
  EXPECT_EQ(problem.tasks[0].id, 2);
  EXPECT_THAT(problem.tasks[0].delivery, ElementsAre(7));
  ASSERT_EQ(problem.vehicles.size(), 3);
  EXPECT_THAT(problem.vehicles[2].capacity, ElementsAre(10));
  EXPECT_EQ(problem.profiles[0].durations(0, 2), 10);
}

TEST(Vrplib, RoundsAsAsked) {
  EXPECT_EQ(weights(kCvrp)(0, 3), 2);
  EXPECT_EQ(weights(kCvrp, {Rounding::dimacs})(0, 3), 22);
  EXPECT_EQ(weights(kCvrp, {Rounding::exact})(0, 3), 2'236'068);
  EXPECT_EQ(weights(kCvrp, {Rounding::exact, 1000})(0, 3), 2237);
  EXPECT_NEAR(check(parse_problem(kCvrp, {Rounding::exact}), Plan{{{0, {2}}}}).cost, 4.472136,
              1e-6);
}

TEST(Vrplib, MessyTextGivesTheCleanResult) {
  std::string lower = kCvrp;
  std::ranges::transform(lower, lower.begin(), [](char letter) { return std::tolower(letter); });
  for (const std::string& messy :
       {"\xEF\xBB\xBF" + kCvrp, lower, replaced(kCvrp, "\n", "\r\n"), replaced(kCvrp, "\n", "\r"),
        replaced(kCvrp, "\n", " \n\n  "), replaced(kCvrp, " ", "\t"),
        replaced(kCvrp, " ", "\xC2\xA0"), replaced(kCvrp, " : ", ":"),
        replaced(kCvrp, "\n-1\nEOF\n", ""), replaced(kCvrp, ": 10", ": 10.0"),
        replaced(kCvrp, "2 7", "2.0 7e0"), replaced(kCvrp, "2 3 4\n3 6 8", "3 6 8\n2 3 4"),
        replaced(kCvrp, "_SECTION", "_SECTION :"), "COMMENT : Łódź: 東京\n# note\n" + kCvrp,
        replaced(replaced(kCvrp, "DIMENSION : 4\n", ""), "EOF", "DIMENSION : 4")}) {
    EXPECT_EQ(json_of(parse_problem(messy)), json_of(parse_problem(kCvrp))) << messy;
  }
}

TEST(Vrplib, AnErrorNamesThePlaceAndTheCause) {
  const std::vector<std::tuple<const char*, const char*, const char*>> cases{
      {"2 3 4", "2 3,5 4", "line 8: \"3,5\" is not a number"},
      {"2 3 4", "2 3", "line 8: too few numbers"},
      {"2 3 4", "2 nan 4", "line 8"},
      {"2 3 4", "2 1e300 4", "too far apart"},
      {"3 6 8", "2 6 8", "line 9: node 2 appears twice"},
      {"4 5\n", "", "DEMAND_SECTION has 3 rows, but there are 4 nodes"},
      {"2 7", "2 -7", "line 13: the demand must be a whole number"},
      {"CAPACITY : 10\n", "", "CAPACITY is missing"},
      {"EUC_2D", "EUC2D", "did you mean \"EUC_2D\""},
      {"CVRP", "SOP", "TYPE \"SOP\" is not supported"},
      {"EOF", "BACKHAUL_SECTION", "line 19: BACKHAUL_SECTION is not supported"},
      {"EOF", "DEMANDS_SECTION", "unknown section"},
      {"1\n-1", "9\n-1", "line 17: a depot must be"},
      {"DIMENSION : 4", "DIMENSION : 4000000", "has 4 rows, but there are 4000000 nodes"},
      {"DIMENSION : 4", "DIMENSION : 99999999999", "line 3: DIMENSION must be"},
  };
  for (const auto& [from, to, message] : cases) {
    EXPECT_THAT(refusal(replaced(kCvrp, from, to)), HasSubstr(message));
  }
}

TEST(Vrplib, AllowedClientsBecomeSkills) {
  const Problem problem = parse_problem(
      replaced(kCvrp, "EOF", "VEHICLES: 2\nVEHICLES_ALLOWED_CLIENTS_SECTION\n1 2 3\n2 3 4"));
  const auto may_serve = [&](int vehicle, int task) {
    return check(problem, Plan{{{vehicle, {task}}}}).feasible();
  };
  EXPECT_TRUE(may_serve(0, 0) && may_serve(0, 1) && may_serve(1, 1) && may_serve(1, 2));
  EXPECT_FALSE(may_serve(0, 2) || may_serve(1, 0));
}

TEST(Vrplib, DistanceLimitsDrivingPlusService) {
  const auto fits = [](const std::string& keys) {
    return check(parse_problem(keys + kCvrp), Plan{{{0, {0, 1}}}}).feasible();
  };
  EXPECT_TRUE(fits("DISTANCE: 26\nSERVICE_TIME: 3\n"));
  EXPECT_FALSE(fits("DISTANCE: 25\nSERVICE_TIME: 3\n"));
}

TEST(Tsplib, EveryLayoutGivesTheSameMatrix) {
  const std::vector<std::pair<std::string, std::string>> layouts{
      {"FULL_MATRIX", "0 1 2 3 1 0 4 5\n2 4 0 6 3 5 6 0"},
      {"UPPER_ROW", "1 2 3 4 5 6"},
      {"LOWER_COL", "1 2 3 4 5 6"},
      {"LOWER_ROW", "1 2 4 3 5 6"},
      {"UPPER_COL", "1 2 4 3 5 6"},
      {"UPPER_DIAG_ROW", "0 1 2 3 0 4 5 0 6 0"},
      {"LOWER_DIAG_COL", "0 1 2 3 0 4 5 0 6 0"},
      {"LOWER_DIAG_ROW", "0 1 0 2 4 0 3 5 6 0"},
      {"UPPER_DIAG_COL", "0 1 0 2 4 0 3 5 6 0"}};
  for (const auto& [layout, numbers] : layouts) {
    std::string body = "EDGE_WEIGHT_FORMAT: " + layout;
    body.append("\nEDGE_WEIGHT_SECTION\n").append(numbers);
    EXPECT_THAT(cells_of(weights(tsp_file(4, "EXPLICIT", body))),
                ElementsAre(0, 1, 2, 3, 1, 0, 4, 5, 2, 4, 0, 6, 3, 5, 6, 0))
        << layout;
    EXPECT_THAT(refusal(tsp_file(4'000'000, "EXPLICIT", body)), HasSubstr("for DIMENSION 4000000"));
  }
}

TEST(Tsplib, EveryWeightTypeFollowsItsDefinition) {
  const auto weight = [](const char* type, const std::string& from, const std::string& to) {
    return weights(tsp_file(2, type, "NODE_COORD_SECTION\n1 " + from + "\n2 " + to))(0, 1);
  };
  EXPECT_EQ(weight("EUC_2D", "0 0", "1.5 2"), 3);
  EXPECT_EQ(weight("CEIL_2D", "0 0", "1 1"), 2);
  EXPECT_EQ(weight("FLOOR_2D", "0 0", "2 2"), 2);
  EXPECT_EQ(weight("EUC_3D", "0 0 0", "2 3 6"), 7);
  EXPECT_EQ(weight("MAN_2D", "0 0", "-2.3 3.3"), 6);
  EXPECT_EQ(weight("MAN_3D", "0 0 0", "2 3 -6"), 11);
  EXPECT_EQ(weight("MAX_2D", "0 0", "2 -3.6"), 4);
  EXPECT_EQ(weight("MAX_3D", "0 0 0", "2 3 6"), 6);
  EXPECT_EQ(weight("ATT", "0 0", "30 40"), 16);
  // One degree and thirty minutes on each side of the equator: 3 * 111.32 km, cut, plus one.
  EXPECT_EQ(weight("GEO", "-1.30 0", "1.30 0"), 334);
}

TEST(Tsplib, RealWeightsAreScaledAndTheDiagonalIsIgnored) {
  const Problem problem = parse_problem(
      "TYPE: ATSP\nDIMENSION: 2\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\n"
      "EDGE_WEIGHT_SECTION\n9999 1.25\n3 9999\n");
  EXPECT_THAT(cells_of(problem.profiles[0].durations), ElementsAre(0, 125, 300, 0));
  EXPECT_EQ(check(problem, Plan{{{0, {0}}}}).cost, 4.25);
}

TEST(Solomon, IsUnroundedAndCountsNodesFromZero) {
  const Problem problem = parse_problem(kSolomon);
  const std::int64_t scale = problem.units.scale;
  EXPECT_EQ(problem.tasks[0].id, 1);
  EXPECT_THAT(problem.tasks[0].windows, ElementsAre(TimeWindow{15 * scale, 60 * scale}));
  EXPECT_EQ(problem.tasks[0].service, 9 * scale);
  EXPECT_EQ(problem.vehicles.size(), 2);
  EXPECT_EQ(problem.vehicles[0].shift.close, 200 * scale);
  EXPECT_NEAR(check(problem, Plan{{{0, {0}}}}).cost, 2.828427, 1e-6);
  EXPECT_THAT(refusal(replaced(kSolomon, "15    60", "65    60")), HasSubstr("node 1: the time"));
}

TEST(LiLim, APickupComesRightBeforeItsDelivery) {
  const Problem problem = parse_problem(kLiLim);
  EXPECT_EQ(problem.tasks[0].kind, TaskKind::pickup);
  EXPECT_EQ(problem.tasks[0].id, 2);
  EXPECT_THAT(problem.tasks[1].delivery, ElementsAre(20));
  EXPECT_THAT(refusal(replaced(kLiLim, "-20", "-19")), HasSubstr("the negative of its demand"));
  EXPECT_THAT(refusal(replaced(kLiLim, "5 0 1", "5 0 7")), HasSubstr("does not name it in return"));
}

TEST(PlanText, SolCountsNodesFromZero) {
  const Problem problem = parse_problem(kCvrp);
  const Plan plan{{{0, {1, 0}}, {1, {2}}}};
  EXPECT_EQ(format_plan(problem, plan, PlanFormat::sol, "24"),
            "Route #1: 2 1\nRoute #2: 3\nCost 24\n");
  for (const char* text : {"Route #1: 2 1\nRoute #2: 3\nCost 24\n",
                           "\xEF\xBB\xBFSolution\r\nroute 1 : 0 2 1 0\r\n\r\nROUTE 2 :\t3"}) {
    EXPECT_EQ(parse_text_plan(problem, text), plan);
  }
  for (const char* text : {"Route #1: 4", "Route #1: 1 0 2", "Route #1: 1\n2", "", "Route 1 2"}) {
    EXPECT_THROW(parse_text_plan(problem, text), InputError) << text;
  }
}

TEST(PlanText, RouteKIsVehicleKWhenTheyDiffer) {
  const Problem problem = generate({ProblemKind::fleet, 60, 1});
  const Plan plan{{{1, {4, 2}}, {3, {0}}}};
  EXPECT_EQ(parse_text_plan(problem, format_plan(problem, plan, PlanFormat::sol, "0")), plan);
}

TEST(PlanText, ATourMayStartAnywhere) {
  const Problem problem = generate({ProblemKind::tsp, 3, 1});
  const Plan plan{{{0, {2, 0, 1}}}};
  EXPECT_EQ(parse_text_plan(problem, format_plan(problem, plan, PlanFormat::tour, "0")), plan);
  EXPECT_EQ(parse_text_plan(problem, "TOUR_SECTION\n2 3 1\n4 -1"), plan);
  EXPECT_THROW(parse_text_plan(problem, "TOUR_SECTION\n2 3 4"), InputError);
  EXPECT_THROW(require_plan_format(parse_problem(kCvrp), PlanFormat::tour), InputError);
}

TEST(AnyFormat, TextThatIsNoProblemAndNoPlanIsRefusedForWhatItIs) {
  Problem problem = parse_problem(kCvrp);
  problem.tasks[1].location = problem.tasks[0].location;  // No .sol file could name these.
  const auto as_plan = [&](const char* text) {
    return refusal_of([&] { parse_text_plan(problem, text); });
  };
  for (const auto& [text, cause] :
       {std::pair("// day\n{}", "comment"), {"```json\n{}\n```", "Markdown"}, {" \n", "empty"}}) {
    EXPECT_THAT(refusal(text), HasSubstr(cause));
    EXPECT_THAT(as_plan(text), HasSubstr(cause));
  }
  EXPECT_THAT(as_plan("[1, 2]"), HasSubstr("no JSON object"));
  EXPECT_EQ(refusal("// day\n" + kCvrp), "accepted");
}

}  // namespace
}  // namespace waypost
