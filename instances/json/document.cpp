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
using Type = JsonNode::Kind;

constexpr std::size_t kLongestSyntaxError = 200;
constexpr std::size_t kMaxWarnedAbout = 100;

std::string member_path(const std::string& path, std::string_view key) {
  const bool plain = !key.empty() && key.size() <= 40 && std::ranges::all_of(key, [](char letter) {
    return letter > ' ' && letter < 0x7F;
  });
  return path + (path.empty() ? "" : ".") + (plain ? std::string(key) : quote(key));
}

std::string entry_path(const std::string& path, std::size_t index) {
  return path + "[" + std::to_string(index) + "]";
}

/// The receiver of nlohmann's parsing events. The library's own tree would take three quarters of
/// the time to build, search and free.
///
/// The parser reads nothing ahead of an opening bracket, so at a matrix's this takes the rows from
/// the input itself, and the parser sees an empty array.
class TreeBuilder {
 public:
  TreeBuilder(Input& input, std::pmr::memory_resource& arena, std::vector<Matrix>& matrices)
      : input_(input), arena_(&arena), matrices_(matrices) {}

  JsonNode root() const { return pending_.front(); }

  bool null() { return add({}); }
  bool boolean(bool value) { return add({.kind = Type::boolean, .whole = value}); }
  bool number_integer(std::int64_t value) {
    return add({.kind = Type::negative, .negative = value});
  }
  bool number_unsigned(std::uint64_t value) { return add({.kind = Type::whole, .whole = value}); }
  bool number_float(double value, const std::string& /*text*/) {
    return add({.kind = Type::real, .real = value});
  }
  bool string(const std::string& value) {
    return add({.kind = Type::string, .size = value.size(), .letters = keep<char>(value)});
  }
  bool binary(Json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Type::object); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool start_array(std::size_t /*size*/) {
    if (!at_matrix()) return open(Type::array);
    matrices_.push_back(scan_matrix(input_, path()));
    return open(Type::matrix);
  }

  bool key(const std::string& key) {
    string(key);
    open_.back().key = pending_.back().text();
    if (repeats_key(open_.back())) fail("this key appears twice");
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
    Type kind;
    std::size_t first;                ///< Into `pending_`.
    std::string_view key;             ///< Of the member being read, in an object.
    std::set<std::string_view> keys;  ///< Those after the first few.
  };

  template <class T>
  const T* keep(std::span<const T> items) {
    if (items.empty()) return nullptr;
    T* kept = arena_.allocate_object<T>(items.size());
    std::ranges::uninitialized_copy(items, std::span(kept, items.size()));
    return kept;
  }

  bool repeats_key(Container& object) {
    constexpr std::size_t kFewKeys = 32;
    const std::size_t earlier = (pending_.size() - object.first) / 2;
    for (std::size_t member = 0; member < std::min(earlier, kFewKeys); ++member) {
      if (pending_[object.first + 2 * member].text() == object.key) return true;
    }
    return earlier >= kFewKeys && !object.keys.insert(object.key).second;
  }

  bool at_matrix() const {
    if (open_.size() == 1) return open_[0].key == "matrix";
    if (open_.size() != 3 || open_[0].key != "matrices") return false;
    const std::string_view key = open_[2].key;
    return key == "durations" || key == "distances" || key == "costs";
  }

  bool add(const JsonNode& value) {
    pending_.push_back(value);
    return true;
  }

  bool open(Type kind) {
    if (open_.size() == kMaxJsonDepth) {
      pending_.resize(open_[1].first);
      open_.erase(open_.begin() + 1, open_.end());
      fail("is nested deeper than the limit of " + std::to_string(kMaxJsonDepth));
    }
    open_.push_back({kind, pending_.size()});
    return true;
  }

  bool close() {
    const std::size_t first = open_.back().first;
    JsonNode node{.kind = open_.back().kind, .size = pending_.size() - first};
    if (node.kind == Type::matrix) {
      node.whole = matrices_.size() - 1;
    } else {
      node.first = keep<JsonNode>(std::span(pending_).subspan(first));
    }
    pending_.resize(first);
    open_.pop_back();
    return add(node);
  }

