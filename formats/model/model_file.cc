#include "formats/model/model_file.h"

#include <string_view>

#include "formats/model/assimp_reader.h"
#include "formats/model/gltf_reader.h"
#include "formats/model/model_bytes.h"
#include "formats/model/obj_reader.h"
#include "formats/model/ply_reader.h"
#include "formats/model/stl_reader.h"
#include "formats/model/word_scanner.h"
#include "formats/scene/paths.h"
#include "formats/scene/refusal.h"

namespace skerry::model {
namespace {

scene::Model read_by_extension(const std::string& path, bool with_collada) {
  const std::string extension = lower_case(scene::text_of(scene::path_of(path).extension()));
  if (extension == ".obj") return read_obj(read_bytes(path));
  if (extension == ".stl") return read_stl(read_bytes(path));
  if (extension == ".ply") return read_ply(read_bytes(path));
  if (extension == ".gltf" || extension == ".glb") return read_gltf(read_bytes(path), path);
  if (extension == ".dae" && with_collada) {
    check_model_file(path);
    return read_with_assimp(path, "is not a valid .dae model");
  }
  scene::refuse("", std::string("must end in ") + (with_collada ? ".dae, " : "") +
                        ".obj, .stl, .ply, .gltf or .glb");
}

Result<scene::Model> read_model(const std::string& path, bool with_collada) {
  try {
    scene::Model model = read_by_extension(path, with_collada);
    if (model.vertices.empty()) scene::refuse("", "has no geometry");
    return model;
  } catch (const scene::Refusal& refusal) {
    return refusal.error;
  }
}

}  // namespace

Result<scene::Model> read_model_file(const std::string& path) { return read_model(path, false); }

Result<scene::Model> read_robot_mesh(const std::string& path) { return read_model(path, true); }

}  // namespace skerry::model
