#include "solver/exact/dp/dp.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <optional>

#include "solver/exact/dp/layers.hpp"
#include "solver/exact/dp/partition.hpp"
#include "solver/rules/replay.hpp"

namespace waypost::exact {
namespace {

/// The drivers that share their layers: all those with foresight, or all those without.
struct Crew {
  std::vector<Driver> drivers;
  int stride = 0;
  std::optional<Layers> layers;
  std::vector<RouteOrder> orders;
  std::vector<int> model_of_order;
};

class Program {
 public:
  Program(Machine& machine, const std::vector<const Model*>& models, Meter& meter)
      : machine_(machine),
        models_(models),
        meter_(meter),
        tasks_(models.front()->tasks()),
        placed_(machine, models) {}

  std::vector<Routes> run() {
    add_drivers();
    fill_route_tables(false);
    fill_route_tables(true);
    choose_shares();
    std::vector<Routes> routes(models_.size());
    for (Crew& crew : crews_) {
      if (crew.orders.empty() || !crew.layers) continue;
      crew.layers->fill_orders(crew.orders);
      for (std::size_t index = 0; index < crew.orders.size(); ++index) {
        const RouteOrder& order = crew.orders[index];
        routes[crew.model_of_order[index]].push_back(
            {crew.drivers[order.driver].type, {order.tasks, order.tasks + size_of(order.set)}});
      }
    }
    return routes;
  }

 private:
  struct Seat {
    bool foresight = false;
    int driver = -1;  ///< In its crew, or -1 for a type that can serve nothing.
  };

  void add_drivers() {
    std::size_t entries = 0;
    for (const Model* model : models_) {
      for (int type = 0; type < model->types(); ++type) {
        if (model->most_routes(type) > 0) entries += std::size_t{1} << tasks_;
      }
    }
    meter_.hold(bytes_ = static_cast<double>(entries) * (sizeof(Score) + sizeof(std::uint32_t)));
    routes_ = Array<Score>(machine_, entries);
    endings_ = Array<std::uint32_t>(machine_, entries);
    endings_.zero();

    std::size_t offset = 0;
    for (std::size_t index = 0; index < models_.size(); ++index) {
      const Model& model = *models_[index];
      std::vector<Seat>& seats = seats_.emplace_back(model.types());
      for (int type = 0; type < model.types(); ++type) {
        if (model.most_routes(type) == 0) continue;
        const LabelShape shape(model, model.view.types[type]);
        Crew& crew = crews_[shape.foresight];
        seats[type] = {shape.foresight, static_cast<int>(crew.drivers.size())};
        crew.drivers.push_back(
            {placed_.at(index), type, routes_.data() + offset, endings_.data() + offset});
        crew.stride = std::max(crew.stride, shape.words());
        offset += std::size_t{1} << tasks_;
      }
    }
  }

  void fill_route_tables(bool foresight) {
    Crew& crew = crews_[foresight];
    if (crew.drivers.empty()) return;
    Layers& layers = crew.layers.emplace(machine_, crew.drivers, tasks_, foresight, crew.stride);
    for (int size = 0; size <= tasks_; ++size) {
      const LayerCounts counts = layers.extend(meter_, bytes_);
      if (counts.labels == 0) break;
      const double sets = std::ldexp(choose(tasks_, size), foresight ? tasks_ - size : 0);
      density_[size] = std::min(1.0, density_[size] + counts.live_slots / sets / models_.size());
    }
    bytes_ += layers.finish();
  }

  PartitionJob job_of(std::size_t index) const {
    PartitionJob job{placed_.at(index), {}, Fleet(*models_[index], density_)};
    for (const Seat& seat : seats_[index]) {
      job.drivers.push_back(seat.driver < 0 ? Driver{}
                                            : crews_[seat.foresight].drivers[seat.driver]);
    }
    return job;
  }

  void choose_shares() {
    std::vector<PartitionJob> jobs;
    std::vector<const PartitionJob*> open;
    jobs.reserve(models_.size());
    for (std::size_t index = 0; index < models_.size(); ++index) {
      open.push_back(&jobs.emplace_back(job_of(index)));
    }
    while (!open.empty()) {
      const auto shares = partition(machine_, open, tasks_, meter_, bytes_);
      std::vector<const PartitionJob*> again;
      for (std::size_t place = 0; place < open.size(); ++place) {
        const auto index = static_cast<int>(open[place] - jobs.data());
        std::vector<int> routes(models_[index]->types());
        for (const Share& share : shares[place]) ++routes[share.type];
        if (jobs[index].fleet.accept(routes)) {
          ask_for_orders(index, shares[place]);
        } else {
          again.push_back(open[place]);
        }
      }
      open = std::move(again);
    }
  }

  void ask_for_orders(int index, const std::vector<Share>& shares) {
    for (const Share& share : shares) {
      const Seat seat = seats_[index][share.type];
      crews_[seat.foresight].orders.push_back({seat.driver, share.set, {}});
      crews_[seat.foresight].model_of_order.push_back(index);
    }
  }

  Machine& machine_;
  const std::vector<const Model*>& models_;
  Meter& meter_;
  int tasks_;
  PlacedModels placed_;
  Array<Score> routes_;
  Array<std::uint32_t> endings_;
  std::array<Crew, 2> crews_;
  std::vector<std::vector<Seat>> seats_;  ///< By model, then vehicle type.
  Density density_{};                     ///< Measured, and averaged over the models.
  double bytes_ = 0;
};

bool keeps_the_rules(const ProblemView& view, const Routes& routes) {
  return std::ranges::all_of(routes, [&](const TypedRoute& route) {
    const auto task_at = [&](int index) { return route.nodes[index]; };
    return replay_plain(view, route.type, static_cast<int>(route.nodes.size()), task_at).cost !=
           kImpossible;
  });
}

}  // namespace

std::vector<Routes> solve_by_dp(Machine& machine, const std::vector<const Model*>& models,
                                Meter& meter) {
  std::vector<Routes> routes = Program(machine, models, meter).run();

  // The best lenient plan is the best of all if it keeps the rules. Most do.
  std::deque<Model> strict;
  std::vector<const Model*> again;
  std::vector<std::size_t> places;
  for (std::size_t index = 0; index < models.size(); ++index) {
    if (keeps_the_rules(models[index]->view, routes[index])) continue;
    strict.emplace_back(*models[index]).lenient = false;
    again.push_back(&strict.back());
    places.push_back(index);
    meter.expect(estimate_dp(strict.back()));
  }
  if (again.empty()) return routes;
  std::vector<Routes> redone = Program(machine, again, meter).run();
  for (std::size_t index = 0; index < places.size(); ++index) {
    routes[places[index]] = std::move(redone[index]);
  }
  return routes;
}

}  // namespace waypost::exact
