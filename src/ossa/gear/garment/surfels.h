#pragma once

#include <optional>

#include "ossa/gear/garment/dummy.h"

namespace ossa::tailoring {

/// How a point of cloth stands to the dummy's skin.
struct SurfelMatch {
  int surfel = 0;
  Vec3 point;           ///< Of that surfel.
  Vec3 way;             ///< Moving the skin along this unit vector closes the gap.
  float gap = 0;        ///< Negative under the skin.
  float agreement = 0;  ///< The cosine between the normals.
  float snugness = 1;
};

/// A k-d tree that finds the surfel which is both near and faces the same way. A fit builds
/// hundreds of these and asks a million times, for which a NearestSurface is too slow.
class SurfelTree {
 public:
  /// `area` is that of the whole surface.
  SurfelTree(std::span<const Surfel> surfels, float area);

  std::optional<SurfelMatch> match(const Surfel& cloth, float reach) const;

 private:
  struct Entry {
    Surfel surfel;
    int index = 0;
    int axis = 0;  ///< Along which the entries before and after it are divided.
  };
  struct Search;

  static void divide(std::span<Entry> entries);
  static void search(std::span<const Entry> entries, Search& state);

  std::vector<Entry> entries_;
  float spacing_;
};

/// Points of the garment's outside, with normals that face out however its faces are wound. Linings
/// and what lies under other cloth are left out. Any start of the list is evenly spread.
struct GarmentSamples {
  std::vector<Surfel> surfels;
  float area = 0;
};

GarmentSamples sample_outside(const WeldedMesh& garment);

/// The first `count`, moved by a similarity.
GarmentSamples placed(const GarmentSamples& samples, const Transform& placement, int count);

}  // namespace ossa::tailoring
