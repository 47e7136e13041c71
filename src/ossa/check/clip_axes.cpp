#include "ossa/check/clip_faults.h"
#include "ossa/humanoid/anatomy.h"
#include "ossa/humanoid/reference.h"
#include "ossa/model/pose.h"

// A sleeper, a swimmer and a walker exported with the wrong up axis are all level. But the sleeper
// rests on the floor and the swimmer points its toes, while the walker stands flat on a wall.

namespace ossa::checks {
namespace {

constexpr int moments = 24;
constexpr float lying_deg = 55;      ///< From upright.
constexpr float flat_foot_deg = 22;  ///< Between a sole and the wall that it stands on.
/// Between which heights, in standard millimetres, the lowest joint of a lying trunk is.
constexpr float lowest_trunk_mm = 45;
constexpr float highest_joint_mm = 200;

using World = std::vector<Transform>;

std::vector<World> sample_moments(const TrackedClip& clip) {
  const int last = clip.played.frames - 1;
  const int count = std::min(moments, last - clip.first + 1);
  std::vector<World> worlds;
  for (int i = 0; i < count; ++i) {
    const int frame = clip.first + (last - clip.first) * i / std::max(count - 1, 1);
    const Scene& scene = clip.subject.scene;
    worlds.push_back(
        world_transforms(scene, pose_at(scene, clip.played.clip, clip.played.time_s(frame))));
  }
  return worlds;
}

/// From the ankles to the shoulders.
Vec3 body_axis(const Humanoid& body, const World& world) {
  Vec3 sum(0);
  for (const Side side : both_sides) {
    sum += world[body[arm(side).upper]].translation - limb_joints(body, leg(side), world)[2];
  }
  return unit(sum, axis_y);
}

/// A node above the body that holds a quarter or half turn away from upright all through the clip.
NodeIndex tipped_root(const TrackedClip& clip) {
  const Subject& subject = clip.subject;
  const NodeIndex centre = centre_joint(subject);
  for (const JointTrack& track : clip.tracks) {
    if (track.node == centre || !descends_from(subject.scene, centre, track.node)) continue;
    const Quat rest = subject.scene.nodes[track.node].rest.rotation;
    const Vec3 up = conjugate(subject.rest.world[track.node].rotation) * axis_y;
    const auto is_tipped = [&](Quat rotation) {
      const float tilt_deg = degrees(angle_between(rotation * up, rest * up));
      return std::abs(tilt_deg - 90) < 10 || tilt_deg > 170;
    };
    if (std::ranges::all_of(track.rotations, is_tipped)) return track.node;
  }
  return none;
}

bool lies_on_floor(const Subject& subject, const World& world) {
  const Humanoid& body = *subject.body;
  float lowest = infinity;
  for (const NodeIndex node : body.roles.values) {
    if (node != none) lowest = std::min(lowest, world[node].translation.y);
  }
  const float trunk = std::min(pelvis_centre(body, world).y, world[chest_of(body)].translation.y);
  return trunk > lowest_trunk_mm * subject.mm && lowest < highest_joint_mm * subject.mm &&
         lowest > -highest_joint_mm * subject.mm / 2;
}

bool stands_along(const Humanoid& body, const ReferencePose& reference, const World& world,
                  Vec3 up) {
  return std::ranges::any_of(both_sides, [&](Side side) {
    const Limb limb = leg(side);
    const NodeIndex foot = body.has(limb.end) ? body[limb.end] : body.limb_ends[limb.index()].node;
    const Quat turn = world[foot].rotation * conjugate(reference.world[foot].rotation);
    return angle_between(turn * axis_y, up) < radians(flat_foot_deg);
  });
}

/// The joint that lays a humanoid down, or `none` if the clip is upright or really lies.
NodeIndex find_culprit(const TrackedClip& clip) {
  const Subject& subject = clip.subject;
  const Humanoid& body = *subject.body;
  const std::vector<World> worlds = sample_moments(clip);
  Vec3 up(0);
  for (const World& world : worlds) {
    if (angle_between(body_axis(body, world), axis_y) < radians(lying_deg)) return none;
    up += body_axis(body, world);
  }
  const auto mostly = [&](const auto& holds) {
    return 2 * std::ranges::count_if(worlds, holds) >= std::ssize(worlds);
  };
  if (mostly([&](const World& world) { return lies_on_floor(subject, world); })) return none;
  if (const NodeIndex root = tipped_root(clip); root != none) return root;
  const ReferencePose reference = reference_pose(subject.scene, body);
  up = std::abs(unit(up).y) > 0.7f ? -axis_y : unit(horizontal(up));
  const bool stands =
      mostly([&](const World& world) { return stands_along(body, reference, world, up); });
  return stands ? body[Role::hips] : none;
}

}  // namespace

void find_axis_offset(const TrackedClip& clip, ClipFindings& found) {
  constexpr Measure offset{"axis", any_fails, "clips", "clip",
                           "export the clip with the character's up axis, or read it with --up"};
  const NodeIndex culprit = clip.subject.body ? find_culprit(clip) : tipped_root(clip);
  if (culprit == none) return;
  const std::string what =
      fmt::format("a constant turn of {} lays the body down", clip.subject.label(culprit));
  found.places.push_back(clip.place(offset, 1, what, culprit, clip.first));
}

}  // namespace ossa::checks
