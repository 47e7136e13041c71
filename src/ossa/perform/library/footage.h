#pragma once

#include <array>
#include <vector>

#include "ossa/motion/rig.h"

namespace ossa::perform {

/// A clip as the paths of a few points of the body: enough to tell what it does, and where it can
/// be cut. Distances are those of the standard body, on which every library is made.
struct Footage {
  struct Frame {
    enum Point { pelvis, head, elbow, hand = elbow + 2, knee = hand + 2, foot = knee + 2 };

    std::array<Vec3, foot + 2> points;  ///< Of a pair, the left comes first.
    Vec3 facing;                        ///< Level, and of unit length.
    bool is_upright = false;            ///< Neither crouching, sitting nor bent over.
  };

  float frame_s = 0;
  std::vector<Frame> frames;

  int last() const { return static_cast<int>(frames.size()) - 1; }
  int frames_in(float seconds) const { return static_cast<int>(std::lround(seconds / frame_s)); }
  /// How far the pelvis goes over the floor.
  Vec3 travel(int from, int to) const {
    return horizontal(frames[to].points[Frame::pelvis] - frames[from].points[Frame::pelvis]);
  }
};

/// Every frame of a clip that was retargeted onto the rig.
Footage record_footage(const Rig& rig, const Clip& clip);

/// How far the points of one frame lie from those of another that is moved by `shift`: the root of
/// the mean square, in metres.
float pose_gap_m(const Footage& footage, int from, int to, Vec3 shift);

/// The same with their velocities, as the distance that those would part them in a moment. This is
/// what closing a loop between the two frames has to hide.
float seam_m(const Footage& footage, int from, int to, Vec3 shift);

}  // namespace ossa::perform
