// The bytes of an input file, and what all readers need in order to talk about them.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <span>
#include <streambuf>
#include <string>
#include <string_view>
#include <vector>

namespace waypost {

/// The most rows of a matrix that is stored: 3.6 GB.
inline constexpr int kMaxMatrixSize = 30'000;
inline constexpr std::size_t kLongestQuote = 60;
inline constexpr std::size_t kMaxWarnings = 50;

/// Hands out text in memory, or a stream a block at a time. It drops a UTF-8 byte-order mark, knows
/// which line it has reached, and throws InputError past `max_bytes`.
class Input : public std::streambuf {
 public:
  Input(std::istream& stream, std::int64_t max_bytes);
  Input(std::string_view text, std::int64_t max_bytes);

  /// What can be read without waiting. Empty only at the end.
  std::string_view available();
  /// Moves past the first `count` bytes of available().
  void skip(std::size_t count) { setg(eback(), gptr() + count, egptr()); }
  /// Moves past white space and returns the next byte, or EOF, without taking it.
  int peek_past_space();
  /// Takes everything that is left.
  std::string rest();
  /// At most this many bytes are left.
  std::int64_t most_left() const { return egptr() - gptr() + (stream_ ? max_bytes_ - bytes_ : 0); }
  /// Counted from 1.
  std::int64_t line() const;

 private:
  int_type underflow() override;
  void expose(std::string_view bytes);
  void skip_byte_order_mark();

  std::istream* stream_ = nullptr;
  std::vector<char> block_;
  std::int64_t max_bytes_;
  std::int64_t bytes_ = 0;
  std::int64_t lines_before_block_ = 0;
};

/// Throws InputError for an input that is too large.
void require_size_within(std::int64_t bytes, std::int64_t max_bytes);

/// Any bytes as UTF-8 that Python and XML take: the others, and control characters, become U+FFFD.
std::string printable(std::string_view text);

/// The user's text in quotes, cut short and with no control characters, to go in a message.
std::string quote(std::string_view text, std::size_t longest = kLongestQuote);

/// `; did you mean "service"?`, naming the known word that is the fewest edits away.
std::string suggest(std::string_view word, std::span<const std::string_view> known);

/// For a text in no known format. Throws InputError if it starts as JSON pasted from elsewhere
/// does.
void refuse_wrapped_json(std::string_view text);

/// Adds the warning unless it is already there, or so many are that nobody would read it.
void add_warning(std::vector<std::string>& warnings, std::string warning);

}  // namespace waypost
