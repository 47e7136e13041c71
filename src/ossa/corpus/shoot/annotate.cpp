#include "ossa/corpus/shoot/annotate.h"

#include "ossa/corpus/shoot/flesh.h"
#include "ossa/corpus/shoot/mask.h"

namespace ossa::corpus {
namespace {

struct Witness {
  const Set& set;
  const ImageRow& image;
  Vec3 eye;
  int person;  ///< In the set.

  bool sees(Vec3 point, Flesh flesh) const {
    const float range = distance(eye, point);
    const Sight first = set.look({eye, (point - eye) / range, 0, range}, Paint::bare);
    if (first.t >= range) return true;
    return first.thing == person && flesh.has(first.part) && range - first.t <= flesh.depth_m;
  }

  template <std::size_t count>
  SeenPoints<count> observe(const std::array<Vec3, count>& world, Flesh (*flesh_of)(int)) const {
    SeenPoints<count> seen{world};
    for (std::size_t i = 0; i < count; ++i) {
      seen.camera[i] = image.to_camera(world[i]);
      seen.pixels[i] = image.to_pixel(seen.camera[i]);
      if (!image.holds(seen.pixels[i])) continue;
      seen.visibility[i] = sees(world[i], flesh_of(i)) ? visibility::visible : visibility::hidden;
    }
    return seen;
  }
};

/// Of the vertices that are in front of the camera.
Vec4 full_box_of(const Figure& figure, const ImageRow& image) {
  Bounds bounds;
  for (const Vec3 vertex : figure.positions) {
    const Vec3 pixel(image.to_pixel(image.to_camera(vertex)), 0);
    if (is_finite(pixel)) bounds.add(pixel);
  }
  return bounds.empty() ? Vec4(0) : Vec4(Vec2(bounds.min), Vec2(bounds.size()));
}

}  // namespace

ImageRow image_row(const Plan& plan, const CameraRow& camera) {
  ImageRow image{camera.id, camera.scene, plan.scenes[camera.scene].split, camera.width,
                 camera.height};
  image.intrinsics = {{{camera.focal_px.x, 0, camera.centre_px.x},
                       {0, camera.focal_px.y, camera.centre_px.y},
                       {0, 0, 1}}};
  const glm::dmat3 axes = mat3_cast(normalize(glm::dquat(camera.rotation)));
  for (int row = 0; row < 3; ++row) {
    image.world_to_camera[row] = {axes[row], -dot(axes[row], glm::dvec3(camera.position))};
  }
  return image;
}

std::vector<LabelRow> annotate(const Plan& plan, const Set& set, const ImageRow& image,
                               const Raster<std::uint8_t>& persons) {
  std::vector<LabelRow> labels;
  for (int p = 0; p < std::ssize(set.people); ++p) {
    const PersonRow& person = set.people[p];
    const IdentityRow& identity = plan.identities[person.identity];
    const Figure& figure = set.things[p].figure;
    const Witness witness{set, image, plan.cameras[image.id].position, p};
    MaskOutline outline = outline_of(persons, p + 1);
    labels.push_back({.image = image.id,
                      .person = person.id,
                      .identity = person.identity,
                      .pose = person.pose,
                      .mask_value = p + 1,
                      .box = outline.box,
                      .full_box = full_box_of(figure, image),
                      .area_px = outline.area_px,
                      .mask_rle = std::move(outline.rle),
                      .joints = witness.observe(figure.joints, flesh_of_joint),
                      .keypoints = witness.observe(figure.keypoints, flesh_of_keypoint),
                      .rotations = figure.rotations,
                      .phenotype = identity.phenotype,
                      .stature_m = identity.stature_m});
  }
  return labels;
}

}  // namespace ossa::corpus
