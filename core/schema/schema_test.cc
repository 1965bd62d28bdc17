#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <set>
#include <string>

#include "core/schema/body_fields.h"
#include "core/schema/check_fields.h"
#include "core/schema/game_fields.h"
#include "core/schema/joint_fields.h"
#include "core/schema/pair_fields.h"
#include "core/schema/settings_fields.h"

namespace skerry::internal::schema {
namespace {

// Initialises a member of any type.
struct Anything {
  template <class Value>
  operator Value() const {
    return {};
  }
};

// An aggregate has as many members as it can be given initialisers.
template <class Record, class... Given>
constexpr std::size_t member_count() {
  if constexpr (requires { Record{Given{}..., Anything{}}; }) {
    return member_count<Record, Given..., Anything>();
  }
  return sizeof...(Given);
}

// `unlisted` counts the members that the table leaves out, less the extra rows of nested members.
template <class Record>
void expect_complete(int unlisted = 0) {
  std::set<int> tags;
  std::set<std::string_view> names;
  const Record record{};
  Schema<Record>::fields(
      [&](const Field& field, const auto& value) {
        if constexpr (requires { value.has_value(); }) {
          EXPECT_FALSE(value.has_value()) << field.name << " could not be saved as unset";
        }
        EXPECT_TRUE(field.tag > 0 && field.tag < 100) << field.name;
        EXPECT_TRUE(tags.insert(field.tag).second) << field.name << " has a tag that is taken";
        EXPECT_TRUE(names.insert(field.name).second) << field.name << " is listed twice";
      },
      record);
  EXPECT_EQ(std::ssize(names) + unlisted, member_count<Record>())
      << "a member of " << Schema<Record>::kName << " has no row";
  EXPECT_TRUE(check_fields(record).ok())
      << "a default of " << Schema<Record>::kName << " is refused";
}

TEST(Schema, ListsEveryMemberOnceUnderATagOfItsOwn) {
  constexpr int kShape = 1;
  constexpr int kExtraRowsOfFilter = member_count<Filter>() - 1;
  expect_complete<BodyDef>(kShape - kExtraRowsOfFilter);
  expect_complete<SolverBodyDef>();
  expect_complete<MassProperties>();
  expect_complete<Settings>();
  expect_complete<SleepRule>();
  expect_complete<JointDef>(1);  // The tuning.
  expect_complete<JointTuning>();
  expect_complete<Limits>();
  expect_complete<Motor>();
  expect_complete<Spring>();
  expect_complete<Drive>();
  expect_complete<RotationDrive>();
  expect_complete<JointAxis>();
  expect_complete<JointTarget>();
  expect_complete<Pose>();
  expect_complete<Inertia>();
  expect_complete<PairDef>(1);  // The points.
  expect_complete<PairPoint>();
  expect_complete<Material>();
  expect_complete<Filter>();
  expect_complete<PairRule>();
  expect_complete<CharacterDef>(-kExtraRowsOfFilter);
  expect_complete<CharacterMove>(1);  // The character.
  expect_complete<WheelDef>();
  expect_complete<VehicleDef>();
  expect_complete<WheelControl>();
  expect_complete<Fluid>();
}

template <class Record>
std::string refusal(const Record& record) {
  const Result<void> result = check_fields(record);
  return result.ok() ? "" : result.error().message();
}

TEST(CheckFields, NamesTheFieldAndTheValue) {
  EXPECT_EQ(refusal(BodyDef{.restitution = 2}), "restitution: must be from 0 to 1, not 2");
  EXPECT_EQ(refusal(BodyDef{.mass = -1}), "mass: must be positive, not -1");
  EXPECT_EQ(refusal(BodyDef{.type = BodyType{3}}), "type: must be a body type, not 3");
  EXPECT_EQ(refusal(BodyDef{.position = {0, NAN, 0}}), "position: must be finite, not (0, NaN, 0)");
  EXPECT_EQ(refusal(Settings{.substeps = 65}), "substeps: must be from 1 to 64, not 65");
  EXPECT_EQ(refusal(Settings{.sleep_when = {.linear = INFINITY}}),
            "sleep_when.linear: must be finite, not inf");
  EXPECT_EQ(refusal(SolverBodyDef{.mass = {.center = {0, 0, -2e6f}}}),
            "mass.center: must be within ±1e+06, not (0, 0, -2e+06)");
  EXPECT_EQ(refusal(JointTuning{.motor = Motor{0, -1}}),
            "motor.max_force: must be zero or more, not -1");
}

TEST(CheckFields, TakesBothEndsOfARange) {
  EXPECT_EQ(refusal(BodyDef{.position = {-1e9f, 1e9f, 0}, .friction = 0, .restitution = 1}), "");
  EXPECT_EQ(refusal(Settings{.substeps = 64}), "");
}

}  // namespace
}  // namespace skerry::internal::schema
