#include "tools/cli/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "tools/cli/failure.h"

namespace skerry::cli {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kNewFileMode = 0666;  // Less the user's umask.

// A device or a pipe, which a rename would replace instead of writing to.
bool is_special(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

fs::path resolved(const std::string& path) {
  std::error_code error;
  const fs::path full = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? fs::path(path) : full;
}

// Makes a rename last through a power cut. Some file systems cannot, and need not.
void sync_folder_of(const std::string& path) {
  const int folder = open(fs::path(path).parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  if (folder < 0) return;
  fsync(folder);
  close(folder);
}

}  // namespace

OutputFile::OutputFile(std::string path, Mode mode) : path_(std::move(path)) {
  std::error_code ignored;
  if (mode == Mode::kAtomic && !is_special(path_) && !fs::is_directory(path_, ignored)) {
    open_temporary();
    return;
  }
  descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, kNewFileMode);
  check(descriptor_ >= 0);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::open_temporary() {
  target_ = resolved(path_);
  struct stat old{};
  const bool replaces = stat(target_.c_str(), &old) == 0;
  check(replaces ? access(target_.c_str(), W_OK) == 0 : errno == ENOENT);
  const std::string stem = fs::path(target_).replace_filename(".skerry-");
  for (int attempt = 0; descriptor_ < 0; ++attempt) {
    const std::string name = stem + std::to_string(getpid()) + "-" + std::to_string(attempt);
    descriptor_ = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kNewFileMode);
    check(descriptor_ >= 0 || errno == EEXIST);
    if (descriptor_ >= 0) temporary_ = name;
  }
  if (replaces) fchmod(descriptor_, old.st_mode & 0777);
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    check(written >= 0 || errno == EINTR);
    if (written > 0) bytes.remove_prefix(written);
  }
}

void OutputFile::finish() {
  if (!temporary_.empty()) check(fsync(descriptor_) == 0);
  check(close(std::exchange(descriptor_, -1)) == 0);
  if (temporary_.empty()) return;
  check(rename(temporary_.c_str(), target_.c_str()) == 0);
  temporary_.clear();
  sync_folder_of(target_);
}

void OutputFile::check(bool succeeded) const {
  if (!succeeded) fail(path_, std::string("cannot be written: ") + std::strerror(errno));
}

void check_writable(const std::string& path) {
  if (!is_special(path)) const OutputFile probe(path, OutputFile::Mode::kAtomic);
}

bool same_file(const std::string& a, const std::string& b) {
  std::error_code ignored;
  return !is_special(a) && (fs::equivalent(a, b, ignored) || resolved(a) == resolved(b));
}

}  // namespace skerry::cli
