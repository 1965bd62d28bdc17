#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "core/api/c/buffers.h"
#include "core/api/c/handles.h"

using namespace skerry;
using namespace skerry::internal::c_api;

skerry_status skerry_batch_create(const skerry_world* original, size_t count,
                                  skerry_batch** batch) {
  return call([&] {
    skerry_batch*& made = need(batch, "batch");
    made = new skerry_batch{take(Batch::copies_of(engine_of(original, "original"), count))};
  });
}

void skerry_batch_destroy(skerry_batch* batch) {
  if (batch != nullptr && !batch->broken) delete batch;
}

skerry_status skerry_batch_size(const skerry_batch* batch, size_t* size) {
  return inspect(batch, [&](const Batch& engine) { need(size, "size") = engine.size(); });
}

skerry_status skerry_batch_step(skerry_batch* batch, float time_step, skerry_executor* executor) {
  return edit(batch, [&](Batch& engine) { take(engine.step(time_step, executor)); });
}

skerry_status skerry_batch_events(skerry_batch* batch, size_t world, int32_t kind, void* items,
                                  size_t size, size_t capacity, size_t* count) {
  return edit(batch, [&](Batch& engine) {
    write_events(take(engine.events(world)), kind, items, size, capacity, count);
  });
}

skerry_status skerry_batch_reset(skerry_batch* batch, size_t world) {
  return edit(batch, [&](Batch& engine) { take(engine.reset(world)); });
}

skerry_status skerry_batch_snapshot(const skerry_batch* batch, size_t world,
                                    skerry_snapshot* snapshot) {
  return inspect(batch, [&](const Batch& engine) {
    Snapshot& into = need(snapshot, "snapshot").snapshot;
    Snapshot taken;
    try {
      take(engine.snapshot(world, taken));
    } catch (const std::bad_alloc&) {
      // Half a copy is not safe to destroy, so it is abandoned.
      std::construct_at(&taken);
      throw;
    }
    into = std::move(taken);
  });
}

skerry_status skerry_batch_restore(skerry_batch* batch, size_t world,
                                   const skerry_snapshot* snapshot) {
  return edit(batch, [&](Batch& engine) {
    take(engine.restore(world, need(snapshot, "snapshot").snapshot));
  });
}

skerry_status skerry_batch_state_hash(const skerry_batch* batch, size_t world, uint64_t* hash) {
  return inspect(batch, [&](const Batch& engine) {
    uint64_t& found = need(hash, "hash");
    found = take(engine.state_hash(world));
  });
}

skerry_status skerry_batch_settings(const skerry_batch* batch, size_t world,
                                    skerry_settings* settings, size_t size) {
  return inspect(batch, [&](const Batch& engine) {
    write_one(settings, size, "settings", to_c(take(engine.settings(world))));
  });
}

skerry_status skerry_batch_set_gravity(skerry_batch* batch, size_t world, skerry_vec3 gravity) {
  return edit(batch, [&](Batch& engine) { take(engine.set_gravity(world, from_c(gravity))); });
}

skerry_status skerry_batch_body(const skerry_batch* batch, size_t world, skerry_body_id body,
                                skerry_body_state* state, size_t size) {
  return inspect(batch, [&](const Batch& engine) {
    write_one(state, size, "state", to_c(take(engine.body(world, from_c(body)))));
  });
}

skerry_status skerry_batch_contacts(const skerry_batch* batch, size_t world, skerry_body_id body,
                                    skerry_contact* contacts, size_t size, size_t capacity,
                                    size_t* count) {
  return inspect(batch, [&](const Batch& engine) {
    std::vector<Contact> found;
    take(engine.contacts(world, from_c(body), found));
    write_list(found, contacts, size, capacity, count, "contacts");
  });
}

skerry_status skerry_batch_get_body_def(const skerry_batch* batch, size_t world,
                                        skerry_body_id body, skerry_body_def* def, size_t size) {
  return inspect(batch, [&](const Batch& engine) {
    write_one(def, size, "def", to_c(take(engine.body_def(world, from_c(body)))));
  });
}

