// lint-needs: windows.h

#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#include <windows.h>

#include <cstdlib>
#include <system_error>

#include "tools/cli/system.h"

namespace skerry::cli {

void prepare_process() {
  static const UINT users_code_page = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  std::atexit([] { SetConsoleOutputCP(users_code_page); });
}

// _isatty is true of any device, even NUL.
bool stderr_is_terminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0;
}

void keep_stderr_to_this_thread() { _lock_file(stderr); }

// MinGW's C library has no mode "x".
std::FILE* create_unless_present(const std::string& path) {
  const int descriptor =
      _open(path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
  return descriptor < 0 ? nullptr : _fdopen(descriptor, "wb");
}

bool may_write(const std::string& path) {
  constexpr int kWriteAccess = 2;
  return _access(path.c_str(), kWriteAccess) == 0;
}

bool flush_to_disk(std::FILE* file) { return _commit(_fileno(file)) == 0; }

// NTFS journals a rename.
void flush_folder_to_disk(const std::string& /*folder*/) {}

// With that flag, the libraries that it needs are looked for beside it.
void* load_library(const std::string& path) {
  return LoadLibraryExA(path.c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
}

void* find_function(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

std::string library_error() {
  return std::system_category().message(static_cast<int>(GetLastError()));
}

}  // namespace skerry::cli
