#include "instances/report/plan_json.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "instances/input.hpp"
#include "instances/json/words.hpp"
#include "waypost/errors.hpp"

namespace waypost {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMaxDepth = 64;

/// The containers that matter. Whatever is in any `other` is skipped.
enum class Part { root, summary, routes, route, steps, unassigned, entry, other };

class PlanEvents final : public Json::json_sax_t {
 public:
  ListedPlan result() {
    if (!has_routes_) {
      throw InputError(error_.empty() ? "routes: is missing"
                                      : "holds no plan, but the error " + quote(error_));
    }
    return std::move(plan_);
  }

  bool null() override { return next(); }
  bool boolean(bool /*value*/) override { return scalar(); }
  bool binary(binary_t& /*value*/) override { return scalar(); }
  bool number_integer(number_integer_t value) override { return number(value, std::nullopt); }
  bool number_unsigned(number_unsigned_t value) override { return number(value, value); }

  bool number_float(number_float_t value, const string_t& /*text*/) override {
    const bool whole = value >= 0 && value < 0x1p53 && value == std::floor(value);
    return number(value, whole ? std::optional(static_cast<Id>(value)) : std::nullopt);
  }

  bool string(string_t& value) override {
    if (at(Part::entry, "type")) type_ = value;
    if (at(Part::root, "error")) error_ = value;
    return scalar();
  }

  bool key(string_t& name) override {
    open_.back().key = name;
    return true;
  }

  bool start_object(std::size_t /*size*/) override {
    if (open_.empty()) return enter(Part::root);
    if (at(Part::root, "summary")) return enter(Part::summary);
    if (in(Part::routes)) {
      plan_.routes.emplace_back();
      has_vehicle_ = has_steps_ = false;
      return enter(Part::route);
    }
    if (in(Part::steps) || in(Part::unassigned)) {
      type_ = "job";
      id_.reset();
      return enter(Part::entry);
    }
    return enter_other(false);
  }

  bool start_array(std::size_t /*size*/) override {
    if (at(Part::root, "routes")) {
      has_routes_ = true;
      return enter(Part::routes, true);
    }
    if (at(Part::route, "steps")) {
      has_steps_ = true;
      return enter(Part::steps, true);
    }
    if (at(Part::root, "unassigned")) {
      plan_.unassigned.emplace();
      return enter(Part::unassigned, true);
    }
    return enter_other(true);
  }

  bool end_object() override {
    const Part part = open_.back().part;
    open_.pop_back();
    if (part == Part::entry) add_entry();
    if (part == Part::route && !has_vehicle_) fail("has no vehicle");
    if (part == Part::route && !has_steps_) fail("has no list of steps");
    return next();
  }

  bool end_array() override {
    open_.pop_back();
    return next();
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view what = error.what();
    constexpr std::size_t kLongest = 200;
    throw InputError("is not valid JSON: " +
                     std::string(what.substr(what.find(']') + 2, kLongest)));
  }

 private:
  struct Container {
    Part part = Part::other;
    bool is_array = false;
    int index = 0;
    std::string key;
  };

  bool in(Part part) const { return !open_.empty() && open_.back().part == part; }
  bool at(Part part, std::string_view name) const { return in(part) && open_.back().key == name; }

  [[noreturn]] void fail(const std::string& cause) const {
    std::string path;
    for (const Container& container : open_) {
      path += container.is_array ? '[' + std::to_string(container.index) + "]"
                                 : (path.empty() ? "" : ".") + container.key;
    }
    throw InputError(path + ": " + cause);
  }

  bool next() {
    if (!open_.empty()) open_.back().index += 1;
    return true;
  }

  bool enter(Part part, bool is_array = false) {
    if (open_.size() == kMaxDepth) throw InputError("is nested too deeply");
    open_.push_back({part, is_array, 0, {}});
    return true;
  }

  bool enter_other(bool is_array) {
    refuse_if_needed();
    return enter(Part::other, is_array);
  }

  /// Refuses a value of the wrong kind in a place that matters.
  void refuse_if_needed() const {
    if (in(Part::routes) || in(Part::steps) || in(Part::unassigned)) fail("must be an object");
    if (at(Part::root, "routes") || at(Part::route, "steps")) fail("must be a list");
    if (at(Part::entry, "id") || at(Part::route, "vehicle")) fail("must be a whole number from 0");
  }

  bool scalar() {
    refuse_if_needed();
    return next();
  }

  bool number(double value, std::optional<Id> whole) {
    if (at(Part::summary, "cost")) plan_.cost = value;
    if (at(Part::route, "cost")) plan_.routes.back().cost = value;
    if (whole && (at(Part::entry, "id") || (at(Part::entry, "job") && !id_))) {
      id_ = whole;
    } else if (whole && at(Part::route, "vehicle")) {
      plan_.routes.back().vehicle = *whole;
      has_vehicle_ = true;
    } else {
      refuse_if_needed();
    }
    return next();
  }

  void add_entry() {
    if (type_ == "start" || type_ == "end" || type_ == "break") return;
    if (type_ == "reload" && in(Part::steps)) {
      if (!id_) fail("has no id");
      ListedRoute& route = plan_.routes.back();
      route.reloads.push_back({static_cast<int>(route.tasks.size()), open_.back().index, *id_});
      return;
    }
    const auto word = std::ranges::find(kTaskWords, type_);
    if (word == kTaskWords.end()) {
      fail("has the unknown type " + quote(type_) + suggest(type_, kStepWords));
    }
    if (!id_) fail("has no id");
    const ListedTask task{static_cast<TaskKind>(word - kTaskWords.begin()), open_.back().index,
                          *id_};
    if (in(Part::steps)) {
      plan_.routes.back().tasks.push_back(task);
    } else if (plan_.unassigned) {
      plan_.unassigned->push_back(task);
    }
  }

  ListedPlan plan_;
  std::vector<Container> open_;
  std::string error_;
  bool has_routes_ = false;
  bool has_vehicle_ = false;  ///< In the route being read.
  bool has_steps_ = false;    ///< In the route being read.
  std::string type_;          ///< Of the entry being read.
  std::optional<Id> id_;      ///< Of the entry being read.
};

}  // namespace

ListedPlan parse_plan_json(std::istream& stream) {
  PlanEvents events;
  Json::sax_parse(stream, &events);
  return events.result();
}

}  // namespace waypost
