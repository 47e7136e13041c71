#pragma once

#include <string>
#include <vector>

#include "ossa/base/error.h"
#include "ossa/model/humanoid.h"
#include "ossa/model/scene.h"

namespace ossa {

enum class TwistMethod {
  joints,  ///< Twist joints, and half-angle joints at elbows and knees.
  ramp,    ///< Weights alone, for a rig that may gain no joint.
  off,
};

struct MendOptions {
  TwistMethod twist = TwistMethod::joints;
  bool half_angles = true;
  bool correctives = false;
  int smooth = 0;  ///< Passes over all the weights. What is repaired is smoothed in any case.

  bool operator==(const MendOptions&) const = default;
};

/// How badly the skin deforms in the hardest poses, in percent; see the checks of those names.
struct SkinStrain {
  float pinch = 0;
  float edges = 0;
};

/// A step that found something to do.
struct MendStep {
  std::string name;
  std::string text;     ///< What it did, for a person.
  bool undone = false;  ///< It measured worse.
  SkinStrain before;
  SkinStrain after;
};

struct MendReport {
  std::vector<MendStep> steps;
  std::vector<std::string> added_joints;
  int correctives = 0;
  /// Of the worse forearm under a quarter turn of the wrist, before and after; see twist_error.h.
  std::pair<float, float> twist_error_rad;
};

/// Repairs the weights and then keeps the limbs' volume, in forms that any engine plays. The rest
/// shape, and every joint that a clip poses, stay where they were; no node's index changes. Mending
/// what is mended changes nothing.
MendReport mend(Scene& scene, const Humanoid& body, const MendOptions& options, Warnings& warnings);

}  // namespace ossa
