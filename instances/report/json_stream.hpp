// Writing JSON piece by piece, for outputs too large to build as a document first.
#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <cstring>
#include <iosfwd>
#include <string_view>

namespace waypost {

/// Puts in the commas. Keeping brackets balanced is the caller's job.
class JsonStream {
 public:
  explicit JsonStream(std::ostream& out) : out_(out) {}

  /// `name` must need no escaping.
  JsonStream& key(std::string_view name) {
    word(name);
    put(':');
    after_value_ = false;
    return *this;
  }

  void open(char bracket) {
    separate();
    put(bracket);
    after_value_ = false;
  }

  void close(char bracket) {
    put(bracket);
    after_value_ = true;
  }

  /// A value that is JSON already.
  void raw(std::string_view json) {
    separate();
    put(json);
  }

  /// A string that needs no escaping.
  void word(std::string_view text) {
    separate();
    put('"');
    put(text);
    put('"');
  }

  /// Any text. Bytes that are not UTF-8 become U+FFFD.
  void text(std::string_view text);

  template <typename Number>
  requires std::integral<Number> || std::floating_point<Number>
  void number(Number value) {
    std::array<char, 32> digits;
    raw({digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr});
  }

  /// An array under `name`, with `write_item` called for each of `items`.
  template <typename Items, typename WriteItem>
  void list(std::string_view name, const Items& items, WriteItem write_item) {
    key(name).open('[');
    for (const auto& item : items) write_item(item);
    close(']');
  }

  void boolean(bool value) { raw(value ? "true" : "false"); }

  /// Ends the line and hands everything to the stream.
  void finish() { flush("\n"); }

 private:
  static constexpr std::size_t kBlockSize = 1 << 15;

  void put(char letter) { put({&letter, 1}); }

  void put(std::string_view text) {
    if (text.size() > kBlockSize - used_) return flush(text);
    std::memcpy(buffer_.data() + used_, text.data(), text.size());
    used_ += text.size();
  }

  void separate() {
    if (after_value_) put(',');
    after_value_ = true;
  }

  /// Writes the buffer, then `rest`.
  void flush(std::string_view rest);

  std::ostream& out_;
  std::array<char, kBlockSize> buffer_;
  std::size_t used_ = 0;
  bool after_value_ = false;
};

}  // namespace waypost
