#include "formats/model/model_fixture.h"

namespace skerry::model {
namespace {

using testing::ElementsAre;

TEST(Collada, TakesItsUnitButNotItsUpAxis) {
  const scene::Model model = model_of("link.dae", R"(<?xml version="1.0"?>
    <COLLADA version="1.4.1"><asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>
    <library_geometries><geometry id="g"><mesh>
      <source id="s"><float_array id="a" count="9">0 0 0 2 0 0 0 4 0</float_array>
        <technique_common><accessor source="#a" count="3" stride="3"><param name="X" type="float"/>
        <param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common>
      </source><vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
      <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
    </mesh></geometry></library_geometries>
    <library_visual_scenes><visual_scene id="w"><node><translate>0 0 6</translate>
      <instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
    <scene><instance_visual_scene url="#w"/></scene></COLLADA>)");
  EXPECT_THAT(model.vertices, ElementsAre(Vec3{0, 0, 3}, Vec3{1, 0, 3}, Vec3{0, 2, 3}));
  EXPECT_EQ(measure(model).area_facing_z, 1);
}

TEST(Gltf, OpensTheFirstVersion) {
  write_file("first.bin", bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 2, 0}));
  const scene::Model model = model_of("first.gltf", R"({"asset": {"version": "1.0"}, "scene": "s",
    "scenes": {"s": {"nodes": ["n"]}}, "nodes": {"n": {"meshes": ["m"]}},
    "meshes": {"m": {"primitives": [{"attributes": {"POSITION": "a"}, "mode": 4}]}},
    "accessors": {"a": {"bufferView": "v", "byteOffset": 0, "componentType": 5126, "count": 3,
                        "type": "VEC3"}},
    "bufferViews": {"v": {"buffer": "b", "byteOffset": 0, "byteLength": 36}},
    "buffers": {"b": {"byteLength": 36, "uri": "first.bin"}}})");
  EXPECT_EQ(measure(model).area_facing_z, 1);
}

}  // namespace
}  // namespace skerry::model
