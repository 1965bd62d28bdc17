#include <skerry/result.h>

#include <cstdio>
#include <cstdlib>

namespace skerry {

std::string Error::message() const { return field.empty() ? cause : field + ": " + cause; }

void internal::abort_with(const Error& error) {
  static_cast<void>(std::fprintf(stderr, "skerry: %s\n", error.message().c_str()));
  std::abort();
}

}  // namespace skerry
