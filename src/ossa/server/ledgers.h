#pragma once

#include <optional>
#include <string_view>

#include "ossa/server/json.h"

namespace ossa::server {

/// The ledger that a name on the command line means: that of a folder, or a .tsv file. The folder's
/// need not exist yet.
std::optional<Path> ledger_named(std::string_view input);

/// Its name and rows, or the problem with reading it.
Json describe_ledger(const Path& ledger);

// A ledger is text that others may edit, so it can lead only to a video or a model. Each throws a
// Refusal if the row has none.
Path review_of(const Path& ledger, int row);
Path clip_of(const Path& ledger, int row);

}  // namespace ossa::server
