// Scoring every order of the tasks. An order is cut into routes, which go to the vehicles in turn,
// and a tail that stays unassigned. It uses nothing but `replay`, so it can vouch for the others.
#pragma once

#include <optional>

#include "solver/exact/model.hpp"
#include "solver/rules/replay.hpp"
#include "waypost/device.hpp"
#include "waypost/enumerate.hpp"

namespace waypost::exact {

using Order = enumerate::Permutations::Item;

/// The best way to cut up an order. A `Cut` has a `score`, and `with(score, type, begin, end)`,
/// which adds a route.
template <class Cut>
WAYPOST_SHARED Cut best_cut(const ProblemView& view, const Order& order) {
  const int tasks = order.size();
  Cut cuts[Order::kCapacity + 1];  // By the number of tasks that they serve.
  for (int end = 1; end <= tasks; ++end) cuts[end].score.loss = kImpossible;

  for (int type = 0; type < static_cast<int>(view.types.size); ++type) {
    const VehicleType& vehicle = view.types[type];
    // Going down, a sweep adds one route at most; going up, it adds any number.
    const bool plentiful = vehicle.count >= tasks;
    for (int step = 0; step < (plentiful ? 1 : vehicle.count) * tasks; ++step) {
      const int begin = plentiful ? step : tasks - 1 - step % tasks;
      if (cuts[begin].score.loss == kImpossible) continue;
      TaskSet awaited = 0;
      for (int end = begin + 1; end <= tasks; ++end) {
        const Node& node = view.nodes[order[end - 1]];
        if (node.kind == TaskKind::delivery && !has(awaited, order[end - 1])) break;
        if (node.kind == TaskKind::pickup) awaited |= only(node.partner);
        awaited &= ~only(order[end - 1]);
        if (awaited != 0) continue;
        const Travel travel =
            replay_plain(view, type, end - begin, [&](int index) { return order[begin + index]; });
        if (travel.cost == kImpossible) continue;
        const Score score = cuts[begin].score + route_score(view, vehicle, travel);
        if (score < cuts[end].score) cuts[end] = cuts[begin].with(score, type, begin, end);
      }
    }
  }

  // A longer cut serves all that a shorter one does, and more.
  int end = tasks;
  std::int64_t loss = 0;
  while (cuts[end].score.loss == kImpossible) loss += task_weight(view, order[--end]);
  cuts[end].score.loss = loss;
  return cuts[end];
}

struct OrderScore {
  struct Cut {
    Score score;

    WAYPOST_SHARED Cut with(const Score& sum, int /*type*/, int /*begin*/, int /*end*/) const {
      return {sum};
    }
  };

  ProblemView view;

  WAYPOST_SHARED Score operator()(const Order& order) const {
    return best_cut<Cut>(view, order).score;
  }
};

/// For any number of tasks.
double orders_work(const ProblemView& view);

struct OrdersResult {
  Routes routes;
  bool complete = false;
};

/// The view has at most Order::kCapacity tasks. Throws DeviceError.
OrdersResult score_orders(const ProblemView& view, Device device,
                          const enumerate::Control& control);

}  // namespace waypost::exact

namespace waypost::gpu {

/// `view` points into the host's memory.
enumerate::Best<Score, exact::Order> best_order(const ProblemView& view,
                                                const enumerate::Control& control);

}  // namespace waypost::gpu
