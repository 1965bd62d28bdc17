#include "formats/model/gltf_geometry.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "formats/model/gltf_accessor.h"
#include "formats/model/gltf_list.h"
#include "formats/model/gltf_nodes.h"
#include "formats/model/model_builder.h"
#include "formats/scene/text.h"

namespace skerry::model {
namespace {

using scene::Value;

// A primitive's modes below these are points and lines, which have no surface.
constexpr int kTriangles = 4;
constexpr int kTriangleStrip = 5;
constexpr int kTriangleFan = 6;

int mode_of(Value primitive) {
  const std::optional<Value> mode = primitive.find("mode");
  return mode ? static_cast<int>(mode->integer(0, kTriangleFan)) : kTriangles;
}

void add_faces(int mode, std::span<const std::uint32_t> corners, ModelBuilder& builder) {
  if (mode == kTriangleStrip) builder.add_strip(corners);
  for (std::size_t i = 0; i + 2 < corners.size(); ++i) {
    if (mode == kTriangles && i % 3 == 0) builder.add_polygon(corners.subspan(i, 3));
    if (mode == kTriangleFan) {
      builder.add_polygon(Triangle{corners[0], corners[i + 1], corners[i + 2]});
    }
  }
}

std::size_t checked_index(double index, std::size_t count, Value source, std::string_view what) {
  if (index >= 0 && index < static_cast<double>(count) && index == std::floor(index)) {
    return static_cast<std::size_t>(index);
  }
  source.refuse("has " + std::string(what) + " among its " + scene::with_commas(count));
}

class GeometryReader {
 public:
  GeometryReader(Value root, GltfBuffers& buffers)
      : buffers_(buffers),
        accessors_(root, "accessors"),
        meshes_(root, "meshes"),
        nodes_(root, "nodes"),
        skins_(root, "skins"),
        placed_(place_nodes(root, nodes_)) {}

  scene::Model read() {
    check_size();
    ModelBuilder builder;
    std::map<std::size_t, scene::Model> parts;
    for (const auto& [index, placement] : placed_) {
      const Value node = nodes_[index];
      if (!node.find("mesh")) continue;
      const std::size_t mesh = meshes_.index(node["mesh"]);
      if (node.find("skin") && is_quantized(meshes_[mesh])) {
        builder.add_model(read_mesh(meshes_[mesh], read_skin(skins_.at(node["skin"]))), {});
        continue;
      }
      if (!parts.contains(mesh)) parts[mesh] = read_mesh(meshes_[mesh], {});
      const Instances instances = instances_of(node);
      for (std::size_t i = 0; i < instances.count; ++i) {
        builder.add_model(parts[mesh], placement * instances.placement(i));
      }
    }
    return builder.take();
  }

 private:
  // EXT_mesh_gpu_instancing. A node without it has one instance, in its own frame.
  struct Instances {
    std::size_t count = 1;
    const GltfAccessor* translations = nullptr;
    const GltfAccessor* rotations = nullptr;
    const GltfAccessor* scales = nullptr;

    [[nodiscard]] AffineMap placement(std::size_t i) const {
      return AffineMap::from_parts(translations ? translations->vector<3>(i) : Point{},
                                   rotations ? rotations->vector<4>(i) : std::array{0., 0., 0., 1.},
                                   scales ? scales->vector<3>(i) : Point{1, 1, 1});
    }
  };
  // One set of four joints for each vertex, and their weights.
  struct Influences {
    const GltfAccessor& joints;
    const GltfAccessor& weights;
  };

  const GltfAccessor& accessor(Value reference, std::size_t components) {
    const std::size_t index = accessors_.index(reference);
    return read_.try_emplace({index, components}, accessors_[index], components, buffers_)
        .first->second;
  }

  // For an attribute, which has a value for each vertex or instance.
  const GltfAccessor& attribute(Value reference, std::size_t components, std::size_t count) {
    const GltfAccessor& values = accessor(reference, components);
    if (values.count() == count) return values;
    reference.refuse("has " + scene::counted(values.count(), "value", "values") + ", not " +
                     scene::with_commas(count) + " like the other attributes");
  }

  [[nodiscard]] std::uint64_t count_of(Value reference) const {
    return accessors_.at(reference)["count"].integer(0, INT32_MAX);
  }

  Instances instances_of(Value node) {
    const std::optional<Value> instancing = find_extension(node, "EXT_mesh_gpu_instancing");
    Instances instances;
    if (!instancing) return instances;
    const Value attributes = (*instancing)["attributes"];
    const std::vector<scene::JsonField> fields = attributes.fields();
    if (fields.empty()) attributes.refuse("must not be empty");
    instances.count = count_of(fields[0].value);
    for (const auto& [name, value] : fields) {
      if (name == "TRANSLATION") instances.translations = &attribute(value, 3, instances.count);
      if (name == "ROTATION") instances.rotations = &attribute(value, 4, instances.count);
      if (name == "SCALE") instances.scales = &attribute(value, 3, instances.count);
    }
    return instances;
  }

  // At least one, so that copies of an empty mesh count too.
  [[nodiscard]] std::uint64_t corners_in(Value mesh) const {
    std::uint64_t corners = 0;
    for (const Value primitive : optional_items(mesh, "primitives")) {
      const std::optional<Value> positions = primitive["attributes"].find("POSITION");
      const std::uint64_t count =
          positions ? count_of(primitive.find("indices").value_or(*positions)) : 0;
      corners += mode_of(primitive) > kTriangles && count > 2 ? 3 * (count - 2) : count;
    }
    check_corner_count(corners);
    return std::max<std::uint64_t>(corners, 1);
  }

