#include "ossa/perform/library/footage.h"

#include "ossa/humanoid/stance.h"
#include "ossa/runtime/sample.h"
#include "ossa/runtime/world.h"

namespace ossa::perform {
namespace {

using Frame = Footage::Frame;

constexpr float lowest_pelvis = 0.75f;  ///< Of its standing height. A sprinter's stays above this.
constexpr float most_lean_deg = 40;
constexpr float moment_s = 0.1f;

Frame frame_of(const Rig& rig, std::span<const Transform> world) {
  Frame frame;
  frame.points[Frame::pelvis] = pelvis_centre(rig.body, world);
  frame.points[Frame::head] = world[rig.body[Role::head]].translation;
  for (const Limb& limb : all_limbs) {
    const std::array<Vec3, 3> joints = limb_joints(rig.body, limb, world);
    const int side = static_cast<int>(limb.side);
    frame.points[(limb.is_leg ? Frame::knee : Frame::elbow) + side] = joints[1];
    frame.points[(limb.is_leg ? Frame::foot : Frame::hand) + side] = joints[2];
  }
  const BodyAxes axes = trunk_axes(rig.body, world);
  frame.facing = unit(cross(axes.left, axis_y), axis_z);
  frame.is_upright =
      frame.points[Frame::pelvis].y > lowest_pelvis * (rig.leg_m + rig.ankle_height_m) &&
      axes.up.y > std::cos(radians(most_lean_deg));
  return frame;
}

Vec3 velocity(const Footage& footage, int frame, std::size_t point) {
  const int reach = std::max(footage.frames_in(moment_s / 3), 1);
  const int from = std::max(frame - reach, 0);
  const int to = std::min(frame + reach, footage.last());
  return (footage.frames[to].points[point] - footage.frames[from].points[point]) /
         (footage.frame_s * std::max(to - from, 1));
}

}  // namespace

Footage record_footage(const Rig& rig, const Clip& clip) {
  const float duration_s = time_range(clip).duration_s();
  const int steps = static_cast<int>(std::lround(duration_s * frame_rate(clip)));
  Footage footage{.frame_s = steps > 0 ? duration_s / steps : 1 / frame_rate(clip)};
  const CompiledClip compiled(*rig.scene, clip);
  const std::vector<NodeIndex> parents = parents_of(*rig.scene);
  std::vector<Transform> world(parents.size());
  for (int f = 0; f <= steps; ++f) {
    sample_pose(compiled, f * footage.frame_s, world);
    local_to_world(parents, world, std::span(world));
    footage.frames.push_back(frame_of(rig, world));
  }
  return footage;
}

float pose_gap_m(const Footage& footage, int from, int to, Vec3 shift) {
  const auto& before = footage.frames[from].points;
  const auto& after = footage.frames[to].points;
  float sum = 0;
  for (std::size_t i = 0; i < before.size(); ++i) {
    sum += square(distance(before[i] + shift, after[i]));
  }
  return std::sqrt(sum / before.size());
}

float seam_m(const Footage& footage, int from, int to, Vec3 shift) {
  const std::size_t count = footage.frames[from].points.size();
  float sum = 0;
  for (std::size_t i = 0; i < count; ++i) {
    sum += square(moment_s * distance(velocity(footage, from, i), velocity(footage, to, i)));
  }
  return std::hypot(pose_gap_m(footage, from, to, shift), std::sqrt(sum / count));
}

}  // namespace ossa::perform
