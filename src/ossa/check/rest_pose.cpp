#include "ossa/check/each_check.h"
#include "ossa/humanoid/anatomy.h"
#include "ossa/humanoid/find.h"
#include "ossa/model/pose.h"

// Clips made for a preset suit a rig on two conditions: that its bones rest pointing the preset's
// way, and that each lies the same way in its own joint's axes.

namespace ossa::checks {
namespace {

/// In an A-pose with the elbows a little bent, no bone of the arm is further from a T-pose.
constexpr float a_pose_deg = 65;

struct Bone {
  Role role;
  Vec3 in_world;
  Quat axes;
};

/// The limbs' eight bones and the trunk, whose directions all bodies share.
std::vector<Bone> rest_bones(const Scene& scene, const Humanoid& body) {
  const std::vector<Transform> world = world_transforms(scene, rest_pose(scene).local);
  std::vector<Bone> bones;
  const auto add = [&](Role role, Vec3 span) {
    if (!body.has(role)) return;
    bones.push_back({role, unit(span), world[body[role]].rotation});
  };
  Vec3 shoulders(0);
  for (const Limb& limb : all_limbs) {
    const auto [root, middle, end] = limb_joints(body, limb, world);
    add(limb.upper, middle - root);
    add(limb.lower, end - middle);
    if (!limb.is_leg) shoulders += root / 2.0f;
  }
  add(Role::hips, shoulders - pelvis_centre(body, world));
  return bones;
}

/// By how many degrees both arms are lowered alike in an A-pose, for a bone of an arm.
float a_pose_allowance(std::span<const Bone> bones, const Bone& bone) {
  const Role left = on(Side::left, bone.role);
  const auto twin = std::ranges::find(bones, opposite(bone.role), &Bone::role);
  const bool is_arm = left == Role::left_upper_arm || left == Role::left_lower_arm;
  if (!is_arm || twin == bones.end() || bone.in_world.y > 0) return 0;
  const float unlike_deg = degrees(angle_between(bone.in_world, reflect(twin->in_world, axis_x)));
  return unlike_deg < 5 ? a_pose_deg : 0;
}

}  // namespace

CheckResult check_rest_pose(const Subject& subject) {
  if (!subject.body) return unchecked("no humanoid was found");
  if (!subject.options.family) return unchecked("no preset was named; give --skeleton");
  const SkeletonFamily family = *subject.options.family;
  const Scene preset = preset_skeleton(family);
  const std::vector<Bone> wanted =
      rest_bones(preset, complete_humanoid(preset, *preset.declared_roles));
  const std::vector<Bone> bones = rest_bones(subject.scene, *subject.body);
  const std::vector<Transform> world =
      world_transforms(subject.scene, rest_pose(subject.scene).local);

  const std::string remedy =
      fmt::format("convert the rig with `ossa rig --skeleton {}`", family_name(family));
  const Measure pointing{"direction", subject.limits().bone_direction, "degrees", "rig",
                         "let it rest as the preset does, or put clips on it with `ossa retarget`, "
                         "which allows for any rest pose"};
  const Measure axes{"axes", subject.limits().bone_direction, "degrees", "rig", remedy};
  CheckResult result{.samples = bones.size()};
  for (const Bone& bone : bones) {
    const Bone& model = *std::ranges::find(wanted, bone.role, &Bone::role);
    const NodeIndex node = (*subject.body)[bone.role];
    const auto add = [&](const Measure& measure, float off_deg, std::string_view how) {
      const std::string what = fmt::format("the {} {} {:.0f} degrees from the {} preset's",
                                           role_name(bone.role), how, off_deg, family_name(family));
      result.places.push_back(
          measure.at(off_deg, what, subject.label(node), world[node].translation));
    };
    const float off_deg = degrees(angle_between(bone.in_world, model.in_world));
    // Unreal's own characters rest in an A-pose. For the others it is unusual, but no accident.
    const bool in_a_pose = off_deg <= a_pose_allowance(bones, bone);
    if (!in_a_pose || family != SkeletonFamily::unreal) {
      add(pointing, off_deg, "points");
      if (in_a_pose) result.places.back() = only_warning(result.places.back());
    }
    const Quat aimed = bone.role == Role::hips
                           ? bone.axes
                           : turn_between(bone.in_world, model.in_world) * bone.axes;
    add(axes, degrees(angle_between(aimed, model.axes)), "has axes");
  }
  return result;
}

}  // namespace ossa::checks
