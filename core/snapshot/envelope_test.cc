// Two releases' ideas of one record stand in for an old and a new release.

#include "core/snapshot/envelope.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>

namespace skerry::internal {
namespace {

enum class OldTread : std::uint8_t { kSlick, kGrooved };
enum class NewTread : std::uint8_t { kSlick, kGrooved, kStudded };

struct OldWheel {
  int size = 0;
  float grip = 0.5f;
  OldTread tread = OldTread::kSlick;
};

struct NewWheel {
  int size = 0;
  float grip = 0.5f;
  NewTread tread = NewTread::kSlick;
  float camber = 3;
  std::optional<float> pressure;
  std::vector<std::string> labels;
};

template <class Wheel>
struct Cart {
  std::vector<Wheel> wheels;
  Wheel spare{.grip = 9};
};

}  // namespace

namespace schema {

template <>
struct Vocabulary<OldTread> {
  static constexpr std::string_view kName = "tread";
  static constexpr std::array<std::string_view, 2> kWords{"slick", "grooved"};
};

template <>
struct Vocabulary<NewTread> {
  static constexpr std::string_view kName = "tread";
  static constexpr std::array<std::string_view, 3> kWords{"slick", "grooved", "studded"};
};

template <>
struct Schema<OldWheel> {
  static constexpr std::string_view kName = "wheel";
  static void fields(auto&& row, auto&... wheel) {
    row({.name = "size", .tag = 1, .required = true}, wheel.size...);
    row({"grip", 2}, wheel.grip...);
    row({"tread", 3}, wheel.tread...);
  }
};

template <>
struct Schema<NewWheel> {
  static constexpr std::string_view kName = "wheel";
  static void fields(auto&& row, auto&... wheel) {
    row({"camber", 4}, wheel.camber...);
    Schema<OldWheel>::fields(row, wheel...);
    row({"pressure", 5}, wheel.pressure...);
    row({"labels", 6}, wheel.labels...);
  }
};

template <class Wheel>
struct Schema<Cart<Wheel>> {
  static constexpr std::string_view kName = "cart";
  static void fields(auto&& row, auto&... cart) {
    row({"wheels", 1}, cart.wheels...);
    row({"spare", 2}, cart.spare...);
  }
};

}  // namespace schema

namespace snapshot {
namespace {

using testing::HasSubstr;

template <class Wheel>
Result<Wheel> read_wheel(std::span<const std::byte> bytes) {
  Result<EnvelopeReader> envelope = EnvelopeReader::open(bytes);
  SKERRY_TRY(envelope);
  Cart<Wheel> cart;
  SKERRY_TRY(envelope.value().content(cart));
  SKERRY_TRY(envelope.value().finish());
  return cart.wheels.at(0);
}

template <class To, class From>
Result<To> carry(const From& wheel) {
  EnvelopeWriter envelope(Subject::kWorld);
  envelope.content(Cart<From>{{wheel}});
  return read_wheel<To>(envelope.seal());
}

TEST(Checksum, IsTheStandardCrc32) {
  const auto of = [](std::string_view text) { return checksum(std::as_bytes(std::span(text))); };
  EXPECT_EQ(of("123456789"), 0xcbf43926);
  EXPECT_EQ(of("The quick brown fox jumps over the lazy dog"), 0x414fa339);
}

TEST(Tagged, AMissingFieldTakesItsDefault) {
  const NewWheel wheel = carry<NewWheel>(OldWheel{7, 0.25f, OldTread::kGrooved}).value();
  EXPECT_EQ(wheel.size, 7);
  EXPECT_EQ(wheel.grip, 0.25f);
  EXPECT_EQ(wheel.tread, NewTread::kGrooved);
  EXPECT_EQ(wheel.camber, 3);
  EXPECT_FALSE(wheel.pressure);
}

TEST(Tagged, AnOldReleaseOpensWhatUsesNothingNew) {
  EXPECT_EQ(carry<OldWheel>(NewWheel{.size = 7, .grip = 2}).value().grip, 2);
}

TEST(Tagged, AFeatureThatAReleaseLacksIsRefusedByName) {
  const Error error =
      carry<OldWheel>(NewWheel{.tread = NewTread::kStudded, .camber = 0, .pressure = 0}).error();
  EXPECT_EQ(error.code, ErrorCode::kUnsupported);
  EXPECT_EQ(error.cause,
            "from a later release, and this one lacks tread=studded, wheel.camber, wheel.pressure");
}

TEST(Tagged, AnInnerRecordKeepsAValueThatIsOnlyItsOwnTypesDefault) {
  Writer writer;
  TaggedWriter(writer).put(Cart<OldWheel>{.spare = {}});
  Reader reader(writer.written());
  Cart<OldWheel> cart;
  TaggedReader(reader).get(cart);
  EXPECT_EQ(cart.spare.grip, OldWheel{}.grip);
}

TEST(Tagged, KeepsZerosAndTheirSigns) {
  const NewWheel sent{.grip = 0, .camber = -0.0f, .pressure = 0, .labels = {"", {"a\0b", 3}}};
  const NewWheel wheel = carry<NewWheel>(sent).value();
  EXPECT_EQ(wheel.grip, 0);
  EXPECT_TRUE(std::signbit(wheel.camber));
  EXPECT_EQ(wheel.pressure, 0);
  EXPECT_EQ(wheel.labels, sent.labels);
  EXPECT_FALSE(is_default(-0.0f, 0.0f));
}

std::string fault_in(const std::vector<std::uint8_t>& bytes) {
  Reader reader(std::as_bytes(std::span(bytes)));
  OldWheel wheel;
  TaggedReader(reader).get(wheel);
  return std::string(reader.fault());
}

TEST(Tagged, MalformedRecordsAreToldApart) {
  EXPECT_EQ(fault_in({1, 7, 0, 0, 0, 0}), "");
  EXPECT_EQ(fault_in({1, 7, 0, 0, 0}), "runs past its end");
  EXPECT_EQ(fault_in({3, 1, 0}), "lacks wheel.size");
  EXPECT_EQ(fault_in({3, 1, 3, 1, 0}), "holds a tag of wheel twice: 3");
  EXPECT_EQ(fault_in({9, 0}), "holds a tag of wheel that stands for no field: 9");
}

TEST(Tagged, AFeaturesNameCannotDriveATerminal) {
  std::uint8_t empty_record = 0;
  std::uint32_t count = 1;
  std::uint64_t length = 1;
  char escape = '\x1b';
  EnvelopeWriter envelope(Subject::kWorld);
  envelope.section("DATA", empty_record);
  envelope.section("NEED", count, length, escape);
  EXPECT_THAT(read_wheel<OldWheel>(envelope.seal()).error().cause,
              HasSubstr("holds a name that is not one"));
}

}  // namespace
}  // namespace snapshot
}  // namespace skerry::internal
