#pragma once

#include <vector>

#include "ossa/check/subject.h"

namespace ossa::checks {

/// The joints that move skin, as lines through the modelled mesh. A twist or helper joint is part
/// of the bone that it lies on.
class BoneMap {
 public:
  explicit BoneMap(const Subject& subject);

  /// The joint whose bone stands for this one.
  NodeIndex bone_of(NodeIndex joint) const { return bone_of_[joint]; }
  float distance_to(NodeIndex bone, Vec3 point) const;
  /// `none` if no joint moves skin.
  NodeIndex nearest(Vec3 point) const;

  /// The way from a point on the skin to a bone, by the skeleton: from the bone that lies under the
  /// point, through every joint between. Where several lie about as near, the shortest.
  float distance_along(NodeIndex bone, Vec3 point) const;

 private:
  float path_length(NodeIndex from, NodeIndex to, Vec3 point) const;

  const Subject& subject_;
  std::vector<NodeIndex> bone_of_;
  std::vector<NodeIndex> bones_;          ///< Those that have skin.
  std::vector<std::vector<Vec3>> tails_;  ///< Of each node.
};

}  // namespace ossa::checks
