#include "core/api/c/buffers.h"
#include "core/api/c/handles.h"
#include "core/api/snapshot_lock.h"

using namespace skerry;
using namespace skerry::internal::c_api;

using Handle = skerry_world;
using Engine = World;
using Definition = BodyDef;
using CDefinition = skerry_body_def;
#define SKERRY_CALL(name) skerry_world_##name
#include "core/api/c/c_shared_calls-inl.h"

skerry_status skerry_world_set_body_def(skerry_world* world, skerry_body_id body,
                                        const skerry_body_def* def, size_t size) {
  return edit(world, [&](World& engine) {
    const BodyDef present = take(engine.body_def(from_c(body)));
    BodyDef changed = read_one(def, size, "def", present);
    if (!changed.shape) changed.shape = present.shape;
    take(engine.set_body_def(from_c(body), changed));
  });
}

skerry_status skerry_world_load_chunk(skerry_world* world, const skerry_body_def* defs, size_t size,
                                      size_t count, skerry_body_id* bodies) {
  return edit(world, [&](World& engine) {
    add_all(defs, size, count, bodies,
            [&](auto all, auto added) { return engine.load_chunk(all, added); });
  });
}

skerry_status skerry_world_unload_chunk(skerry_world* world, const skerry_body_id* bodies,
                                        size_t count) {
  return edit(world, [&](World& engine) {
    take(engine.unload_chunk(read_plain<BodyId>(bodies, count, "bodies")));
  });
}

skerry_status skerry_world_body_shape(const skerry_world* world, skerry_body_id body,
                                      skerry_shape** shape) {
  return inspect(world, [&](const World& engine) {
    skerry_shape*& made = need(shape, "shape");
    made = new skerry_shape{take(engine.body_def(from_c(body))).shape};
  });
}

skerry_status skerry_world_set_shape(skerry_world* world, skerry_body_id body,
                                     const skerry_shape* shape) {
  return edit(world, [&](World& engine) {
    take(engine.set_shape(from_c(body), need(shape, "shape").shape));
  });
}

skerry_status skerry_step_worlds(skerry_world* const* worlds, size_t count, float time_step,
                                 skerry_executor* executor) {
  std::vector<World*> engines;
  bool started = false;
  const skerry_status status = call([&] {
    for (skerry_world* world : plain_span(worlds, count, "worlds")) {
      engines.push_back(&engine_of(world, "worlds[" + std::to_string(engines.size()) + "]"));
    }
    started = true;
    take(step_worlds(engines, time_step, executor));
  });
  if (status == SKERRY_OUT_OF_RESOURCES && started) {
    for (skerry_world* world : std::span(worlds, count)) world->broken = true;
  }
  return status;
}
