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

  [[nodiscard]] QueryFilter get() const { return {theirs_.mask, theirs_.sensors != 0, ignore_}; }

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
