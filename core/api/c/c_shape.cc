#include "core/api/c/buffers.h"
#include "core/api/c/handles.h"

using namespace skerry;
using namespace skerry::internal::c_api;

namespace {

static_assert(static_cast<int>(ShapeType::kHeightField) == SKERRY_SHAPE_HEIGHT_FIELD);

skerry_status make(skerry_shape** shape, internal::FunctionRef<Result<Shape>()> build) {
  return call([&] {
    skerry_shape*& made = need(shape, "shape");
    made = new skerry_shape{take(build())};
  });
}

GridRegion region_of(skerry_grid_region region) {
  return {region.first_x, region.first_z, region.count_x, region.count_z};
}

template <class Item>
std::span<Item> items_in(skerry_grid_region region, Item* items, std::string_view field) {
  return plain_span(items, std::size_t{region.count_x} * region.count_z, field);
}

}  // namespace

skerry_status skerry_shape_sphere(float radius, skerry_shape** shape) {
  return make(shape, [&] { return Shape::sphere(radius); });
}

skerry_status skerry_shape_box(skerry_vec3 half_extents, skerry_shape** shape) {
  return make(shape, [&] { return Shape::box(from_c(half_extents)); });
}

skerry_status skerry_shape_capsule(float radius, float half_height, skerry_shape** shape) {
  return make(shape, [&] { return Shape::capsule(radius, half_height); });
}

skerry_status skerry_shape_cylinder(float radius, float half_height, skerry_shape** shape) {
  return make(shape, [&] { return Shape::cylinder(radius, half_height); });
}

skerry_status skerry_shape_hull(const skerry_vec3* points, size_t count, skerry_shape** shape) {
  return make(shape, [&] { return Shape::hull(read_plain<Vec3>(points, count, "points")); });
}

skerry_status skerry_shape_compound(skerry_shape* const* children, const skerry_pose* poses,
                                    size_t count, skerry_shape** shape) {
  return make(shape, [&] {
    const std::vector<Pose> places = read_plain<Pose>(poses, count, "poses");
    std::vector<ChildShape> all;
    for (const skerry_shape* child : plain_span(children, count, "children")) {
      const Pose& place = places[all.size()];
      const std::string field = "children[" + std::to_string(all.size()) + "]";
      all.push_back({need(child, field).shape, place.position, place.rotation});
    }
    return Shape::compound(all);
  });
}

skerry_status skerry_shape_mesh(const skerry_vec3* vertices, size_t vertex_count,
                                const skerry_triangle* triangles, size_t triangle_count,
                                skerry_shape** shape) {
  return make(shape, [&] {
    const std::vector<Vec3> points = read_plain<Vec3>(vertices, vertex_count, "vertices");
    return Shape::mesh(points, read_plain<Triangle>(triangles, triangle_count, "triangles"));
  });
}

skerry_status skerry_shape_height_field(const float* heights, uint32_t count_x, uint32_t count_z,
                                        float cell, skerry_shape** shape) {
  return make(shape, [&] {
    const std::size_t count = std::size_t{count_x} * count_z;
    return Shape::height_field(plain_span(heights, count, "heights"), count_x, count_z, cell);
  });
}

skerry_status skerry_shape_cone(float radius, float half_height, skerry_shape** shape) {
  return make(shape, [&] { return Shape::cone(radius, half_height); });
}

skerry_status skerry_shape_tapered_capsule(float bottom_radius, float top_radius, float half_height,
                                           skerry_shape** shape) {
  return make(shape,
              [&] { return Shape::tapered_capsule(bottom_radius, top_radius, half_height); });
}

skerry_status skerry_shape_compound_of(const skerry_child_shape* children, size_t size,
                                       size_t count, skerry_shape** shape) {
  return make(shape, [&] {
    return Shape::compound(read_all<ChildShape>(children, size, count, "children"));
  });
}

skerry_status skerry_shape_scaled(const skerry_shape* original, skerry_vec3 factors,
                                  skerry_shape** shape) {
  return make(shape, [&] { return need(original, "original").shape.scaled(from_c(factors)); });
}

skerry_status skerry_shape_with_materials(const skerry_shape* original,
                                          const skerry_material* materials, size_t material_count,
                                          const uint16_t* indices, size_t index_count,
                                          skerry_shape** shape) {
  return make(shape, [&] {
    const Shape& surface = need(original, "original").shape;
    const std::vector<Material> all = read_plain<Material>(materials, material_count, "materials");
    return surface.with_materials(all, plain_span(indices, index_count, "indices"));
  });
}

