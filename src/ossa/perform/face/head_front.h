#pragma once

#include <optional>
#include <vector>

#include "ossa/geometry/rays.h"
#include "ossa/humanoid/reference.h"

namespace ossa::perform {

/// A head in the reference pose as it is seen from the front, without its gear.
struct HeadFront {
  RayCaster surface;
  Bounds bounds;
  float middle_x = 0;
  float chin_y = 0;
  float height_m = 0;  ///< From the chin to the crown, were there no tall ears or hat.
  float mouth_y = 0;

  /// The Z of the foremost surface there, or minus infinity beside the head.
  float depth_at(Vec2 point) const;
};

/// Finds the chin, the nose and the lips in the head's profile, as far as it has them. Empty if the
/// joint moves no surface.
std::optional<HeadFront> measure_head(const Scene& scene, NodeIndex head,
                                      const ReferencePose& reference);

}  // namespace ossa::perform
