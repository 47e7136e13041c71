#pragma once

#include <memory>
#include <span>

#include "ossa/body/anny/model.h"
#include "ossa/corpus/schema.h"

namespace ossa::corpus {

struct FigureLook;

/// A dressed person, posed and placed in the world. Skin that clothes hide has no triangles, though
/// its vertices remain. Show both sides of a triangle.
struct Figure {
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;  ///< Smooth, and of unit length.
  std::vector<Triangle> triangles;
  std::vector<Part> parts;  ///< Of each triangle.

  ByJoint<Vec3> joints;
  /// The pose as it was fitted to this body, in the terms of PoseRow. The first includes the
  /// heading.
  ByJoint<Quat> rotations;
  std::array<Vec3, keypoint_count> keypoints;

  std::shared_ptr<const FigureLook> look;
};

/// The linear colour of a point, given by the shares of its triangle's three corners.
Vec3 albedo_at(const Figure& figure, std::size_t triangle, Vec3 shares);

/// Makes figures, in a few milliseconds each, on any number of threads at once.
class FigureMaker {
 public:
  /// Neither argument need outlive it.
  FigureMaker(anny::Model model, std::span<const GarmentRow> garments);

  Figure operator()(const IdentityRow& identity, const PoseRow& pose,
                    const PersonRow& person) const;

  struct Stock;

 private:
  std::shared_ptr<const Stock> stock_;
};

}  // namespace ossa::corpus
