#include <algorithm>
#include <cctype>
#include <cstdint>
#include <string>

#include "formats/model/model_fixture.h"

namespace skerry::model {
namespace {

std::string facet(const std::string& a, const std::string& b, const std::string& c) {
  return " facet normal -1.#IND 0 0\n  outer loop\n   vertex " + a + "\n   vertex " + b +
         "\n   vertex " + c + "\n  endloop\n endfacet\n";
}

std::string two_solids() {
  return "solid the vertex facet\n" + facet("0 0 0", "0 1 0", "1 0 0") +
         facet("0 0 0", "1 0 0", "0 0 1") + "endsolid the solid\nsolid\n" +
         facet("0 0 0", "0 0 1", "0 1 0") + facet("1 0 0", "0 1e0 0", "0 0 1") + "endsolid";
}

std::string binary(std::string header) {
  header.resize(80, ' ');
  std::string bytes = header + bytes_of<std::uint32_t>({4});
  for (const std::string& corners :
       {bytes_of<float>({0, 0, 0, 0, 1, 0, 1, 0, 0}), bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 0, 1}),
        bytes_of<float>({0, 0, 0, 0, 0, 1, 0, 1, 0}),
        bytes_of<float>({1, 0, 0, 0, 1, 0, 0, 0, 1})}) {
    bytes.append(12, '\0').append(corners).append(2, '\0');
  }
  return bytes;
}

TEST(Stl, ReadsEverySpellingOfOneSolid) {
  std::string capitals = two_solids();
  for (char& c : capitals) c = static_cast<char>(std::toupper(c));
  std::string one_line = "solid a\n" + two_solids().substr(two_solids().find('\n'));
  std::ranges::replace(one_line, '\n', ' ');
  for (const std::string& bytes : {two_solids(), as_utf16(two_solids()), capitals, one_line,
                                   binary(""), binary("solid, though binary")}) {
    SCOPED_TRACE(bytes);
    expect_unit_tetrahedron(model_of("model.stl", bytes));
  }
}

TEST(Stl, RefusesAFileThatIsCutShortInItsSecondSolid) {
  const std::string text = two_solids();
  for (std::size_t size = text.find("\nsolid\n") + 6; size < text.size(); ++size) {
    EXPECT_FALSE(read_model_file(write_file("model.stl", text.substr(0, size)))) << size;
  }
  expect_refusal("model.stl", text.substr(0, text.rfind("endsolid")), "is cut short");
}

TEST(Stl, RefusesABinaryFileOfTheWrongLength) {
  const std::string bytes = binary("solid");
  expect_refusal("model.stl", bytes.substr(0, 234),
                 "is cut short: a binary STL of 4 triangles has 284 bytes, not 234");
  expect_refusal("model.stl", bytes + bytes, "is longer than its header says");
}

TEST(Stl, RefusesABadFacet) {
  const auto solid = [](const std::string& last) {
    return "solid\n" + facet("0 0 0", "1 0 0", last) + "endsolid\n";
  };
  expect_refusal("model.stl", solid("0 1"), R"("endloop" is not a number)");
  expect_refusal("model.stl", solid("0 1 000 0"), "line 6: a vertex has more than three numbers");
  expect_refusal("model.stl", "solid\nfacet\nvertex 0 0 0\nvertx 1 0 0\nvertex 0 1 0\nendfacet\n",
                 "line 6: a facet has 2 vertices");
}

}  // namespace
}  // namespace skerry::model
