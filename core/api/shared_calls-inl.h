// The calls that World and Solver have in common, written once. Each of their sources includes this
// inside `namespace skerry`, having first named:
//
//   Engine      World or Solver
//   Access      what reaches its state
//   Definition  its definition of a body
//   kNoun       "world" or "solver"
//   client      the namespace of what differs between them: step, absorb_edits, spec_from,
//               attach_body, destroy_body, redefine_body, teleport_body, describe_body, pose_of,
//               state_of, refilter_pair, is_enabled, check_redefinition, follow_settings and
//               shift_origin
//
// A call that computes holds a FloatMode, since the caller may flush denormals.

namespace {

using dynamics::BodySpec;
using dynamics::Dynamics;
using dynamics::Twist;

auto& state_in(auto& engine) { return Access::simulation(engine).state; }
auto& dynamics_in(auto& engine) { return state_in(engine).dynamics; }

// Calls note(the log of edits), if the engine is one that can be recorded.
void log_edit(auto& engine, const auto& note) {
  auto& simulation = Access::simulation(engine);
  if constexpr (requires { simulation.edits; }) note(simulation.edits);
}
void log_edit_of(Engine& engine, BodyId body) {
  log_edit(engine, [&](auto& log) { log.note_body(body.index); });
}
void log_edit_of(Engine& engine, JointId joint) {
  log_edit(engine, [&](auto& log) { log.note_joint(joint.index); });
}
void log_edit_of_all(Engine& engine) {
  log_edit(engine, [](auto& log) { log.turn_off(); });
}

Twist velocity_in(const Definition& def) { return {def.linear_velocity, def.angular_velocity}; }

Result<BodySpec> check_new_body(const Dynamics& dynamics, const Definition& def) {
  Result<BodySpec> spec = client::spec_from(def, dynamics.settings());
  SKERRY_TRY(spec);
  SKERRY_TRY(dynamics::check_velocity(def.type, velocity_in(def)));
  if (def.asleep && !dynamics::is_zero(velocity_in(def))) {
    return invalid("asleep", "needs a velocity of zero");
  }
  return spec;
}

BodyId create_body(Engine& engine, const Definition& def, const BodySpec& spec) {
  Dynamics& dynamics = dynamics_in(engine);
  const Pose pose{def.position, unit_rotation(def.rotation)};
  const std::uint32_t body = dynamics.add_body(spec, pose, velocity_in(def), def.asleep);
  dynamics.set_user_data(body, def.user_data);
  client::attach_body(state_in(engine), body, def, pose);
  log_edit_of(engine, dynamics.id_of(body));
  return dynamics.id_of(body);
}

template <class Change>
Result<void> change_def(Engine& engine, BodyId body, const Change& change) {
  Result<Definition> def = engine.body_def(body);
  SKERRY_TRY(def);
  change(def.value());
  return engine.set_body_def(body, def.value());
}

}  // namespace

// ---- The whole ----

Settings Engine::settings() const { return dynamics_in(*this).settings(); }

Result<void> Engine::set_settings(const Settings& settings) {
  const FloatMode float_mode;
  const Settings old = this->settings();
  SKERRY_TRY(dynamics_in(*this).set_settings(settings));
  client::follow_settings(state_in(*this), old);
  if (settings.sleep_when != old.sleep_when) log_edit_of_all(*this);
  return {};
}

Result<void> Engine::set_gravity(Vec3 gravity) {
  Settings changed = settings();
  changed.gravity = gravity;
  return set_settings(changed);
}

Result<void> Engine::step(float time_step, Executor* executor) {
  const FloatMode float_mode;
  auto& simulation = Access::simulation(*this);
  SKERRY_TRY(check_time_step(time_step));
  SKERRY_TRY(*simulation.kernels);
  simulation.scratch.bind(executor);
  simulation.times =
      client::step(simulation.state, simulation.kernels->value(), time_step, simulation.scratch);
  return {};
}

Result<void> Engine::shift_origin(Vec3 origin) {
  const FloatMode float_mode;
  log_edit_of_all(*this);
  return client::shift_origin(state_in(*this), origin);
}

Statistics Engine::statistics() const { return dynamics_in(*this).statistics(); }

