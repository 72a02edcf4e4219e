#include <gmock/gmock.h>

#include <cmath>
#include <utility>

#include "tests/route_costs/batches.hpp"

namespace waypost::test {
namespace {

using Cause = RouteError::Cause;
using Plain = Batch<std::int32_t, std::int32_t>;
using testing::HasSubstr;
using testing::ThrowsMessage;

class RouteCosts : public testing::TestWithParam<Device> {
 protected:
  void SetUp() override {
    if (GetParam() == Device::gpu && !gpu_status().usable) GTEST_SKIP() << "no GPU";
  }

  /// Every mix of layout, encoding, raggedness and closure that the API takes.
  static std::vector<Form> forms(int nodes, int count, int length) {
    std::vector<Form> all;
    for (int bits = 0; bits < 12; ++bits) {
      const bool successors = (bits & 2) != 0;
      all.push_back({nodes, count, successors ? std::min(length, nodes) : length, bits / 4 == 1,
                     (bits & 1) != 0,
                     successors ? RouteEncoding::successors : RouteEncoding::visit_order,
                     bits / 4 == 2 ? RouteLayout::position_major : RouteLayout::row_major});
    }
    return all;
  }

  template <class Index, class Cell>
  void expect_right_costs(int nodes, int count, int length) {
    for (Form form : forms(nodes, count, length)) {
      form.padding = random_() % 3;
      const Batch<Index, Cell> batch(form, random_);
      auto costs = batch.expected;
      std::fill(costs.begin(), costs.end(), -1);
      scorer_(batch.matrix(), batch.routes(), costs.data());
      ASSERT_TRUE(costs == batch.expected) << nodes << " nodes, " << count << " x " << length;
    }
  }

  /// The first of `bad` is named, each of them is marked, and the other costs are right.
  template <class Index>
  void expect_fault(Batch<Index, std::int32_t>& batch, const std::vector<int>& bad, Cause cause) {
    std::vector<std::int64_t> costs(batch.form.count);
    for (const int route : bad) batch.expected[route] = kBadRouteCost;
    try {
      scorer_(batch.matrix(), batch.routes(), costs.data());
      ADD_FAILURE() << "nothing was thrown";
    } catch (const RouteError& error) {
      EXPECT_EQ(error.route, bad[0]);
      EXPECT_EQ(error.cause, cause);
      EXPECT_THAT(error.what(), HasSubstr("routes[" + std::to_string(bad[0]) + "]: "));
    }
    EXPECT_EQ(costs, batch.expected);
  }

