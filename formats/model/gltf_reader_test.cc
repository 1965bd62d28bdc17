#include <meshoptimizer.h>

#include <array>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>

#include "formats/model/model_fixture.h"

namespace skerry::model {
namespace {

using Json = nlohmann::json;
using testing::Contains;
using testing::ElementsAre;

constexpr int kByte = 5120;
constexpr int kUnsignedByte = 5121;
constexpr int kShort = 5122;
constexpr int kUnsignedShort = 5123;
constexpr int kFloat = 5126;

// It starts as one node with the unit tetrahedron, in accessors 0 and 1.
class GltfFile : public testing::Test {
 protected:
  GltfFile() {
    add_accessor(bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}), kFloat, "VEC3", 4);
    add_accessor(bytes_of<std::uint8_t>({0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3}), kUnsignedByte,
                 "SCALAR", 12);
  }

  // Returns where the bytes are.
  Json append(const std::string& bytes) {
    Json range = {{"buffer", 0}, {"byteOffset", data.size()}, {"byteLength", bytes.size()}};
    data += bytes;
    data.resize((data.size() + 3) / 4 * 4);
    json["buffers"][0]["byteLength"] = data.size();
    return range;
  }

  std::size_t add_view(const std::string& bytes) {
    const Json range = append(bytes);
    json["bufferViews"].push_back(range);
    return json["bufferViews"].size() - 1;
  }

  std::size_t add_accessor(const std::string& bytes, int component, const char* type, int count,
                           bool normalized = false) {
    const std::size_t view = add_view(bytes);
    json["accessors"].push_back({{"bufferView", view},
                                 {"componentType", component},
                                 {"type", type},
                                 {"count", count},
                                 {"normalized", normalized}});
    return json["accessors"].size() - 1;
  }

  // Moves a view to a buffer with no data, as gltfpack does. Returns the extension.
  Json& compress(int view, const std::string& extension, const std::string& bytes, Json fields) {
    fields.update(append(bytes));
    json["buffers"][1] = {{"byteLength", 1000}};
    json["extensionsRequired"] = {extension};
    json["bufferViews"][view]["buffer"] = 1;
    return json["bufferViews"][view]["extensions"][extension] = fields;
  }

  Json& primitive() { return json["meshes"][0]["primitives"][0]; }
  Json& instances() {
    return json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
  }

  [[nodiscard]] std::string glb(std::size_t misalignment = 0) const {
    std::string text = json.dump();
    text.resize((text.size() + 3) / 4 * 4 + misalignment, ' ');
    const auto word = [](std::size_t n) { return bytes_of({static_cast<std::uint32_t>(n)}); };
    return "glTF" + word(2) + word(28 + text.size() + data.size()) + word(text.size()) + "JSON" +
           text + word(data.size()) + "BIN" + '\0' + data;
  }

  [[nodiscard]] scene::Model read() const { return model_of("model.glb", glb()); }
  void expect_refused(const std::string& words) const { expect_refusal("model.glb", glb(), words); }

  Json json = Json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0},
    "indices": 1}]}]})");
  std::string data;
};

// What a meshoptimizer encoder writes into the room that it is given.
std::string encoded(const auto& encode) {
  std::array<unsigned char, 1024> room{};
  return {room.begin(), room.begin() + encode(room.data(), room.size())};
}

TEST_F(GltfFile, InstancesAreNotLost) {
  json["extensionsRequired"] = {"EXT_mesh_gpu_instancing"};
  json["nodes"][0]["translation"] = {0, 0, 10};
  instances()["TRANSLATION"] = add_accessor(bytes_of<float>({0, 0, 0, 5, 0, 0}), kFloat, "VEC3", 2);
  instances()["SCALE"] = add_accessor(bytes_of<float>({1, 1, 1, -2, 1, 1}), kFloat, "VEC3", 2);
  // The second is a quarter turn about Z.
  instances()["ROTATION"] =
      add_accessor(bytes_of<std::int8_t>({0, 0, 0, 127, 0, 0, 90, 90}), kByte, "VEC4", 2, true);
  const scene::Model model = read();
  EXPECT_NEAR(measure(model).volume, 3.0 / 6, 1e-6);
  EXPECT_THAT(model.vertices, Contains(Vec3{5, -2, 10}));
  json["accessors"][3]["count"] = 1;
  expect_refused("like the other attributes");
}

