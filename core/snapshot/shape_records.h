// A shape as it is saved or recorded. Its children are other records, which come before it.
#pragma once

#include <skerry/result.h>
#include <skerry/shape.h>

#include <cstdint>
#include <span>

#include "core/base/function_ref.h"
#include "core/snapshot/saved_content.h"

namespace skerry::internal::snapshot {

SavedShape save_shape(const Shape& shape, FunctionRef<std::uint32_t(const Shape&)> number_of_child);
Result<Shape> load_shape(const SavedShape& saved, std::span<const Shape> earlier);
Error no_such_shape(std::uint32_t number);

}  // namespace skerry::internal::snapshot