std::span<const PhaseTime> Engine::phase_times() const {
  return Access::simulation(*this).times.phases;
}

std::uint64_t Engine::state_hash() const {
  const FloatMode float_mode;
  return dynamics_in(*this).state_hash();
}

Snapshot Engine::snapshot() const {
  Snapshot taken;
  snapshot(taken);
  return taken;
}

void Engine::snapshot(Snapshot& into) const {
  const std::scoped_lock lock(Access::simulation(*this).snapshot_mutex);
  SnapshotAccess::fill(into, state_in(*this));
}

void internal::release_snapshot_lock(const Engine& engine) {
#ifdef __cpp_exceptions
  static_cast<void>(engine);  // Unwinding has released it.
#else
  Access::simulation(engine).snapshot_mutex.unlock();
#endif
}

Result<void> Engine::restore(const Snapshot& snapshot) {
  log_edit_of_all(*this);
  if (SnapshotAccess::copy_out(snapshot, state_in(*this))) return {};
  return invalid("snapshot", "holds no " + std::string(kNoun));
}

// ---- Bodies ----

Result<BodyId> Engine::add_body(const Definition& def) {
  const FloatMode float_mode;
  const Result<BodySpec> spec = check_new_body(dynamics_in(*this), def);
  SKERRY_TRY(spec);
  SKERRY_TRY(dynamics_in(*this).check_room_for_bodies(1));
  return create_body(*this, def, spec.value());
}

Result<void> Engine::add_bodies(std::span<const Definition> defs, std::span<BodyId> bodies) {
  const FloatMode float_mode;
  const Dynamics& dynamics = dynamics_in(*this);
  SKERRY_TRY(check_same_size("bodies", bodies.size(), "defs", defs.size()));
  SKERRY_TRY(dynamics.check_room_for_bodies(defs.size()));
  for (std::size_t i = 0; i < defs.size(); ++i) {
    SKERRY_TRY_ENTRY("defs", i, check_new_body(dynamics, defs[i]));
  }
  for (std::size_t i = 0; i < defs.size(); ++i) {
    bodies[i] =
        create_body(*this, defs[i], client::spec_from(defs[i], dynamics.settings()).value());
  }
  return {};
}

Result<void> Engine::remove_body(BodyId body) {
  const FloatMode float_mode;
  SKERRY_TRY(dynamics_in(*this).check_body(body));
  client::destroy_body(state_in(*this), body.index);
  log_edit_of(*this, body);
  return {};
}

std::vector<BodyId> Engine::bodies() const { return dynamics_in(*this).bodies(); }

Result<BodyState> Engine::body(BodyId body) const {
  const FloatMode float_mode;
  SKERRY_TRY(dynamics_in(*this).check_body(body));
  return client::state_of(state_in(*this), body.index);
}

Result<void> Engine::states(std::span<const BodyId> bodies, std::span<BodyState> states) const {
  const FloatMode float_mode;
  const auto& state = state_in(*this);
  SKERRY_TRY(check_same_size("states", states.size(), "bodies", bodies.size()));
  SKERRY_TRY(state.dynamics.check_bodies(bodies));
  for (std::size_t i = 0; i < bodies.size(); ++i)
    states[i] = client::state_of(state, bodies[i].index);
  return {};
}

Result<void> Engine::poses(std::span<const BodyId> bodies, std::span<Pose> poses) const {
  const FloatMode float_mode;
  const auto& state = state_in(*this);
  SKERRY_TRY(check_same_size("poses", poses.size(), "bodies", bodies.size()));
  SKERRY_TRY(state.dynamics.check_bodies(bodies));
  for (std::size_t i = 0; i < bodies.size(); ++i)
    poses[i] = client::pose_of(state, bodies[i].index);
  return {};
}

Result<void> Engine::contacts(BodyId body, std::vector<Contact>& contacts) const {
  const FloatMode float_mode;
  SKERRY_TRY(dynamics_in(*this).check_body(body));
  dynamics_in(*this).read_contacts(body.index, contacts);
  return {};
}

