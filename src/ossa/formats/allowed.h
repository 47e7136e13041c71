#pragma once

#include <algorithm>

#include "ossa/formats/format.h"

namespace ossa {

/// Whether the file `owner` may have `path` read: that lies in its own folder or an allowed one.
inline bool may_refer_to(const Path& owner, const Path& path, const ReadOptions& options) {
  const auto holds = [&](const Path& folder) { return is_inside(path, folder); };
  return holds(owner.parent_path()) || std::ranges::any_of(options.allowed_folders, holds);
}

}  // namespace ossa
