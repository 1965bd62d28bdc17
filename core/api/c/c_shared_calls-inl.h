// The calls that worlds and solvers share. world.cc and solver.cc each include this once, having
// named their `Handle`, `Engine` and two kinds of `Definition` of a body, and made
// SKERRY_CALL(step) stand for their skerry_..._step.

skerry_status SKERRY_CALL(create)(Handle** handle) {
  return call([&] {
    Handle*& made = need(handle, Handle::kName);
    made = new Handle;
  });
}

void SKERRY_CALL(destroy)(Handle* handle) {
  // A broken engine's destructor could follow a pointer that was half updated.
  if (handle != nullptr && !handle->broken) delete handle;
}

skerry_status SKERRY_CALL(settings)(const Handle* handle, skerry_settings* settings, size_t size) {
  return inspect(handle, [&](const Engine& engine) {
    write_one(settings, size, "settings", to_c(engine.settings()));
  });
}

skerry_status SKERRY_CALL(set_settings)(Handle* handle, const skerry_settings* settings,
                                        size_t size) {
  return edit(handle, [&](Engine& engine) {
    take(engine.set_settings(read_one(settings, size, "settings", engine.settings())));
  });
}

skerry_status SKERRY_CALL(set_gravity)(Handle* handle, skerry_vec3 gravity) {
  return edit(handle, [&](Engine& engine) { take(engine.set_gravity(from_c(gravity))); });
}

skerry_status SKERRY_CALL(shift_origin)(Handle* handle, skerry_vec3 origin) {
  return edit(handle, [&](Engine& engine) { take(engine.shift_origin(from_c(origin))); });
}

skerry_status SKERRY_CALL(step)(Handle* handle, float time_step, skerry_executor* executor) {
  return edit(handle, [&](Engine& engine) { take(engine.step(time_step, executor)); });
}

skerry_status SKERRY_CALL(events)(const Handle* handle, int32_t kind, void* items, size_t size,
                                  size_t capacity, size_t* count) {
  return inspect(handle, [&](const Engine& engine) {
    write_events(engine.events(), kind, items, size, capacity, count);
  });
}

skerry_status SKERRY_CALL(statistics)(const Handle* handle, skerry_statistics* statistics,
                                      size_t size) {
  return inspect(handle, [&](const Engine& engine) {
    write_one(statistics, size, "statistics", to_c(engine.statistics()));
  });
}

skerry_status SKERRY_CALL(phase_times)(const Handle* handle, skerry_phase_time* phases, size_t size,
                                       size_t capacity, size_t* count) {
  return inspect(handle, [&](const Engine& engine) {
    write_list(engine.phase_times(), phases, size, capacity, count, "phases");
  });
}

skerry_status SKERRY_CALL(snapshot)(const Handle* handle, skerry_snapshot* snapshot) {
  return inspect(handle, [&](const Engine& engine) {
    Snapshot& into = need(snapshot, "snapshot").snapshot;
    try {
      engine.snapshot(into);
    } catch (const std::bad_alloc&) {
      internal::release_snapshot_lock(engine);
      // Half a copy is not safe to use or to destroy, so it is abandoned.
      std::construct_at(snapshot);
      throw;
    }
  });
}

skerry_status SKERRY_CALL(restore)(Handle* handle, const skerry_snapshot* snapshot) {
  return edit(handle,
              [&](Engine& engine) { take(engine.restore(need(snapshot, "snapshot").snapshot)); });
}

skerry_status SKERRY_CALL(state_hash)(const Handle* handle, uint64_t* hash) {
  return inspect(handle, [&](const Engine& engine) { need(hash, "hash") = engine.state_hash(); });
}

skerry_status SKERRY_CALL(add_joint)(Handle* handle, const skerry_joint_def* def, size_t def_size,
                                     const skerry_joint_tuning* tuning, size_t tuning_size,
                                     skerry_joint_id* joint) {
  return edit(handle, [&](Engine& engine) {
    skerry_joint_id& added = need(joint, "joint");
    JointDef whole = read_one(def, def_size, "def", JointDef{});
    whole.tuning = read_or(tuning, tuning_size, "tuning", JointTuning{});
    added = to_c(take(engine.add_joint(whole)));
  });
}

skerry_status SKERRY_CALL(remove_joint)(Handle* handle, skerry_joint_id joint) {
  return edit(handle, [&](Engine& engine) { take(engine.remove_joint(from_c(joint))); });
}

