// The calls behind skerry.World.

#include <functional>
#include <new>
#include <tuple>
#include <vector>

#include "python/bindings.h"
#include "python/world_methods.h"

namespace skerry::python {
namespace {

using Self = Guarded<World>;
using Class = WorldClass;

// Defines a method that changes the given fields of what get(world, handle) returns.
template <class Handle, class Get, class Set>
void define_edit(Class& type, const char* name, const char* noun, Get get, Set set) {
  type.def(name, [=](Self& self, nb::handle given, nb::handle fields) {
    const auto handle = read<Handle>(given, noun);
    const auto present =
        take(self.use([&](World& world) { return std::invoke(get, world, handle); }));
    const auto changed = read(fields, "", present);
    take(self.use([&](World& world) { return std::invoke(set, world, handle, changed); }));
  });
}

void bind_whole(Class& type) {
  type.def("__init__", [](Self* self, nb::handle threads) { new (self) Self(World(), threads); });
  define<>(type, "settings", {}, [](World& world) { return Result<Settings>(world.settings()); });
  define<Settings>(type, "set_settings", {""}, &World::set_settings);
  define<Vec3>(type, "shift_origin", {"origin"}, &World::shift_origin);
  define<>(type, "statistics", {},
           [](World& world) { return Result<Statistics>(world.statistics()); });
  define<>(type, "state_hash", {},
           [](World& world) { return Result<std::uint64_t>(world.state_hash()); });
  type.def("step", [](Self& self, nb::handle time_step) {
    const auto seconds = read<float>(time_step, "time_step");
    take(self.run([&](World& world, Executor* pool) { return world.step(seconds, pool); }));
  });
  type.def("snapshot",
           [](Self& self) { return self.use([](World& world) { return world.snapshot(); }); });
  type.def("restore", [](Self& self, const Snapshot& snapshot) {
    take(self.use([&](World& world) { return world.restore(snapshot); }));
  });
  type.def("events", [](Self& self) {
    const auto copy = [](auto list) { return std::vector(list.begin(), list.end()); };
    const auto lists = self.use([&](World& world) {
      const Events all = world.events();
      return std::tuple(copy(all.contact_begins), copy(all.contact_ends), copy(all.contact_hits),
                        copy(all.sensor_enters), copy(all.sensor_exits), copy(all.slept),
                        copy(all.woke), copy(all.moved), copy(all.lost), copy(all.broken_joints));
    });
    return std::apply(
        [](const auto&... list) { return nb::make_tuple(to_records(std::span(list))...); }, lists);
  });
}

void bind_bodies(Class& type) {
  using Point = std::optional<Vec3>;
  define<BodyDef>(type, "add_body", {""}, &World::add_body);
  define<BodyId>(type, "remove_body", {"body"}, &World::remove_body);
  define<>(type, "bodies", {},
           [](World& world) { return Result<std::vector<BodyId>>(world.bodies()); });
  define<BodyId>(type, "body", {"body"}, &World::body);
  define<BodyId>(type, "body_def", {"body"}, &World::body_def);
  define_edit<BodyId>(type, "edit_body", "body", &World::body_def, &World::set_body_def);
  define<BodyId, Pose, float>(type, "move_kinematic", {"body", "", "time_step"},
                              &World::move_kinematic);
  define<BodyId, BodyId, PairRule>(type, "set_pair_rule", {"a", "b", ""}, &World::set_pair_rule);
  define<BodyId, Vec3, Point>(type, "apply_force", {"body", "force", "point"}, &World::apply_force);
  define<BodyId, Vec3, Point>(type, "apply_impulse", {"body", "impulse", "point"},
                              &World::apply_impulse);
  define<BodyId, Vec3>(type, "apply_torque", {"body", "torque"}, &World::apply_torque);
  define<BodyId, Vec3>(type, "apply_angular_impulse", {"body", "impulse"},
                       &World::apply_angular_impulse);
  define<BodyId>(type, "wake", {"body"},
                 [](World& world, BodyId body) { return world.wake(body); });
  define<BodyId>(type, "sleep", {"body"},
                 [](World& world, BodyId body) { return world.sleep(body); });
  define<BodyId>(type, "contacts", {"body"}, [](World& world, BodyId body) {
    return filled<Contact>([&](auto& found) { return world.contacts(body, found); });
  });
  type.def("why_awake", [](Self& self, nb::handle given) {
    const auto body = read<BodyId>(given, "body");
    std::vector<BodyId> others;
    const AwakeReport report =
        take(self.use([&](World& world) { return world.why_awake(body, others); }));
    return nb::make_tuple(to_python(report), to_python(others));
  });
  type.def("add_bodies", [](Self& self, nb::handle fields, const Array<const float>& poses) {
    const auto def = read<BodyDef>(fields, "");
    std::vector<BodyDef> defs;
    for (const Pose& pose : items_of<Pose>(poses)) {
      defs.push_back(def);
      defs.back().position = pose.position;
      defs.back().rotation = pose.rotation;
    }
    std::vector<BodyId> bodies(defs.size());
    take(self.use([&](World& world) { return world.add_bodies(defs, bodies); }));
    return to_records<BodyId>(bodies);
  });
  type.def("states", [](Self& self, const Array<const std::uint64_t>& bodies) {
    std::vector<BodyState> states(bodies.size());
    take(self.use([&](World& world) { return world.states(items_of<BodyId>(bodies), states); }));
    return to_records<BodyState>(states);
  });
}

void bind_joints(Class& type) {
  define<JointDef>(type, "add_joint", {""}, &World::add_joint);
  define<JointId>(type, "remove_joint", {"joint"}, &World::remove_joint);
  define<>(type, "joints", {},
           [](World& world) { return Result<std::vector<JointId>>(world.joints()); });
  define<JointId>(type, "joint", {"joint"}, &World::joint);
  define<JointId>(type, "joint_def", {"joint"}, &World::joint_def);
  const auto tuning_of = [](const World& world, JointId joint) {
    const Result<JointState> state = world.joint(joint);
    return state ? Result<JointTuning>(state.value().tuning) : state.error();
  };
  define_edit<JointId>(type, "tune_joint", "joint", tuning_of, &World::tune_joint);
  define<std::vector<JointTarget>>(type, "set_joint_targets", {"targets"},
                                   &World::set_joint_targets);
  type.def("add_rig", [](Self& self, const robot::Rig& rig) {
    return outcome(self.use([&](World& world) { return robot::add_rig(rig, world); }));
  });
}

void bind_queries(Class& type) {
  define<Vec3, Vec3, OwnFilter>(type, "cast_ray", {"origin", "translation", ""},
                                [](World& world, Vec3 origin, Vec3 way, const OwnFilter& filter) {
                                  return world.cast_ray({origin, way}, filter.view());
                                });
  define<Vec3, Vec3, OwnFilter>(type, "cast_ray_all", {"origin", "translation", ""},
                                [](World& world, Vec3 origin, Vec3 way, const OwnFilter& filter) {
                                  return filled<Hit>([&](auto& hits) {
                                    return world.cast_ray_all({origin, way}, hits, filter.view());
                                  });
                                });
  define<Shape, Pose, Vec3, OwnFilter>(
      type, "cast_shape", {"shape", "", "translation", ""},
      [](World& world, const Shape& shape, const Pose& pose, Vec3 way, const OwnFilter& filter) {
        return world.cast_shape({shape, pose, way}, filter.view());
      });
  define<Shape, Pose, OwnFilter>(
      type, "overlap", {"shape", "", ""},
      [](World& world, const Shape& shape, const Pose& pose, const OwnFilter& filter) {
        return filled<BodyId>(
            [&](auto& found) { return world.overlap(shape, pose, found, filter.view()); });
      });
  define<Shape, Pose, float, OwnFilter>(
      type, "collide", {"shape", "", "margin", ""},
      [](World& world, const Shape& shape, const Pose& pose, float margin,
         const OwnFilter& filter) {
        return filled<ShapeContact>(
            [&](auto& found) { return world.collide(shape, pose, margin, found, filter.view()); });
      });
  define<Vec3, float, OwnFilter>(
      type, "closest_point", {"point", "max_distance", ""},
      [](World& world, Vec3 point, float reach, const OwnFilter& filter) {
        return world.closest_point(point, reach, filter.view());
      });
  type.def("cast_rays", [](Self& self, const Array<const float>& rays, nb::handle fields) {
    const auto filter = read<OwnFilter>(fields, "");
    const std::span<const Ray> all = items_of<Ray>(rays);
    std::vector<Hit> hits(all.size());
    take(self.run([&](World& world, Executor* pool) {
      return world.cast_rays(all, hits, filter.view(), pool);
    }));
    return to_records<Hit>(hits);
  });
}

}  // namespace

void bind_world(const nb::module_& module) {
  Class type(module, "World");
  bind_whole(type);
  bind_bodies(type);
  bind_joints(type);
  bind_queries(type);
  bind_games(type);
}

}  // namespace skerry::python
