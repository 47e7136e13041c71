#pragma once

#include <vector>

#include "ossa/model/humanoid.h"
#include "ossa/model/scene.h"

namespace ossa {

/// Gives each limb segment as many twist joints as the roll in the scene's clips needs, or as game
/// clips need if it has none; shares the segment's skin evenly among them; and keys them in every
/// clip. They hang beside the limb's chain, so no other joint moves. A rig's own twist joints are
/// used where they hang so too.
///
/// Returns the joints that it has begun to drive. New ones come last, so no index changes. A
/// segment that already has enough is left alone.
std::vector<NodeIndex> add_twist_joints(Scene& scene, const Humanoid& body);

/// Shares each segment's skin among its twist joints again, after its other weights have changed.
void spread_twist_weights(Scene& scene, const Humanoid& body);

/// Keys the twist joints, half-angle joints and correctives in every clip of the scene.
void bake_all_followers(Scene& scene, const Humanoid& body);

}  // namespace ossa
