#include "core/api/c/buffers.h"
#include "core/api/c/handles.h"

using namespace skerry;
using namespace skerry::internal::c_api;

namespace {

// A filter, with the list that it points to.
class OwnedFilter {
 public:
  OwnedFilter(const skerry_query_filter* filter, std::size_t size) : theirs_(to_c(QueryFilter{})) {
    if (filter != nullptr) theirs_ = Input(filter, size, 1, "filter").read(0, theirs_);
    ignore_ = read_plain<BodyId>(theirs_.ignore, theirs_.ignore_count, "filter.ignore");
  }

  [[nodiscard]] QueryFilter get() const {
    return {theirs_.mask, theirs_.sensors != 0, ignore_, theirs_.skip_initial_overlaps != 0,
            theirs_.every_part != 0};
  }

 private:
  skerry_query_filter theirs_;
  std::vector<BodyId> ignore_;
};

ShapeCast shape_cast(const skerry_shape* shape, const skerry_pose* pose, skerry_vec3 translation) {
  return {need(shape, "shape").shape, from_c(need(pose, "pose")), from_c(translation)};
}

}  // namespace

skerry_status skerry_world_cast_ray(const skerry_world* world, const skerry_ray* ray,
                                    const skerry_query_filter* filter, size_t filter_size,
                                    skerry_hit* hit, size_t hit_size) {
  return inspect(world, [&](const World& engine) {
    const OwnedFilter owned(filter, filter_size);
    write_one(hit, hit_size, "hit",
              to_c(take(engine.cast_ray(from_c(need(ray, "ray")), owned.get()))));
  });
}

skerry_status skerry_world_cast_ray_all(const skerry_world* world, const skerry_ray* ray,
                                        const skerry_query_filter* filter, size_t filter_size,
                                        skerry_hit* hits, size_t hit_size, size_t capacity,
                                        size_t* count) {
  return inspect(world, [&](const World& engine) {
    const OwnedFilter owned(filter, filter_size);
    std::vector<Hit> found;
    take(engine.cast_ray_all(from_c(need(ray, "ray")), found, owned.get()));
    write_list(found, hits, hit_size, capacity, count, "hits");
  });
}

skerry_status skerry_world_cast_rays(const skerry_world* world, const skerry_ray* rays,
                                     size_t count, const skerry_query_filter* filter,
                                     size_t filter_size, skerry_hit* hits, size_t hit_size,
                                     skerry_executor* executor) {
  return inspect(world, [&](const World& engine) {
    const OwnedFilter owned(filter, filter_size);
    const Output output(hits, hit_size, count, "hits");
    const std::vector<Ray> all = read_plain<Ray>(rays, count, "rays");
    std::vector<Hit> found(count);
    take(engine.cast_rays(all, found, owned.get(), executor));
    output.write_all(found);
  });
}

skerry_status skerry_world_cast_shape(const skerry_world* world, const skerry_shape* shape,
                                      const skerry_pose* pose, skerry_vec3 translation,
                                      const skerry_query_filter* filter, size_t filter_size,
                                      skerry_hit* hit, size_t hit_size) {
  return inspect(world, [&](const World& engine) {
    const OwnedFilter owned(filter, filter_size);
    const ShapeCast cast = shape_cast(shape, pose, translation);
    write_one(hit, hit_size, "hit", to_c(take(engine.cast_shape(cast, owned.get()))));
  });
}

skerry_status skerry_world_cast_shape_all(const skerry_world* world, const skerry_shape* shape,
                                          const skerry_pose* pose, skerry_vec3 translation,
                                          const skerry_query_filter* filter, size_t filter_size,
                                          skerry_hit* hits, size_t hit_size, size_t capacity,
                                          size_t* count) {
  return inspect(world, [&](const World& engine) {
    const OwnedFilter owned(filter, filter_size);
    std::vector<Hit> found;
    take(engine.cast_shape_all(shape_cast(shape, pose, translation), found, owned.get()));
    write_list(found, hits, hit_size, capacity, count, "hits");
  });
}

skerry_status skerry_world_overlap(const skerry_world* world, const skerry_shape* shape,
                                   const skerry_pose* pose, const skerry_query_filter* filter,
                                   size_t filter_size, skerry_body_id* bodies, size_t capacity,
                                   size_t* count) {
  return inspect(world, [&](const World& engine) {
    const OwnedFilter owned(filter, filter_size);
    const Shape& probe = need(shape, "shape").shape;
    std::vector<BodyId> found;
    take(engine.overlap(probe, from_c(need(pose, "pose")), found, owned.get()));
    write_plain_list(found, bodies, capacity, count, "bodies");
  });
}

skerry_status skerry_world_collide(const skerry_world* world, const skerry_shape* shape,
                                   const skerry_pose* pose, float margin,
                                   const skerry_query_filter* filter, size_t filter_size,
                                   skerry_shape_contact* contacts, size_t contact_size,
                                   size_t capacity, size_t* count) {
  return inspect(world, [&](const World& engine) {
    const OwnedFilter owned(filter, filter_size);
    const Shape& probe = need(shape, "shape").shape;
    std::vector<ShapeContact> found;
    take(engine.collide(probe, from_c(need(pose, "pose")), margin, found, owned.get()));
    write_list(found, contacts, contact_size, capacity, count, "contacts");
  });
}

skerry_status skerry_world_closest_point(const skerry_world* world, skerry_vec3 point,
                                         float max_distance, const skerry_query_filter* filter,
                                         size_t filter_size, skerry_closest_point* closest,
                                         size_t closest_size) {
  return inspect(world, [&](const World& engine) {
    const OwnedFilter owned(filter, filter_size);
    write_one(closest, closest_size, "closest",
              to_c(take(engine.closest_point(from_c(point), max_distance, owned.get()))));
  });
}

skerry_status skerry_world_apply_blast(skerry_world* world, const skerry_blast* blast,
                                       size_t blast_size, const skerry_query_filter* filter,
                                       size_t filter_size) {
  return edit(world, [&](World& engine) {
    const OwnedFilter owned(filter, filter_size);
    take(engine.apply_blast(read_one(blast, blast_size, "blast", Blast{}), owned.get()));
  });
}

skerry_status skerry_world_draw(const skerry_world* world, const skerry_draw_options* options,
                                size_t size, skerry_drawn_line* lines, size_t line_capacity,
                                size_t* line_count, skerry_drawn_triangle* triangles,
                                size_t triangle_capacity, size_t* triangle_count) {
  return inspect(world, [&](const World& engine) {
    check_array(lines, sizeof *lines, line_capacity, "lines");
    check_array(triangles, sizeof *triangles, triangle_capacity, "triangles");
    size_t& lines_found = need(line_count, "line_count");
    size_t& triangles_found = need(triangle_count, "triangle_count");
    Drawing drawing;
    take(engine.draw(read_one(options, size, "options", DrawOptions{}), drawing));
    lines_found = drawing.lines.size();
    triangles_found = drawing.triangles.size();
    const bool writes_lines = report_length(lines_found, lines, line_capacity, line_count);
    if (report_length(triangles_found, triangles, triangle_capacity, triangle_count))
      write_plain(drawing.triangles, triangles);
    if (writes_lines) write_plain(drawing.lines, lines);
  });
}
