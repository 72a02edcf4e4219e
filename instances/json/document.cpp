#include "instances/json/document.hpp"

#include <algorithm>
#include <cmath>
#include <istream>
#include <nlohmann/json.hpp>

#include "instances/json/matrix_scanner.hpp"
#include "waypost/errors.hpp"

namespace waypost {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kLongestSyntaxError = 200;
constexpr std::size_t kMaxWarnedAbout = 100;

std::string member_path(const std::string& path, std::string_view key) {
  const bool plain = !key.empty() && key.size() <= 40 && std::ranges::all_of(key, [](char letter) {
    return letter > ' ' && letter < 0x7F;
  });
  return path + (path.empty() ? "" : ".") + (plain ? std::string(key) : quote(key));
}

/// The receiver of nlohmann's parsing events. The parser reads nothing ahead of an opening bracket,
/// so at a matrix's this takes the rows from the input itself, and the parser sees an empty array.
/// In the tree, a binary value whose subtype is the matrix's index stands for it.
class TreeBuilder {
 public:
  TreeBuilder(Input& input, Json& root, std::vector<Matrix>& matrices)
      : input_(input), root_(root), matrices_(matrices) {}

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add(value); }
  bool number_unsigned(std::uint64_t value) { return add(value); }
  bool number_float(double value, const std::string& /*text*/) { return add(value); }
  bool string(std::string& value) { return add(value); }
  bool binary(Json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Json::object()); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool start_array(std::size_t /*size*/) {
    if (!at_matrix()) return open(Json::array());
    matrices_.push_back(scan_matrix(input_, path()));
    return open(Json::binary({}, matrices_.size() - 1));
  }

  bool key(std::string& key) {
    open_.back().key = key;
    if (open_.back().value->contains(key)) fail("this key appears twice");
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) {
    // The library's own position leaves out the matrices.
    std::string cause = error.what();
    const std::size_t colon = cause.find(": ");
    cause = cause.substr(colon == std::string::npos ? cause.find(' ') + 1 : colon + 2,
                         kLongestSyntaxError);
    std::ranges::replace_if(
        cause, [](unsigned char letter) { return letter >= 0x7F; }, '?');
    fail("not valid JSON: " + cause);
  }

 private:
  struct Container {
    Json* value;
    std::string key;  ///< Of the member being read, in an object.
  };

  bool at_matrix() const {
    if (open_.size() == 1) return open_[0].key == "matrix";
    if (open_.size() != 3 || open_[0].key != "matrices") return false;
    const std::string& key = open_[2].key;
    return key == "durations" || key == "distances" || key == "costs";
  }

  Json& next_slot() {
    if (open_.empty()) return root_;
    Json& parent = *open_.back().value;
    return parent.is_array() ? parent.emplace_back() : parent[open_.back().key];
  }

  bool add(Json value) {
    next_slot() = std::move(value);
    return true;
  }

  bool open(Json container) {
    if (open_.size() == kMaxJsonDepth) {
      open_.resize(1);
      fail("is nested deeper than the limit of " + std::to_string(kMaxJsonDepth));
    }
    open_.push_back({&(next_slot() = std::move(container)), {}});
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  std::string path() const {
    std::string path;
    for (const Container& container : open_) {
      if (container.value->is_array()) {
        const std::size_t index = container.value->size() - (&container == &open_.back() ? 0 : 1);
        path.append("[").append(std::to_string(index)).append("]");
      } else if (!container.key.empty()) {
        path = member_path(path, container.key);
      }
    }
    return path;
  }

  [[noreturn]] void fail(const std::string& cause) const {
    const std::string line = "line " + std::to_string(input_.line());
    const std::string place = path();
    throw InputError(place.empty() ? line + ": " + cause
                                   : place + ": " + cause + " (" + line + ")");
  }

  Input& input_;
  Json& root_;
  std::vector<Matrix>& matrices_;
  std::vector<Container> open_;
};

std::string describe(const Json& value) {
  if (value.is_string()) return "the string " + quote(value.get_ref<const std::string&>());
  if (value.is_object()) return "an object";
  return value.is_array() || value.is_binary() ? "an array" : value.dump();
}

}  // namespace

