// CoACD reports its progress only as a log on standard output, and may abort on an odd mesh. In a
// child process, that log can be read, and an abort becomes an error.

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>
#include <new>
#include <vector>

#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "formats/scene/text.h"
#include "tools/cli/coacd_library.h"
#include "tools/cli/decomposition.h"
#include "tools/cli/status_line.h"

namespace skerry::cli {
namespace {

constexpr int kRedrawMilliseconds = 250;

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

// The child's answer is a list of lists, each after its length: the text of an error, the points
// of each hull, and an empty one to end it.
template <class List>
void write_list(const List& list, std::FILE* file) {
  const std::uint64_t size = list.size();
  std::fwrite(&size, sizeof size, 1, file);
  if (size > 0) std::fwrite(list.data(), sizeof list[0], size, file);
}

template <class List>
bool read_list(List& list, std::FILE* file) {
  std::uint64_t size = 0;
  if (std::fread(&size, sizeof size, 1, file) != 1) return false;
  list.resize(size);
  return size == 0 || std::fread(list.data(), sizeof list[0], size, file) == size;
}

[[noreturn]] void work_as_child(const scene::Model& model, float concavity, int log,
                                std::FILE* answer) noexcept {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  std::set_new_handler(nullptr);
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
  const Result<scene::Hulls> hulls = run_coacd(model, concavity, CoacdLog::kToStandardOutput);
  write_list(hulls ? std::string() : hulls.error().cause, answer);
  for (const std::vector<Vec3>& points : hulls ? hulls.value() : scene::Hulls()) {
    if (!points.empty()) write_list(points, answer);
  }
  write_list(std::string(), answer);
  std::fflush(answer);
  _exit(0);
}

// CoACD works in rounds, each of which tries to cut every part that the last one made. It logs
// their starts as "iter 2 ---- waiting pool: 4".
std::string describe_round(const std::string& log) {
  const std::size_t start = log.rfind("iter ");
  unsigned round = 0;
  unsigned parts = 0;
  if (start == std::string::npos ||
      // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): they are only shown.
      std::sscanf(&log[start], "iter %9u ---- waiting pool: %9u", &round, &parts) != 2) {
    return "starting";
  }
  return "round " + std::to_string(round + 1) + ", " + scene::counted(parts, "part", "parts") +
         " to try";
}

// Returns when the child has ended.
void show_progress(int log, const std::string& name) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  StatusLine status;
  std::string text;
  for (pollfd source{log, POLLIN, 0};;) {
    if (poll(&source, 1, kRedrawMilliseconds) > 0) {
      std::array<char, 4096> chunk{};
      const ssize_t got = read(log, chunk.data(), chunk.size());
      if (got == 0 || (got < 0 && errno != EINTR)) return;
      if (got > 0) text.append(chunk.data(), got);
    }
    const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - start);
    status.show("Decomposing " + scene::quote(name) + ": " + describe_round(text) + ", " +
                std::to_string(seconds.count()) + " s");
  }
}

Result<scene::Hulls> read_answer(std::FILE* answer, int status) {
  if (std::fseek(answer, 0, SEEK_SET) != 0) return not_decomposed(std::strerror(errno));
  std::string cause;
  if (read_list(cause, answer) && !cause.empty()) return Error{.cause = scene::printable(cause)};
  scene::Hulls hulls;
  for (std::vector<Vec3> points; read_list(points, answer); hulls.push_back(points)) {
    if (points.empty()) return hulls;
  }
  return not_decomposed(WIFSIGNALED(status)
                            ? std::string("CoACD ended: ") + strsignal(WTERMSIG(status))
                            : "CoACD ended with no answer");
}

}  // namespace

Result<scene::Hulls> decompose(const scene::Model& model, float concavity,
                               const std::string& name) {
  const File answer(std::tmpfile());
  std::array<int, 2> log{};
  if (!answer || pipe(log.data()) != 0) return not_decomposed(std::strerror(errno));
  const pid_t child = fork();
  const int fork_error = errno;
  if (child == 0) work_as_child(model, concavity, log[1], answer.get());
  close(log[1]);
  if (child > 0) show_progress(log[0], name);
  close(log[0]);
  if (child < 0) return not_decomposed(std::strerror(fork_error));
  int status = 0;
  waitpid(child, &status, 0);
  return read_answer(answer.get(), status);
}

}  // namespace skerry::cli
