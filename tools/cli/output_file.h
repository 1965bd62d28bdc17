// Files that the command line writes. Any failure names the file and the system's reason.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace skerry::cli {

class OutputFile {
 public:
  enum class Mode {
    kInPlace,  // Others can read it as it grows.
    kAtomic,   // The path holds the old file until `finish`, and the whole new one after.
  };

  OutputFile(std::string path, Mode mode);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void finish();

 private:
  void open_temporary();
  void check(bool succeeded) const;

  std::string path_;
  std::filesystem::path target_;  // The path with its links followed.
  std::string temporary_;         // Empty unless there is one to rename or remove.
  std::FILE* file_ = nullptr;
};

// Fails now, rather than after a long run, if an atomic write to the path cannot start.
void check_writable(const std::string& path);

// Whether the paths lead to one regular file, or would once it is made.
bool same_file(const std::string& a, const std::string& b);

}  // namespace skerry::cli
