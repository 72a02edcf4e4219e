#include "instances/generate/mixed.hpp"

#include <array>

#include "instances/generate/dice.hpp"

namespace waypost {
namespace {

constexpr int kMostDrawnPlaces = 2000;
constexpr Seconds kDay = 10 * kHour;
constexpr Seconds kTimestamp = 1'800'000'000;
constexpr std::int64_t kSide = 30'000;  ///< Of the city, in metres.
constexpr int kSkills = 4;
constexpr auto kVehicleTypes = std::to_array({"van", "truck"});

/// Which features a problem has. Each is drawn by itself, so that they meet in every combination.
struct Features {
  explicit Features(Dice& dice) {
    for (bool* on : {&shipments, &pickups, &windows, &shifts, &skills, &fixed_costs, &depots}) {
      *on = dice.chance(55);
    }
    for (bool* on : {&several_windows, &breaks, &setup, &per_type, &priorities, &open_routes,
                     &distances, &two_profiles, &speeds, &rates, &limits, &shared_places,
                     &timestamps, &wide_ids, &short_fleet}) {
      *on = dice.chance(35);
    }
    cost_matrix = dice.chance(15);
  }

  bool shipments{}, pickups{}, windows{}, shifts{}, skills{}, fixed_costs{}, depots{};
  bool several_windows{}, breaks{}, setup{}, per_type{}, priorities{}, open_routes{};
  bool distances{}, two_profiles{}, speeds{}, rates{}, limits{}, shared_places{};
  bool timestamps{}, wide_ids{}, short_fleet{}, cost_matrix{};
};

class MixedGenerator {
 public:
  explicit MixedGenerator(const GenerateOptions& options)
      : options_(options), dice_(options.seed), has_(dice_) {}

  Problem build() {
    const int tasks_a_vehicle = has_.short_fleet ? 25 : static_cast<int>(dice_.between(8, 15));
    const int vehicles = options_.size / tasks_a_vehicle + static_cast<int>(dice_.between(1, 2));
    depots_ = has_.depots ? 2 + vehicles / 10 : 1;
    next_place_ = depots_;
    points_ = scatter(dice_, depots_ + options_.size, kSide);
    dawn_ = has_.timestamps ? kTimestamp : 0;
    problem_.dimensions = dice_.chance(85) ? static_cast<int>(dice_.between(1, 3)) : 0;
    add_tasks();
    points_.resize(next_place_);
    add_profile("car", 10);
    if (has_.two_profiles && vehicles > 1) add_profile("truck", 8);
    problem_.vehicles.resize(vehicles);
    for (int i = 0; i < vehicles; ++i) draw_vehicle(i, problem_.vehicles[i]);
    return std::move(problem_);
  }

 private:
  Id id(std::size_t index) const { return index + (has_.wide_ids ? Id{1} << 63 : 1); }

  /// The city lies at 45 degrees north, where a metre is about 9 millionths of a degree of
  /// latitude.
  Location location(int place) const {
    const Point at = points_[place];
    return {place, Point{(5e6 + 13 * at.x) / 1e6, (45e6 + 9 * at.y) / 1e6}};
  }

  Amounts draw_amounts(int least, int most) {
    Amounts amounts(problem_.dimensions);
    std::ranges::generate(amounts, [&] { return dice_.between(least, most); });
    return amounts;
  }

  Skills draw_skills(int percent) {
    Skills skills;
    for (int skill = 1; has_.skills && skill <= kSkills; ++skill) {
      if (dice_.chance(percent)) skills.push_back(skill);
    }
    return skills;
  }

  /// The first one opens between `first` and `last` after dawn.
  TimeWindows draw_windows(Seconds first, Seconds last) {
    TimeWindows windows;
    if (!has_.windows || dice_.chance(25)) return windows;
    const int count = has_.several_windows ? static_cast<int>(dice_.between(1, 3)) : 1;
    Seconds open = dawn_ + dice_.between(first, last);
    for (int i = 0; i < count; ++i) {
      windows.push_back({open, open + dice_.between(kHour / 2, 3 * kHour) / count});
      open = windows.back().close + dice_.between(kMinute, 2 * kHour);
    }
    return windows;
  }

  Task draw_task(TaskKind kind, Seconds first, Seconds last) {
    Task task;
    task.id = id(problem_.tasks.size());
    task.kind = kind;
    const bool shares = has_.shared_places && dice_.chance(30);
    task.location = location(shares ? dice_.below(next_place_) : next_place_++);
    task.service = dice_.between(0, 12 * kMinute);
    if (has_.setup && dice_.chance(60)) task.setup = dice_.between(0, 5 * kMinute);
    for (const char* type : kVehicleTypes) {
      if (!has_.per_type) break;
      if (dice_.chance(30)) task.service_per_type[type] = dice_.between(0, 20 * kMinute);
      if (has_.setup && dice_.chance(30)) task.setup_per_type[type] = dice_.between(0, 8 * kMinute);
    }
    task.delivery = task.pickup = Amounts(problem_.dimensions);
    task.skills = draw_skills(10);
    if (has_.priorities && dice_.chance(50)) task.priority = dice_.below(kMaxPriority + 1);
    task.windows = draw_windows(first, last);
    return task;
  }

