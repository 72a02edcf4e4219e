#include "instances/json/places.hpp"

#include <algorithm>

#include "solver/model/validate.hpp"
#include "waypost/errors.hpp"

namespace waypost {
namespace {

Profile read_profile(const std::string& name, const Field& field) {
  field.expect_keys({"durations", "distances", "costs"});
  const auto matrix = [&](std::string_view key) {
    const auto found = field.find(key);
    return found ? found->matrix() : Matrix{};
  };
  Profile profile{name, matrix("durations"), matrix("distances"), matrix("costs")};
  if (profile.durations.empty() && !profile.distances.empty()) {
    field.fail("has distances but no durations");
  }
  return profile;
}

/// The first `size` rows and columns: matrices may differ in size past the last place in use.
Matrix cropped(const Matrix& matrix, int size) {
  if (matrix.size() <= size) return matrix;
  std::vector<std::uint32_t> cells;
  cells.reserve(static_cast<std::size_t>(size) * size);
  for (int from = 0; from < size; ++from) {
    for (int to = 0; to < size; ++to) cells.push_back(matrix(from, to));
  }
  return {size, std::move(cells)};
}

[[noreturn]] void explain_missing_matrix(const Problem& problem, const Field& root) {
  for (std::size_t i = 0; i < problem.vehicles.size(); ++i) {
    const Vehicle& vehicle = problem.vehicles[i];
    const Profile& profile = problem.profiles[vehicle.profile];
    const Field field = root.at("vehicles")[i];
    if (profile.durations.empty()) {
      field.fail("no durations for profile " + profile.name + " and no coordinates to fetch them");
    }
    if (!profile.distances.empty()) continue;
    const std::string need = " needs a distances matrix (or coordinates and a router)";
    if (vehicle.max_distance) field.fail("max_distance" + need);
    if (vehicle.costs.per_km != 0 && profile.costs.empty()) field.fail("per_km" + need);
  }
  if (std::ranges::all_of(problem.profiles, &Matrix::empty, &Profile::distances)) {
    throw InputError("balance.measure: needs a distances matrix (or coordinates and a router)");
  }
  throw InputError("matrices: if one profile in use has distances, all must have them");
}

}  // namespace

Places::Places(const Field& root) {
  const auto old_matrix = root.find("matrix");
  if (const auto matrices = root.find("matrices")) {
    for (const auto& [name, field] : matrices->members()) {
      Profile profile = read_profile(name, field);
      if (profile.durations.empty() && profile.costs.empty()) continue;
      supplied_.emplace(name, std::move(profile));
    }
  }
  if (!old_matrix) return;
  if (given()) {
    old_matrix->warn("ignored, because matrices is given");
  } else {
    supplied_["car"].durations = old_matrix->matrix();
  }
}

int Places::use_profile(const std::string& name) {
  const auto [entry, is_new] = used_.try_emplace(name, static_cast<int>(used_.size()));
  if (const auto found = supplied_.find(name); is_new && found != supplied_.end()) {
    const Profile& profile = found->second;
    for (const Matrix* matrix : {&profile.durations, &profile.distances, &profile.costs}) {
      if (matrix->empty()) continue;
      matrix_size_ = matrix_size_ == 0 ? matrix->size() : std::min(matrix_size_, matrix->size());
    }
  }
  return entry->second;
}

int Places::place_at(Point point) {
  const auto slot_of = [&](Point wanted) -> int& {
    const std::hash<double> hash;
    for (std::size_t at = 31 * hash(wanted.x) + hash(wanted.y);; ++at) {
      int& slot = slots_[at & (slots_.size() - 1)];
      if (slot < 0 || points_[slot] == wanted) return slot;
    }
  };
  if (2 * points_.size() >= slots_.size()) {
    slots_.assign(std::max<std::size_t>(64, 4 * slots_.size()), -1);
    for (int place = 0; place < points_.size(); ++place) slot_of(points_[place]) = place;
  }
  int& slot = slot_of(point);
  if (slot < 0) {
    slot = static_cast<int>(points_.size());
    points_.push_back(point);
  }
  return slot;
}

std::optional<Location> Places::read(const Field& owner, std::string_view key,
                                     std::string_view index_key) {
  const auto coordinates = owner.find(key);
  const auto index = owner.find(index_key);
  if (!coordinates && !index) return std::nullopt;

  Location location;
  if (coordinates) {
    // A third number is GeoJSON's altitude.
    const std::size_t size = coordinates->array_size();
    if (size < 2 || size > 3) coordinates->fail("expected [longitude, latitude]");
    const Point point{(*coordinates)[0].number(), (*coordinates)[1].number()};
    location.coordinates = point;
    if (!given()) location.place = place_at(point);
  } else {
    all_have_coordinates_ = false;
  }
  if (given() && !index) {
    owner.fail("needs " + std::string(index_key) + ", because the input has matrices");
  }
  if (index) {
    if (!given()) index->fail("is an index, but the input has no matrices");
    const std::uint64_t place = index->whole();
    const int size = matrix_size_ > 0 ? matrix_size_ : kMaxMatrixSize;
    if (place >= size) {
      index->fail(std::to_string(place) + " is outside the matrices, whose last index is " +
                  std::to_string(size - 1));
    }
    location.place = static_cast<int>(place);
  }
  return location;
}

void Places::finish(Problem& problem, const Field& root) const {
  problem.places_given = given();
  problem.profiles.resize(used_.size());
  for (const auto& [name, index] : used_) {
    Profile& profile = problem.profiles[index];
    profile.name = name;
    const auto found = supplied_.find(name);
    if (found == supplied_.end()) continue;
    profile.durations = cropped(found->second.durations, matrix_size_);
    profile.distances = cropped(found->second.distances, matrix_size_);
    profile.costs = cropped(found->second.costs, matrix_size_);
  }
  if (!all_have_coordinates_ && lacks_matrices(problem)) explain_missing_matrix(problem, root);
}

}  // namespace waypost
