#pragma once

#include <memory>

#include "ossa/rig/fit/fit.h"
#include "ossa/rig/fit/survey.h"

namespace ossa::fitting {

/// One way to stand a mesh up.
struct Standing {
  std::shared_ptr<const Soup> soup;  ///< All of the mesh, or the mesh without its props.
  Mat3 turn{1};
  float height = 1;  ///< Before scaling.
  Vec3 shift{0};     ///< After turning and scaling.
  float symmetry = 0;
  float score = 0;
  float fullness = 0;  ///< See Volume.

  /// To body space.
  Mat4 matrix() const {
    Mat4 m(turn / height);
    m[3] = Vec4(shift, 1);
    return m;
  }
  /// The same, facing the other way.
  Standing about_face() const;
};

/// The ways in which the mesh could be standing, likeliest first. Each faces either forward or
/// backward, unless the options say which. Pins are in the soup's space.
std::vector<Standing> find_standings(Soup soup, const FitOptions& options);

/// Of a mesh in body space: above zero if it faces +Z, below if -Z, and beyond 1 if that is plain.
float facing_evidence(const Soup& soup, const Survey& survey, const JointPlaces& pins);

}  // namespace ossa::fitting
