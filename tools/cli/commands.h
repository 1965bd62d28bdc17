// The commands, apart from their flags. Each throws an exception whose text is its one line.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace skerry::cli {

struct PlayOptions {
  std::string input{};  // A scene or a saved run; or, for `view`, a recording.
  std::optional<std::uint32_t> steps{};
  int threads = 1;
};

struct RunOptions {
  std::string trace{};  // Empty for none, as is `save`.
  std::string save{};
  std::uint32_t every = 1;
  bool json = false;
};

struct ViewOptions {
  std::string output{};  // Empty for the input's name with .html, in the working directory.
  std::uint32_t skip = 0;
};

struct DiffOptions {
  std::string first{};
  std::string second{};
};

// Returns whether they differ.
bool diff(const DiffOptions& options);
void run(const PlayOptions& play, const RunOptions& options);
void view(const PlayOptions& play, const ViewOptions& options);

}  // namespace skerry::cli