  // From the counts alone, since a small file can place a mesh a billion times.
  void check_size() {
    std::map<std::size_t, std::uint64_t> corners;
    std::uint64_t total = 0;
    for (const PlacedNode& placed : placed_) {
      const Value node = nodes_[placed.index];
      if (!node.find("mesh")) continue;
      const std::size_t mesh = meshes_.index(node["mesh"]);
      if (!corners.contains(mesh)) corners[mesh] = corners_in(meshes_[mesh]);
      total += corners[mesh] * instances_of(node).count;
      check_corner_count(total);
    }
  }

  // Skins are otherwise left out. But quantized positions are in the units of their grid, and
  // KHR_mesh_quantization puts a skinned mesh's way back to metres into its inverse bind matrices.
  bool is_quantized(Value mesh) {
    for (const Value primitive : optional_items(mesh, "primitives")) {
      const std::optional<Value> positions = primitive["attributes"].find("POSITION");
      if (positions && accessor(*positions, 3).is_quantized()) return true;
    }
    return false;
  }

  // For each joint, the map from the mesh's frame to the scene's.
  std::vector<AffineMap> read_skin(Value skin) {
    if (joint_placements_.empty()) {
      for (const auto& [index, placement] : placed_) joint_placements_[index] = placement;
    }
    const std::optional<Value> listed = skin.find("inverseBindMatrices");
    const GltfAccessor* const matrices = listed ? &accessor(*listed, 16) : nullptr;
    std::vector<AffineMap> joints;
    for (const Value joint : skin["joints"].items()) {
      const auto found = joint_placements_.find(nodes_.index(joint));
      if (found == joint_placements_.end()) joint.refuse("is not a node of the scene");
      const std::size_t number = joints.size();
      joints.push_back(found->second);
      if (matrices == nullptr) continue;
      if (number >= matrices->count()) listed->refuse("has fewer matrices than there are joints");
      joints.back() = joints.back() * AffineMap::from_matrix([&](unsigned i, unsigned k) {
                        return matrices->at(number, 4 * k + i);
                      });
    }
    if (joints.empty()) skin["joints"].refuse("must not be empty");
    return joints;
  }

  std::vector<Influences> influences_of(Value attributes, std::size_t count) {
    std::vector<Influences> sets;
    for (std::string n = "0"; n == "0" || attributes.find("JOINTS_" + n);
         n = std::to_string(sets.size())) {
      sets.push_back({attribute(attributes["JOINTS_" + n], 4, count),
                      attribute(attributes["WEIGHTS_" + n], 4, count)});
    }
    return sets;
  }

  // The weighted mean of where its joints put the vertex.
  static Point skinned(const Point& position, std::size_t vertex, std::span<const Influences> sets,
                       std::span<const AffineMap> joints, Value primitive) {
    Point sum{};
    double total = 0;
    for (const Influences& set : sets) {
      for (std::size_t k = 0; k < 4; ++k) {
        const double weight = set.weights.at(vertex, k);
        if (weight == 0) continue;
        const std::size_t joint = checked_index(set.joints.at(vertex, k), joints.size(), primitive,
                                                "a vertex with no such joint");
        const Point moved = joints[joint](position);
        for (std::size_t i = 0; i < 3; ++i) sum[i] += weight * moved[i];
        total += weight;
      }
    }
    return {sum[0] / total, sum[1] / total, sum[2] / total};
  }

  // Only the vertices that its indices name count, since primitives may share their positions.
  void add_primitive(Value primitive, std::span<const AffineMap> joints, ModelBuilder& builder) {
    const Value attributes = primitive["attributes"];
    if (!attributes.find("POSITION")) return;
    const GltfAccessor& positions = accessor(attributes["POSITION"], 3);
    const std::optional<Value> listed = primitive.find("indices");
    const GltfAccessor* const indices = listed ? &accessor(*listed, 1) : nullptr;
    const std::vector<Influences> sets =
        joints.empty() ? std::vector<Influences>() : influences_of(attributes, positions.count());
    std::vector<std::uint32_t> corners(indices ? indices->count() : positions.count());
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const std::size_t vertex = indices ? checked_index(indices->at(i), positions.count(),
                                                         primitive, "a face with no such vertex")
                                         : i;
      const Point position = positions.vector<3>(vertex);
      corners[i] = builder.add_vertex(
          joints.empty() ? position : skinned(position, vertex, sets, joints, primitive));
    }
    add_faces(mode_of(primitive), corners, builder);
  }

  scene::Model read_mesh(Value mesh, std::span<const AffineMap> joints) {
    ModelBuilder builder;
    for (const Value primitive : optional_items(mesh, "primitives")) {
      add_primitive(primitive, joints, builder);
    }
    scene::Model model = builder.take();
    if (!joints.empty() && joints[0].mirrors()) {
      for (Triangle& triangle : model.triangles) std::swap(triangle[1], triangle[2]);
    }
    return model;
  }

  GltfBuffers& buffers_;
  GltfList accessors_;
  GltfList meshes_;
  GltfList nodes_;
  GltfList skins_;
  std::vector<PlacedNode> placed_;
  std::map<std::size_t, AffineMap> joint_placements_;  // By node. Filled for the first skin.
  std::map<std::pair<std::size_t, std::size_t>, GltfAccessor> read_;  // By index and components.
};

}  // namespace

scene::Model read_gltf_geometry(Value root, GltfBuffers& buffers) {
  return GeometryReader(root, buffers).read();
}

}  // namespace skerry::model
