// The `skerry` program: its flags, and how it ends. See docs/cli.md.

#include <skerry/version.h>

#include <CLI/CLI.hpp>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <new>

#include "formats/scene/paths.h"
#include "formats/scene/scene_limits.h"
#include "formats/scene/text.h"
#include "tools/cli/commands.h"
#include "tools/cli/failure.h"
#include "tools/cli/system.h"

namespace skerry::cli {
namespace {

constexpr int kDifferenceStatus = 1;
constexpr int kFailureStatus = 2;
constexpr std::uint32_t kMaxThreads = 256;

// Plain decimal only: CLI11's own conversion would read 010 as eight.
template <class T>
CLI::Option* add_count(CLI::App& command, const std::string& flag, T& out, std::uint32_t low,
                       std::uint32_t high, const std::string& help) {
  const auto parse = [&out, flag, low, high](const std::string& text) {
    std::uint32_t count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (error != std::errc() || end != text.data() + text.size() || count < low || count > high) {
      fail(flag, "must be a whole number from " + std::to_string(low) + " to " +
                     std::to_string(high) + ", not " + scene::quote(text));
    }
    out = count;
  };
  return command.add_option_function<std::string>(flag, parse, help)->type_name("N");
}

CLI::Option* add_path(CLI::App& command, const std::string& flag, std::string& out,
                      const std::string& help) {
  const auto parse = [&out, flag](const std::string& text) {
    if (text.empty()) fail(flag, "must name a file");
    // Most likely the next flag, after a name that was left out.
    if (text.starts_with("-")) fail(flag, "must name a file, not " + scene::quote(text));
    out = text;
  };
  return command.add_option_function<std::string>(flag, parse, help)->type_name("FILE");
}

CLI::App& add_command(CLI::App& app, const char* name, const char* help, PlayOptions& play) {
  CLI::App& command = *app.add_subcommand(name, help);
  add_path(command, "scene", play.input, "A scene, a run saved by --save, or a recording to view")
      ->required();
  add_count(command, "--steps", play.steps, 0, scene::kMaxSteps,
            "How many steps to make (default: the scene's)");
  add_count(command, "--threads", play.threads, 1, kMaxThreads,
            "How many threads step the world (default: 1)");
  return command;
}

// CLI11 would list what is left over, and suggest nothing.
void refuse_extras(const CLI::App& app) {
  const std::vector<std::string> extras = app.remaining();
  if (extras.empty()) return;
  const std::string word = extras[0].substr(0, extras[0].find('='));
  std::vector<std::string> known;
  for (const CLI::Option* option : app.get_options()) {
    if (option->nonpositional()) known.push_back(option->get_name());
  }
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  scene::Speller speller(word);
  for (const std::string& candidate : known) speller.consider(candidate);
  const char* kind = word.starts_with("-")         ? "unknown flag "
                     : app.get_parent() == nullptr ? "unknown command "
                                                   : "unexpected argument ";
  throw std::runtime_error(kind + scene::quote(word) +
                           (speller.found() ? speller.hint() : "; see skerry --help"));
}

// `bazel run` starts programs in a directory of its own.
void return_to_users_directory() {
  const char* const directory = std::getenv("BUILD_WORKING_DIRECTORY");
  if (directory == nullptr || *directory == '\0') return;
  std::error_code error;
  std::filesystem::current_path(scene::path_of(directory), error);
  if (error) fail("BUILD_WORKING_DIRECTORY", std::string(directory) + ": " + error.message());
}

// A std::bad_alloc would abort the program on a worker thread, and on this one would unwind the
// stack under the workers. So it ends at once. Any later thread waits here, and prints nothing.
[[noreturn]] void exit_out_of_memory() {
  keep_stderr_to_this_thread();
  if (stderr_is_terminal()) std::fputs("\r\x1b[K", stderr);  // Wipes a line of progress.
  std::fputs("skerry: out of memory\n", stderr);
  std::_Exit(kFailureStatus);
}

// Returns the exit status.
int execute(int argc, char** argv) {
  CLI::App app("Skerry simulates rigid bodies.", "skerry");
  app.set_version_flag("--version", "Skerry " + std::string(version()));
  app.allow_extras()->require_subcommand(0, 1);

  PlayOptions play;
  RunOptions run_options;
  CLI::App& run_command = add_command(app, "run", "Simulate a scene and sum up the run", play);
  CLI::Option* const trace = add_path(run_command, "--trace", run_options.trace,
                                      "Write bodies and events, one JSON line for each step");
  add_count(run_command, "--every", run_options.every, 1, scene::kMaxSteps,
            "Trace only the first, the last and every Nth step")
      ->needs(trace);
  add_path(run_command, "--save", run_options.save, "Save the run, to continue it later");
  run_command.add_flag("--json", run_options.json, "Print the summary as one JSON object");

  ViewOptions view_options;
  CLI::App& view_command = add_command(app, "view", "Write a replay for a web browser", play);
  add_path(view_command, "-o,--output", view_options.output,
           "The page to write (default: the scene's name with .html)");
  add_count(view_command, "--skip", view_options.skip, 0, scene::kMaxSteps,
            "Leave the first N steps out of the page");

  DiffOptions diff_options;
  CLI::App& diff_command = *app.add_subcommand(
      "diff", "Name the first body, joint or contact in which two saves differ");
  add_path(diff_command, "first", diff_options.first, "A saved run, world or solver")->required();
  add_path(diff_command, "second", diff_options.second, "Another")->required();

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return 0;
  }
  refuse_extras(app);
  if (app.get_subcommands().empty()) {
    throw std::runtime_error("needs a command, as in: skerry run SCENE.json; see skerry --help");
  }
  refuse_extras(*app.get_subcommands()[0]);
  return_to_users_directory();
  if (const Result<std::string_view> target = simd_target(); !target) {
    throw std::runtime_error(target.error().message());
  }
  if (run_command.parsed()) run(play, run_options);
  if (view_command.parsed()) view(play, view_options);
  return diff_command.parsed() && diff(diff_options) ? kDifferenceStatus : 0;
}

}  // namespace
}  // namespace skerry::cli

int main(int argc, char** argv) {
  skerry::cli::prepare_process();
  std::set_new_handler(skerry::cli::exit_out_of_memory);
  try {
    const int status = skerry::cli::execute(argc, argv);
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
    skerry::cli::fail("standard output", std::string("cannot be written: ") + std::strerror(errno));
  } catch (const std::bad_alloc&) {
    skerry::cli::exit_out_of_memory();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "skerry: %s\n", skerry::scene::printable(error.what()).c_str());
  }
  return skerry::cli::kFailureStatus;
}
