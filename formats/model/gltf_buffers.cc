#include "formats/model/gltf_buffers.h"

#include <meshoptimizer.h>

#include <array>
#include <utility>

#include "formats/model/uri.h"
#include "formats/scene/refusal.h"
#include "formats/scene/scene_limits.h"
#include "formats/scene/text.h"

namespace skerry::model {
namespace {

using scene::Value;

constexpr std::size_t kMaxVertexBytes = 256;  // In meshopt compression.

// meshoptimizer asserts, and does not report, that a stride suits its mode and its filter.
void require_stride(Value compression, bool suits) {
  if (!suits) compression["byteStride"].refuse("does not suit the mode or the filter");
}

void unfilter(Value compression, std::string& bytes, std::size_t count, std::size_t stride) {
  // KHR_meshopt_compression also has COLOR, which is for nothing that is read here.
  constexpr std::array<std::string_view, 4> kFilters = {"NONE", "OCTAHEDRAL", "QUATERNION",
                                                        "EXPONENTIAL"};
  const std::optional<Value> given = compression.find("filter");
  const std::string_view filter = kFilters[given ? given->choice(kFilters, "filter") : 0];
  if (filter == "OCTAHEDRAL") {
    require_stride(compression, stride == 4 || stride == 8);
    meshopt_decodeFilterOct(bytes.data(), count, stride);
  } else if (filter == "QUATERNION") {
    require_stride(compression, stride == 8);
    meshopt_decodeFilterQuat(bytes.data(), count, stride);
  } else if (filter == "EXPONENTIAL") {
    require_stride(compression, stride % 4 == 0);
    meshopt_decodeFilterExp(bytes.data(), count, stride);
  }
}

std::string decompress(Value compression, std::string_view source, std::size_t count,
                       std::size_t stride) {
  constexpr std::array<std::string_view, 3> kModes = {"ATTRIBUTES", "TRIANGLES", "INDICES"};
  using Decoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
  const std::array<Decoder, 3> decoders = {meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer,
                                           meshopt_decodeIndexSequence};
  const std::size_t mode = compression["mode"].choice(kModes, "mode");
  require_stride(compression,
                 kModes[mode] == "ATTRIBUTES" ? stride % 4 == 0 : stride == 2 || stride == 4);
  if (kModes[mode] == "TRIANGLES" && count % 3 != 0) {
    compression["count"].refuse_as_not("a multiple of three");
  }
  std::string bytes(count * stride, '\0');
  const auto* const data = reinterpret_cast<const unsigned char*>(source.data());
  if (decoders[mode](bytes.data(), count, stride, data, source.size()) != 0) {
    compression.refuse("its data is damaged, or is too new for this build's meshoptimizer");
  }
  unfilter(compression, bytes, count, stride);
  return bytes;
}

}  // namespace

GltfBuffers::GltfBuffers(Value root, std::optional<std::string_view> binary_chunk,
                         std::filesystem::path folder)
    : buffers_(root, "buffers"),
      views_(root, "bufferViews"),
      binary_chunk_(binary_chunk),
      folder_(std::move(folder)) {}

GltfView GltfBuffers::view(Value reference) {
  const std::size_t index = views_.index(reference);
  const Value view = views_[index];
  std::uint32_t stride = 0;
  view.read("byteStride", stride);
  std::optional<Value> compression = find_extension(view, "EXT_meshopt_compression");
  if (!compression) compression = find_extension(view, "KHR_meshopt_compression");
  if (!compression) return {slice(view), stride};
  if (!decoded_views_.contains(index)) {
    const std::size_t count = (*compression)["count"].integer(1, UINT32_MAX);
    const std::size_t element_bytes = (*compression)["byteStride"].integer(1, kMaxVertexBytes);
    reserve(count * element_bytes, *compression);
    decoded_views_[index] = decompress(*compression, slice(*compression), count, element_bytes);
  }
  return {decoded_views_[index], stride};
}

void GltfBuffers::reserve(std::uint64_t bytes, Value cause) {
  reserved_ += bytes;
  if (reserved_ <= scene::kMaxFileBytes) return;
  cause.refuse("takes the model's data past the limit of " +
               scene::counted(scene::kMaxFileBytes, "", "bytes"));
}

std::string_view GltfBuffers::buffer(Value reference) {
  const std::size_t index = buffers_.index(reference);
  const Value buffer = buffers_[index];
  const std::size_t length = buffer["byteLength"].integer(0, UINT32_MAX);
  const bool is_chunk = index == 0 && binary_chunk_ && !buffer.find("uri");
  if (!is_chunk && !loaded_buffers_.contains(index)) {
    const std::string_view uri = buffer["uri"].string();
    std::string& loaded = loaded_buffers_[index];
    try {
      loaded = read_uri(uri, folder_);
    } catch (const scene::Refusal& refusal) {
      buffer["uri"].refuse(refusal.error);
    }
    reserve(loaded.size(), buffer);
  }
  const std::string_view bytes = is_chunk ? *binary_chunk_ : loaded_buffers_[index];
  if (bytes.size() < length) {
    buffer.refuse("is cut short: it has " + scene::with_commas(bytes.size()) + " of " +
                  scene::counted(length, "byte", "bytes"));
  }
  return bytes;
}

std::string_view GltfBuffers::slice(Value range) {
  const std::string_view bytes = buffer(range["buffer"]);
  std::uint32_t offset = 0;
  range.read("byteOffset", offset);
  const std::size_t length = range["byteLength"].integer(0, UINT32_MAX);
  if (offset + length > bytes.size()) range.refuse("runs past the end of its buffer");
  return bytes.substr(offset, length);
}

}  // namespace skerry::model
