#include "instances/report/json_stream.hpp"

#include <nlohmann/json.hpp>
#include <ostream>

namespace waypost {

void JsonStream::text(std::string_view text) {
  // With no early exit, the loop is vectorised.
  unsigned char special = 0;
  for (const unsigned char letter : text) {
    special |=
        static_cast<unsigned char>(letter < ' ' || letter > '~' || letter == '"' || letter == '\\');
  }
  if (special == 0 && !text.empty()) return word(text);
  raw(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

void JsonStream::flush(std::string_view rest) {
  out_ << std::string_view(buffer_.data(), used_) << rest;
  used_ = 0;
}

}  // namespace waypost