skerry_status skerry_shape_with_heights(const skerry_shape* original, skerry_grid_region region,
                                        const float* heights, skerry_shape** shape) {
  return make(shape, [&] {
    return need(original, "original")
        .shape.with_heights(region_of(region), items_in(region, heights, "heights"));
  });
}

skerry_status skerry_shape_with_holes(const skerry_shape* original, skerry_grid_region region,
                                      const uint8_t* holes, skerry_shape** shape) {
  return make(shape, [&] {
    return need(original, "original")
        .shape.with_holes(region_of(region), items_in(region, holes, "holes"));
  });
}

skerry_status skerry_shape_read_heights(const skerry_shape* shape, skerry_grid_region region,
                                        float* heights) {
  return call([&] {
    take(need(shape, "shape")
             .shape.read_heights(region_of(region), items_in(region, heights, "heights")));
  });
}

void skerry_shape_destroy(skerry_shape* shape) { delete shape; }

skerry_status skerry_shape_describe(const skerry_shape* shape, skerry_shape_info* info,
                                    size_t size) {
  return call([&] {
    const Shape& whole = need(shape, "shape").shape;
    const ShapeGeometry geometry = whole.geometry();
    const skerry_shape_info described{
        .type = static_cast<std::int32_t>(geometry.type),
        .radius = geometry.radius,
        .half_height = geometry.half_height,
        .half_extents = to_c(geometry.half_extents),
        .bounds_min = to_c(whole.bounds().min),
        .bounds_max = to_c(whole.bounds().max),
        .mass_properties = to_c(whole.mass_properties()),
        .vertex_count = static_cast<std::uint32_t>(geometry.vertices.size()),
        .triangle_count = static_cast<std::uint32_t>(geometry.triangles.size()),
        .child_count = static_cast<std::uint32_t>(geometry.children.size()),
    };
    write_one(info, size, "info", described);
  });
}

skerry_status skerry_shape_vertices(const skerry_shape* shape, skerry_vec3* vertices,
                                    size_t capacity, size_t* count) {
  return call([&] {
    write_plain_list(need(shape, "shape").shape.geometry().vertices, vertices, capacity, count,
                     "vertices");
  });
}

skerry_status skerry_shape_triangles(const skerry_shape* shape, skerry_triangle* triangles,
                                     size_t capacity, size_t* count) {
  return call([&] {
    write_plain_list(need(shape, "shape").shape.geometry().triangles, triangles, capacity, count,
                     "triangles");
  });
}

skerry_status skerry_shape_children(const skerry_shape* shape, skerry_shape** children,
                                    skerry_pose* poses, size_t capacity, size_t* count) {
  return call([&] {
    const std::vector<ChildShape> all = need(shape, "shape").shape.geometry().children;
    check_array(static_cast<const void*>(children), sizeof(void*), capacity, "children");
    check_array(poses, sizeof *poses, capacity, "poses");
    if (!report_length(all.size(), static_cast<const void*>(children), capacity, count)) return;
    // All are made before any is handed over, so that a failure leaves the caller owning none.
    std::vector<std::unique_ptr<skerry_shape>> made;
    made.reserve(all.size());
    for (const ChildShape& child : all) made.emplace_back(new skerry_shape{child.shape});
    for (std::size_t i = 0; i < all.size(); ++i) {
      children[i] = made[i].release();
      poses[i] = {to_c(all[i].position), to_c(all[i].rotation)};
    }
  });
}

skerry_status skerry_shape_child_properties(const skerry_shape* shape, skerry_child_shape* children,
                                            size_t size, size_t capacity, size_t* count) {
  return call([&] {
    write_list(need(shape, "shape").shape.geometry().children, children, size, capacity, count,
               "children");
  });
}

skerry_status skerry_shape_materials(const skerry_shape* shape, skerry_material* materials,
                                     size_t capacity, size_t* count) {
  return call([&] {
    write_plain_list(need(shape, "shape").shape.geometry().materials, materials, capacity, count,
                     "materials");
  });
}

skerry_status skerry_shape_material_indices(const skerry_shape* shape, uint16_t* indices,
                                            size_t capacity, size_t* count) {
  return call([&] {
    write_plain_list(need(shape, "shape").shape.geometry().material_indices, indices, capacity,
                     count, "indices");
  });
}
