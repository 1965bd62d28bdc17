// For tests: runs the command through a shell, in a folder of the test's own.
#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

namespace skerry::cli {

class ShellFixture : public testing::Test {
 protected:
  ShellFixture() { std::filesystem::create_directories(folder); }

  void write(const std::string& name, const std::string& text) const {
    std::ofstream(folder / name) << text;
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    std::ifstream file(folder / name);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  // Returns the exit status. `$skerry` is the command. What it prints is in "out" and "err".
  [[nodiscard]] int shell(const std::string& script) const {
    const std::string line = "skerry=\"$PWD/tools/cli/skerry\"; cd '" + folder.string() + "' && (" +
                             script + ") >out 2>err";
    // NOLINTNEXTLINE(bugprone-command-processor): the tests need a shell's redirection and limits.
    const int status = std::system(line.c_str());
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  const std::filesystem::path folder =
      testing::TempDir() + testing::UnitTest::GetInstance()->current_test_info()->name();
};

}  // namespace skerry::cli
