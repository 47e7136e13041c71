#pragma once

#include <span>
#include <vector>

#include "ossa/check/playback.h"

namespace ossa::checks {

// The parts of the `clip` check.

/// One joint through a clip.
struct JointTrack {
  NodeIndex node = none;
  /// Whether it takes the body through the world, so that its position is no bone's length.
  bool travels = false;
  std::vector<Quat> rotations;  ///< Local, on each frame.
  std::vector<Vec3> offsets;    ///< From its parent, in the parent's axes but the world's metres.
};

struct TrackedClip {
  const Subject& subject;
  const PlayedClip& played;
  std::vector<JointTrack> tracks;
  std::vector<Vec3> centres;  ///< Of the pelvis, or of an animal's first joint with skin.
  int first = 0;              ///< The frame after a T-pose that a converter has put first.

  /// A judged place on a joint.
  Place place(const Measure& measure, float value, std::string what, NodeIndex node,
              int frame) const {
    return played.on_frame(frame, measure.at(value, std::move(what), subject.label(node),
                                             position_on(subject, played, node, frame)));
  }
};

/// The joint that `centres` follows.
NodeIndex centre_joint(const Subject& subject);

/// Turns and jumps within one frame, and the gap of a loop. Gives each frame's worst pop as the
/// series.
void find_breaks(const TrackedClip& clip, ClipFindings& found);

/// Says whether the clip's positions are in another unit, after which little else is worth saying.
bool find_wrong_units(const TrackedClip& clip, ClipFindings& found);
void find_changing_bones(const TrackedClip& clip, ClipFindings& found);

/// A constant turn that lays the body down.
void find_axis_offset(const TrackedClip& clip, ClipFindings& found);

}  // namespace ossa::checks
