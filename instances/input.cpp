#include "instances/input.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <istream>
#include <numeric>

#include "waypost/errors.hpp"

namespace waypost {
namespace {

constexpr std::size_t kBlockSize = 1 << 16;

/// Levenshtein's distance, ignoring letter case.
int edit_distance(std::string_view from, std::string_view to) {
  std::vector<int> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : from) {
    int diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const int changed = diagonal + (std::tolower(letter) == std::tolower(to[i - 1]) ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({changed, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

/// The length of the character that `text` begins with, or 0 unless it is UTF-8 that XML allows.
std::size_t character_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return lead >= ' ' || lead == '\t' ? 1 : 0;
  const std::size_t length = std::countl_one(lead);
  if (length < 2 || length > 4 || length > text.size()) return 0;
  char32_t code = lead & 0x7f >> length;
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xc0) != 0x80) return 0;
    code = code << 6 | (next & 0x3f);
  }
  const char32_t least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
  const bool barred = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff;
  return code >= least && code <= 0x10ffff && !barred ? length : 0;
}

}  // namespace

Input::Input(std::istream& stream, std::int64_t max_bytes)
    : stream_(&stream), block_(kBlockSize), max_bytes_(max_bytes) {
  Input::underflow();
  skip_byte_order_mark();
}

Input::Input(std::string_view text, std::int64_t max_bytes) : max_bytes_(max_bytes) {
  expose(text);
  skip_byte_order_mark();
}

void Input::skip_byte_order_mark() {
  const std::string_view start = std::string_view(gptr(), egptr()).substr(0, 4);
  if (start.starts_with("\xEF\xBB\xBF")) skip(3);
  if (start.find('\0') != std::string_view::npos) {
    throw InputError("the input is not UTF-8 text; if it is UTF-16 or compressed, convert it");
  }
}

void Input::expose(std::string_view bytes) {
  bytes_ += std::ssize(bytes);
  require_size_within(bytes_, max_bytes_);
  char* begin = const_cast<char*>(bytes.data());  // A streambuf only reads through this pointer.
  setg(begin, begin, begin + bytes.size());
}

Input::int_type Input::underflow() {
  if (stream_ == nullptr) return EOF;
  lines_before_block_ += std::count(eback(), egptr(), '\n');
  stream_->read(block_.data(), std::ssize(block_));
  if (stream_->bad()) throw InputError("the input cannot be read");
  expose({block_.data(), static_cast<std::size_t>(stream_->gcount())});
  return gptr() == egptr() ? EOF : traits_type::to_int_type(*gptr());
}

std::string_view Input::available() {
  sgetc();
  return {gptr(), egptr()};
}

int Input::peek_past_space() {
  int next = sgetc();
  while (next == ' ' || next == '\n' || next == '\r' || next == '\t') next = snextc();
  return next;
}

std::string Input::rest() {
  std::string text;
  for (std::string_view bytes = available(); !bytes.empty(); bytes = available()) {
    text += bytes;
    skip(bytes.size());
  }
  return text;
}

std::int64_t Input::line() const {
  return 1 + lines_before_block_ + std::count(eback(), gptr(), '\n');
}

void require_size_within(std::int64_t bytes, std::int64_t max_bytes) {
  if (bytes <= max_bytes) return;
  throw InputError("the input is larger than the limit of " + std::to_string(max_bytes) + " bytes");
}

std::string printable(std::string_view text) {
  std::string clean;
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    clean += length > 0 ? text.substr(0, length) : "\uFFFD";
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return clean;
}

std::string quote(std::string_view text, std::size_t longest) {
  std::size_t length = std::min(text.size(), longest);
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, ' ');
  return '"' + printable(shown) + (length < text.size() ? "...\"" : "\"");
}

std::string suggest(std::string_view word, std::span<const std::string_view> known) {
  const auto distance = [&](std::string_view candidate) {
    return edit_distance(word.substr(0, kLongestQuote), candidate);
  };
  const std::string_view nearest = *std::ranges::min_element(known, {}, distance);
  if (2 * distance(nearest) > std::max(word.size(), nearest.size())) {
    return "; the nearest known one is " + quote(nearest);
  }
  return "; did you mean " + quote(nearest) + "?";
}

void refuse_wrapped_json(std::string_view text) {
  if (text.starts_with("//") || text.starts_with("/*")) {
    throw InputError("the input starts with a comment, which JSON cannot hold; remove it");
  }
  if (text.starts_with("```")) {
    throw InputError("the input is wrapped in Markdown's ``` lines; remove them");
  }
}

void add_warning(std::vector<std::string>& warnings, std::string warning) {
  if (warnings.size() > kMaxWarnings || std::ranges::count(warnings, warning) > 0) return;
  warnings.push_back(warnings.size() < kMaxWarnings ? std::move(warning)
                                                    : "further warnings are left out");
}

}  // namespace waypost
