// Reads format 1, whose records are positional, into the content of today.
#pragma once

#include <skerry/result.h>

#include "core/snapshot/envelope.h"
#include "core/snapshot/saved_content.h"

namespace skerry::internal::snapshot {

// Each reads the sections that come before the caches. What format 1 lacks keeps its default.
Result<void> read_format_1(EnvelopeReader& envelope, SavedWorld& saved);
Result<void> read_format_1(EnvelopeReader& envelope, SavedSolver& saved);

}  // namespace skerry::internal::snapshot