  std::string path() const {
    std::string path;
    for (auto container = open_.begin(); container != open_.end(); ++container) {
      if (container->kind == Type::array) {
        const std::size_t end = container + 1 == open_.end() ? pending_.size() : container[1].first;
        path = entry_path(path, end - container->first);
      } else if (!container->key.empty()) {
        path = member_path(path, container->key);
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
  std::pmr::polymorphic_allocator<> arena_;
  std::vector<Matrix>& matrices_;
  std::vector<Container> open_;
  std::vector<JsonNode> pending_;  ///< The items of the open containers.
};

Json to_library(const JsonNode& value) {
  if (value.kind == Type::boolean) return value.whole != 0;
  if (value.kind == Type::whole) return value.whole;
  if (value.kind == Type::negative) return value.negative;
  if (value.kind == Type::real) return value.real;
  if (value.kind == Type::string) return value.text();
  if (value.kind == Type::null) return nullptr;
  const std::span<const JsonNode> items = value.items();
  Json json = value.kind == Type::object ? Json::object() : Json::array();
  for (std::size_t at = 0; at < items.size(); ++at) {
    Json& slot = json.is_array() ? json.emplace_back() : json[std::string(items[at++].text())];
    slot = to_library(items[at]);
  }
  return json;
}

std::string describe(const JsonNode& value) {
  if (value.kind == Type::string) return "the string " + quote(value.text());
  if (value.kind == Type::object) return "an object";
  if (value.kind == Type::array || value.kind == Type::matrix) return "an array";
  return to_library(value).dump();
}

/// Puts the values from `target` up to `from` into `way`, if the one lies within the other.
bool find_way(const JsonNode& from, const JsonNode* target, std::vector<const JsonNode*>& way) {
  const auto leads_there = [&](const JsonNode& item) { return find_way(item, target, way); };
  if (&from != target && std::ranges::none_of(from.items(), leads_there)) return false;
  way.push_back(&from);
  return true;
}

}  // namespace

Document::Document(Input& input, std::vector<std::string>& warnings) : warnings_(warnings) {
  TreeBuilder builder(input, arena_, matrices_);
  std::istream stream(&input);
  Json::sax_parse(stream, &builder);
  root_ = builder.root();
}

Field Document::root() { return {*this, root_}; }

std::string Field::path() const {
  std::vector<const JsonNode*> way;
  find_way(document_->root_, value_, way);
  std::string path;
  for (; way.size() > 1; way.pop_back()) {
    const JsonNode& owner = *way.back();
    const JsonNode* item = way[way.size() - 2];
    path = owner.kind == Type::array ? entry_path(path, item - owner.first)
                                     : member_path(path, item[-1].text());
  }
  return path;
}

std::optional<Field> Field::find(std::string_view key) const {
  require(is_object(), "an object");
  for (std::size_t at = 0; at < value_->size; at += 2) {
    if (value_->first[at].text() != key) continue;
    if (value_->first[at + 1].kind == Type::null) break;
    return Field(*document_, value_->first[at + 1]);
  }
  return std::nullopt;
}

Field Field::at(std::string_view key) const {
  if (const auto found = find(key)) return *found;
  throw InputError(member_path(path(), key) + ": is missing");
}

std::vector<std::pair<std::string, Field>> Field::members() const {
  require(is_object(), "an object");
  std::vector<std::pair<std::string, Field>> members;
  for (std::size_t at = 0; at < value_->size; at += 2) {
    if (value_->first[at + 1].kind == Type::null) continue;
    members.emplace_back(value_->first[at].text(), Field(*document_, value_->first[at + 1]));
  }
  return members;
}

void Field::expect_keys(std::initializer_list<std::string_view> known) const {
  require(is_object(), "an object");
  for (std::size_t at = 0; at < value_->size; at += 2) {
    const std::string_view key = value_->first[at].text();
    if (std::ranges::find(known, key) != known.end() || !document_->is_news(key)) continue;
    add_warning(document_->warnings_,
                member_path(path(), key) + ": unknown key, ignored" + suggest(key, known));
  }
}

bool Document::is_news(std::string_view subject) {
  return warnings_.size() <= kMaxWarnings && warned_about_.size() < kMaxWarnedAbout &&
         warned_about_.emplace(subject).second;
}

std::size_t Field::array_size(std::size_t most) const {
  require(value_->kind == Type::array, "an array");
  const std::size_t size = value_->size;
  if (size > most) {
    fail("has " + std::to_string(size) + " entries; the limit is " + std::to_string(most));
  }
  return size;
}

Field Field::operator[](std::size_t index) const { return {*document_, value_->items()[index]}; }

std::uint64_t Field::whole(std::uint64_t most) const {
  if (value_->kind == Type::whole) {
    if (value_->whole <= most) return value_->whole;
  } else if (value_->kind == Type::real || value_->kind == Type::negative) {
    const double value = number();
    const bool is_whole = value >= 0 && value == std::floor(value);
    if (is_whole && value < 0x1p53 && value <= most) return static_cast<std::uint64_t>(value);
    if (is_whole && value < most) fail("write a number this large without a point or exponent");
  }
  fail("expected a whole number from 0 to " + std::to_string(most) + ", but found " +
       describe(*value_));
}

double Field::number() const {
  if (value_->kind == Type::whole) return static_cast<double>(value_->whole);
  if (value_->kind == Type::negative) return static_cast<double>(value_->negative);
  require(value_->kind == Type::real, "a number");
  return value_->real;
}

std::string Field::text() const {
  require(value_->kind == Type::string, "a string");
  return std::string(value_->text());
}

bool Field::boolean() const {
  require(value_->kind == Type::boolean, "true or false");
  return value_->whole != 0;
}

int Field::choice(std::string_view what, std::span<const std::string_view> words) const {
  const auto found = std::ranges::find(words, std::string_view(text()));
  if (found == words.end()) {
    fail("unknown " + std::string(what) + " " + quote(text()) + suggest(text(), words));
  }
  return static_cast<int>(found - words.begin());
}

const Matrix& Field::matrix() const {
  const std::vector<Matrix>& given = document_->given_matrices;
  if (value_->kind == Type::whole && value_->whole < given.size()) return given[value_->whole];
  require(value_->kind == Type::matrix, "an array of rows");
  return document_->matrices_[value_->whole];
}

std::string Field::dump() const { return to_library(*value_).dump(); }

bool Field::is_object() const { return value_->kind == Type::object; }

void Field::fail(const std::string& cause) const {
  const std::string place = path();
  throw InputError((place.empty() ? "the input" : place) + ": " + cause);
}

void Field::warn(const std::string& cause) const {
  if (document_->is_news(cause)) add_warning(document_->warnings_, path() + ": " + cause);
}

void Field::require(bool holds, std::string_view expected) const {
  if (!holds) fail("expected " + std::string(expected) + ", but found " + describe(*value_));
}

}  // namespace waypost
