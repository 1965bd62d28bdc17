#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "tools/cli/system.h"

namespace skerry::cli {

void prepare_process() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

bool stderr_is_terminal() { return isatty(STDERR_FILENO) != 0; }
void keep_stderr_to_this_thread() { flockfile(stderr); }

std::FILE* create_unless_present(const std::string& path) {
  return std::fopen(path.c_str(), "wbx");
}
bool may_write(const std::string& path) { return access(path.c_str(), W_OK) == 0; }
bool flush_to_disk(std::FILE* file) { return fsync(fileno(file)) == 0; }

void flush_folder_to_disk(const std::string& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

void* load_library(const std::string& path) { return dlopen(path.c_str(), RTLD_NOW); }
void* find_function(void* library, const char* name) { return dlsym(library, name); }

std::string library_error() {
  const char* const message = dlerror();
  return message == nullptr ? "" : message;
}

}  // namespace skerry::cli
