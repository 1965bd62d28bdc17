#include "formats/model/gltf_reader.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "formats/model/assimp_reader.h"
#include "formats/model/gltf_buffers.h"
#include "formats/model/gltf_geometry.h"
#include "formats/model/gltf_list.h"
#include "formats/model/model_bytes.h"
#include "formats/scene/parse_json.h"
#include "formats/scene/paths.h"
#include "formats/scene/refusal.h"
#include "formats/scene/text.h"
#include "formats/scene/value.h"

namespace skerry::model {
namespace {

using scene::Value;

// GLB has a magic word, a version and a length. Each chunk has a length and a type.
constexpr std::string_view kGlbMagic = "glTF";
constexpr std::size_t kGlbHeaderBytes = 12;
constexpr std::size_t kChunkHeaderBytes = 8;

constexpr std::string_view kDraco = "KHR_draco_mesh_compression";
constexpr std::array<std::string_view, 4> kGeometryExtensions = {
    "EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "KHR_mesh_quantization",
    "KHR_meshopt_compression"};
// How the names start of extensions that change only how a model looks.
constexpr std::array<std::string_view, 10> kAppearanceFamilies = {
    "ADOBE_materials_", "EXT_lights_",   "EXT_materials_", "EXT_texture_",  "KHR_lights_",
    "KHR_materials_",   "KHR_technique", "KHR_texture_",   "MSFT_packing_", "MSFT_texture_"};

struct GlbChunks {
  std::string_view json;
  std::optional<std::string_view> binary;
};

GlbChunks split_glb(std::string_view bytes) {
  const std::size_t length = load<std::uint32_t>(&bytes[8]);
  if (bytes.size() < length) {
    refuse_as_cut_short("it has " + scene::with_commas(bytes.size()) + " of " +
                        scene::counted(length, "byte", "bytes"));
  }
  GlbChunks chunks;
  for (std::size_t at = kGlbHeaderBytes; at + kChunkHeaderBytes <= length;) {
    const std::size_t size = load<std::uint32_t>(&bytes[at]);
    const std::string_view type = bytes.substr(at + 4, 4);
    const std::string_view data = bytes.substr(at + kChunkHeaderBytes, size);
    if (data.size() < size) refuse_as_cut_short("a chunk runs past its end");
    // It should be padded with spaces, but some programs use zeros.
    if (type == "JSON" && chunks.json.empty()) {
      chunks.json = data.substr(0, data.find_last_not_of('\0') + 1);
    }
    if (type.starts_with("BIN") && !chunks.binary) chunks.binary = data;
    at += kChunkHeaderBytes + size;
    // A size should be a multiple of four. If it is not, the next chunk may be aligned or not.
    if (bytes.substr(std::min(at + 4, length), 3) != "BIN") at = (at + 3) / 4 * 4;
  }
  if (chunks.json.empty()) scene::refuse("", "has no JSON chunk");
  return chunks;
}

bool is_geometry_extension(std::string_view name) {
  return std::ranges::find(kGeometryExtensions, name) != kGeometryExtensions.end();
}

// Returns whether Draco is among them.
bool check_required_extensions(Value root) {
  bool has_draco = false;
  for (const Value extension : optional_items(root, "extensionsRequired")) {
    const std::string_view name = extension.string();
    const auto in_family = [name](std::string_view start) { return name.starts_with(start); };
    if (name == kDraco) {
      has_draco = true;
    } else if (!is_geometry_extension(name) &&
               std::ranges::none_of(kAppearanceFamilies, in_family)) {
      scene::refuse("", "requires the extension " + scene::quote(name) + ", which is not read");
    }
  }
  return has_draco;
}

// Only some builds of Assimp have Draco, and none reads the other extensions of geometry right.
scene::Model read_draco(Value root, const std::string& path) {
  const std::string requirement = "requires the extension " + scene::quote(kDraco);
  for (const std::string_view list : {"extensionsRequired", "extensionsUsed"}) {
    for (const Value extension : optional_items(root, list)) {
      if (!is_geometry_extension(extension.string())) continue;
      scene::refuse("", requirement + ", which is not read together with " +
                            scene::quote(extension.string()));
    }
  }
  return read_with_assimp(path, requirement + ", and Assimp cannot read it");
}

// Some programs write null for what they leave out. The parser has limited the depth.
void remove_nulls(scene::JsonNode& node) {
  if (node.IsArray()) std::ranges::for_each(node.GetArray(), remove_nulls);
  if (!node.IsObject()) return;
  for (auto member = node.MemberBegin(); member != node.MemberEnd();) {
    remove_nulls(member->value);
    member = member->value.IsNull() ? node.RemoveMember(member) : member + 1;
  }
}

// Early files give it as a number.
int major_version(Value root) {
  const Value version = root["asset"]["version"];
  const std::string text = version.kind() == scene::JsonKind::kNumber
                               ? std::to_string(version.number())
                               : std::string(version.string());
  const std::string major = text.substr(0, text.find('.'));
  if (major != "1" && major != "2") version.refuse_as_not(R"("1.0" or "2.0")");
  return major == "1" ? 1 : 2;
}

scene::Model read_version_1(const std::string& path) {
  return read_with_assimp(path, "is glTF 1.0, and Assimp cannot read it");
}

}  // namespace

scene::Model read_gltf(std::string bytes, const std::string& path) {
  GlbChunks chunks;
  if (bytes.starts_with(kGlbMagic)) {
    if (bytes.size() < kGlbHeaderBytes) refuse_as_cut_short("it ends within its header");
    if (load<std::uint32_t>(&bytes[4]) == 1) return read_version_1(path);
    chunks = split_glb(bytes);
  } else {
    bytes = decode_text(std::move(bytes));
    chunks.json = bytes;
  }
  // Names in an older encoding do no harm, since none is read.
  scene::JsonDocument document = scene::parse_json(scene::replace_invalid_utf8(chunks.json));
  remove_nulls(document);
  const Value root(document);
  if (major_version(root) == 1) return read_version_1(path);
  if (check_required_extensions(root)) return read_draco(root, path);
  GltfBuffers buffers(root, chunks.binary, scene::path_of(path).parent_path());
  return read_gltf_geometry(root, buffers);
}

}  // namespace skerry::model
