#include "instances/regress/tight.hpp"

#include <array>
#include <numeric>
#include <utility>

#include "instances/generate/dice.hpp"

namespace waypost {
namespace {

constexpr Seconds kShortDay = 100;

class TightGenerator {
 public:
  TightGenerator(int tasks, std::uint64_t seed) : tasks_(tasks), dice_(seed) {
    for (bool* on : {&shipments_, &pickups_, &windows_, &breaks_, &setups_, &skills_, &priorities_,
                     &distances_, &rates_, &limits_, &closed_roads_, &alike_}) {
      *on = dice_.chance(45);
    }
    places_ = 1 + (dice_.chance(25) ? tasks / 2 : 2 * tasks);
    longest_leg_ = dice_.chance(25) ? 3 : 20;
  }

  Problem build() {
    problem_.dimensions = dice_.below(3);
    for (int left = shipments_ ? dice_.below(tasks_ / 2 + 1) * 2 : 0; count() < tasks_;) {
      count() < tasks_ - left ? add_job() : add_shipment();
    }
    add_profile("car");
    for (int left = 1 + dice_.below(4); left > 0; --left) add_vehicle();
    return std::move(problem_);
  }

 private:
  int count() const { return static_cast<int>(problem_.tasks.size()); }

  Amounts amounts(int least, int most) {
    Amounts drawn(problem_.dimensions);
    for (std::int64_t& amount : drawn) amount = dice_.between(least, most);
    return drawn;
  }

  Skills skills(int percent) {
    Skills drawn;
    for (const std::uint32_t skill : {1, 2}) {
      if (skills_ && dice_.chance(percent)) drawn.push_back(skill);
    }
    return drawn;
  }

  TimeWindows windows(Seconds first, Seconds last, Seconds longest) {
    TimeWindows drawn;
    Seconds open = dice_.between(first, last);
    do {
      drawn.push_back({open, open + dice_.between(0, longest)});
      open = drawn.back().close + dice_.between(1, longest);
    } while (drawn.size() < 3 && dice_.chance(30));
    return drawn;
  }

  Task& add_task(TaskKind kind) {
    Task& task = problem_.tasks.emplace_back();
    task.id = count();
    task.kind = kind;
    task.location.place = dice_.below(places_);
    task.service = dice_.between(0, 5);
    if (setups_) task.setup = dice_.between(0, 6);
    if (setups_ && dice_.chance(30)) task.setup_per_type["van"] = dice_.between(0, 9);
    if (setups_ && dice_.chance(30)) task.service_per_type["van"] = dice_.between(0, 9);
    task.delivery = task.pickup = Amounts(problem_.dimensions);
    task.skills = skills(20);
    if (priorities_ && dice_.chance(60)) task.priority = dice_.below(4);
    if (windows_ && dice_.chance(75)) task.windows = windows(0, 2 * kShortDay / 3, kShortDay / 3);
    return task;
  }

  void add_job() {
    Task& job = add_task(TaskKind::job);
    job.delivery = amounts(0, 5);
    if (pickups_) job.pickup = amounts(0, 5);
  }

  void add_shipment() {
    add_task(TaskKind::pickup).pickup = amounts(0, 7);
    const Task pickup = problem_.tasks.back();
    Task& delivery = add_task(TaskKind::delivery);
    delivery.delivery = pickup.pickup;
    delivery.skills = pickup.skills;
    delivery.priority = pickup.priority;
  }

  Matrix matrix(int closed_percent) {
    std::vector<std::uint32_t> cells(static_cast<std::size_t>(places_) * places_);
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      if (cell % (places_ + 1) == 0) continue;
      cells[cell] = dice_.chance(closed_percent) ? kNoRoad : dice_.between(0, longest_leg_);
    }
    return {places_, std::move(cells)};
  }

  void add_profile(const char* name) {
    Profile& profile = problem_.profiles.emplace_back();
    profile.name = name;
    profile.durations = matrix(closed_roads_ ? 15 : 0);
    if (distances_) profile.distances = matrix(0);
    if (rates_ && dice_.chance(25)) profile.costs = matrix(0);
  }

