#include "formats/scene/decimal.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <string>

namespace skerry::scene {
namespace {

TEST(Decimal, IsTheNearestDouble) {
  EXPECT_EQ(parse_decimal("0.1"), 0.1);
  EXPECT_EQ(parse_decimal("-12.5E+3"), -12500);
  EXPECT_EQ(parse_decimal("9007199254740993.0000001"), 0x1p53 + 2);
  EXPECT_EQ(parse_decimal("5e-324"), std::numeric_limits<double>::denorm_min());
  EXPECT_EQ(parse_decimal("0e999"), 0);
}

TEST(Decimal, ThatIsTooSmallIsZeroHoweverItIsSpelt) {
  const std::string zeros(400, '0');
  for (const std::string& text : {std::string("1e-400"), std::string("1e-99999999999999999999"),
                                  "0." + zeros + "1", "0." + zeros + "1e+5"}) {
    EXPECT_EQ(parse_decimal(text), 0) << text;
    EXPECT_TRUE(std::signbit(parse_decimal("-" + text).value_or(1))) << text;
  }
}

TEST(Decimal, ThatIsTooLargeIsRefusedHoweverItIsSpelt) {
  const std::string zeros(400, '0');
  for (const std::string& text : {std::string("1e400"), std::string("-0.01e99999999999999999999"),
                                  "1" + zeros, "1" + zeros + "e-5"})
    EXPECT_FALSE(parse_decimal(text)) << text;
}

TEST(Decimal, MustBeTheWholeText) {
  for (const char* text : {"", " 1", "1 ", "+1", "1,5", "0x10", "1e", "-", "."})
    EXPECT_FALSE(parse_decimal(text)) << text;
}

}  // namespace
}  // namespace skerry::scene
