#pragma once

#include <span>
#include <vector>

#include "ossa/body/morph/base.h"

namespace ossa::morphing {

/// Tells where a base's joints belong once its skin has another shape, in the same pose.
class JointFollower {
 public:
  /// `size` is the new height over the old. The base must outlive this.
  JointFollower(const MorphBase& base, float size);

  /// One a segment. Those of limbs, neck and head go with the skin round them, less its swelling.
  /// The trunk's lie between them, and never look at the belly.
  std::vector<Vec3> pivots(std::span<const Vec3> skin) const;
  /// Places the trunk's pivots, given the others.
  void place_trunk(std::span<Vec3> pivots) const;
  /// One a node. Twist and helper joints keep their place along their bones, and sockets on the
  /// skin.
  std::vector<Vec3> joints(const Scene& scene, std::span<const Vec3> skin,
                           std::span<const Vec3> pivots) const;

 private:
  using Surroundings = std::vector<std::pair<VertexIndex, float>>;

  struct Carry {
    Vec3 point{0};
    float swelling = 0;
  };

  Surroundings surroundings(Vec3 point) const;
  Carry carried(Vec3 point, const Surroundings& around, std::span<const Vec3> skin) const;
  Vec3 in_trunk(Vec3 point, std::span<const Vec3> pivots) const;

  const MorphBase& base_;
  float size_;
  std::vector<Vec3> normals_;
  std::vector<float> areas_;
  std::vector<Surroundings> around_pivots_;
};

}  // namespace ossa::morphing
