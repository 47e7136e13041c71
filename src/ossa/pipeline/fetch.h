#pragma once

#include "ossa/assets/cache.h"

namespace ossa {

/// Puts an asset in the cache: from `file`, or else from its registry unless it is there already.
/// Returns whether it did.
bool fetch_asset(const Asset& asset, const Path& cache, const Path& file = {});

/// An asset's parts. If the cache lacks it, a user at a terminal is offered the download, and
/// anyone else gets an Error that gives the command.
LoadedAsset require_asset(const Asset& asset);

}  // namespace ossa
