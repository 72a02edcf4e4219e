// The kinds of problem that VRPLIB can hold. Depots are the first nodes.
#include "instances/generate.hpp"

#include "instances/generate/dice.hpp"
#include "instances/generate/dispatch.hpp"
#include "instances/generate/mixed.hpp"
#include "instances/input.hpp"
#include "waypost/errors.hpp"

namespace waypost {
namespace {

constexpr int kLargestDemand = 30;

class PlaneGenerator {
 public:
  PlaneGenerator(const GenerateOptions& options, int depots, Metric::Rounding rounding)
      : dice_(options.seed), side_(side_for(options.size)), depots_(depots) {
    points_ = scatter(dice_, depots + options.size, side_);
    travel_ = Matrix(points_, {rounding, 1});
    problem_.first_node = 1;
    problem_.profiles.emplace_back().durations = travel_;
    problem_.tasks.resize(options.size);
    for (int i = 0; i < options.size; ++i) {
      problem_.tasks[i].id = depots + i + 1;
      problem_.tasks[i].location = location(depots + i);
    }
  }

  Problem tsp() {
    add_vehicles(1, {});
    return std::move(problem_);
  }

  Problem atsp() {
    std::vector<std::uint32_t> cells;
    cells.reserve(points_.size() * points_.size());
    for (int from = 0; from < travel_.size(); ++from) {
      for (int to = 0; to < travel_.size(); ++to) {
        cells.push_back(travel_(from, to) * dice_.between(100, 150) / 100);
      }
    }
    problem_.profiles[0].durations = Matrix(travel_.size(), std::move(cells));
    return tsp();
  }

  Problem cvrp() {
    const std::int64_t demand = add_demands();
    const std::int64_t capacity = draw_capacity();
    // In any packing that no merger improves, all vehicles but one are more than half full.
    add_vehicles(std::min(2 * demand / capacity + 1, std::ssize(problem_.tasks)), {capacity});
    return std::move(problem_);
  }

  Problem vrptw() {
    add_demands();
    for (Task& task : problem_.tasks) {
      task.service = dice_.between(10, 60);
      const Seconds drive = travel_(0, task.location.place);
      add_window(task, drive, horizon() - drive - task.service);
    }
    return with_shifts(std::ssize(problem_.tasks));
  }

  Problem pdptw() {
    problem_.dimensions = 1;
    for (std::size_t i = 0; i < problem_.tasks.size(); i += 2) {
      Task& pickup = problem_.tasks[i];
      Task& delivery = problem_.tasks[i + 1];
      pickup.kind = TaskKind::pickup;
      delivery.kind = TaskKind::delivery;
      pickup.pickup = delivery.delivery = {dice_.between(1, kLargestDemand)};
      pickup.delivery = delivery.pickup = {0};
      pickup.service = delivery.service = dice_.between(10, 60);
      const int from = pickup.location.place;
      const int to = delivery.location.place;
      const Seconds between = pickup.service + travel_(from, to);
      const Seconds last = horizon() - travel_(to, 0) - delivery.service;
      add_window(delivery, add_window(pickup, travel_(0, from), last - between) + between, last);
    }
    return with_shifts(std::ssize(problem_.tasks) / 2);
  }

  /// Small, medium and large vehicles in turn, until they hold half as much again as is needed.
  Problem fleet() {
    const std::int64_t demand = add_demands();
    const std::int64_t smallest = draw_capacity();
    for (std::int64_t room = 0, i = 0; 2 * room < 3 * demand || i < depots_; ++i) {
      const std::int64_t rank = i / depots_ % 3;
      Vehicle& vehicle = add_vehicle(static_cast<int>(i % depots_), {smallest * (2 + rank) / 2});
      vehicle.costs.fixed = 300 + 100 * rank;
      vehicle.costs.per_hour = 3600 + 900 * rank;
      room += vehicle.capacity[0];
    }
    return std::move(problem_);
  }

 private:
  Location location(int place) const { return {place, points_[place]}; }
  /// Time enough for three diagonals, as a shipment may need.
  Seconds horizon() const { return 6 * side_; }
  std::int64_t draw_capacity() { return kLargestDemand * dice_.between(3, 10); }

  std::int64_t add_demands() {
    problem_.dimensions = 1;
    std::int64_t total = 0;
    for (Task& task : problem_.tasks) {
      task.delivery = {dice_.between(1, kLargestDemand)};
      task.pickup = {0};
      total += task.delivery[0];
    }
    return total;
  }

  /// Opens a window around a moment between `first` and `last`, and returns that moment.
  Seconds add_window(Task& task, Seconds first, Seconds last) {
    const Seconds moment = dice_.between(first, last);
    const Seconds half = dice_.between(side_ / 10, side_ / 2);
    task.windows = {{std::max<Seconds>(0, moment - half), std::min(horizon(), moment + half)}};
    return moment;
  }

  Vehicle& add_vehicle(int depot, const Amounts& capacity) {
    Vehicle& vehicle = problem_.vehicles.emplace_back();
    vehicle.id = problem_.vehicles.size();
    vehicle.start = vehicle.end = location(depot);
    vehicle.capacity = capacity;
    return vehicle;
  }

  void add_vehicles(std::int64_t count, const Amounts& capacity) {
    problem_.vehicles.reserve(count);
    for (std::int64_t i = 0; i < count; ++i) add_vehicle(0, capacity);
  }

  Problem with_shifts(std::int64_t orders) {
    add_vehicles(std::min(orders, orders / 3 + 10), {draw_capacity()});
    for (Vehicle& vehicle : problem_.vehicles) vehicle.shift.close = horizon();
    return std::move(problem_);
  }

  Dice dice_;
  std::int64_t side_;
  int depots_;
  std::vector<Point> points_;
  Matrix travel_;
  Problem problem_;
};

Problem generate_kind(GenerateOptions options) {
  // Rounding up keeps the triangle inequality, on which the windows rely.
  using enum Metric::Rounding;
  switch (options.kind) {
    case ProblemKind::tsp:
      return PlaneGenerator(options, 1, nearest).tsp();
    case ProblemKind::atsp:
      return PlaneGenerator(options, 1, nearest).atsp();
    case ProblemKind::cvrp:
      return PlaneGenerator(options, 1, nearest).cvrp();
    case ProblemKind::vrptw:
      return PlaneGenerator(options, 1, up).vrptw();
    case ProblemKind::pdptw:
      options.size += options.size % 2;
      return PlaneGenerator(options, 1, up).pdptw();
    case ProblemKind::fleet:
      return PlaneGenerator(options, 2 + std::min(options.size / 200, 98), up).fleet();
    case ProblemKind::dispatch:
      return generate_dispatch(options);
    case ProblemKind::mixed:
      break;
  }
  return generate_mixed(options);
}

}  // namespace

Problem generate(const GenerateOptions& options) {
  const int most = options.kind == ProblemKind::atsp ? kMaxMatrixSize - 1 : kMaxTasks - 100;
  if (options.size < 1 || options.size > most) {
    throw InputError("the size must be between 1 and " + std::to_string(most) + " for this kind");
  }
  Problem problem = generate_kind(options);
  problem.name =
      "generated-n" + std::to_string(problem.tasks.size()) + "-s" + std::to_string(options.seed);
  return problem;
}

}  // namespace waypost
