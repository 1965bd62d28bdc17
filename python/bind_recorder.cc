// The calls behind skerry.Recorder.

#include <new>
#include <string>

#include "python/bindings.h"
#include "python/guarded.h"

namespace skerry::python {
namespace {

using Self = Guarded<Recorder>;

template <class Id>
void define_name(nb::class_<Self>& type, const char* method, const char* noun) {
  type.def(method, [noun](Self& self, nb::handle handle, nb::handle text) {
    const auto id = read<Id>(handle, noun);
    const auto name = read<std::string>(text, "name");
    take(self.use([&](Recorder& recorder) { return recorder.name(id, name); }));
  });
}

}  // namespace

void bind_recorder(const nb::module_& module) {
  nb::class_<Self> type(module, "Recorder");
  type.def("__init__", [](Self* self, const nb::bytes& name, nb::handle contacts) {
    const std::string path(name.c_str(), name.size());
    const RecorderOptions options{.contacts = read<bool>(contacts, "contacts")};
    new (self)
        Self(take(without_gil([&] { return Recorder::create(path, options); })), nb::int_(1));
  });
  define_name<BodyId>(type, "name_body", "body");
  define_name<JointId>(type, "name_joint", "joint");
  type.def(
      "mark",
      [](Self& self, nb::handle given, nb::handle subject) {
        const auto text = read<std::string>(given, "text");
        const auto body = read<BodyId>(subject, "body");
        take(self.use([&](Recorder& recorder) { return recorder.mark(text, body); }));
      },
      nb::arg().none(), nb::arg().none());
  type.def("record", [](Self& self, Guarded<World>& world, nb::handle seconds) {
    const auto elapsed = read<float>(seconds, "elapsed");
    take(self.use([&](Recorder& recorder) {
      return world.run(
          [&](World& own, Executor* /*pool*/) { return recorder.record(own, elapsed); });
    }));
  });
}

}  // namespace skerry::python