  /// The two never overlap, and both fit in any shift.
  void add_breaks(Vehicle& vehicle) {
    for (const Seconds open : {15, 45}) {
      if (dice_.chance(35)) continue;
      Break& pause = vehicle.breaks.emplace_back();
      pause.id = vehicle.breaks.size();
      pause.service = dice_.between(0, 10);
      pause.windows = windows(open, open + 10, 8);
      if (problem_.dimensions > 0 && dice_.chance(35)) pause.max_load = amounts(2, 9);
    }
  }

  void add_vehicle() {
    const bool copy = alike_ && !problem_.vehicles.empty() && dice_.chance(80);
    problem_.vehicles.push_back(copy ? problem_.vehicles.back() : draw_vehicle());
    problem_.vehicles.back().id = problem_.vehicles.size();
  }

  Vehicle draw_vehicle() {
    Vehicle vehicle;
    if (problem_.vehicles.size() == 1 && dice_.chance(30)) {
      add_profile("truck");
      vehicle.profile = 1;
    }
    vehicle.start = vehicle.end = Location{dice_.below(places_), {}};
    if (dice_.chance(25)) vehicle.end->place = dice_.below(places_);
    if (dice_.chance(25)) (dice_.chance(50) ? vehicle.start : vehicle.end).reset();
    if (setups_ && dice_.chance(50)) vehicle.type = "van";
    vehicle.capacity = amounts(5, 16);
    vehicle.skills = skills(65);
    if (windows_ && dice_.chance(70)) {
      vehicle.shift.open = dice_.between(0, 15);
      vehicle.shift.close = dice_.between(2 * kShortDay / 3, 3 * kShortDay / 2);
    }
    if (breaks_) add_breaks(vehicle);
    if (rates_) draw_rates(vehicle);
    if (limits_ && dice_.chance(40)) vehicle.max_tasks = dice_.between(0, 5);
    if (limits_ && dice_.chance(50)) vehicle.max_travel_time = dice_.between(0, 3 * longest_leg_);
    if (limits_ && distances_) vehicle.max_distance = dice_.between(0, 4 * longest_leg_);
    return vehicle;
  }

  void draw_rates(Vehicle& vehicle) {
    constexpr auto kSpeeds = std::to_array({1.0, 1.0, 0.7, 1.3, 2.0});
    vehicle.speed_factor = kSpeeds[dice_.below(kSpeeds.size())];
    vehicle.costs.fixed = 5 * dice_.between(0, 4);
    if (dice_.chance(40)) vehicle.costs.per_task_hour = 1800 * dice_.between(1, 3);
    if (!problem_.profiles[vehicle.profile].costs.empty()) return;
    vehicle.costs.per_hour = 1800 * dice_.between(0, 4);
    if (distances_) vehicle.costs.per_km = 500 * dice_.between(0, 3);
  }

  int tasks_;
  Dice dice_;
  bool shipments_{}, pickups_{}, windows_{}, breaks_{}, setups_{}, skills_{}, priorities_{};
  bool distances_{}, rates_{}, limits_{}, closed_roads_{}, alike_{};
  int places_ = 0;
  int longest_leg_ = 0;
  Problem problem_;
};

}  // namespace

Problem generate_tight(int tasks, std::uint64_t seed) {
  return TightGenerator(tasks, seed).build();
}

Problem one_vehicle_with_windows(int jobs, Seconds width, std::uint64_t seed) {
  constexpr int kSide = 50;
  Dice dice(seed);
  std::vector<Point> points(jobs + 1);
  for (Point& point : points) {
    point.x = dice.below(kSide + 1);
    point.y = dice.below(kSide + 1);
  }
  Problem problem;
  const Matrix& legs = problem.profiles.emplace_back().durations = Matrix(points, Metric{});
  Vehicle& vehicle = problem.vehicles.emplace_back();
  vehicle.start = vehicle.end = Location{};
  problem.tasks.resize(jobs);

  std::vector<int> left(jobs);
  std::iota(left.begin(), left.end(), 1);
  Seconds now = 0;
  for (int here = 0; !left.empty();) {
    std::ranges::sort(left, {}, [&](int place) { return std::pair(legs(here, place), place); });
    const int next = left[std::min<std::size_t>(1, left.size() - 1)];
    std::erase(left, next);
    now += legs(std::exchange(here, next), next);
    Task& job = problem.tasks[next - 1];
    job.id = job.location.place = next;
    const Seconds open = std::max<Seconds>(0, now - dice.between(0, width));
    job.windows = {{open, open + width}};
  }
  return problem;
}

}  // namespace waypost
