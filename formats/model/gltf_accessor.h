// The numbers of a glTF accessor, however they are stored.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <unordered_map>

#include "formats/model/gltf_buffers.h"
#include "formats/scene/value.h"

namespace skerry::model {

class GltfAccessor {
 public:
  // Refuses one that reaches outside its views, or whose type is not of that many components.
  GltfAccessor(scene::Value accessor, std::size_t components, GltfBuffers& buffers);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] bool is_quantized() const { return type_.is_integer; }

  // `index` is below count(), and `component` below the number of components.
  [[nodiscard]] double at(std::size_t index, std::size_t component = 0) const;
  template <std::size_t kSize>
  [[nodiscard]] std::array<double, kSize> vector(std::size_t index) const {
    std::array<double, kSize> values{};
    for (std::size_t k = 0; k < kSize; ++k) values[k] = at(index, k);
    return values;
  }

 private:
  struct ComponentType {
    std::size_t bytes = 0;
    bool is_integer = false;
    double largest = 0;
    double (*load)(const char* bytes) = nullptr;
  };

  static ComponentType read_type(scene::Value object);
  void read_sparse(scene::Value sparse, std::size_t element_bytes, GltfBuffers& buffers);

  ComponentType type_;
  std::size_t count_;
  bool normalized_ = false;
  GltfView dense_;                                         // With no bytes, its elements are zero.
  std::unordered_map<std::size_t, const char*> replaced_;  // The elements of a sparse one.
};

}  // namespace skerry::model