skerry_status skerry_batch_set_body_def(skerry_batch* batch, size_t world, skerry_body_id body,
                                        const skerry_body_def* def, size_t size) {
  return edit(batch, [&](Batch& engine) {
    const BodyDef present = take(engine.body_def(world, from_c(body)));
    BodyDef changed = read_one(def, size, "def", present);
    if (!changed.shape) changed.shape = present.shape;
    take(engine.set_body_def(world, from_c(body), changed));
  });
}

skerry_status skerry_batch_set_pose(skerry_batch* batch, size_t world, skerry_body_id body,
                                    const skerry_pose* pose) {
  return edit(batch, [&](Batch& engine) {
    take(engine.set_pose(world, from_c(body), from_c(need(pose, "pose"))));
  });
}

skerry_status skerry_batch_set_velocity(skerry_batch* batch, size_t world, skerry_body_id body,
                                        skerry_vec3 linear, skerry_vec3 angular) {
  return edit(batch, [&](Batch& engine) {
    take(engine.set_velocity(world, from_c(body), from_c(linear), from_c(angular)));
  });
}

skerry_status skerry_batch_apply_force(skerry_batch* batch, size_t world, skerry_body_id body,
                                       skerry_vec3 force, const skerry_vec3* point) {
  return edit(batch, [&](Batch& engine) {
    take(engine.apply_force(world, from_c(body), from_c(force), optional_point(point)));
  });
}

skerry_status skerry_batch_apply_impulse(skerry_batch* batch, size_t world, skerry_body_id body,
                                         skerry_vec3 impulse, const skerry_vec3* point) {
  return edit(batch, [&](Batch& engine) {
    take(engine.apply_impulse(world, from_c(body), from_c(impulse), optional_point(point)));
  });
}

skerry_status skerry_batch_apply_torque(skerry_batch* batch, size_t world, skerry_body_id body,
                                        skerry_vec3 torque) {
  return edit(batch, [&](Batch& engine) {
    take(engine.apply_torque(world, from_c(body), from_c(torque)));
  });
}

skerry_status skerry_batch_apply_angular_impulse(skerry_batch* batch, size_t world,
                                                 skerry_body_id body, skerry_vec3 impulse) {
  return edit(batch, [&](Batch& engine) {
    take(engine.apply_angular_impulse(world, from_c(body), from_c(impulse)));
  });
}

skerry_status skerry_batch_joint(const skerry_batch* batch, size_t world, skerry_joint_id joint,
                                 skerry_joint_state* state, size_t size) {
  return inspect(batch, [&](const Batch& engine) {
    write_one(state, size, "state", to_c(take(engine.joint(world, from_c(joint)))));
  });
}

skerry_status skerry_batch_joint_tuning(const skerry_batch* batch, size_t world,
                                        skerry_joint_id joint, skerry_joint_tuning* tuning,
                                        size_t size) {
  return inspect(batch, [&](const Batch& engine) {
    write_one(tuning, size, "tuning", to_c(take(engine.joint(world, from_c(joint))).tuning));
  });
}

skerry_status skerry_batch_tune_joint(skerry_batch* batch, size_t world, skerry_joint_id joint,
                                      const skerry_joint_tuning* tuning, size_t size) {
  return edit(batch, [&](Batch& engine) {
    const JointTuning present = take(engine.joint(world, from_c(joint))).tuning;
    take(engine.tune_joint(world, from_c(joint), read_one(tuning, size, "tuning", present)));
  });
}

skerry_status skerry_batch_set_joint_targets(skerry_batch* batch, size_t world,
                                             const skerry_joint_target* targets, size_t size,
                                             size_t count) {
  return edit(batch, [&](Batch& engine) {
    take(engine.set_joint_targets(world, read_all<JointTarget>(targets, size, count, "targets")));
  });
}
