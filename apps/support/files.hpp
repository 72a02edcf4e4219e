// The files that a command names. "-" is standard input or output.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <memory>
#include <string>

#include "instances/read.hpp"

namespace waypost::app {

/// Calls `read` with the open file. An InputError gets the file's name put before its message.
void read_file(const std::string& path, const std::function<void(std::istream&)>& read);

/// Reads a problem in any format, and prints the reader's warnings.
Problem load_problem(const std::string& path, const ReadOptions& options);

/// A file that is replaced whole or not at all.
class OutputFile {
 public:
  /// Throws InputError now if the file could not be written later. Changes nothing on disk.
  explicit OutputFile(const std::string& path);

  /// Lets `fill` write a file beside the target, and then renames that over it. Devices, pipes and
  /// standard output are written directly. Throws if any of it fails.
  void write(const std::function<void(std::ostream&)>& fill) const;

  /// The first call is as write(). A later one adds to the file, or if it fails leaves it as it
  /// was.
  void append(const std::function<void(std::ostream&)>& fill);

  /// The same as constructing and writing, for a caller that wants the cause as an errno: it throws
  /// std::system_error.
  static void save(const std::string& path, const std::function<void(std::ostream&)>& fill);

 private:
  enum class Mode { standard_output, direct, replace };

  OutputFile() = default;
  /// These throw std::system_error.
  void locate(const std::string& path);
  void put(const std::function<void(std::ostream&)>& fill) const;

  std::string name_;
  std::filesystem::path target_;  ///< With symbolic links followed.
  Mode mode_ = Mode::standard_output;
  bool begun_ = false;
  std::shared_ptr<std::ostream> appended_;
};

}  // namespace waypost::app