Result<Definition> Engine::body_def(BodyId body) const {
  const FloatMode float_mode;
  const Dynamics& dynamics = dynamics_in(*this);
  SKERRY_TRY(dynamics.check_body(body));
  const Pose pose = client::pose_of(state_in(*this), body.index);
  const Twist velocity = dynamics.velocity(body.index);
  Definition def{.position = pose.position,
                 .rotation = pose.rotation,
                 .linear_velocity = velocity.linear,
                 .angular_velocity = velocity.angular,
                 .asleep = dynamics.is_sleeper(body.index),
                 .user_data = dynamics.user_data(body.index)};
  schema::spec_fields(schema::kCopy, def, dynamics.spec(body.index));
  client::describe_body(state_in(*this), body.index, def);
  return def;
}

Result<void> Engine::set_body_def(BodyId body, const Definition& def) {
  const FloatMode float_mode;
  Dynamics& dynamics = dynamics_in(*this);
  const Result<Definition> present = body_def(body);
  SKERRY_TRY(present);
  const Definition& old = present.value();
  const Result<BodySpec> spec = client::spec_from(def, dynamics.settings());
  SKERRY_TRY(spec);
  SKERRY_TRY(client::check_redefinition(state_in(*this), body.index, def));
  // A velocity that is left as it was just stops when the body is made static.
  if (def.linear_velocity != old.linear_velocity || def.angular_velocity != old.angular_velocity) {
    SKERRY_TRY(dynamics::check_velocity(def.type, velocity_in(def)));
  }

  // The linear velocity is that of the centre of mass. If that moves within the body, every point
  // keeps its own velocity, unless another was asked for.
  Twist velocity = velocity_in(def);
  const Vec3 shift = spec.value().mass.center - dynamics.spec(body.index).mass.center;
  if (shift != Vec3{} && def.linear_velocity == old.linear_velocity) {
    velocity.linear += cross(old.angular_velocity, rotate(old.rotation, shift));
    SKERRY_TRY(check_coordinates("linear_velocity", velocity.linear));
  }

  client::redefine_body(state_in(*this), body.index, old, def, spec.value());
  dynamics.set_velocity(body.index, velocity);
  dynamics.set_user_data(body.index, def.user_data);
  log_edit_of(*this, body);
  if (def.asleep == old.asleep) return {};
  return def.asleep ? sleep(body) : wake(body);
}

Result<void> Engine::set_pose(BodyId body, const Pose& pose) {
  const FloatMode float_mode;
  SKERRY_TRY(dynamics_in(*this).check_body(body));
  SKERRY_TRY(check_pose(pose));
  client::teleport_body(state_in(*this), body.index, pose);
  log_edit_of(*this, body);
  return {};
}

Result<void> Engine::set_velocity(BodyId body, Vec3 linear, Vec3 angular) {
  const FloatMode float_mode;
  Dynamics& dynamics = dynamics_in(*this);
  SKERRY_TRY(dynamics.check_body(body));
  if (!client::is_enabled(state_in(*this), body.index)) {
    return change_def(*this, body, [&](Definition& def) {
      def.linear_velocity = linear;
      def.angular_velocity = angular;
    });
  }
  SKERRY_TRY(dynamics::check_velocity(dynamics.spec(body.index).type, {linear, angular}));
  dynamics.set_velocity(body.index, {linear, angular});
  return {};
}

Result<void> Engine::set_type(BodyId body, BodyType type) {
  return change_def(*this, body, [&](Definition& def) { def.type = type; });
}

Result<void> Engine::apply_force(BodyId body, Vec3 force, std::optional<Vec3> point) {
  const FloatMode float_mode;
  return dynamics_in(*this).apply_load(body, {.linear = force}, point);
}

Result<void> Engine::apply_torque(BodyId body, Vec3 torque) {
  const FloatMode float_mode;
  return dynamics_in(*this).apply_load(body, {.angular = torque}, {});
}

Result<void> Engine::apply_impulse(BodyId body, Vec3 impulse, std::optional<Vec3> point) {
  const FloatMode float_mode;
  return dynamics_in(*this).apply_impulse(body, {.linear = impulse}, point);
}

Result<void> Engine::apply_angular_impulse(BodyId body, Vec3 impulse) {
  const FloatMode float_mode;
  return dynamics_in(*this).apply_impulse(body, {.angular = impulse}, {});
}

Result<void> Engine::wake(BodyId body) {
  SKERRY_TRY(dynamics_in(*this).check_body(body));
  return wake({&body, 1});
}

