#include "apps/support/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <iostream>
#include <random>
#include <system_error>
#include <utility>

#include "apps/support/process.hpp"
#include "waypost/errors.hpp"

namespace waypost::app {
namespace {

namespace fs = std::filesystem;

/// Throws what errno says, unless `succeeded`.
void require(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

/// A new, hidden file beside `target`. It is removed again unless it replaces the target.
class Draft {
 public:
  explicit Draft(const fs::path& target)
      : path_(target.parent_path() / (".waypost-" + std::to_string(std::random_device()()))),
        descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) {
    require(descriptor_ >= 0);
    if (struct stat old{}; stat(target.c_str(), &old) == 0) {
      // Only a privileged user may give a file away, so that step may fail.
      [[maybe_unused]] const int ignored = fchown(descriptor_, old.st_uid, old.st_gid);
      fchmod(descriptor_, old.st_mode & 0777);
    }
  }

  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  ~Draft() {
    close(descriptor_);
    unlink(path_.c_str());
  }

  const fs::path& path() const { return path_; }

  void replace(const fs::path& target) const {
    require(fsync(descriptor_) == 0);
    fs::rename(path_, target);
  }

 private:
  fs::path path_;
  int descriptor_;
};

void fill_stream(std::ostream& out, const std::function<void(std::ostream&)>& fill) {
  require(out.good());
  fill(out);
  require(out.flush().good());
}

void fill_file(const fs::path& path, const std::function<void(std::ostream&)>& fill) {
  std::ofstream out(path, std::ios::binary);
  fill_stream(out, fill);
}

bool is_standard_output(const std::string& path) {
  struct stat file {};
  struct stat output {};
  return path == "-" || (stat(path.c_str(), &file) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
                         file.st_dev == output.st_dev && file.st_ino == output.st_ino);
}

}  // namespace

void read_file(const std::string& path, const std::function<void(std::istream&)>& read) {
  try {
    if (path == "-") return read(std::cin);
    std::ifstream file(path, std::ios::binary);
    if (!file) throw InputError("cannot be read: " + std::generic_category().message(errno));
    if (fs::is_directory(path)) throw InputError("is a folder, not a file");
    read(file);
  } catch (const InputError& error) {
    throw InputError((path == "-" ? "standard input" : path) + ": " + error.what());
  }
}

Problem load_problem(const std::string& path, const ReadOptions& options) {
  Problem problem;
  ReadNotes notes;
  try {
    read_file(path, [&](std::istream& stream) { problem = read_problem(stream, options, &notes); });
  } catch (const InputError&) {
    print_warnings(notes.warnings);
    throw;
  }
  print_warnings(notes.warnings);
  return problem;
}

void OutputFile::locate(const std::string& path) {
  const bool is_standard = path.empty() || is_standard_output(path);
  name_ = is_standard ? "standard output" : path;
  target_ = path;
  if (is_standard) return;
  const fs::file_status status = fs::status(target_);
  if (fs::is_directory(status)) throw std::system_error(EISDIR, std::generic_category());
  if (fs::exists(status)) require(access(path.c_str(), W_OK) == 0);
  mode_ = fs::exists(status) && !fs::is_regular_file(status) ? Mode::direct : Mode::replace;
  if (mode_ == Mode::direct) return;
  while (fs::is_symlink(target_)) target_ = target_.parent_path() / fs::read_symlink(target_);
}

void OutputFile::put(const std::function<void(std::ostream&)>& fill) const {
  if (mode_ == Mode::standard_output) return fill_stream(std::cout, fill);
  if (mode_ == Mode::direct) return fill_file(target_, fill);
  const Draft draft(target_);
  fill_file(draft.path(), fill);
  draft.replace(target_);
}

OutputFile::OutputFile(const std::string& path) {
  try {
    locate(path);
    if (mode_ == Mode::replace) const Draft trial(target_);
  } catch (const std::system_error& error) {
    throw InputError(name_ + (error.code() == std::errc::is_a_directory
                                  ? ": is a folder, not a file"
                                  : ": cannot be written: " + error.code().message()));
  }
}

void OutputFile::write(const std::function<void(std::ostream&)>& fill) const {
  try {
    put(fill);
  } catch (const std::system_error& error) {
    throw std::runtime_error(name_ + ": cannot be written: " + error.code().message());
  }
}

void OutputFile::save(const std::string& path, const std::function<void(std::ostream&)>& fill) {
  OutputFile file;
  file.locate(path);
  file.put(fill);
}

void OutputFile::append(const std::function<void(std::ostream&)>& fill) {
  if (mode_ == Mode::standard_output || (mode_ == Mode::replace && !std::exchange(begun_, true))) {
    return write(fill);
  }
  std::error_code unknown;
  const std::uintmax_t before = fs::file_size(target_, unknown);
  try {
    // It stays open, or the reader of a named pipe would take each part for the last.
    if (!appended_) appended_ = std::make_shared<std::ofstream>(target_, std::ios::app);
    fill_stream(*appended_, fill);
  } catch (const std::system_error& error) {
    appended_.reset();
    if (!unknown) fs::resize_file(target_, before, unknown);
    throw std::runtime_error(name_ + ": cannot be written: " + error.code().message());
  }
}

}  // namespace waypost::app
