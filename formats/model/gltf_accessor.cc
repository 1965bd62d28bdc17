#include "formats/model/gltf_accessor.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <string>

#include "formats/model/model_bytes.h"
#include "formats/scene/text.h"

namespace skerry::model {
namespace {

using scene::Value;

// About what a hash map takes for an entry.
constexpr std::size_t kBytesPerReplacement = 48;

// The `count` elements that an object names by `bufferView` and `byteOffset`.
GltfView elements_of(Value object, std::size_t count, std::size_t element_bytes,
                     GltfBuffers& buffers) {
  const GltfView view = buffers.view(object["bufferView"]);
  const std::size_t stride = view.stride == 0 ? element_bytes : view.stride;
  if (stride < element_bytes) object.refuse("has elements that are wider than its view's stride");
  std::uint32_t offset = 0;
  object.read("byteOffset", offset);
  const std::size_t length = count == 0 ? 0 : (count - 1) * stride + element_bytes;
  if (offset + length > view.bytes.size()) object.refuse("runs past the end of its buffer view");
  return {view.bytes.substr(offset, length), stride};
}

std::string type_name(std::size_t components) {
  if (components == 16) return "MAT4";
  return components == 1 ? "SCALAR" : "VEC" + std::to_string(components);
}

}  // namespace

GltfAccessor::GltfAccessor(Value accessor, std::size_t components, GltfBuffers& buffers)
    : type_(read_type(accessor)), count_(accessor["count"].integer(0, INT32_MAX)) {
  if (const std::string wanted = type_name(components); accessor["type"].string() != wanted) {
    accessor["type"].refuse_as_not(scene::quote(wanted));
  }
  accessor.read("normalized", normalized_);
  const std::size_t element_bytes = components * type_.bytes;
  const std::optional<Value> sparse = accessor.find("sparse");
  // With neither, its data would be in an extension that is not read.
  if (!sparse || accessor.find("bufferView")) {
    dense_ = elements_of(accessor, count_, element_bytes, buffers);
  }
  if (sparse) read_sparse(*sparse, element_bytes, buffers);
}

// The numbers are OpenGL's.
GltfAccessor::ComponentType GltfAccessor::read_type(Value object) {
  const auto describe = []<class Number>(Number /*zero*/) {
    return ComponentType{sizeof(Number), std::numeric_limits<Number>::is_integer,
                         std::numeric_limits<Number>::max(),
                         [](const char* bytes) -> double { return load<Number>(bytes); }};
  };
  switch (object["componentType"].integer(0, INT32_MAX)) {
    case 5120:
      return describe(std::int8_t{});
    case 5121:
      return describe(std::uint8_t{});
    case 5122:
      return describe(std::int16_t{});
    case 5123:
      return describe(std::uint16_t{});
    case 5125:
      return describe(std::uint32_t{});
    case 5126:
      return describe(float{});
    default:
      object["componentType"].refuse_as_not("5120, 5121, 5122, 5123, 5125 or 5126");
  }
}

void GltfAccessor::read_sparse(Value sparse, std::size_t element_bytes, GltfBuffers& buffers) {
  const std::size_t count = sparse["count"].integer(0, static_cast<std::int64_t>(count_));
  buffers.reserve(count * kBytesPerReplacement, sparse);
  const ComponentType index_type = read_type(sparse["indices"]);
  const GltfView indices = elements_of(sparse["indices"], count, index_type.bytes, buffers);
  const GltfView values = elements_of(sparse["values"], count, element_bytes, buffers);
  for (std::size_t i = 0; i < count; ++i) {
    const double index = index_type.load(&indices.bytes[i * indices.stride]);
    if (!index_type.is_integer || index < 0 || index >= static_cast<double>(count_)) {
      sparse["indices"].refuse("names an element that the accessor does not have");
    }
    replaced_[static_cast<std::size_t>(index)] = &values.bytes[i * values.stride];
  }
}

double GltfAccessor::at(std::size_t index, std::size_t component) const {
  const auto replacement = replaced_.find(index);
  if (replacement == replaced_.end() && dense_.bytes.empty()) return 0;
  const char* const element =
      replacement == replaced_.end() ? &dense_.bytes[index * dense_.stride] : replacement->second;
  const double value = type_.load(element + component * type_.bytes);
  // Both -128 and -127 of a signed byte stand for -1.
  return normalized_ && type_.is_integer ? std::max(value / type_.largest, -1.0) : value;
}

}  // namespace skerry::model
