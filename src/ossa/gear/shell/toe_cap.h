#pragma once

#include "ossa/gear/garment/dummy.h"

namespace ossa::tailoring {

/// Spreads the vertices of one foot's toes over their convex hull, as a sock lies. Smoothing cannot
/// do that: the toes would shrink to spikes, and the faces between them fold.
class ToeCap {
 public:
  /// Empty if the foot has no toes to speak of, or they are not all covered.
  static std::optional<ToeCap> of(const Wearer& wearer, const Skeleton& skeleton, Side side,
                                  std::span<const float> coverage);

  /// For the wearer's skin in any shape.
  void apply(std::vector<Vec3>& skin) const;
  bool holds(VertexIndex vertex) const {
    return std::ranges::binary_search(std::span(vertices_).first(toe_count_), vertex);
  }

 private:
  Vec3 forward_{0};
  /// Those from the ball of the foot forward, ascending, and then the ring that borders on them.
  std::vector<VertexIndex> vertices_;
  std::size_t toe_count_ = 0;
  std::optional<Blur> flatten_;  ///< Draws the toes back into a disc across the ring.
};

}  // namespace ossa::tailoring
