#include "tools/cli/output_file.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <random>
#include <utility>

#include "formats/scene/paths.h"
#include "tools/cli/failure.h"
#include "tools/cli/system.h"

namespace skerry::cli {
namespace {

namespace fs = std::filesystem;

// A device or a pipe, which a rename would replace instead of writing to.
bool is_special(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(scene::path_of(path), ignored);
}

fs::path resolved(const std::string& path) {
  std::error_code error;
  const fs::path full = fs::weakly_canonical(fs::absolute(scene::path_of(path), error), error);
  return error ? scene::path_of(path) : full;
}

}  // namespace

OutputFile::OutputFile(std::string path, Mode mode) : path_(std::move(path)) {
  std::error_code ignored;
  if (mode == Mode::kAtomic && !is_special(path_) &&
      !fs::is_directory(scene::path_of(path_), ignored)) {
    open_temporary();
  } else {
    file_ = std::fopen(path_.c_str(), "wb");
    check(file_ != nullptr);
  }
  std::setvbuf(file_, nullptr, _IONBF, 0);
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  if (!temporary_.empty()) std::remove(temporary_.c_str());
}

void OutputFile::open_temporary() {
  target_ = resolved(path_);
  check(may_write(scene::text_of(target_)) || errno == ENOENT);
  const std::string stem = scene::text_of(target_.parent_path() / ".skerry-");
  for (std::random_device random; file_ == nullptr;) {
    const std::string name = stem + std::to_string(random());
    file_ = create_unless_present(name);
    check(file_ != nullptr || errno == EEXIST);
    if (file_ != nullptr) temporary_ = name;
  }
  std::error_code error;
  const fs::perms old = fs::status(target_, error).permissions();
  if (!error) fs::permissions(scene::path_of(temporary_), old & fs::perms::all, error);
}

void OutputFile::write(std::string_view bytes) {
  check(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file_) == bytes.size());
}

void OutputFile::finish() {
  if (!temporary_.empty()) check(flush_to_disk(file_));
  check(std::fclose(std::exchange(file_, nullptr)) == 0);
  if (temporary_.empty()) return;
  std::error_code error;
  fs::rename(scene::path_of(temporary_), target_,
             error);  // Unlike C's, it replaces a file on Windows too.
  if (error) fail(path_, "cannot be written: " + error.message());
  temporary_.clear();
  flush_folder_to_disk(scene::text_of(target_.parent_path()));
}

void OutputFile::check(bool succeeded) const {
  if (!succeeded) fail(path_, std::string("cannot be written: ") + std::strerror(errno));
}

void check_writable(const std::string& path) {
  if (!is_special(path)) const OutputFile probe(path, OutputFile::Mode::kAtomic);
}

bool same_file(const std::string& a, const std::string& b) {
  std::error_code ignored;
  return !is_special(a) && (fs::equivalent(scene::path_of(a), scene::path_of(b), ignored) ||
                            resolved(a) == resolved(b));
}

}  // namespace skerry::cli
