#pragma once

#include "ossa/server/bench.h"
#include "ossa/server/json.h"

namespace ossa::server {

/// All that the page needs to know of a character beside its GLB.
Json describe_entry(const BenchEntry& entry);

/// What `ossa check` says of its file or, once it is edited, what `ossa make` would.
Json describe_checks(const BenchEntry& entry, const ReadOptions& read);

}  // namespace ossa::server
