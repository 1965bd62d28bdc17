// The readers of model files. The first byte chooses the format. Whatever is accepted must have
// finite vertices, and triangles that name them.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>

#include "core/testing/require.h"
#include "formats/model/gltf_reader.h"
#include "formats/model/obj_reader.h"
#include "formats/model/ply_reader.h"
#include "formats/model/stl_reader.h"
#include "formats/scene/refusal.h"

namespace skerry::internal {
namespace {

scene::Model read(char format, const std::string& bytes) {
  if (format == 'g') return model::read_gltf(bytes, "no folder/model.gltf");
  if (format == 'p') return model::read_ply(bytes);
  return format == 's' ? model::read_stl(bytes) : model::read_obj(bytes);
}

void check(const scene::Model& model) {
  for (const Vec3 v : model.vertices)
    require(std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z), "vertices are finite");
  for (const Triangle& triangle : model.triangles)
    require(std::ranges::max(triangle) < model.vertices.size(), "triangles name vertices");
}

}  // namespace
}  // namespace skerry::internal

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  try {
    skerry::internal::check(
        skerry::internal::read(static_cast<char>(data[0]), std::string(data + 1, data + size)));
  } catch (const skerry::scene::Refusal& refusal) {
    skerry::internal::require(!refusal.error.cause.empty(), "a refusal names its cause");
  }
  return 0;
}
