#include <skerry/version.h>

#include <array>
#include <cstddef>

namespace skerry {
namespace {

// SKERRY_VERSION as "major.minor.patch". It ends in a zero byte, which the C API relies on.
constexpr auto kVersionText = [] {
  std::array<char, sizeof "99.99.99"> text{};
  std::size_t size = 0;
  for (const int part :
       {SKERRY_VERSION / 10000, SKERRY_VERSION / 100 % 100, SKERRY_VERSION % 100}) {
    if (size > 0) text[size++] = '.';
    if (part >= 10) text[size++] = static_cast<char>('0' + part / 10);
    text[size++] = static_cast<char>('0' + part % 10);
  }
  return text;
}();

}  // namespace

std::string_view version() { return kVersionText.data(); }

}  // namespace skerry
