// For tests: reads a model from its bytes, and measures it.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <fstream>
#include <initializer_list>
#include <string>

#include "formats/model/model_file.h"

namespace skerry::model {

// Returns its path.
inline std::string write_file(const std::string& name, const std::string& bytes) {
  std::string path = testing::TempDir() + name;
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

inline scene::Model model_of(const std::string& name, const std::string& bytes) {
  const Result<scene::Model> model = read_robot_mesh(write_file(name, bytes));
  EXPECT_TRUE(model) << model.error().message();
  return model ? model.value() : scene::Model();
}

inline void expect_refusal(const std::string& name, const std::string& bytes,
                           const std::string& words) {
  const Result<scene::Model> model = read_model_file(write_file(name, bytes));
  ASSERT_FALSE(model) << "Expected: " << words;
  EXPECT_THAT(model.error().message(), testing::HasSubstr(words));
}

template <class Number>
std::string bytes_of(std::initializer_list<Number> numbers) {
  return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(Number)};
}

inline std::string as_utf16(const std::string& ascii) {
  std::string bytes = "\xff\xfe";
  for (const char c : ascii) bytes += {c, '\0'};
  return bytes;
}

struct Measures {
  double area = 0;
  double area_facing_z = 0;  // Less that which faces the other way.
  double volume = 0;         // Negative if it is inside out.
};

inline Measures measure(const scene::Model& model) {
  Measures sum;
  for (const Triangle& triangle : model.triangles) {
    const Vec3 a = model.vertices[triangle[0]];
    const auto edge = [&](int k) {
      const Vec3 end = model.vertices[triangle[k]];
      return std::array<double, 3>{end.x - a.x, end.y - a.y, end.z - a.z};
    };
    const auto u = edge(1);
    const auto v = edge(2);
    const double x = u[1] * v[2] - u[2] * v[1];
    const double y = u[2] * v[0] - u[0] * v[2];
    const double z = u[0] * v[1] - u[1] * v[0];
    sum.area += std::hypot(x, y, z) / 2;
    sum.area_facing_z += z / 2;
    sum.volume += (a.x * x + a.y * y + a.z * z) / 6;
  }
  return sum;
}

// With its right angle at the origin, edges of 1 along the axes, and faces that look outwards.
inline void expect_unit_tetrahedron(const scene::Model& model) {
  EXPECT_THAT(model.vertices,
              testing::UnorderedElementsAre(Vec3{}, Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}));
  EXPECT_EQ(model.triangles.size(), 4u);
  EXPECT_NEAR(measure(model).volume, 1.0 / 6, 1e-9);
}

}  // namespace skerry::model
