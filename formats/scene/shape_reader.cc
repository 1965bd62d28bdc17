#include "formats/scene/shape_reader.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "core/schema/material_fields.h"
#include "core/schema/shape_words.h"
#include "formats/scene/read_fields.h"
#include "formats/scene/scene_limits.h"
#include "formats/scene/text.h"

namespace skerry::scene {
namespace {

// The engine's types in their order, and then the shapes that it makes from those.
constexpr auto kShapeWords = [] {
  constexpr auto kTypes = schema::Vocabulary<ShapeType>::kWords;
  std::array<std::string_view, kTypes.size() + 4> words;
  const auto end = std::ranges::copy(kTypes, words.begin()).out;
  std::ranges::copy(std::array{"cone", "tapered_capsule", "scaled", "decomposition"}, end);
  return words;
}();

// CoACD's default, and the range that it is made for.
constexpr float kDefaultConcavity = 0.05F;
constexpr float kLeastConcavity = 0.01F;
constexpr float kGreatestConcavity = 1;

std::vector<Vec3> read_points(Value list) {
  std::vector<Vec3> points;
  points.reserve(list.items().size());
  for (const Value point : list.items()) points.push_back(point.vec3());
  return points;
}

Triangle read_triangle(Value value, std::size_t vertex_count) {
  if (value.kind() != JsonKind::kArray || value.items().size() != 3) {
    value.refuse_as_not("three indices of vertices");
  }
  Triangle triangle{};
  std::uint32_t* next = triangle.data();
  for (const Value index : value.items()) {
    *next++ = index.integer(0, static_cast<std::int64_t>(vertex_count) - 1);
  }
  return triangle;
}

Result<Shape> build_mesh(Value value) {
  const std::vector<Vec3> vertices = read_points(value["vertices"]);
  if (vertices.empty()) value["vertices"].refuse("must not be empty");
  const Value::Items items = value["triangles"].items();
  std::vector<Triangle> triangles;
  triangles.reserve(items.size());
  for (const Value item : items) triangles.push_back(read_triangle(item, vertices.size()));
  return Shape::mesh(vertices, triangles);
}

Result<Shape> build_height_field(Value value) {
  const Value::Items rows = value["heights"].items();
  const std::size_t count_z = rows.size() == 0 ? 0 : (*rows).items().size();
  if (rows.size() < 2 || count_z < 2) {
    value["heights"].refuse("must have at least two rows of at least two heights");
  }
  std::vector<float> heights;
  for (const Value row : rows) {
    if (row.items().size() != count_z) {
      row.refuse_as_not("a list of " + counted(count_z, "", "heights") + " like the first row");
    }
    for (const Value height : row.items()) heights.push_back(height.number());
  }
  Result<Shape> field = Shape::height_field(heights, rows.size(), count_z, value["cell"].number());
  const std::optional<Value> listed = value.find("holes");
  if (!field || !listed) return field;
  const GridRegion cells{.count_x = static_cast<std::uint32_t>(rows.size() - 1),
                         .count_z = static_cast<std::uint32_t>(count_z - 1)};
  std::vector<std::uint8_t> holes(std::size_t{cells.count_x} * cells.count_z);
  for (const Value hole : listed->items()) {
    if (hole.items().size() != 2) hole.refuse_as_not("a cell's row and column, such as [0, 2]");
    Value::Items place = hole.items();
    const std::size_t row = (*place).integer(0, cells.count_x - 1);
    ++place;
    holes[row * cells.count_z + (*place).integer(0, cells.count_z - 1)] = 1;
  }
  return field.value().with_holes(cells, holes);
}

Result<Shape> with_materials(Result<Shape> surface, Value value) {
  if (!surface || (!value.find("materials") && !value.find("material_indices"))) return surface;
  const std::vector<Material> materials = read_records<Material>(value["materials"]);
  std::vector<std::uint16_t> indices;
  for (const Value index : value["material_indices"].items())
    indices.push_back(index.integer(0, UINT16_MAX));
  Result<Shape> shape = surface.value().with_materials(materials, indices);
  if (shape) return shape;
  Error error = shape.error();
  if (error.field.starts_with("indices")) error.field.insert(0, "material_");
  return error;
}

// One factor, or one for each axis. A negative one mirrors.
std::array<float, 3> read_scale(Value shape) {
  std::array<float, 3> scale = {1, 1, 1};
  const std::optional<Value> value = shape.find("scale");
  if (!value) return scale;
  if (value->kind() == JsonKind::kNumber) {
    scale.fill(value->number());
  } else {
    value->numbers(scale, "a number, or three numbers [x, y, z]");
  }
  if (scale[0] == 0 || scale[1] == 0 || scale[2] == 0) value->refuse("must not be zero");
  return scale;
}

Model scaled(Model model, const std::array<float, 3>& scale) {
  for (Vec3& v : model.vertices) v = {v.x * scale[0], v.y * scale[1], v.z * scale[2]};
  const bool mirrored = ((scale[0] < 0) != (scale[1] < 0)) != (scale[2] < 0);
  if (mirrored) {
    for (Triangle& triangle : model.triangles) std::swap(triangle[1], triangle[2]);
  }
  return model;
}

// Whether a hull or a mesh comes from a file, in place of its `own_field`.
bool names_a_file(Value value, std::string_view own_field) {
  const bool from_file = value.find("file").has_value();
  if (from_file && value.find(own_field)) value[own_field].refuse("cannot go with \"file\"");
  if (!from_file && value.find("scale"))
    value["scale"].refuse(R"(goes only with "file", or in a shape of the type "scaled")");
  return from_file;
}

}  // namespace

void ShapeReader::define(Value shapes) {
  const std::vector<JsonField> fields = shapes.fields();
  if (fields.size() > kMaxItems) {
    shapes.refuse("has more than the limit of " + counted(kMaxItems, "", "shapes"));
  }
  for (const auto& [name, source] : fields) {
    if (!named_.emplace(name, Named{source}).second) source.refuse("is given twice");
  }
  for (const auto& [name, source] : fields) read_named(source, name);
}

Shape ShapeReader::read(Value value) {
  if (value.kind() == JsonKind::kString) return read_named(value, value.string());
  if (value.kind() != JsonKind::kObject) value.refuse_as_not("a shape, or the name of one");
  Result<Shape> shape = build(value);
  if (!shape) value.refuse(shape.error());
  return std::move(shape).value();
}

Shape ShapeReader::read_named(Value reference, std::string_view name) {
  const auto found = named_.find(name);
  if (found == named_.end()) {
    Speller speller(name);
    for (const auto& entry : named_) speller.consider(entry.first);
    reference.refuse("\"shapes\" has none named " + quote(name) + speller.hint());
  }
  Named& named = found->second;
  if (named.shape) return named.shape;
  if (++depth_ > kMaxNesting) {
    reference.refuse("shapes name each other in a circle, or more than " +
                     std::to_string(kMaxNesting) + " deep");
  }
  named.shape = read(named.source);
  --depth_;
  return named.shape;
}

Result<Shape> ShapeReader::build(Value value) {
  const std::size_t word = value.tag("type").choice(kShapeWords, "shape type");
  const auto type = static_cast<ShapeType>(word);
  if (!schema::is_known(type)) return build_derived(value, kShapeWords[word]);
  switch (type) {
    case ShapeType::kSphere:
      value.expect_fields("a sphere", {"type", "radius"});
      return build_primitive(type, {value["radius"].number()},
                             [](Sizes sizes) { return Shape::sphere(sizes[0]); });
    case ShapeType::kCapsule:
      value.expect_fields("a capsule", {"type", "radius", "half_height"});
      return build_primitive(type, {value["radius"].number(), value["half_height"].number()},
                             [](Sizes sizes) { return Shape::capsule(sizes[0], sizes[1]); });
    case ShapeType::kCylinder:
      value.expect_fields("a cylinder", {"type", "radius", "half_height"});
      return build_primitive(type, {value["radius"].number(), value["half_height"].number()},
                             [](Sizes sizes) { return Shape::cylinder(sizes[0], sizes[1]); });
    case ShapeType::kBox: {
      value.expect_fields("a box", {"type", "half_extents"});
      const Vec3 half = value["half_extents"].vec3();
      return build_primitive(type, {half.x, half.y, half.z}, [](Sizes sizes) {
        return Shape::box({sizes[0], sizes[1], sizes[2]});
      });
    }
    case ShapeType::kHull:
      value.expect_fields("a hull", {"type", "points", "file", "scale"});
      if (names_a_file(value, "points")) return build_from_file(value, type);
      return Shape::hull(read_points(value["points"]));
    case ShapeType::kMesh:
      value.expect_fields("a mesh", {"type", "vertices", "triangles", "file", "scale", "materials",
                                     "material_indices"});
      if (names_a_file(value, "vertices") && names_a_file(value, "triangles")) {
        return with_materials(build_from_file(value, type), value);
      }
      return with_materials(build_mesh(value), value);
    case ShapeType::kCompound:
      value.expect_fields("a compound", {"type", "children"});
      return build_compound(value);
    case ShapeType::kHeightField:
      break;
  }
  value.expect_fields("a height field",
                      {"type", "heights", "cell", "holes", "materials", "material_indices"});
  return with_materials(build_height_field(value), value);
}

Result<Shape> ShapeReader::build_derived(Value value, std::string_view type) {
  if (type == "decomposition") return build_decomposition(value);
  if (type == "cone") {
    value.expect_fields("a cone", {"type", "radius", "half_height"});
    const Sizes sizes{value["radius"].number(), value["half_height"].number()};
    return Shape::cone(sizes[0], sizes[1]);
  }
  if (type == "tapered_capsule") {
    value.expect_fields("a tapered capsule",
                        {"type", "bottom_radius", "top_radius", "half_height"});
    const Sizes sizes{value["bottom_radius"].number(), value["top_radius"].number(),
                      value["half_height"].number()};
    return Shape::tapered_capsule(sizes[0], sizes[1], sizes[2]);
  }
  value.expect_fields("a scaled shape", {"type", "shape", "scale"});
  const Value scale = value["scale"];
  const auto [x, y, z] = read_scale(value);
  Result<Shape> shape = read(value["shape"]).scaled({x, y, z});
  if (!shape) scale.refuse(shape.error().message());
  return shape;
}

// Equal primitives are built once, since a scene may spell one out for each of a million bodies.
Result<Shape> ShapeReader::build_primitive(ShapeType type, Sizes sizes,
                                           Result<Shape> (*make)(Sizes)) {
  Shape& shared = shared_[{type, sizes, {}}];
  if (shared) return shared;
  Result<Shape> shape = make(sizes);
  if (shape) shared = shape.value();
  return shape;
}

Result<Shape> ShapeReader::build_compound(Value value) {
  std::vector<ChildShape> children;
  for (const Value item : value["children"].items()) {
    ChildShape child;
    Keys keys{"shape", "position", "rotation"};
    schema::child_fields(KeyLister{keys}, child);
    item.expect_fields("a compound's child", keys);
    child.shape = read(item["shape"]);
    schema::child_fields(FieldReader(item), child);
    item.read("position", child.position);
    item.read("rotation", child.rotation);
    children.push_back(std::move(child));
  }
  return Shape::compound(children);
}

Result<Shape> ShapeReader::build_from_file(Value value, ShapeType type) {
  const Value file = value["file"];
  const std::array<float, 3> scale = read_scale(value);
  Shape& shared = shared_[{type, scale, file.name()}];
  if (shared) return shared;
  const Model source = scaled(model(file), scale);
  if (type == ShapeType::kMesh && source.triangles.empty()) {
    file.refuse(quote(file.name()) + " has points but no faces, so it can only be a hull");
  }
  Result<Shape> shape = type == ShapeType::kHull ? Shape::hull(source.vertices)
                                                 : Shape::mesh(source.vertices, source.triangles);
  if (!shape) file.refuse(quote(file.name()) + ": " + shape.error().message());
  shared = shape.value();
  return shape;
}

// A stretched hull is still convex, so one decomposition serves every scale.
Result<Shape> ShapeReader::build_decomposition(Value value) {
  value.expect_fields("a decomposition", {"type", "file", "scale", "concavity"});
  const Value file = value["file"];
  const Sizes scale = read_scale(value);
  float concavity = kDefaultConcavity;
  value.read("concavity", concavity);
  if (concavity < kLeastConcavity || concavity > kGreatestConcavity) {
    value["concavity"].refuse_as_not("from 0.01 to 1");
  }
  Decomposed& source = decomposed(file, concavity);
  Shape& shared = source.by_scale[scale];
  if (shared) return shared;
  std::vector<ChildShape> children;
  for (const std::vector<Vec3>& points : source.hulls) {
    const Result<Shape> hull = Shape::hull(scaled({points}, scale).vertices);
    if (hull) {
      children.push_back({hull.value()});
    } else if (!hull.error().cause.starts_with("have no volume")) {
      // A cut along a face can leave a flat piece, which is no part of the solid.
      file.refuse(quote(file.name()) + ": " + hull.error().message());
    }
  }
  if (children.empty()) file.refuse(quote(file.name()) + " has no volume");
  Result<Shape> shape = Shape::compound(children);
  if (!shape) file.refuse(quote(file.name()) + ": " + shape.error().message());
  shared = shape.value();
  return shape;
}

ShapeReader::Decomposed& ShapeReader::decomposed(Value file, float concavity) {
  const std::pair key(file.name(), concavity);
  if (const auto found = decomposed_.find(key); found != decomposed_.end()) return found->second;
  if (!decompose_) file.refuse("this program does not decompose models");
  Result<Hulls> hulls = decompose_(std::string(file.name()), concavity);
  if (!hulls) file.refuse(quote(file.name()) + ": " + hulls.error().message());
  return decomposed_[key] = {std::move(hulls).value()};
}

const Model& ShapeReader::model(Value file) {
  const std::string_view name = file.name();
  if (const auto found = models_.find(name); found != models_.end()) return found->second;
  if (!load_model_) file.refuse("this program does not read model files");
  Result<Model> loaded = load_model_(std::string(name));
  if (!loaded) file.refuse(quote(name) + ": " + loaded.error().message());
  return models_.emplace(name, std::move(loaded).value()).first->second;
}

}  // namespace skerry::scene