TEST_F(GltfFile, QuantizedPositionsAreNotGarbage) {
  json["extensionsRequired"] = {"KHR_mesh_quantization"};
  primitive()["attributes"]["POSITION"] =
      add_accessor(bytes_of<std::int16_t>({-4, 0, 0, 9, 0, 0, 0, 9, -4, 4, 0, 9, -4, 0, 4, 9}),
                   kShort, "VEC3", 4);
  json["bufferViews"][2]["byteStride"] = 8;
  json["nodes"][0].update({{"translation", {1, 0, 0}}, {"scale", {0.25, 0.25, 0.25}}});
  expect_unit_tetrahedron(read());

  primitive()["attributes"]["POSITION"] =
      add_accessor(bytes_of<std::int8_t>({-128, 0, 0, 0, 0, 0, -127, 127, 0, -128, 0, 127}), kByte,
                   "VEC3", 4, true);
  json["nodes"][0].erase("scale");
  expect_unit_tetrahedron(read());
}

TEST_F(GltfFile, AQuantizedMeshTakesItsScaleFromItsSkin) {
  Json& attributes = primitive()["attributes"];
  attributes["POSITION"] = add_accessor(
      bytes_of<std::uint8_t>({0, 0, 8, 8, 0, 8, 0, 8, 8, 0, 0, 16}), kUnsignedByte, "VEC3", 4);
  attributes["JOINTS_0"] = add_accessor(std::string(16, 0), kUnsignedByte, "VEC4", 4);
  attributes["WEIGHTS_0"] = add_accessor(std::string(16, 64), kUnsignedByte, "VEC4", 4, true);
  const std::size_t matrices =
      add_accessor(bytes_of<float>({0.125, 0, 0, 0, 0, 0.125, 0, 0, 0, 0, 0.125, 0, 0, 0, -3, 1}),
                   kFloat, "MAT4", 1);
  json["skins"] = {{{"joints", {1}}, {"inverseBindMatrices", matrices}}};
  json["nodes"] = Json::parse(R"([{"mesh": 0, "skin": 0}, {"translation": [0, 0, 2]}])");
  json["scenes"][0]["nodes"] = {0, 1};
  expect_unit_tetrahedron(read());
}

TEST_F(GltfFile, ReadsMeshoptCompression) {
  // The exponential filter's words: 4 × 2⁻² is 1.
  constexpr std::uint32_t kOne = 0xfe000004;
  const std::array<std::uint32_t, 12> positions = {0, 0, 0, kOne, 0, 0, 0, kOne, 0, 0, 0, kOne};
  const std::array<unsigned, 12> indices = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
  const std::string vertices = encoded([&](unsigned char* room, std::size_t size) {
    return meshopt_encodeVertexBuffer(room, size, positions.data(), 4, 12);
  });
  json["accessors"][1]["componentType"] = kUnsignedShort;
  for (const bool as_triangles : {true, false}) {
    const std::string name = as_triangles ? "EXT_meshopt_compression" : "KHR_meshopt_compression";
    for (Json& view : json["bufferViews"]) view.erase("extensions");
    compress(0, name, vertices,
             {{"mode", "ATTRIBUTES"}, {"filter", "EXPONENTIAL"}, {"count", 4}, {"byteStride", 12}});
    const std::string faces = encoded([&](unsigned char* room, std::size_t size) {
      return as_triangles ? meshopt_encodeIndexBuffer(room, size, indices.data(), 12)
                          : meshopt_encodeIndexSequence(room, size, indices.data(), 12);
    });
    compress(1, name, faces,
             {{"mode", as_triangles ? "TRIANGLES" : "INDICES"}, {"count", 12}, {"byteStride", 2}});
    expect_unit_tetrahedron(read());
  }
}

TEST_F(GltfFile, RefusesBadMeshoptData) {
  Json& compression = compress(0, "EXT_meshopt_compression", std::string(64, 'x'),
                               {{"mode", "ATTRIBUTES"}, {"count", 4}, {"byteStride", 12}});
  expect_refused("its data is damaged");
  compression["byteStride"] = 6;
  expect_refused("byteStride: does not suit");
  compression["count"] = 4'000'000'000;
  expect_refused("past the limit");
}

TEST_F(GltfFile, RefusesARequiredExtensionByNameUnlessItIsOnlyOfLooks) {
  json["extensionsUsed"] = {"ACME_wobble"};
  json["extensionsRequired"] = {"KHR_texture_transform", "KHR_materials_unlit"};
  expect_unit_tetrahedron(read());
  json["extensionsRequired"].push_back("ACME_wobble");
  expect_refused(R"(requires the extension "ACME_wobble")");
  json["extensionsRequired"] = {"KHR_draco_mesh_compression", "KHR_mesh_quantization"};
  expect_refused(R"("KHR_draco_mesh_compression", which is not read together with)");
}

