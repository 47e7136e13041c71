#pragma once

#include "ossa/corpus/people/posing.h"

// Quick measures of a posed body, from a few hundred of its points and a few capsules.
namespace ossa::corpus {

/// Which points to look at; the same on every identity.
struct Gauge {
  explicit Gauge(const Template& body);

  /// The skin's outermost points in many directions, bone by bone: of each foot, and of the rest.
  std::array<std::vector<VertexIndex>, 2> feet;
  std::vector<VertexIndex> others;

  /// A ring of skin round a bone, with two directions across it.
  struct Slice {
    std::vector<VertexIndex> points;
    Vec3 wide;
    Vec3 deep;
  };
  /// A capsule from one slice to another, or else across a single one.
  struct Girth {
    int joint = 0;
    std::vector<Slice> slices;
  };
  std::vector<Girth> girths;
  std::vector<std::array<int, 2>> pairs;  ///< Of girths that should not meet.
};

struct Capsule {
  Vec3 from;
  Vec3 to;
  float radius = 0;
};

/// An identity, ready to be measured in any pose.
struct Measured {
  Measured(const Gauge& points, Build at_rest, float shoe_m);

  const Gauge* gauge;
  Build build;
  float sole_m = 0;
  float scale = 1;                ///< Its legs over the template's.
  std::vector<Capsule> capsules;  ///< Within its skin, at rest; one for each girth.
};

struct Extent {
  Bounds bounds;  ///< With the soles of its shoes.
  Vec2 soles_m;   ///< The height of each foot's lowest point.
};

Vec2 sole_heights(const Measured& body, const Palette& palette);
Extent extent_of(const Measured& body, const Posture& posture);

/// How deeply parts that are not neighbours sink into each other.
struct Penetration {
  float worst_m = 0;
  Vec2 arms_m;  ///< Each arm into the trunk or the legs.
};
Penetration penetration_of(const Measured& body, const Posture& posture);

/// How far two boxes reach into each other, seen from above; negative if they are apart.
inline float footprint_overlap_m(const Bounds& a, const Bounds& b) {
  const Vec3 shared = min(a.max, b.max) - max(a.min, b.min);
  return std::min(shared.x, shared.z);
}

/// How far the worst joint is turned beyond what a body can do; 0 for a pose that is possible.
float overreach_rad(const ByJoint<Quat>& rotations);

// What the audit allows. The planner stays well within each.
inline constexpr float most_penetration_m = 0.05f;
inline constexpr float most_floor_error_m = 0.01f;
inline constexpr float most_planted_height_m = 0.04f;
inline constexpr float most_clearance_m = 1;

}  // namespace ossa::corpus