  void add_tasks() {
    const int shipments = has_.shipments ? dice_.below(options_.size / 2 + 1) : 0;
    problem_.tasks.reserve(options_.size);
    for (int i = 2 * shipments; i < options_.size; ++i) {
      Task job = draw_task(TaskKind::job, 0, 7 * kHour);
      if (!has_.pickups || dice_.chance(70)) job.delivery = draw_amounts(0, 10);
      if (has_.pickups && dice_.chance(50)) job.pickup = draw_amounts(0, 10);
      problem_.tasks.push_back(std::move(job));
    }
    for (int i = 0; i < shipments; ++i) {
      const Seconds ready = dice_.between(0, 5 * kHour);
      Task pickup = draw_task(TaskKind::pickup, ready, ready);
      pickup.pickup = draw_amounts(0, 15);
      problem_.tasks.push_back(pickup);
      Task delivery = draw_task(TaskKind::delivery, ready + kHour, ready + 3 * kHour);
      delivery.delivery = pickup.pickup;
      delivery.skills = pickup.skills;
      delivery.priority = pickup.priority;
      problem_.tasks.push_back(std::move(delivery));
    }
  }

  /// Straight-line metres times `scale`; if stored, with a detour of up to 40% on each leg.
  Matrix draw_matrix(double scale, int closed_percent) {
    Matrix straight(points_, {Metric::Rounding::nearest, scale});
    if (straight.size() > kMostDrawnPlaces) return straight;
    std::vector<std::uint32_t> cells;
    cells.reserve(points_.size() * points_.size());
    for (int from = 0; from < straight.size(); ++from) {
      for (int to = 0; to < straight.size(); ++to) {
        const std::uint32_t value = straight(from, to) * dice_.between(100, 140) / 100;
        const bool closed = dice_.chance(closed_percent) && from != to;
        cells.push_back(closed ? kNoRoad : value);
      }
    }
    return {straight.size(), std::move(cells)};
  }

  void add_profile(const char* name, double metres_a_second) {
    Profile& profile = problem_.profiles.emplace_back();
    profile.name = name;
    profile.durations = draw_matrix(1 / metres_a_second, options_.closed_roads ? 10 : 0);
    if (has_.distances) profile.distances = draw_matrix(1, 0);
    if (has_.cost_matrix && problem_.profiles.size() == 1) profile.costs = draw_matrix(0.05, 0);
  }

  /// A morning break and a lunch break, each of which fits in any shift.
  void add_breaks(Vehicle& vehicle) {
    for (const Seconds hour : {2, 4}) {
      if (dice_.chance(35)) continue;
      Break& pause = vehicle.breaks.emplace_back();
      pause.id = id(vehicle.breaks.size() - 1);
      pause.service = kMinute * dice_.between(5, 40);
      const Seconds open = dawn_ + hour * kHour + dice_.between(0, kHour / 2);
      pause.windows = {{open, open + dice_.between(0, 40 * kMinute)}};
      if (has_.several_windows && dice_.chance(50)) {
        pause.windows.push_back({open + kHour, open + kHour + 10 * kMinute});
      }
      if (problem_.dimensions > 0 && dice_.chance(25)) pause.max_load = draw_amounts(20, 60);
    }
  }

  void draw_costs(Vehicle& vehicle) {
    if (has_.fixed_costs) vehicle.costs.fixed = 1000 * dice_.between(0, 6);
    if (!has_.rates) return;
    if (dice_.chance(40)) vehicle.costs.per_task_hour = 600 * dice_.between(1, 6);
    if (!problem_.profiles[vehicle.profile].costs.empty()) return;
    vehicle.costs.per_hour = 900 * dice_.between(2, 6);
    if (has_.distances && dice_.chance(60)) vehicle.costs.per_km = 25 * dice_.between(1, 6);
  }

  void draw_vehicle(int index, Vehicle& vehicle) {
    vehicle.id = id(index);
    vehicle.profile = index % static_cast<int>(problem_.profiles.size());
    vehicle.start = vehicle.end = location(dice_.below(depots_));
    if (dice_.chance(20)) vehicle.end = location(dice_.below(depots_));
    if (has_.open_routes && dice_.chance(50)) {
      (dice_.chance(30) ? vehicle.start : vehicle.end).reset();
    }
    if (has_.per_type && dice_.chance(80))
      vehicle.type = kVehicleTypes[dice_.below(kVehicleTypes.size())];
    vehicle.capacity = draw_amounts(3, 6);
    for (std::int64_t& capacity : vehicle.capacity) capacity *= 20;
    vehicle.skills = draw_skills(70);
    if (has_.shifts) {
      vehicle.shift.open = dawn_ + kHour / 2 * dice_.between(0, 3);
      vehicle.shift.close = dawn_ + kDay - kHour / 2 * dice_.between(0, 4);
    }
    if (has_.breaks) add_breaks(vehicle);
    if (has_.speeds) vehicle.speed_factor = dice_.between(7, 15) / 10.0;
    draw_costs(vehicle);
    if (!has_.limits) return;
    if (dice_.chance(50)) vehicle.max_tasks = dice_.between(3, 25);
    if (dice_.chance(50)) vehicle.max_travel_time = dice_.between(kHour, 5 * kHour);
    if (has_.distances && dice_.chance(50)) vehicle.max_distance = dice_.between(40'000, 200'000);
  }

  GenerateOptions options_;
  Dice dice_;
  Features has_;
  std::vector<Point> points_;  ///< In metres. Depots come first.
  int depots_ = 1;
  int next_place_ = 0;
  Seconds dawn_ = 0;
  Problem problem_;
};

}  // namespace

Problem generate_mixed(const GenerateOptions& options) { return MixedGenerator(options).build(); }

}  // namespace waypost