Document::Document(Input& input, std::vector<std::string>& warnings)
    : tree_(std::make_unique<Json>()), warnings_(warnings) {
  TreeBuilder builder(input, *tree_, matrices_);
  std::istream stream(&input);
  Json::sax_parse(stream, &builder);
}

Document::~Document() = default;

Field Document::root() { return {*this, *tree_, ""}; }

Field Field::member(std::string_view key, const Json& value) const {
  return {*document_, value, member_path(path_, key)};
}

std::optional<Field> Field::find(std::string_view key) const {
  require(is_object(), "an object");
  const auto found = value_->find(std::string(key));
  if (found == value_->end() || found->is_null()) return std::nullopt;
  return member(key, *found);
}

Field Field::at(std::string_view key) const {
  if (auto found = find(key)) return *std::move(found);
  member(key, *value_).fail("is missing");
}

std::vector<std::pair<std::string, Field>> Field::members() const {
  require(is_object(), "an object");
  std::vector<std::pair<std::string, Field>> members;
  for (const auto& [key, value] : value_->get_ref<const Json::object_t&>()) {
    if (!value.is_null()) members.emplace_back(key, member(key, value));
  }
  return members;
}

void Field::expect_keys(std::initializer_list<std::string_view> known) const {
  require(is_object(), "an object");
  std::set<std::string>& warned = document_->warned_about_;
  for (const auto& [key, value] : value_->get_ref<const Json::object_t&>()) {
    if (std::ranges::count(known, key) > 0) continue;
    if (warned.size() >= kMaxWarnedAbout || !warned.insert(key).second) continue;
    add_warning(document_->warnings_,
                member_path(path_, key) + ": unknown key, ignored" + suggest(key, known));
  }
}

std::size_t Field::array_size(std::size_t most) const {
  require(value_->is_array(), "an array");
  if (value_->size() > most) {
    fail("has " + std::to_string(value_->size()) + " entries; the limit is " +
         std::to_string(most));
  }
  return value_->size();
}

Field Field::operator[](std::size_t index) const {
  return {*document_, (*value_)[index], path_ + "[" + std::to_string(index) + "]"};
}

std::uint64_t Field::whole(std::uint64_t most) const {
  if (value_->is_number_unsigned()) {
    if (const auto value = value_->get<std::uint64_t>(); value <= most) return value;
  } else if (value_->is_number()) {
    const double value = number();
    const bool is_whole = value >= 0 && value == std::floor(value);
    if (is_whole && value < 0x1p53 && value <= most) return static_cast<std::uint64_t>(value);
    if (is_whole && value < most) fail("write a number this large without a point or exponent");
  }
  fail("expected a whole number from 0 to " + std::to_string(most) + ", but found " +
       describe(*value_));
}

double Field::number() const {
  require(value_->is_number(), "a number");
  return value_->get<double>();
}

const std::string& Field::text() const {
  require(value_->is_string(), "a string");
  return value_->get_ref<const std::string&>();
}

bool Field::boolean() const {
  require(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

int Field::choice(std::string_view what, std::span<const std::string_view> words) const {
  const auto found = std::ranges::find(words, text());
  if (found == words.end()) {
    fail("unknown " + std::string(what) + " " + quote(text()) + suggest(text(), words));
  }
  return static_cast<int>(found - words.begin());
}

const Matrix& Field::matrix() const {
  const std::vector<Matrix>& given = document_->given_matrices;
  if (value_->is_number_unsigned() && number() < given.size()) return given[whole()];
  require(value_->is_binary(), "an array of rows");
  return document_->matrices_[value_->get_binary().subtype()];
}

std::string Field::dump() const { return value_->dump(); }

bool Field::is_object() const { return value_->is_object(); }

void Field::fail(const std::string& cause) const {
  throw InputError((path_.empty() ? "the input" : path_) + ": " + cause);
}

void Field::warn(const std::string& cause) const {
  if (!document_->warned_about_.insert(cause).second) return;
  add_warning(document_->warnings_, path_ + ": " + cause);
}

void Field::require(bool holds, std::string_view expected) const {
  if (!holds) fail("expected " + std::string(expected) + ", but found " + describe(*value_));
}

}  // namespace waypost