TEST_F(GltfFile, ReadsSparseAccessors) {
  const std::size_t indices = add_view(bytes_of<std::uint16_t>({1, 2, 3}));
  json["accessors"][0].erase("bufferView");
  json["accessors"][0]["sparse"] = {
      {"count", 3},
      {"indices", {{"bufferView", indices}, {"componentType", kUnsignedShort}}},
      {"values", {{"bufferView", 0}, {"byteOffset", 12}}}};
  expect_unit_tetrahedron(read());
  json["accessors"][0]["count"] = 3;
  expect_refused("sparse.indices: names an element");
}

TEST_F(GltfFile, ReadsStripsFansAndPoints) {
  primitive()["indices"] =
      add_accessor(bytes_of<std::uint8_t>({0, 2, 1, 3, 0, 2}), kUnsignedByte, "SCALAR", 6);
  primitive()["mode"] = 5;
  expect_unit_tetrahedron(read());
  primitive().erase("indices");
  primitive()["mode"] = 6;
  EXPECT_THAT(read().triangles, ElementsAre(Triangle{0, 1, 2}, Triangle{0, 2, 3}));
  primitive()["mode"] = 0;
  EXPECT_EQ(read().vertices.size(), 4u);
  EXPECT_TRUE(read().triangles.empty());
}

TEST_F(GltfFile, PlacesTheDefaultSceneByItsNodes) {
  json["scene"] = 1;
  json["scenes"].push_back({{"nodes", {1}}});
  json["nodes"] = Json::parse(R"([{"mesh": 0},
    {"matrix": [0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 7, 1], "children": [2]},
    {"mesh": 0, "translation": [3, 0, 0], "rotation": [1, 0, 0, 0], "scale": [1, 2, 1]}])");
  const scene::Model model = read();
  EXPECT_NEAR(measure(model).volume, 2.0 / 6, 1e-6);
  EXPECT_THAT(model.vertices, Contains(Vec3{-2, 3, 7}));
}

TEST_F(GltfFile, FindsBuffersByTheirUris) {
  write_file("a b.bin", data);
  json["buffers"][0]["uri"] = "a%20b.bin";
  expect_unit_tetrahedron(model_of("model.gltf", as_utf16(json.dump())));
  write_file("a b.bin", data.substr(1));
  expect_refusal("model.gltf", json.dump(), "buffers[0]: is cut short: it has 59 of 60 bytes");
  json["buffers"][0]["uri"] = "none.bin";
  expect_refusal("model.gltf", json.dump(), "buffers[0].uri: cannot be read");
  json["buffers"][0]["uri"] =
      "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/"
      "AAIBAAEDAAMCAQID";
  expect_unit_tetrahedron(model_of("model.gltf", json.dump()));
}

TEST_F(GltfFile, ChunksNeedNotBeAligned) { expect_unit_tetrahedron(model_of("model.glb", glb(2))); }

TEST_F(GltfFile, RefusesAFileThatIsCutShortAnywhere) {
  const std::string bytes = glb();
  for (std::size_t size = 4; size < bytes.size(); ++size) {
    expect_refusal("model.glb", bytes.substr(0, size), "is cut short");
  }
}

TEST_F(GltfFile, NullStandsForWhatIsLeftOut) {
  json["nodes"][0]["extensions"] = json["accessors"][0]["sparse"] = nullptr;
  expect_unit_tetrahedron(read());
}

TEST_F(GltfFile, RefusesWhatPointsOutside) {
  const Json sound = json;
  for (const auto& [path, value, words] : {
           std::tuple("/accessors/0/count", 3, "has a face with no such vertex"),
           {"/accessors/0/count", 5, "accessors[0]: runs past the end of its buffer view"},
           {"/bufferViews/1/byteLength", 13, "bufferViews[1]: runs past the end of its buffer"},
           {"/bufferViews/0/byteStride", 8, "wider than its view's stride"},
           {"/nodes/0/mesh", 1, R"(nodes[0].mesh: is 1, but "meshes" has 1 item)"},
           {"/nodes/0/children/0", 0, "makes a node its own ancestor"},
           {"/meshes/0/primitives/0/indices", 0, R"(accessors[0].type: must be "SCALAR")"},
       }) {
    json = sound;
    json[Json::json_pointer(path)] = value;
    expect_refused(words);
  }
}

TEST_F(GltfFile, RefusesASmallFileThatStandsForAHugeModel) {
  instances()["_ID"] = add_accessor("", kFloat, "SCALAR", 2'000'000'000);
  expect_refused("more than the limit of 10,000,000 triangles");
  for (int i = 0; i < 40; ++i) json["nodes"][i] = {{"children", {i + 1, i + 1}}};
  json["nodes"][40] = {{"mesh", 0}};
  expect_refused("repeats its nodes");
}

}  // namespace
}  // namespace skerry::model
