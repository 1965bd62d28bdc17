#include <skerry/version.h>

#include "python/bindings.h"

// NOLINTNEXTLINE(readability-identifier-naming, performance-unnecessary-value-param)
NB_MODULE(_core, module) {
  // An interpreter need not free every object as it exits.
  nanobind::set_leak_warnings(false);
  module.attr("version") = nanobind::str(skerry::version().data(), skerry::version().size());
  skerry::python::bind_shapes(module);
  skerry::python::bind_world(module);
  skerry::python::bind_recorder(module);
  skerry::python::bind_robots(module);
}