skerry_status SKERRY_CALL(joints)(const Handle* handle, skerry_joint_id* joints, size_t capacity,
                                  size_t* count) {
  return inspect(handle, [&](const Engine& engine) {
    write_plain_list(engine.joints(), joints, capacity, count, "joints");
  });
}

skerry_status SKERRY_CALL(joint)(const Handle* handle, skerry_joint_id joint,
                                 skerry_joint_state* state, size_t size) {
  return inspect(handle, [&](const Engine& engine) {
    write_one(state, size, "state", to_c(take(engine.joint(from_c(joint)))));
  });
}

skerry_status SKERRY_CALL(joint_tuning)(const Handle* handle, skerry_joint_id joint,
                                        skerry_joint_tuning* tuning, size_t size) {
  return inspect(handle, [&](const Engine& engine) {
    write_one(tuning, size, "tuning", to_c(take(engine.joint(from_c(joint))).tuning));
  });
}

skerry_status SKERRY_CALL(tune_joint)(Handle* handle, skerry_joint_id joint,
                                      const skerry_joint_tuning* tuning, size_t size) {
  return edit(handle, [&](Engine& engine) {
    const JointTuning present = take(engine.joint(from_c(joint))).tuning;
    take(engine.tune_joint(from_c(joint), read_one(tuning, size, "tuning", present)));
  });
}

skerry_status SKERRY_CALL(get_joint_def)(const Handle* handle, skerry_joint_id joint,
                                         skerry_joint_def* def, size_t size) {
  return inspect(handle, [&](const Engine& engine) {
    write_one(def, size, "def", to_c(take(engine.joint_def(from_c(joint)))));
  });
}

skerry_status SKERRY_CALL(joint_states)(const Handle* handle, const skerry_joint_id* joints,
                                        size_t count, skerry_joint_state* states, size_t size) {
  return inspect(handle, [&](const Engine& engine) {
    const Output output(states, size, count, "states");
    const std::vector<JointId> ids = read_plain<JointId>(joints, count, "joints");
    std::vector<JointState> found(count);
    take(engine.joint_states(ids, found));
    output.write_all(found);
  });
}

skerry_status SKERRY_CALL(set_joint_targets)(Handle* handle, const skerry_joint_target* targets,
                                             size_t size, size_t count) {
  return edit(handle, [&](Engine& engine) {
    take(engine.set_joint_targets(read_all<JointTarget>(targets, size, count, "targets")));
  });
}

skerry_status SKERRY_CALL(add_body)(Handle* handle, const CDefinition* def, size_t size,
                                    skerry_body_id* body) {
  return edit(handle, [&](Engine& engine) {
    skerry_body_id& added = need(body, "body");
    added = to_c(take(engine.add_body(read_one(def, size, "def", Definition{}))));
  });
}

skerry_status SKERRY_CALL(get_body_def)(const Handle* handle, skerry_body_id body, CDefinition* def,
                                        size_t size) {
  return inspect(handle, [&](const Engine& engine) {
    write_one(def, size, "def", to_c(take(engine.body_def(from_c(body)))));
  });
}

namespace {

template <class Add>
void add_all(const CDefinition* defs, size_t size, size_t count, skerry_body_id* bodies,
             const Add& add) {
  check_array(bodies, sizeof *bodies, count, "bodies");
  const std::vector<Definition> all = read_all<Definition>(defs, size, count, "defs");
  std::vector<BodyId> added(count);
  take(add(std::span(all), std::span(added)));
  write_plain(added, bodies);
}

}  // namespace

skerry_status SKERRY_CALL(add_bodies)(Handle* handle, const CDefinition* defs, size_t size,
                                      size_t count, skerry_body_id* bodies) {
  return edit(handle, [&](Engine& engine) {
    add_all(defs, size, count, bodies,
            [&](auto all, auto added) { return engine.add_bodies(all, added); });
  });
}

skerry_status SKERRY_CALL(states)(const Handle* handle, const skerry_body_id* bodies, size_t count,
                                  skerry_body_state* states, size_t size) {
  return inspect(handle, [&](const Engine& engine) {
    const Output output(states, size, count, "states");
    const std::vector<BodyId> ids = read_plain<BodyId>(bodies, count, "bodies");
    std::vector<BodyState> found(count);
    take(engine.states(ids, found));
    output.write_all(found);
  });
}

skerry_status SKERRY_CALL(set_type)(Handle* handle, skerry_body_id body, int32_t type) {
  return edit(handle,
              [&](Engine& engine) { take(engine.set_type(from_c(body), body_type(type))); });
}

