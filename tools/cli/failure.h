// How a command gives up: `main` prints the one line and exits with status 2.
#pragma once

#include <skerry/result.h>

#include <cstdio>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "formats/scene/text.h"

namespace skerry::cli {

// `subject` is a file or a flag.
[[noreturn]] inline void fail(std::string_view subject, std::string_view cause) {
  throw std::runtime_error(scene::printable(subject) + ": " + scene::printable(cause));
}

// For what does not stop it. The text has been made printable.
inline void warn(std::string_view file, const std::string& text) {
  std::fprintf(stderr, "skerry: %s: warning: %s\n", scene::printable(file).c_str(), text.c_str());
}

template <class T>
T require(Result<T>&& result, std::string_view subject) {
  if (!result) fail(subject, result.error().message());
  return std::move(result).value();
}

}  // namespace skerry::cli
