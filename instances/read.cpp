#include "instances/read.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>

#include "instances/input.hpp"
#include "instances/json/read_json.hpp"
#include "instances/text/instance.hpp"
#include "solver/model/validate.hpp"
#include "waypost/errors.hpp"

namespace waypost {
namespace {

Problem read_text(Input& input, const ReadOptions& options, std::vector<std::string>& warnings) {
  const std::int64_t first_line = input.line();
  const std::string text = input.rest();
  const Lines lines(text, first_line);
  if (is_solomon(lines)) return to_problem(parse_solomon(lines), options, warnings);
  if (is_tsplib(lines)) {
    return to_problem(parse_tsplib(lines, warnings), options, warnings);
  }
  if (is_li_lim(lines)) return to_problem(parse_li_lim(lines), options, warnings);
  refuse_wrapped_json(text);
  throw InputError("the input is not JSON, TSPLIB, VRPLIB, Solomon or Li & Lim; it starts with " +
                   quote(text));
}

Problem read_any(Input& input, const ReadOptions& options, ReadNotes* notes) {
  ReadNotes unwanted;
  if (notes == nullptr) notes = &unwanted;
  const int first = input.peek_past_space();
  if (first == EOF) throw InputError("the input is empty");
  const bool is_json = first == '{' || first == '[' || options.json_only;
  if (is_json && options.rounding) {
    add_warning(notes->warnings, "--round has no effect on JSON input");
  }
  Problem problem = is_json ? read_json(input, *notes, options.matrices)
                            : read_text(input, options, notes->warnings);
  if (lacks_matrices(problem)) {
    validate_without_matrices(problem);
  } else {
    validate(problem);
  }
  return problem;
}

}  // namespace

Problem read_problem(const std::filesystem::path& path, const ReadOptions& options,
                     ReadNotes* notes) {
  std::ifstream file(path, std::ios::binary);
  if (!file)
    throw InputError(printable(path.string()) + ": " + std::generic_category().message(errno));
  std::error_code unknown;
  if (std::filesystem::is_directory(path, unknown)) {
    throw InputError(printable(path.string()) + ": is a folder, not a file");
  }
  if (const auto size = std::filesystem::file_size(path, unknown); !unknown) {
    require_size_within(static_cast<std::int64_t>(size), options.max_bytes);
  }
  return read_problem(file, options, notes);
}

Problem read_problem(std::istream& stream, const ReadOptions& options, ReadNotes* notes) {
  Input input(stream, options.max_bytes);
  return read_any(input, options, notes);
}

Problem parse_problem(std::string_view text, const ReadOptions& options, ReadNotes* notes) {
  Input input(text, options.max_bytes);
  return read_any(input, options, notes);
}

}  // namespace waypost
