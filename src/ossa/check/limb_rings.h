#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "ossa/check/resting_skin.h"

namespace ossa {

// A limb that is wrung shut keeps the lengths of its edges, so only a cross-section shows it. Rings
// are where planes cut the resting skin, every 5% of the forearm and shin, and they then move with
// it. Clothes and skin that one plane cuts are one ring, whose areas add up.

enum class LimbRegion { forearm, elbow, wrist, knee, shin };
inline constexpr std::array<std::string_view, 5> limb_region_names{"forearm", "elbow", "wrist",
                                                                   "knee", "shin"};

struct LimbRing {
  /// A point on an edge of the mesh.
  struct Crossing {
    VertexIndex from = 0;
    VertexIndex to = 0;
    float share = 0;
  };

  LimbRegion region = LimbRegion::forearm;
  Side side = Side::left;
  NodeIndex joint = none;  ///< The forearm or shin, or the hand for a wrist.
  float station = 0;       ///< From 0 at the elbow or knee to 1 at the wrist or ankle.
  std::vector<std::array<Crossing, 2>> cuts;  ///< One for each triangle, all the same way round.
  std::vector<VertexIndex> vertices;          ///< The skin that it stands for.
  float rest_girth = 0;
};

/// None for a limb of one bone, or of rigid parts, which cannot be pinched.
std::vector<LimbRing> find_limb_rings(const Scene& scene, const Humanoid& body,
                                      const RestingSkin& rest);

// `points` are the posed vertices, as a Skinner gives them.

/// The root of the area inside the ring, in metres.
float ring_girth(const LimbRing& ring, std::span<const Vec3> points);
/// The share of its resting girth that the ring has lost; negative where it bulges.
inline float ring_squeeze(const LimbRing& ring, std::span<const Vec3> points) {
  return 1 - ring_girth(ring, points) / ring.rest_girth;
}
Vec3 ring_centre(const LimbRing& ring, std::span<const Vec3> points);

/// For each vertex, the worst squeeze of the rings that stand for it, from 0 to 1.
std::vector<float> vertex_squeeze(std::span<const LimbRing> rings, std::span<const Vec3> points);

}  // namespace ossa
