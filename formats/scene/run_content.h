// What a saved run holds, and its tags in format 2.
#pragma once

#include <skerry/body.h>
#include <skerry/joint.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/schema/field.h"
#include "formats/scene/refusal.h"

namespace skerry::scene {

struct SavedModel {
  std::string name;
  std::vector<Vec3> vertices;
  std::vector<Triangle> triangles;
};

struct SavedRobot {
  std::string name;
  std::string text;
};

struct SavedHull {
  std::vector<Vec3> points;
};

struct SavedDecomposition {
  std::string name;
  float concavity = 0;
  std::vector<SavedHull> hulls{};
};

struct RunContent {
  std::uint64_t steps_done = 0;
  std::string text;  // Of the scene.
  std::vector<SavedModel> models;
  std::vector<BodyId> bodies;  // In the order of their adding, as are the joints.
  std::vector<JointId> joints;
  std::vector<std::byte> world;  // From Snapshot::to_bytes.
  std::vector<SavedRobot> robots{};
  std::vector<SavedDecomposition> decompositions{};
};

[[noreturn]] inline void refuse_as_damaged(const std::string& cause) {
  refuse("", "the saved run is damaged: " + cause, ErrorCode::kCorruptData);
}

}  // namespace skerry::scene

namespace skerry::internal::schema {

template <>
struct Schema<scene::SavedModel> {
  static constexpr std::string_view kName = "model";
  static void fields(auto&& row, auto&... model) {
    row({.name = "name", .tag = 1, .required = true}, model.name...);
    row({"vertices", 2}, model.vertices...);
    row({"triangles", 3}, model.triangles...);
  }
};

template <>
struct Schema<scene::SavedRobot> {
  static constexpr std::string_view kName = "robot";
  static void fields(auto&& row, auto&... robot) {
    row({.name = "name", .tag = 1, .required = true}, robot.name...);
    row({"text", 2}, robot.text...);
  }
};

template <>
struct Schema<scene::SavedHull> {
  static constexpr std::string_view kName = "hull";
  static void fields(auto&& row, auto&... hull) { row({"points", 1}, hull.points...); }
};

template <>
struct Schema<scene::SavedDecomposition> {
  static constexpr std::string_view kName = "decomposition";
  static void fields(auto&& row, auto&... decomposition) {
    row({.name = "name", .tag = 1, .required = true}, decomposition.name...);
    row({"concavity", 2}, decomposition.concavity...);
    row({"hulls", 3}, decomposition.hulls...);
  }
};

template <>
struct Schema<scene::RunContent> {
  static constexpr std::string_view kName = "run";
  static void fields(auto&& row, auto&... run) {
    row({"steps_done", 1}, run.steps_done...);
    row({"text", 2}, run.text...);
    row({"models", 3}, run.models...);
    row({"bodies", 4}, run.bodies...);
    row({"joints", 5}, run.joints...);
    row({"world", 6}, run.world...);
    row({"robots", 7}, run.robots...);
    row({"decompositions", 8}, run.decompositions...);
  }
};

}  // namespace skerry::internal::schema
