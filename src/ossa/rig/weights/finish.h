#pragma once

#include <vector>

#include "ossa/rig/weights/bones.h"

namespace ossa::binding {

/// Where the skeleton is its own mirror image, averages the weights of each welded vertex with its
/// twin's, on shells that are symmetric too. Returns how many have twins.
std::size_t mirror_weights(const WeldedMesh& mesh, const Proxy& proxy, std::span<const Bone> bones,
                           std::span<Weights> weights);

/// Turns weights by bone into weights by node, sharing each bone's among its twist joints.
void hand_to_joints(std::span<const Vec3> positions, std::span<const Bone> bones,
                    std::span<const Mat4> world, std::span<Weights> weights);

/// Leaves four influences at most, with the sum 1. The weight of the first one dropped, and no less
/// than `floor` of the sum, is taken from the others, so that none vanishes with a step.
void prune_smoothly(Weights& weights, float floor);

}  // namespace ossa::binding