  std::mt19937 random_{7};
  RouteScorer scorer_{{.device = GetParam(), .threads = 3}};
};

TEST_P(RouteCosts, MatchLegByLegSumsInEveryForm) {
  for (const int length : {0, 1, 2, 7, 9, 17, 33, 100, 700}) {
    for (const int count : {1, 37, 64}) {
      expect_right_costs<std::int32_t, std::int32_t>(length % 2 == 0 ? 250 : 12, count, length);
      expect_right_costs<std::uint16_t, std::uint32_t>(40, count, length);
      expect_right_costs<std::uint8_t, float>(20, count, length);
      expect_right_costs<std::int64_t, std::int32_t>(length % 2 == 0 ? 256 : 255, count, length);
    }
  }
  expect_right_costs<std::uint8_t, std::int32_t>(256, 100, 256);
  expect_right_costs<std::int16_t, float>(300, 100, 300);
  expect_right_costs<std::uint32_t, float>(30, 100, 30);
  expect_right_costs<std::uint64_t, float>(30, 100, 30);
}

TEST_P(RouteCosts, LargeBatchesAreSharedOut) {
  expect_right_costs<std::int32_t, std::int32_t>(200, 3000, 200);
  expect_right_costs<std::uint8_t, std::uint32_t>(5, 140000, 5);
  expect_right_costs<std::uint16_t, std::int32_t>(241, 700, 100);
  expect_right_costs<std::int64_t, std::int32_t>(100, 3000, 100);
}

// The GPU files such legs by the node that they leave, and these routes leave many nodes twice.
TEST_P(RouteCosts, ManyLongRoutesOverALargeMatrix) {
  const Form ragged{.nodes = 501, .count = 9001, .length = 1000, .ragged = true, .closed = false};
  const Form columns{501, 9001, 501, false, true, {}, RouteLayout::position_major};
  Plain rows(ragged, random_);
  rows.entries[rows.offsets[77]] = rows.entries[rows.offsets[9001] - 1] = 501;
  expect_fault(rows, {77, 9000}, Cause::index);
  const Batch<std::uint16_t, float> floats(columns, random_);
  std::vector<double> costs(columns.count, -1);
  scorer_(floats.matrix(), floats.routes(), costs.data());
  EXPECT_TRUE(costs == floats.expected);
}

TEST_P(RouteCosts, ABadIndexAtAnyPositionNamesItsRoute) {
  for (const int length : {1, 21}) {
    for (const Form& form : forms(21, 24, length)) {
      const Plain good(form, random_);
      for (int route = 0; route < form.count; route += 11) {
        for (int at = 0; at < good.offsets[route + 1] - good.offsets[route]; ++at) {
          Plain batch = good;
          batch.entry(route, at) = at % 2 == 0 ? 21 : -1;
          expect_fault(batch, {route}, Cause::index);
        }
      }
    }
  }
}

TEST_P(RouteCosts, ANegativeNarrowIndexIsNotAHighNode) {
  Batch<std::int8_t, std::int32_t> batch({.nodes = 100, .count = 9}, random_);
  batch.form.nodes = 300;
  batch.cells.assign(300 * 300, 1);
  batch.expected.assign(9, 10);
  batch.entry(3, 4) = batch.entry(7, 0) = -1;
  expect_fault(batch, {3, 7}, Cause::index);
}

TEST_P(RouteCosts, ABadNarrowIndexIsFoundInAnyLaneOfAWord) {
  for (int at = 0; at < 16; ++at) {
    Batch<std::uint8_t, std::int32_t> bytes({.count = 200, .length = 16}, random_);
    bytes.entry(100, at) = 10;
    expect_fault(bytes, {100}, Cause::index);
    Batch<std::uint16_t, std::int32_t> halves({.count = 200, .length = 16}, random_);
    halves.entry(100, at) = 256;
    expect_fault(halves, {100}, Cause::index);
  }
}

TEST_P(RouteCosts, AWideIndexNeverWrapsIntoRange) {
  for (const int nodes : {255, 256}) {
    for (const Form& form : forms(nodes, 16, 20)) {
      Batch<std::int64_t, std::int32_t> batch(form, random_);
      std::vector<int> bad;
      for (int route = 0; route < form.count; ++route) {
        if (batch.offsets[route + 1] - batch.offsets[route] <= route) continue;
        batch.entry(route, route) += (route % 2 == 0 ? 1L : -1L) << (8 << route % 3);
        bad.push_back(route);
      }
      expect_fault(batch, bad, Cause::index);
    }
  }
}

TEST_P(RouteCosts, BrokenCyclesAreReported) {
  for (const auto& next : {std::vector{1, 0, 3, 2}, {1, 2, 3, 1}, {0, 2, 3, 1}, {1, 2, 5, 0}}) {
    for (const auto layout : {RouteLayout::row_major, RouteLayout::position_major}) {
      Plain batch({.length = 4, .encoding = RouteEncoding::successors, .layout = layout}, random_);
      for (int node = 0; node < 4; ++node) batch.entry(2, node) = next[node];
      expect_fault(batch, {2}, Cause::cycle);
    }
  }
}

TEST_P(RouteCosts, LongCyclesThatSplitOrMergeAreReported) {
  for (const int nodes : {70, 300}) {
    for (const auto layout : {RouteLayout::row_major, RouteLayout::position_major}) {
      Plain batch({nodes, 200, nodes, false, true, RouteEncoding::successors, layout}, random_);
      std::vector<int> bad;
      for (int route = 40; route < 140; route += 2) {
        const int node = random_() % nodes;
        int& other = batch.entry(route, (node + 1 + random_() % (nodes - 1)) % nodes);
        const int replaced = std::exchange(batch.entry(route, node), other);
        if (route % 4 == 0) other = replaced;
        bad.push_back(route);
      }
      expect_fault(batch, bad, Cause::cycle);
    }
  }
}

TEST_P(RouteCosts, OffsetsOutsideTheArrayAreReported) {
  for (const std::int64_t offset : {-1, 1000000}) {
    Plain batch({.ragged = true}, random_);
    batch.offsets[2] = offset;
    expect_fault(batch, {1, 2}, Cause::offsets);
  }
}

TEST_P(RouteCosts, ABadRouteOverFloatsCostsNaN) {
  const std::vector<float> cells{0, 1.5, 2, 0};
  const std::vector<int> nodes{0, 1, 0, 2};
  std::vector<double> costs(2);
  EXPECT_THROW(scorer_({cells.data(), 2}, {nodes, 2}, costs.data()), RouteError);
  EXPECT_EQ(costs[0], 3.5);
  EXPECT_TRUE(std::isnan(costs[1]));
}

INSTANTIATE_TEST_SUITE_P(On, RouteCosts, testing::Values(Device::cpu, Device::gpu),
                         [](const auto& test) { return test.index == 0 ? "Cpu" : "Gpu"; });

TEST(RouteBatches, ContradictionsAreRefusedByName) {
  const std::vector<int> cells(4);
  const std::vector<int> nodes(5);
  const std::vector<std::int64_t> offsets{0, 2, 5};
  std::vector<std::int64_t> costs(2, -1);
  const auto score = [&](const RouteBatch& routes) {
    return [&, routes] { route_costs(CostMatrix{cells.data(), 2}, routes, costs.data()); };
  };
  EXPECT_THAT(score({nodes, 2}), ThrowsMessage<InputError>(HasSubstr("routes.indices")));
  EXPECT_THAT(score({nodes, -1}), ThrowsMessage<InputError>(HasSubstr("routes.count")));
  RouteBatch ragged{nodes, 2, offsets.data()};
  score(ragged)();
  EXPECT_THAT(costs, testing::ElementsAre(0, 0));
  ragged.layout = RouteLayout::position_major;
  EXPECT_THAT(score(ragged), ThrowsMessage<InputError>(HasSubstr("routes.layout")));
}

}  // namespace
}  // namespace waypost::test
