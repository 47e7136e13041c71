#include "ossa/rig/mend/correctives.h"

#include <fmt/format.h>

#include "ossa/base/parallel.h"
#include "ossa/geometry/morph_target.h"
#include "ossa/humanoid/dual_shares.h"
#include "ossa/humanoid/reference.h"
#include "ossa/humanoid/segments.h"
#include "ossa/model/morph_edit.h"
#include "ossa/rig/mend/girth.h"
#include "ossa/rig/mend/twist_joints.h"
#include "ossa/runtime/drive.h"
#include "ossa/runtime/skin.h"

namespace ossa {
namespace {

// In lengths of a leg. A corrective leaves out offsets under the first, and is not worth its place
// unless one exceeds the second: 0.1 and 1 mm on an adult.
constexpr float least_offset = 1.2e-4f;
constexpr float least_worth = 1.2e-3f;

/// One joint turned from the bind pose, and the pair of joints by which a player can tell.
struct KeyPose {
  std::string name;
  NodeIndex turned = none;
  Vec3 axis;  ///< In the turned joint's own space.
  float angle_rad = 0;
  float spacing_rad = 0;  ///< To the next key pose, or to the bind pose.
  NodeIndex sensor = none;
  NodeIndex viewer = none;
};

/// The joints that have the least and the most of a segment's roll.
NodeIndex near_end(const LimbSegment& segment) {
  const bool stays = !segment.twists.empty() && segment.twists.front().share == 0;
  return stays ? segment.twists.front().node : segment.joint;
}
NodeIndex far_end(const LimbSegment& segment) {
  const bool leads = !segment.twists.empty() && segment.twists.back().share == 1;
  return leads ? segment.twists.back().node : segment.joint;
}

/// Sixteen poses for each side of the body.
class KeyPoses {
 public:
  KeyPoses(const Scene& scene, const Humanoid& body, std::span<const LimbSegment> segments)
      : reference_(reference_pose(scene, body).world) {
    for (const LimbSegment& segment : segments) {
      segment_ = &segment;
      if (segment.is_lower) add_bends();
      if (segment.limb.is_leg) continue;
      if (segment.is_lower) {
        add_rolls();
        add_wrist();
      } else {
        add_shoulder();
      }
    }
  }

  std::vector<KeyPose> all;

 private:
  /// `axis` is in the space of the reference pose.
  void add(std::string_view what, NodeIndex turned, Vec3 axis, float angle_deg, float spacing_deg,
           NodeIndex sensor, NodeIndex viewer) {
    all.push_back({fmt::format("corrective_{}_{:g}_{}", what, angle_deg,
                               segment_->limb.side == Side::left ? 'l' : 'r'),
                   turned, conjugate(reference_[turned].rotation) * axis, radians(angle_deg),
                   radians(spacing_deg), sensor, viewer});
  }

  void add_bends() {
    const LimbSegment& it = *segment_;
    const NodeIndex sensor = it.half_angle ? it.half_angle->node : near_end(it);
    const std::string name = it.limb.is_leg ? "knee" : "elbow";
    const Vec3 hinge = hinge_axis(it.limb);
    for (const float angle : {70.0f, 140.0f})
      add(name, it.joint, hinge, angle, 70, sensor, it.before);
    // No body does this, but a clip does if it leaves out the roll of the bone above.
    const float aside = it.limb.is_leg ? 70 : 100;
    for (const float angle : {-aside, aside}) {
      add(name + "_aside", it.joint, cross(limb_axis(it.limb), hinge), angle, aside, sensor,
          it.before);
    }
  }

  /// The roll is read between neighbouring twist joints, where it is never near half a turn.
  void add_rolls() {
    const LimbSegment& it = *segment_;
    if (it.twists.empty() || it.after == it.joint) return;
    const NodeIndex first = near_end(it);
    const std::size_t second = first == it.joint ? 0 : 1;
    const NodeIndex next = it.twists[std::min(second, it.twists.size() - 1)].node;
    const Vec3 axis = unit(transform_vector(reference_[it.joint], it.span));
    for (const float angle : {-170.0f, -85.0f, 85.0f, 170.0f}) {
      add("forearm_roll", it.after, axis, angle, 85, next, first);
    }
  }

  void add_shoulder() {
    const LimbSegment& it = *segment_;
    const Vec3 raise = cross(limb_axis(it.limb), axis_y);
    add("shoulder_raise", it.joint, raise, 90, 90, near_end(it), it.before);
    add("shoulder_forward", it.joint, hinge_axis(it.limb), 80, 80, near_end(it), it.before);
  }

  void add_wrist() {
    const LimbSegment& it = *segment_;
    if (it.after == it.joint) return;
    for (const float angle : {-70.0f, 70.0f}) {
      add("wrist", it.after, cross(limb_axis(it.limb), axis_y), angle, 70, it.after, far_end(it));
    }
  }