Result<void> Engine::wake(std::span<const BodyId> bodies) {
  Dynamics& dynamics = dynamics_in(*this);
  SKERRY_TRY(dynamics.check_bodies(bodies));
  for (const BodyId body : bodies) dynamics.wake(body.index);
  return {};
}

Result<void> Engine::sleep(BodyId body) {
  SKERRY_TRY(dynamics_in(*this).check_body(body));
  return sleep({&body, 1});
}

Result<void> Engine::sleep(std::span<const BodyId> bodies) {
  const FloatMode float_mode;
  auto& simulation = Access::simulation(*this);
  Dynamics& dynamics = simulation.state.dynamics;
  SKERRY_TRY(dynamics.check_bodies(bodies));
  // A component is what the body touches now, not what it touched before the latest edits.
  simulation.scratch.bind(nullptr);
  client::absorb_edits(simulation.state, simulation.scratch);
  for (const BodyId body : bodies) {
    if (!dynamics.is_dynamic(body.index) || !dynamics.is_moving(body.index)) continue;
    dynamics.force_sleep(body.index);
    // No frame may have seen these awake, and their island may be a new one.
    log_edit(*this, [&](auto& log) {
      dynamics.visit_island_of(body.index, [&](std::uint32_t member) { log.note_body(member); });
    });
  }
  return {};
}

Result<AwakeReport> Engine::why_awake(BodyId body, std::vector<BodyId>& waits_for) const {
  const FloatMode float_mode;
  SKERRY_TRY(dynamics_in(*this).check_body(body));
  return dynamics_in(*this).why_awake(body.index, waits_for);
}

// ---- Joints ----

Result<JointId> Engine::add_joint(const JointDef& def) {
  const FloatMode float_mode;
  Result<JointId> joint = dynamics_in(*this).add_joint(def);
  SKERRY_TRY(joint);
  client::refilter_pair(state_in(*this), def.a.index, def.b.index);
  log_edit_of(*this, joint.value());
  return joint;
}

Result<void> Engine::remove_joint(JointId joint) {
  const FloatMode float_mode;
  Dynamics& dynamics = dynamics_in(*this);
  SKERRY_TRY(dynamics.check_joint(joint));
  const auto [a, b] = dynamics.ends_of_joint(joint.index);
  dynamics.remove_joint(joint.index);
  log_edit_of(*this, joint);
  client::refilter_pair(state_in(*this), a, b);
  return {};
}

std::vector<JointId> Engine::joints() const { return dynamics_in(*this).joints(); }

Result<JointState> Engine::joint(JointId joint) const {
  const FloatMode float_mode;
  SKERRY_TRY(dynamics_in(*this).check_joint(joint));
  return dynamics_in(*this).joint_state(joint.index);
}

Result<void> Engine::tune_joint(JointId joint, const JointTuning& tuning) {
  const FloatMode float_mode;
  Dynamics& dynamics = dynamics_in(*this);
  SKERRY_TRY(dynamics.tune_joint(joint, tuning));
  log_edit_of(*this, joint);
  const auto [a, b] = dynamics.ends_of_joint(joint.index);
  client::refilter_pair(state_in(*this), a, b);
  return {};
}

Result<JointDef> Engine::joint_def(JointId joint) const {
  const FloatMode float_mode;
  SKERRY_TRY(dynamics_in(*this).check_joint(joint));
  return dynamics_in(*this).joint_def(joint.index);
}

Result<void> Engine::joint_states(std::span<const JointId> joints,
                                  std::span<JointState> states) const {
  const FloatMode float_mode;
  const Dynamics& dynamics = dynamics_in(*this);
  SKERRY_TRY(check_same_size("states", states.size(), "joints", joints.size()));
  for (std::size_t i = 0; i < joints.size(); ++i) {
    if (!dynamics.check_joint(joints[i]))
      return dynamics.check_joint(joints[i], indexed("joints", i));
  }
  for (std::size_t i = 0; i < joints.size(); ++i) states[i] = dynamics.joint_state(joints[i].index);
  return {};
}

Result<void> Engine::set_joint_targets(std::span<const JointTarget> targets) {
  const FloatMode float_mode;
  return dynamics_in(*this).set_joint_targets(targets);
}
