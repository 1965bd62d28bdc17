#include "formats/scene/decimal.h"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <string>

#ifdef __APPLE__
#include <xlocale.h>
#endif

namespace skerry::scene {

// libc++ has had std::from_chars for doubles only since version 20, and macOS since 26.
#if defined(_LIBCPP_VERSION) && !defined(_WIN32)

std::optional<double> parse_decimal(std::string_view text) {
  // strtod would also take leading space, a plus sign and hexadecimal.
  if (text.empty() || text[0] <= ' ' || text[0] == '+' || text.find_first_of("xX") != text.npos)
    return std::nullopt;
  static const locale_t c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
  const std::string terminated(text);
  char* end = nullptr;
  errno = 0;
  const double number = strtod_l(terminated.c_str(), &end, c_locale);
  if (end != terminated.c_str() + text.size() || (errno == ERANGE && std::isinf(number)))
    return std::nullopt;
  return number;
}

#else

namespace {

// std::from_chars does not say which end of the range a number is beyond. It is the lower one if
// the first digit that is not zero stands for a negative power of ten.
bool is_tiny(std::string_view number) {
  const std::string_view digits = number.substr(0, number.find_first_of("eE"));
  const auto point = static_cast<std::int64_t>(std::min(digits.find('.'), digits.size()));
  const auto first = static_cast<std::int64_t>(digits.find_first_of("123456789"));
  const std::string exponent(number.substr(std::min(digits.size() + 1, number.size())));
  return std::strtoll(exponent.c_str(), nullptr, 10) < first - point;
}

}  // namespace

std::optional<double> parse_decimal(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (end != text.data() + text.size()) return std::nullopt;
  if (error == std::errc()) return number;
  if (error == std::errc::result_out_of_range && is_tiny(text)) return text[0] == '-' ? -0.0 : 0.0;
  return std::nullopt;
}

#endif

}  // namespace skerry::scene