  std::vector<Transform> reference_;
  const LimbSegment* segment_ = nullptr;
};

Pose followed(const Scene& scene, std::span<const LimbSegment> segments, Pose local) {
  std::vector<Transform> world = world_transforms(scene, local);
  for (const LimbSegment& segment : segments) {
    drive_followers(segment, read_turn(segment, world), local, world);
  }
  return local;
}

Pose posed(const Scene& scene, std::span<const LimbSegment> segments, Pose local,
           const KeyPose& key, float angle_rad) {
  const Transform joint = world_transforms(scene, local)[key.turned];
  const Vec3 scale_above = joint.scale * local[key.turned].scale;  // Only its signs matter.
  local[key.turned].rotation *= through_scale(turn_about(key.axis, angle_rad), scale_above);
  return followed(scene, segments, std::move(local));
}

Quat sensed(const Scene& scene, const Pose& local, const KeyPose& key) {
  const std::vector<Transform> world = world_transforms(scene, local);
  return seen_from(world[key.viewer], world[key.sensor]);
}

/// Morphs act before skinning, so each offset is taken back through its vertex's own matrix.
void unskin(const Scene& scene, std::span<const SkinnedSurface> surfaces,
            std::span<const Mat4> world, std::span<Vec3> offsets, float least_m) {
  for (const SkinnedSurface& place : surfaces) {
    const Node& node = scene.nodes[place.node];
    const Influences& influences = scene.meshes[node.mesh].surfaces[place.surface].influences;
    for (std::size_t v = 0; v < place.vertex_count; ++v) {
      Vec3& offset = offsets[place.first_vertex + v];
      const float size = length(offset);
      if (!(size > least_m) || node.skin == none || influences.empty()) {
        offset = Vec3(0);
        continue;
      }
      const Skin& skin = scene.skins[node.skin];
      Mat3 matrix(0);
      float scale = 0;
      for (const auto [slot, weight] : influences.of(v)) {
        const Mat3 joint(world[skin.joints[slot]] * skin.inverse_binds[slot]);
        matrix += weight * joint;
        scale += weight * length(joint[0]);
      }
      // Where the joints nearly cancel, an exact offset would be huge at any other pose.
      constexpr float most_gain = 4;
      offset = inverse(matrix) * offset;
      offset *= std::min(1.0f, most_gain * size / (scale * length(offset)));
      if (!is_finite(offset)) offset = Vec3(0);
    }
  }
}

}  // namespace

int add_correctives(Scene& scene, const Humanoid& body) {
  remove_morphs(scene, MorphKind::corrective);
  scene.skinning = Skinning::linear;
  Scene blended = scene;
  use_skinning(blended, Skinning::blend, body);
  const Skinner linear(scene);
  const Skinner blend(blended);
  const std::vector<LimbSegment> segments = limb_segments(scene, body);
  const std::vector<KeyPose> keys = KeyPoses(scene, body, segments).all;
  const Pose bind = bind_pose(scene).local;
  const float leg_m = leg_length(body, world_transforms(scene, bind));
  const std::vector<float> shape = morph_weights_at(scene, nullptr, 0);

  const auto skinned = [&](Skinner skinner, std::span<const Mat4> world) {
    std::vector<Vec3> points(skinner.vertex_count());
    skinner.deform(world, shape, points);
    return points;
  };
  const mending::GirthKeeper girth(scene, body, skinned(linear, world_matrices(scene, bind)));
  const auto lack_at = [&](std::span<const Mat4> world) {
    std::vector<Vec3> lack = skinned(blend, world);
    girth.restore(lack);
    std::ranges::transform(lack, skinned(linear, world), lack.begin(), std::minus());
    return lack;
  };
  // What is lacking in the bind pose too is no key pose's doing.
  const std::vector<Vec3> at_bind = lack_at(world_matrices(scene, followed(scene, segments, bind)));

  std::vector<std::vector<Vec3>> offsets(keys.size());
  std::vector<PoseDriver> drivers(keys.size());
  parallel_for(keys.size(), [&](std::size_t k) {
    const KeyPose& key = keys[k];
    const Pose pose = posed(scene, segments, bind, key, key.angle_rad);
    const float inner_rad = key.angle_rad - std::copysign(key.spacing_rad, key.angle_rad);
    const Quat inner = sensed(scene, posed(scene, segments, bind, key, inner_rad), key);
    const Quat rotation = sensed(scene, pose, key);
    drivers[k] = {key.sensor, rotation, angle_between(rotation, inner), key.viewer};

    const std::vector<Mat4> world = world_matrices(scene, pose);
    std::vector<Vec3> lack = lack_at(world);
    float largest = 0;
    for (std::size_t v = 0; v < lack.size(); ++v) {
      if (std::abs(length(lack[v]) - length(at_bind[v])) < least_offset * leg_m) lack[v] = Vec3(0);
      largest = std::max(largest, length(lack[v]));
    }
    if (largest < least_worth * leg_m || drivers[k].radius_rad < radians(1)) return;
    unskin(scene, linear.surfaces(), world, lack, least_offset * leg_m);
    offsets[k] = std::move(lack);
  });

  int count = 0;
  MorphAdder morphs(scene);
  for (std::size_t k = 0; k < keys.size() && count < most_correctives; ++k) {
    if (offsets[k].empty()) continue;
    morphs.add({.name = keys[k].name, .kind = MorphKind::corrective, .driver = drivers[k]},
               offsets[k]);
    ++count;
  }
  bake_all_followers(scene, body);
  return count;
}

}  // namespace ossa
