// The buffers and buffer views of a glTF file. Each is loaded when first asked for, and once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "formats/model/gltf_list.h"
#include "formats/scene/value.h"

namespace skerry::model {

struct GltfView {
  std::string_view bytes;
  std::size_t stride = 0;  // Zero if its elements are packed.
};

class GltfBuffers {
 public:
  // `binary_chunk` is that of a GLB file.
  GltfBuffers(scene::Value root, std::optional<std::string_view> binary_chunk,
              std::filesystem::path folder);

  // Decompressed, if it is compressed.
  GltfView view(scene::Value reference);
  // Counts memory that `cause` is about to take. A small file can ask for any amount.
  void reserve(std::uint64_t bytes, scene::Value cause);

 private:
  std::string_view buffer(scene::Value reference);
  // The bytes that an object names by `buffer`, `byteOffset` and `byteLength`.
  std::string_view slice(scene::Value range);

  GltfList buffers_;
  GltfList views_;
  std::optional<std::string_view> binary_chunk_;
  std::filesystem::path folder_;
  std::map<std::size_t, std::string> loaded_buffers_;
  std::map<std::size_t, std::string> decoded_views_;
  std::uint64_t reserved_ = 0;
};

}  // namespace skerry::model
