#include <algorithm>
#include <cstdint>
#include <string>

#include "formats/model/model_fixture.h"

namespace skerry::model {
namespace {

constexpr const char* kCorners = "0 0 0\n1 0 0\n0 1 0\n0 0 1\n";
constexpr const char* kFaces = "3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3\n";

std::string text(const std::string& body, const std::string& faces = "face 4") {
  return "ply\nformat ascii 1.0\nMade by hand\nelement vertex 4\nproperty float x\n"
         "property float y\nproperty float z\nelement " +
         faces + "\nproperty list uchar int vertex_indices\nend_header\n" + body;
}

// With its faces first, its axes out of order and of three types, and data that is of no use.
std::string binary(bool big_endian) {
  std::string bytes = std::string("ply\r\nformat binary_") + (big_endian ? "big" : "little") +
                      "_endian 1.0\r\nelement face 4\r\nproperty list uint8 ushort vertex_index\r\n"
                      "property list uchar float texcoord\r\nelement vertex 4\r\n"
                      "property double z\r\nproperty uchar red\r\nproperty short x\r\n"
                      "property float y\r\nend_header\r\n";
  const auto put = [&]<class Number>(Number number) {
    std::string word = bytes_of({number});
    if (big_endian) std::ranges::reverse(word);
    bytes += word;
  };
  for (const Triangle& face : {Triangle{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}) {
    put(std::uint8_t{3});
    for (const std::uint32_t corner : face) put(static_cast<std::uint16_t>(corner));
    put(std::uint8_t{1});
    put(0.5F);
  }
  for (const Vec3 v : {Vec3{}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}) {
    put(double{v.z});
    put(std::uint8_t{'\n'});
    put(static_cast<std::int16_t>(v.x));
    put(v.y);
  }
  return bytes;
}

TEST(Ply, ReadsEverySpellingOfOneSolid) {
  const std::string corners = kCorners;
  for (const std::string& bytes :
       {text(corners + kFaces), as_utf16(text(corners + kFaces)), binary(false), binary(true),
        text(corners + "9 0 2 1 3 0 -1 2 0 3", "tristrips 1")}) {
    SCOPED_TRACE(bytes);
    expect_unit_tetrahedron(model_of("model.ply", bytes));
  }
}

TEST(Ply, ABlankLineShiftsNoVertex) {
  expect_unit_tetrahedron(
      model_of("model.ply", text(std::string("0 0 0\n\n1 0 0\n \n0 1 0\n0 0 1\n\n") + kFaces)));
}

TEST(Ply, AFaceMayHaveColoursThatAreNotDeclared) {
  const std::string bytes = text(std::string(kCorners) + "3 0 1 2 255 0 0\n", "face 1");
  EXPECT_THAT(model_of("model.ply", bytes).triangles, testing::ElementsAre(Triangle{0, 1, 2}));
}

TEST(Ply, ACommentMayFollowTheLastRecord) {
  expect_unit_tetrahedron(model_of("model.ply", text(std::string(kCorners) + kFaces + "# end\n")));
}

TEST(Ply, RefusesAFileThatIsCutShortAnywhere) {
  const std::string whole = text(std::string(kCorners) + kFaces);
  for (const std::string& bytes : {whole.substr(0, whole.size() - 1), binary(false)}) {
    for (std::size_t size = 3; size < bytes.size(); ++size) {
      expect_refusal("model.ply", bytes.substr(0, size), "is cut short");
    }
  }
}

TEST(Ply, RefusesABodyThatDoesNotFitItsHeader) {
  const std::string corners = kCorners;
  expect_refusal("model.ply", text("0 0 0\n1 0\n0 1 0\n"), "line 12: a number is missing");
  expect_refusal("model.ply", text("0 0 0 1\n"), "line 11: has more values than the header");
  expect_refusal("model.ply", text(corners + kFaces, "face 3"), "more data than its header");
  expect_refusal("model.ply", text(corners + "3 0 1 4\n", "face 1"), "no such vertex: 4 among 4");
  expect_refusal("model.ply", text(corners + "3 0 1 -1\n", "face 1"), "an index that is negative");
  expect_refusal("model.ply", text(corners, "face 999999999999"), "is cut short: it has 0 of");
  expect_refusal("model.ply", "ply\nelement vertex 1\nproperty float u\nend_header\n0\n",
                 R"(has no property "x")");
}

}  // namespace
}  // namespace skerry::model
