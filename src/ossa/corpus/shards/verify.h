#pragma once

#include "ossa/check/result.h"
#include "ossa/corpus/shards/rendering.h"

namespace ossa::corpus {

struct Verification {
  std::vector<CheckResult> checks;  ///< One for each Proof.
  std::size_t images = 0;           ///< That could be read.
  std::size_t people = 0;
  std::vector<Path> bad_folders;  ///< Shards, and bundles of results, with a fault.
};

/// Reads back every file of some renderings of one plan, a shard at a time.
Verification verify_renderings(const Plan& plan, std::span<const Rendering> renderings);

}  // namespace ossa::corpus
