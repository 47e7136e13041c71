#pragma once

#include <span>

#include "ossa/body/anny/model.h"

namespace ossa::anny {

struct WeightedTarget {
  std::span<const PlacedBlock> blocks;
  float weight = 0;
};

/// Adds the targets to `points`, whose count is a multiple of `block_points`. Uses `targets` up.
void add_targets(std::span<const Block> blocks, std::span<WeightedTarget> targets,
                 std::span<Vec3> points);

}  // namespace ossa::anny
