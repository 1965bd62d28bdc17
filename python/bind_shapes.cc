// Shape and Snapshot, which are immutable, and which users hold as they are.

#include <new>

#include "python/bindings.h"
#include "python/guarded.h"

namespace skerry::python {
namespace {

using nb::literals::operator""_a;

// The package's check of an array: see skerry/_arrays.py.
template <class Number>
Array<const Number> checked(const char* check, const char* name, nb::handle value,
                            nb::handle shape) {
  return nb::cast<Array<const Number>>(
      nb::module_::import_("skerry._arrays").attr(check)(name, value, shape));
}

Array<const float> points_from(const char* name, nb::handle value) {
  return checked<float>("floats", name, value, nb::make_tuple(nb::none(), 3));
}

nb::bytes bytes_of(const Snapshot& snapshot) {
  const std::vector<std::byte> bytes = take(without_gil([&] { return snapshot.to_bytes(); }));
  return nb::bytes(bytes.data(), bytes.size());
}

Snapshot snapshot_from(const nb::bytes& bytes) {
  const std::span<const std::byte> all(static_cast<const std::byte*>(bytes.data()), bytes.size());
  return take(without_gil([&] { return Snapshot::from_bytes(all); }));
}

// A shape is pickled as a saved world that holds only it, so that it comes back exactly.
nb::bytes pickle_shape(const Shape& shape) {
  World world;
  take(world.add_body({.shape = shape, .type = BodyType::kStatic}));
  return bytes_of(world.snapshot());
}

void unpickle_shape(Shape& shape, const nb::bytes& bytes) {
  World world;
  take(world.restore(snapshot_from(bytes)));
  const std::vector<BodyId> bodies = world.bodies();
  new (&shape) Shape(take(world.body_def(bodies.empty() ? BodyId{} : bodies[0])).shape);
}

void bind_round_shape(nb::class_<Shape>& type, const char* name,
                      Result<Shape> (*make)(float, float), const char* text) {
  type.def_static(
      name,
      [make](nb::handle radius, nb::handle half_height) {
        const auto first = read<float>(radius, "radius");
        return take(make(first, read<float>(half_height, "half_height")));
      },
      "radius"_a, "half_height"_a, text);
}

void bind_factories(nb::class_<Shape>& type) {
  type.def_static(
      "sphere",
      [](nb::handle radius) { return take(Shape::sphere(read<float>(radius, "radius"))); },
      "radius"_a, "A ball about the origin.");
  type.def_static(
      "box", [](nb::handle half) { return take(Shape::box(read<Vec3>(half, "half_extents"))); },
      "half_extents"_a, "A box about the origin.");
  bind_round_shape(type, "capsule", Shape::capsule,
                   "It lies along Y. `half_height` is that of the straight part.");
  bind_round_shape(type, "cylinder", Shape::cylinder, "It lies along Y.");
  bind_round_shape(type, "cone", Shape::cone, "A hull that lies along Y, with its tip at the top.");
  type.def_static(
      "hull",
      [](nb::handle points) {
        const Array<const float> array = points_from("points", points);
        return take(Shape::hull(items_of<Vec3>(array)));
      },
      "points"_a, "The convex hull of an array of shape (n, 3).");
  type.def_static(
      "compound",
      [](nb::handle children) {
        return take(Shape::compound(read<std::vector<ChildShape>>(children, "children")));
      },
      "children"_a, "Convex shapes that are fixed together. Each is a `Child`.");
  type.def_static(
      "mesh",
      [](nb::handle vertices, nb::handle triangles) {
        const Array<const float> points = points_from("vertices", vertices);
        const auto corners = checked<std::uint32_t>("integers", "triangles", triangles,
                                                    nb::make_tuple(nb::none(), 3));
        return take(Shape::mesh(items_of<Vec3>(points), items_of<Triangle>(corners)));
      },
      "vertices"_a, "triangles"_a,
      "A surface for a static or kinematic body. Triangles are counter-clockwise from outside.");
  type.def_static(
      "height_field",
      [](nb::handle heights, nb::handle cell) {
        const auto grid =
            checked<float>("floats", "heights", heights, nb::make_tuple(nb::none(), nb::none()));
        const auto size = read<float>(cell, "cell");
        return take(Shape::height_field(items_of<float>(grid), grid.shape(0), grid.shape(1), size));
      },
      "heights"_a, "cell"_a,
      "A centred grid, in which `heights[i, k]` is along Y, i cells along X and k along Z.");
}

}  // namespace

void bind_shapes(const nb::module_& module) {
  nb::class_<Shape> shape(module, "Shape", nb::is_final(),
                          "An immutable shape, which any number of bodies and worlds may share.");
  bind_factories(shape);
  shape.def(
      "scaled",
      [](const Shape& self, nb::handle factors) {
        return take(self.scaled(read<Vec3>(factors, "factors")));
      },
      "factors"_a, "A copy that is stretched along its own axes.");
  shape.def(
      "bounds", [](const Shape& self) { return to_python(self.bounds()); },
      "Its box: `min` and `max`.");
  shape.def(
      "geometry", [](const Shape& self) { return to_python(self.geometry()); },
      "What it was built into, for drawing.");
  shape.def(
      "mass_properties", [](const Shape& self) { return to_python(self.mass_properties()); },
      "At a density of one.");
  shape.def("__repr__", [](const Shape& self) {
    return nb::str("<skerry.Shape: {}>").format(to_python(self.geometry().type));
  });
  shape.def("__getstate__", pickle_shape).def("__setstate__", unpickle_shape);

  nb::class_<Snapshot>(module, "Snapshot", nb::is_final(),
                       "The whole state of a world at one moment.")
      .def("to_bytes", bytes_of, "Portable bytes, shapes included, that every later release opens.")
      .def_static("from_bytes", snapshot_from, "data"_a,
                  "Opens what `to_bytes` gave, here or in C++.")
      .def("__getstate__", bytes_of)
      .def("__setstate__", [](Snapshot& self, const nb::bytes& bytes) {
        new (&self) Snapshot(snapshot_from(bytes));
      });
}

}  // namespace skerry::python
