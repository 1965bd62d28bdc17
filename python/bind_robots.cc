// The calls behind skerry.load_robot and skerry.Batch.

#include <algorithm>
#include <filesystem>
#include <new>

#include "formats/model/model_file.h"
#include "formats/robot/mesh_files.h"
#include "formats/robot/urdf.h"
#include "formats/scene/paths.h"
#include "formats/scene/read_file.h"
#include "python/bindings.h"
#include "python/guarded.h"
#include "python/robot_batch.h"

namespace skerry::python {
namespace {

using Self = Guarded<RobotBatch>;
using Given = Array<const float>;
using Filled = Array<float>;
using Worlds = Array<const std::uint32_t>;

nb::object read_urdf(const nb::bytes& name, nb::handle fields, nb::handle folders) {
  const std::string path(name.c_str(), name.size());
  const auto options = read<robot::UrdfOptions>(fields, "");
  const auto packages = read<robot::Packages>(folders, "packages");
  return to_python(take(without_gil([&]() -> Result<robot::Description> {
    const Result<std::string> text = scene::read_file(path, robot::kMaxUrdfBytes);
    if (!text) return text.error();
    return parse_urdf(text.value(), options, [&](const std::string& mesh) -> Result<scene::Model> {
      const Result<std::filesystem::path> found =
          robot::find_mesh(mesh, scene::path_of(path), packages);
      return found ? model::read_robot_mesh(scene::text_of(found.value())) : found.error();
    });
  })));
}

std::span<const std::uint32_t> listed(const Worlds& worlds, RobotBatch& batch) {
  const std::span<const std::uint32_t> all = items_of<std::uint32_t>(worlds);
  if (std::ranges::any_of(all, [&](std::uint32_t world) { return world >= batch.worlds().size(); }))
    throw nb::index_error("no such world");
  return all;
}

robot::Commands commands_from(const Given& controls, const Given& stiffnesses,
                              const Given& dampings, const robot::Rig& rig, std::size_t rows) {
  const std::size_t count = rows * rig.actuators.size();
  return {items_of<float>(controls, count), items_of<float>(stiffnesses, count),
          items_of<float>(dampings, count)};
}

template <class Number>
auto joint_space_from(const Array<Number>& positions, const Array<Number>& speeds,
                      const Array<Number>& roots, const robot::Rig& rig, std::size_t rows) {
  const std::size_t count = rows * rig.coordinates.size();
  const auto frames = items_of<MovingFrame>(roots, rows * rig.roots.size());
  return JointSpace<Number, typename decltype(frames)::element_type>{
      items_of<float>(positions, count), items_of<float>(speeds, count), frames};
}

Readings readings_from(const Filled& positions, const Filled& speeds, const Filled& roots,
                       const Array<bool>& lost, RobotBatch& batch) {
  const std::size_t rows = batch.worlds().size();
  return {joint_space_from(positions, speeds, roots, batch.rig(), rows),
          items_of<std::uint8_t>(lost, rows)};
}

void bind_readings(nb::class_<Self>& type) {
  type.def(
      "step", [](Self& self, const Given& controls, const Given& stiffnesses, const Given& dampings,
                 float time_step, std::uint32_t steps, const Filled& positions,
                 const Filled& speeds, const Filled& roots, const Array<bool>& lost) {
        take(self.run([&](RobotBatch& batch, Executor* pool) {
          return batch.step(
              commands_from(controls, stiffnesses, dampings, batch.rig(), batch.worlds().size()),
              time_step, steps, readings_from(positions, speeds, roots, lost, batch), pool);
        }));
      });
  type.def("read", [](Self& self, const Worlds& worlds, const Filled& positions,
                      const Filled& speeds, const Filled& roots, const Array<bool>& lost) {
    self.use([&](RobotBatch& batch) {
      batch.read(listed(worlds, batch), readings_from(positions, speeds, roots, lost, batch));
    });
  });
  type.def("read_links", [](Self& self, const Filled& links) {
    self.run([&](RobotBatch& batch, Executor* pool) {
      batch.read_links(
          items_of<MovingFrame>(links, batch.worlds().size() * batch.rig().links.size()), pool);
    });
  });
  type.def("read_contacts", [](Self& self, const Filled& impulses) {
    self.run([&](RobotBatch& batch, Executor* pool) {
      batch.read_contacts(
          items_of<Vec3>(impulses, batch.worlds().size() * batch.rig().links.size()), pool);
    });
  });
  type.def("state_hashes", [](Self& self, const Array<std::uint64_t>& hashes) {
    self.run([&](RobotBatch& batch, Executor* /*pool*/) {
      const std::span<std::uint64_t> all = items_of<std::uint64_t>(hashes, batch.worlds().size());
      for (std::size_t world = 0; world < all.size(); ++world)
        all[world] = batch.worlds().state_hash(world).value();
    });
  });
}

void bind_edits(nb::class_<Self>& type) {
  type.def("place", [](Self& self, const Worlds& worlds, const Given& positions,
                       const Given& speeds, const Given& roots, bool anew) {
    take(self.run([&](RobotBatch& batch, Executor* /*pool*/) {
      return batch.place(listed(worlds, batch),
                         joint_space_from(positions, speeds, roots, batch.rig(), worlds.size()),
                         anew);
    }));
  });
  type.def("set_parameters", [](Self& self, const Worlds& worlds, const Given& gravities,
                                const Given& masses, const Given& frictions, const Given& controls,
                                const Given& stiffnesses, const Given& dampings) {
    take(self.run([&](RobotBatch& batch, Executor* /*pool*/) {
      const std::size_t rows = worlds.size();
      const std::size_t count = rows * batch.rig().bodies.size();
      return batch.set_parameters(
          listed(worlds, batch),
          {items_of<Vec3>(gravities, rows), items_of<float>(masses, count),
           items_of<float>(frictions, count),
           commands_from(controls, stiffnesses, dampings, batch.rig(), rows)});
    }));
  });
  type.def("push", [](Self& self, const Worlds& worlds, std::uint32_t link, const Given& impulses) {
    take(self.run([&](RobotBatch& batch, Executor* /*pool*/) {
      return batch.push(listed(worlds, batch), link, items_of<Vec3>(impulses, worlds.size()));
    }));
  });
  type.def("snapshot", [](Self& self, std::uint32_t world) {
    Snapshot taken;
    take(self.use([&](RobotBatch& batch) { return batch.worlds().snapshot(world, taken); }));
    return taken;
  });
  type.def("restore", [](Self& self, const Worlds& worlds, const nb::list& given) {
    const nb::tuple held(given);
    std::vector<const Snapshot*> snapshots;
    for (const nb::handle each : held) snapshots.push_back(&nb::cast<const Snapshot&>(each));
    take(self.run([&](RobotBatch& batch, Executor* /*pool*/) {
      return batch.restore(listed(worlds, batch), snapshots);
    }));
  });
}

}  // namespace

void bind_robots(nb::module_& module) {
  module.def("read_urdf", read_urdf);
  nb::class_<robot::Rig>(module, "Rig")
      .def("__init__",
           [](robot::Rig* self, nb::handle description, nb::handle placement) {
             const auto given = read<robot::Description>(description, "");
             new (self) robot::Rig(take(assemble(given, read<robot::Placement>(placement, ""))));
           })
      .def("summary", [](const robot::Rig& self) { return to_python(self); });
  nb::class_<Self> type(module, "RobotBatch");
  type.def("__init__", [](Self* self, const robot::Rig& rig, nb::handle fields, std::size_t count,
                          nb::handle threads) {
    const auto settings = read<Settings>(fields, "");
    new (self)
        Self(take(without_gil([&] { return RobotBatch::create(rig, settings, count); })), threads);
  });
  bind_readings(type);
  bind_edits(type);
}

}  // namespace skerry::python
