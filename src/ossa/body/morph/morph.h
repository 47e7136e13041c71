#pragma once

#include <string>

#include "ossa/base/error.h"
#include "ossa/body/morph/quality.h"

namespace ossa {

struct DesignOptions {
  DesignHeight height;
  RegisterOptions registration;
  int bake_size = 0;  ///< Pixels a side of the baked skin; 0 bakes none.
  bool pose_clip =
      false;  ///< Add a clip, "NAME_pose", in which the morph stands as the design did.
};

struct DesignReport {
  std::string name;
  bool rigged = false;
  bool exact = false;  ///< The design has the base's topology.
  float height_m = 0;
  bool rescaled = false;
  int stray_parts = 0;
  float largest_turn_deg = 0;  ///< Of any limb bone, to match the design's pose.
  Mat4 placement;  ///< From the design's world to the base's, where the posed morph lies on it.
  MorphQuality quality;
};

/// Gives `scene` the shape of `design` as the morph `name`, in place of any of that name. `base`
/// was made from the scene, whose shapes must be at weight 0, and serves any number of designs.
DesignReport add_design(Scene& scene, const morphing::MorphBase& base, const std::string& name,
                        Scene design, const DesignOptions& options, Warnings& warnings);

}  // namespace ossa
