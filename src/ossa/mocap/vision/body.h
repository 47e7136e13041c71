#pragma once

#include "ossa/mocap/landmarks.h"
#include "ossa/mocap/vision/network.h"
#include "ossa/mocap/vision/picture.h"

namespace ossa::mocap {

/// What a body model made of one region.
struct Figure {
  std::array<Landmark, mark_count> marks;
  Region region;       ///< That fits this pose, and so is where to look next.
  float presence = 0;  ///< The model's belief that somebody is there, which a wrong pose may have.
  float clarity = 0;   ///< How sharply the heatmaps show the joints in the picture, from 0 to 1.
  bool mirrored = false;  ///< Whether the model saw a mirror image. The marks are turned back.

  const Landmark& operator[](Mark mark) const { return marks[static_cast<int>(mark)]; }
  float score() const { return presence * clarity; }
};

/// The region that the models expect, from the hips' centre and a point on the circle around them
/// that holds the body.
inline Region body_region(Vec2 hips, Vec2 above) {
  return {hips, 2.5f * distance(hips, above), angle_of(above - hips)};
}

/// How much one region differs from another; at about 1 the model's answer starts to suffer.
float mismatch(const Region& a, const Region& b);

Figure read_figure(Network& body, const Picture& picture, const Region& region,
                   bool mirrored = false);

/// Reads again, from a rough region, until the region fits.
Figure settle_figure(Network& body, const Picture& picture, Region region);

/// The picture's scale at the body.
float pixels_per_metre(const Figure& figure);

/// How far the limb joint that moved most has moved, in sides of the region.
float widest_move(const Figure& from, const Figure& to);

/// Whether two readings of one picture are of one person, even if one has them upside down.
bool coincide(const Figure& a, const Figure& b);

}  // namespace ossa::mocap
