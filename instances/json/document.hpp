// A parsed JSON problem, and typed access to its values that names the place of any fault.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory_resource>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "instances/input.hpp"
#include "waypost/matrix.hpp"

namespace waypost {

inline constexpr int kMaxJsonDepth = 64;

class Field;

/// A value. What it points at lies in its document's arena.
struct JsonNode {
  enum class Kind : std::uint8_t {
    null,
    boolean,
    whole,
    negative,
    real,
    string,
    array,
    object,
    matrix
  };

  /// Of an array, or each key of an object followed by its value.
  std::span<const JsonNode> items() const {
    return kind == Kind::array || kind == Kind::object ? std::span(first, size)
                                                       : std::span<const JsonNode>();
  }
  std::string_view text() const { return {letters, size}; }

  Kind kind;
  std::uint64_t size : 56;
  union {
    std::uint64_t whole;  ///< Also a boolean, or a matrix's index.
    std::int64_t negative;
    double real;
    const char* letters;
    const JsonNode* first;
  };
};

/// The tree of everything but the matrices, which are kept beside it as arrays.
class Document {
 public:
  Document(Input& input, std::vector<std::string>& warnings);

  Field root();

  std::vector<Matrix> given_matrices;  ///< See ReadOptions::matrices.

 private:
  friend class Field;

  /// True once for each subject of a warning, until there are too many.
  bool is_news(std::string_view subject);

  std::pmr::monotonic_buffer_resource arena_;
  JsonNode root_{};
  std::vector<Matrix> matrices_;
  std::vector<std::string>& warnings_;
  std::set<std::string> warned_about_;
};

/// A value in a document. Every accessor throws InputError for a value of the wrong type.
class Field {
 public:
  Field(Document& document, const JsonNode& value) : document_(&document), value_(&value) {}

  /// A member whose value is `null` counts as absent.
  std::optional<Field> find(std::string_view key) const;
  Field at(std::string_view key) const;
  std::vector<std::pair<std::string, Field>> members() const;
  /// Warns about every other key.
  void expect_keys(std::initializer_list<std::string_view> known) const;

  std::size_t array_size(std::size_t most = SIZE_MAX) const;
  Field operator[](std::size_t index) const;

  /// Accepts 10.0 and 1e1 for 10.
  std::uint64_t whole(std::uint64_t most = UINT32_MAX) const;
  double number() const;
  bool boolean() const;
  std::string text() const;
  /// The index of the string among `words`. `what` names it in the error for any other.
  int choice(std::string_view what, std::span<const std::string_view> words) const;
  const Matrix& matrix() const;
  std::string dump() const;
  bool is_object() const;

  [[noreturn]] void fail(const std::string& cause) const;
  /// Only the first of the fields that have this cause is named.
  void warn(const std::string& cause) const;

 private:
  void require(bool holds, std::string_view expected) const;
  /// It searches the document, so it is for messages only.
  std::string path() const;

  Document* document_;
  const JsonNode* value_;
};

}  // namespace waypost
