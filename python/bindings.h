// The parts of the extension `skerry._core`. skerry/_core.pyi lists all that they define.
#pragma once

#include <nanobind/nanobind.h>

namespace skerry::python {

void bind_shapes(const nanobind::module_& module);
void bind_world(const nanobind::module_& module);
void bind_recorder(const nanobind::module_& module);
void bind_robots(nanobind::module_& module);

}  // namespace skerry::python