skerry_status SKERRY_CALL(remove_body)(Handle* handle, skerry_body_id body) {
  return edit(handle, [&](Engine& engine) { take(engine.remove_body(from_c(body))); });
}

skerry_status SKERRY_CALL(bodies)(const Handle* handle, skerry_body_id* bodies, size_t capacity,
                                  size_t* count) {
  return inspect(handle, [&](const Engine& engine) {
    write_plain_list(engine.bodies(), bodies, capacity, count, "bodies");
  });
}

skerry_status SKERRY_CALL(body)(const Handle* handle, skerry_body_id body, skerry_body_state* state,
                                size_t size) {
  return inspect(handle, [&](const Engine& engine) {
    write_one(state, size, "state", to_c(take(engine.body(from_c(body)))));
  });
}

skerry_status SKERRY_CALL(poses)(const Handle* handle, const skerry_body_id* bodies, size_t count,
                                 skerry_pose* poses) {
  return inspect(handle, [&](const Engine& engine) {
    check_array(poses, sizeof *poses, count, "poses");
    const std::vector<BodyId> ids = read_plain<BodyId>(bodies, count, "bodies");
    std::vector<Pose> found(count);
    take(engine.poses(ids, found));
    write_plain(found, poses);
  });
}

skerry_status SKERRY_CALL(contacts)(const Handle* handle, skerry_body_id body,
                                    skerry_contact* contacts, size_t size, size_t capacity,
                                    size_t* count) {
  return inspect(handle, [&](const Engine& engine) {
    std::vector<Contact> found;
    take(engine.contacts(from_c(body), found));
    write_list(found, contacts, size, capacity, count, "contacts");
  });
}

skerry_status SKERRY_CALL(set_pose)(Handle* handle, skerry_body_id body, const skerry_pose* pose) {
  return edit(handle, [&](Engine& engine) {
    take(engine.set_pose(from_c(body), from_c(need(pose, "pose"))));
  });
}

skerry_status SKERRY_CALL(set_velocity)(Handle* handle, skerry_body_id body, skerry_vec3 linear,
                                        skerry_vec3 angular) {
  return edit(handle, [&](Engine& engine) {
    take(engine.set_velocity(from_c(body), from_c(linear), from_c(angular)));
  });
}

skerry_status SKERRY_CALL(apply_force)(Handle* handle, skerry_body_id body, skerry_vec3 force,
                                       const skerry_vec3* point) {
  return edit(handle, [&](Engine& engine) {
    take(engine.apply_force(from_c(body), from_c(force), optional_point(point)));
  });
}

skerry_status SKERRY_CALL(apply_impulse)(Handle* handle, skerry_body_id body, skerry_vec3 impulse,
                                         const skerry_vec3* point) {
  return edit(handle, [&](Engine& engine) {
    take(engine.apply_impulse(from_c(body), from_c(impulse), optional_point(point)));
  });
}

skerry_status SKERRY_CALL(apply_torque)(Handle* handle, skerry_body_id body, skerry_vec3 torque) {
  return edit(handle,
              [&](Engine& engine) { take(engine.apply_torque(from_c(body), from_c(torque))); });
}

skerry_status SKERRY_CALL(apply_angular_impulse)(Handle* handle, skerry_body_id body,
                                                 skerry_vec3 impulse) {
  return edit(handle, [&](Engine& engine) {
    take(engine.apply_angular_impulse(from_c(body), from_c(impulse)));
  });
}

skerry_status SKERRY_CALL(wake)(Handle* handle, const skerry_body_id* bodies, size_t count) {
  return edit(handle, [&](Engine& engine) {
    take(engine.wake(read_plain<BodyId>(bodies, count, "bodies")));
  });
}

skerry_status SKERRY_CALL(sleep)(Handle* handle, const skerry_body_id* bodies, size_t count) {
  return edit(handle, [&](Engine& engine) {
    take(engine.sleep(read_plain<BodyId>(bodies, count, "bodies")));
  });
}

skerry_status SKERRY_CALL(why_awake)(const Handle* handle, skerry_body_id body,
                                     skerry_awake_report* report, size_t size,
                                     skerry_body_id* waits_for, size_t capacity, size_t* count) {
  return inspect(handle, [&](const Engine& engine) {
    const Output output(report, size, 1, "report");
    std::vector<BodyId> others;
    const AwakeReport found = take(engine.why_awake(from_c(body), others));
    write_plain_list(others, waits_for, capacity, count, "waits_for");
    output.write(0, to_c(found));
  });
}
