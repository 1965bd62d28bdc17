#include <string>

#include "formats/model/model_fixture.h"

namespace skerry::model {
namespace {

using testing::Contains;

constexpr const char* kCorners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";
constexpr const char* kFaces = "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

scene::Model obj(const std::string& text) { return model_of("model.obj", text); }

TEST(Obj, AnIndentedFaceLeavesNoHole) {
  const scene::Model floor =
      obj("v -5 0 -5\nv -5 0 5\nv 5 0 -5\nv 5 0 5\nf 1 2 3\ng half\n\tf 3 2 4\n");
  EXPECT_EQ(floor.triangles.size(), 2u);
  EXPECT_EQ(measure(floor).area, 100);
}

TEST(Obj, ANumberWithNoLeadingZeroShiftsNoIndex) {
  const scene::Model model = obj("v -1 0 -1\nv -1 0 1\nv .5 1 0\nv 0 -1 0\nf 1 2 3\n");
  ASSERT_EQ(model.triangles.size(), 1u);
  EXPECT_EQ(model.vertices[model.triangles[0][2]], (Vec3{0.5F, 1, 0}));
  EXPECT_EQ(model.vertices.size(), 3u);
}

TEST(Obj, VerticesMayHaveFourColourValuesOrThreeOrAWeight) {
  expect_unit_tetrahedron(
      obj(std::string("v 0 0 0 1 0.5 0.2 1\nv 1 0 0 1 0.5 0.2\nv 0 2 0 2\nv 0 0 1 1\n") + kFaces));
}

TEST(Obj, PointsAfterAnObjectNameAreACloud) {
  const scene::Model cloud = obj(std::string("o Cloud\n") + kCorners);
  EXPECT_EQ(cloud.vertices.size(), 4u);
  EXPECT_TRUE(cloud.triangles.empty());
}

TEST(Obj, ReadsEverySpellingOfOneSolid) {
  const std::string corners = kCorners;
  for (const std::string& text : {
           as_utf16(corners + kFaces),
           "\xef\xbb\xbf" + corners + kFaces + '\0',
           kFaces + corners,
           "mtllib none.mtl\nusemtl 7\ng a\\\n# C:\\\n" + corners + "vn 0 \\\n0 1\ns off\n" +
               kFaces,
           corners + "f 1/1 3/2 2/3\nf 1//1 2//1 4//1\nf -4/1/1 -1/1/1 -2/1/1\nf 2 3 4",
           corners + "f 1 3 2 # base\nf 1 \\\n 2\\\r\n4\nf 1 4 3#\nf 2 3 4\nf 1 2\nl 1 2\n",
           std::string("v -0 0. +0\rv 1,0 0 0\r\nv\t0 10E-1 0 \nv 0 \\\n0 .1e1\n") + kFaces,
       }) {
    SCOPED_TRACE(text);
    expect_unit_tetrahedron(obj(text));
  }
}

TEST(Obj, ConcaveFacesAreNotFilledIn) {
  struct Case {
    std::string text;
    int corners;
    double area;
  };
  for (const auto& [text, corners, area] : {
           Case{"v 0 0 0\nv 10 1 0\nv 0 2 0\nv 5 1 0\n", 4, 5},  // A dart.
           Case{"v 0 0 0\nv 1 0 0\nv 3 0 0\nv 3 2 0\nv 2 2 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\n"
                "v 0 2 0\n",
                10, 5},  // A U, with one corner on a side and one given twice.
           Case{"v 0 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\nv 0 0 0\nv 1 1 0\nv 1 2 0\nv 2 2 0\nv 2 1 0\n"
                "v 1 1 0\n",
                10, 8},  // A frame, with a bridge to its hole.
       }) {
    for (int first = 0; first < corners; ++first) {
      for (const int way : {1, -1}) {
        std::string face = "f";
        for (int i = 0; i < corners; ++i) {
          face += " " + std::to_string((first + way * i + corners) % corners + 1);
        }
        const Measures measures = measure(obj(text + face));
        EXPECT_EQ(measures.area, area) << text << face;
        EXPECT_EQ(measures.area_facing_z, way * area) << text << face;
      }
    }
  }
}

TEST(Obj, ALineAddsItsEndsToAHull) {
  EXPECT_THAT(obj(std::string(kCorners) + "f 1 2 3\nl 1 4\n").vertices, Contains(Vec3{0, 0, 1}));
}

TEST(Obj, ANumberMayUnderflowAndTheTextEndWithAZero) {
  const std::string text = std::string("v 1e-400 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3") + '\0';
  EXPECT_EQ(measure(obj(text)).area, 0.5);
}

TEST(Obj, RefusesWhatWouldBeMisread) {
  for (const auto& [tail, words] : {
           std::pair("v 0 abc 0\n", R"(line 5: "abc" is not a number)"),
           {"v 0 1.5.2 0\n", "is not a number"},
           {"v 1 0 -1.#IND\n", R"("-1.#IND" is not a number)"},
           {"v 0 1\n", "line 5: a vertex has 2 numbers"},
           {"v 0 1 2 0\n", "a w of zero"},
           {"v 0 nan 0\n", "not finite"},
           {"v 0 1e39 0\n", "not finite"},
           {"V 0 1 2\n", R"("V" is not a statement)"},
           {"\u00a0f 1 2 3\n", "is not a statement"},
           {"f 1 2 3\n4 1\n", R"(line 6: "4" is not a statement)"},
           {"f 1 2 5\n", "line 5: there is no vertex 5 among 4"},
           {"f 0 1 2\n", "there is no vertex 0"},
           {"f -5 1 2\n", "there is no vertex -5"},
           {"f 1 2 4294967299\n", "there is no vertex 4294967299"},
           {"f 1 2 3.5\n", "is not the index of a vertex"},
           {"surf 0 1 0 1 1 2 3 4\n", "free-form surfaces are not read"},
           {"v 0 1", "is cut short"},
           {"f 1 2", "is cut short"},
           {"f 1 2 3 \\\n", "is cut short"},
       }) {
    expect_refusal("model.obj", std::string(kCorners) + tail, words);
  }
  expect_refusal("model.obj", "This is not a model.\n", "has no geometry");
}

}  // namespace
}  // namespace skerry::model
