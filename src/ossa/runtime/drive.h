#pragma once

#include <span>

#include "ossa/model/drivers.h"
#include "ossa/model/morph.h"

namespace ossa {

// The last steps of a frame, after sampling and IK: twist joints, half-angle joints and correctives
// all follow from the pose. Nothing here allocates.

/// How a segment has turned from its neutral pose.
struct SegmentTurn {
  Quat swing;          ///< In the joint's neutral space, and without roll.
  float own_rad = 0;   ///< The roll that is on the segment's own joint, within half a turn.
  float roll_rad = 0;  ///< That and the roll that follows on `after`.
};

/// One frame cannot tell +190 degrees from -170, so the roll is taken nearest to `last_roll_rad`.
SegmentTurn read_turn(const LimbSegment& segment, std::span<const Transform> world,
                      float last_roll_rad);
/// The same where no frame came before.
SegmentTurn read_turn(const LimbSegment& segment, std::span<const Transform> world);

/// The roll equal to `roll_rad` that continues from `last_roll_rad`, unless no limb rolls so far.
float continue_roll(float roll_rad, float last_roll_rad);

/// Poses the segment's followers, in both `local` and `world`. No other node moves.
void drive_followers(const LimbSegment& segment, const SegmentTurn& turn,
                     std::span<Transform> local, std::span<Transform> world);

/// The rotation of one node as a child of another would have it.
inline Quat seen_from(const Transform& viewer, const Transform& node) {
  return local_rotation(viewer, node.rotation);
}

/// The weight that a pose calls for. `parent` is that of the driver's node.
float corrective_weight(const PoseDriver& driver, NodeIndex parent,
                        std::span<const Transform> world);

}  // namespace ossa
