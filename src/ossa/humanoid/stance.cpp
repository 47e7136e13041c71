#include "ossa/humanoid/stance.h"

#include "ossa/humanoid/anatomy.h"
#include "ossa/humanoid/posture.h"

namespace ossa {
namespace {

using World = std::vector<Transform>;

World world_at(const Scene& scene, const Clip& clip, float time_s) {
  return world_transforms(scene, pose_at(scene, clip, time_s));
}

Vec3 snap_within(Vec3 v, float tolerance_deg) {
  return angle_between(v, nearest_axis(v)) < radians(tolerance_deg) ? nearest_axis(v) : v;
}

/// The largest angle by which any limb bone turns between two poses.
float limb_step(const Humanoid& body, const World& a, const World& b) {
  float step = 0;
  for (const Limb& limb : all_limbs) {
    const auto from = limb_joints(body, limb, a);
    const auto to = limb_joints(body, limb, b);
    for (const int i : {0, 1}) {
      step = std::max(step, angle_between(from[i + 1] - from[i], to[i + 1] - to[i]));
    }
  }
  return step;
}

std::vector<World> sample_clips(const Scene& scene) {
  constexpr std::size_t wanted = 96;
  const std::size_t each = std::max<std::size_t>(wanted / scene.clips.size(), 2);
  std::vector<World> samples;
  for (const Clip& clip : scene.clips) {
    const TimeRange range = time_range(clip);
    for (std::size_t i = 0; i < each; ++i) {
      // Steps of the golden ratio cover the clip evenly and never fall in with a gait's rhythm.
      const float share = std::fmod(0.618034f * static_cast<float>(i + 1), 1.0f);
      samples.push_back(world_at(scene, clip, range.start_s + share * range.duration_s()));
    }
  }
  return samples;
}

/// The skin's rotations on the rest pose's bones, whose lengths are the ones that clips keep.
Pose bind_rotations(const Scene& scene, const Humanoid& body) {
  Pose pose = rest_pose(scene).local;
  const Pose bound = bind_pose(scene).local;
  const Linkage linkage = find_linkage(scene, body, world_transforms(scene, bound));
  for (std::size_t i = 0; i < pose.size(); ++i) {
    pose[i].rotation = bound[i].rotation;
    if (linkage.pins[i].node != none) pose[i].translation = bound[i].translation;
  }
  return pose;
}

/// The neutral pose of a rig that has clips but no skin.
Pose unskinned_pose(const Scene& scene, const Humanoid& body) {
  const Clip& clip = scene.clips.front();
  const float start_s = time_range(clip).start_s;
  Pose first = pose_at(scene, clip, start_s);
  if (motion_start_s(scene, body, clip) > start_s) return first;
  const Pose rest = rest_pose(scene).local;
  return upright_turn(body, world_transforms(scene, rest)) ? rest : first;
}

}  // namespace

BodyAxes trunk_axes(const Humanoid& body, std::span<const Transform> world) {
  const Posture posture = posture_of(body, world);
  return {posture.left, unit(reject(posture.trunk, posture.left), axis_y)};
}

std::optional<Quat> upright_turn(const Humanoid& body, std::span<const Transform> world) {
  const BodyAxes axes = trunk_axes(body, world);
  Vec3 down(0);
  for (const auto make_limb : {arm, leg}) {
    const Limb limb = make_limb(Side::left);
    const auto left = limb_joints(body, limb, world);
    const auto right = limb_joints(body, make_limb(Side::right), world);
    for (const int i : {0, 1}) {
      const Vec3 mirrored = reflect(right[i + 1] - right[i], axes.left);
      if (angle_between(left[i + 1] - left[i], mirrored) > radians(15)) return std::nullopt;
    }
    if (limb.is_leg) down = left[2] - left[0] + right[2] - right[0];
  }
  if (angle_between(-down, axes.up) > radians(30)) return std::nullopt;
  // A stance is modelled along an axis, and its joints lean from it only as a body's do.
  const Vec3 up = snap_within(unit(axes.up - unit(down)), 20);
  return turn_between(up, snap_within(axes.left, 5), axis_y, axis_x);
}

float motion_start_s(const Scene& scene, const Humanoid& body, const Clip& clip) {
  constexpr int watched = 12;  // Frames that show how fast the motion itself is.
  const TimeRange range = time_range(clip);
  const float frame_s = 1 / frame_rate(clip);
  const int count = std::min<int>(watched, std::lround(range.duration_s() / frame_s));
  World last = world_at(scene, clip, range.start_s);
  if (count < 3 || !upright_turn(body, last)) return range.start_s;

  std::vector<float> steps;
  for (int frame = 1; frame <= count; ++frame) {
    World next = world_at(scene, clip, range.start_s + frame * frame_s);
    steps.push_back(limb_step(body, last, next));
    last = std::move(next);
  }
  std::vector<float> sorted = steps;
  std::ranges::sort(sorted);
  const float jump = std::max(4 * sorted[(count - 1) / 2], radians(10));
  // A converter that filters its output smears the jump over a few frames.
  int skipped = 0;
  while (steps[skipped] > jump) ++skipped;
  return range.start_s + skipped * frame_s;
}

Evidence gather_evidence(const Scene& scene, const Humanoid& body) {
  const bool has_mesh = !scene.meshes.empty();
  const bool by_clips = !has_mesh && !scene.clips.empty();
  Evidence evidence{by_clips ? unskinned_pose(scene, body) : bind_rotations(scene, body)};
  evidence.world = world_transforms(scene, evidence.modelled);
  if (by_clips) evidence.samples = sample_clips(scene);

  const std::optional<Quat> upright = upright_turn(body, evidence.world);
  if (!upright) return evidence;
  evidence.is_stance = true;
  for (Transform& joint : evidence.world) joint = Transform{Vec3(0), *upright} * joint;
  if (has_mesh && (*upright * axis_y).y > 0.9f) {
    evidence.heading = turn_about(axis_y, -twist_angle(*upright, axis_y));
  }
  return evidence;
}

}  // namespace ossa
