#include "ossa/check/mirror.h"

#include "ossa/humanoid/anatomy.h"
#include "ossa/humanoid/stance.h"
#include "ossa/motion/signal.h"

namespace ossa::checks {

Mirror find_mirror(const Subject& subject) {
  if (!subject.body) return mesh_mirror(subject);
  const Vec3 left = trunk_axes(*subject.body, subject.bind).left;
  const bool on_axis = angle_between(left, nearest_axis(left)) < radians(5);
  return {pelvis_centre(*subject.body, subject.bind), on_axis ? nearest_axis(left) : left};
}

Mirror mesh_mirror(const Subject& subject) {
  Bounds bounds;
  for (std::size_t w = 0; w < subject.modelled.first.size(); ++w) {
    if (subject.is_skinned[subject.modelled.first[w]]) bounds.add(subject.modelled.positions[w]);
  }
  // A mesh is never centred on the origin from front to back as exactly as from side to side.
  const Vec3 off_centre = abs(bounds.centre());
  const bool faces_x = off_centre.x > 1e-3f * subject.size_m && off_centre.z < 0.1f * off_centre.x;
  const Vec3 normal = faces_x ? axis_z : axis_x;
  // As many joints lie on one side as on the other, whatever the body holds or wears.
  std::vector<float> across;
  for (std::size_t n = 0; n < subject.bind.size(); ++n) {
    const bool counts = subject.has_skin[n] && subject.scene.nodes[n].mesh == none;
    if (counts) across.push_back(dot(subject.bind[n].translation, normal));
  }
  const Vec3 by_joints = normal * percentile(std::move(across), 0.5f);
  const bool agree = std::abs(dot(bounds.centre() - by_joints, normal)) < 0.005f * subject.size_m;
  return {agree ? bounds.centre() : by_joints, normal};
}

}  // namespace ossa::checks
