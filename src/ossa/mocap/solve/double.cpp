#include "ossa/mocap/solve/double.h"

#include "ossa/body/mannequin.h"
#include "ossa/humanoid/presets.h"
#include "ossa/humanoid/proportions.h"
#include "ossa/mocap/solve/fingers.h"
#include "ossa/model/humanoid.h"
#include "ossa/model/pose.h"

namespace ossa::mocap::solver {
namespace {

/// Moves the joints, and gives the scale of the flesh around each in its own space, where a bone
/// runs along Y. `t_pose` is the preset's.
std::vector<Vec3> move_joints(Scene& scene, std::span<const Transform> t_pose, const Build& build) {
  const RoleMap& roles = *scene.declared_roles;
  std::vector<Vec3> scales(t_pose.size(), Vec3(build.size()));
  for (const Limb& limb : all_limbs) {
    for (const auto& [bone, end] : {std::pair(limb.upper, limb.lower), {limb.lower, limb.end}}) {
      scales[roles[bone]].y = length(joint_offset(end, build)) / length(joint_offset(end, {}));
    }
  }
  for (NodeIndex n = 1; n < std::ssize(t_pose); ++n) {
    Node& node = scene.nodes[n];
    const auto role = std::ranges::find(all_roles, n, [&](Role it) { return roles[it]; });
    if (role != all_roles.end()) {
      node.rest.translation = conjugate(t_pose[node.parent].rotation) * joint_offset(*role, build);
    } else {  // A twist joint.
      node.rest.translation *= scales[n] = scales[node.parent];
    }
  }
  return scales;
}

/// Lets the skin follow the joints to where they now rest, and binds it there.
void rebind(Scene& scene, std::span<const Vec3> scales) {
  const std::vector<Mat4> world = world_matrices(scene, rest_pose(scene).local);
  Skin& skin = scene.skins[0];
  std::vector<Mat4> moves;
  for (std::size_t j = 0; j < skin.joints.size(); ++j) {
    const NodeIndex node = skin.joints[j];
    moves.push_back(world[node] * to_matrix({.scale = scales[node]}) * skin.inverse_binds[j]);
    skin.inverse_binds[j] = Mat4(transpose(Mat3(world[node])));
    skin.inverse_binds[j][3] = Vec4(-Vec3(world[node][3]) * Mat3(world[node]), 1);
  }
  for (Surface& surface : scene.meshes[0].surfaces) {
    std::vector<Vec3> positions(surface.positions.size());
    for (std::size_t v = 0; v < positions.size(); ++v) {
      for (const auto [joint, weight] : surface.influences.of(v)) {
        positions[v] += weight * transform_point(moves[joint], surface.positions[v]);
      }
    }
    surface.positions = std::move(positions);
  }
}

/// No landmark shows the toes bend, so they lie flat on the floor and straighten as they leave it.
Quat toes_turn(const Places& at, Side side, const Build& build) {
  constexpr float straight_at_m = 0.14f;
  const Vec3 sole = standard_bone(Role::left_toes).head - standard_heel(Side::left);
  const Vec3 ball = at[ball_site(side)];
  const float pitch = std::atan2(sole.y, sole.z) - std::asin(unit(ball - at[heel_site(side)]).y);
  const float lift_m = ball.y / build.size() - ball_height_m;
  return turn_about(-axis_x, ease(straight_at_m, 0, lift_m) * std::clamp(pitch, 0.0f, radians(70)));
}

std::vector<Contact> contacts_of(const Fit& fit, Run kept) {
  std::vector<Contact> contacts;
  for (const Side side : both_sides) {
    std::vector<bool> planted;
    for (int f = kept.begin; f < kept.end; ++f) {
      planted.push_back(fit.moments[f].feet[static_cast<int>(side)].planted);
    }
    for (const Run& run : find_runs(planted, 0, 2)) {
      contacts.push_back({leg(side).end, run.begin / fit.fps, (run.end - 1) / fit.fps});
    }
  }
  return contacts;
}

Clip key_clip(const Scene& scene, std::span<const Transform> t_pose, const Fit& fit, Run kept) {
  constexpr float twist_share = 0.6f;  // As far along the forearm as the joint is.
  const RoleMap& roles = *scene.declared_roles;
  const std::array hands{fit_fingers(fit, Side::left), fit_fingers(fit, Side::right)};
  const std::array twists{
      find_node(scene, twist_joint_name(SkeletonFamily::unreal, Role::left_lower_arm, 1)),
      find_node(scene, twist_joint_name(SkeletonFamily::unreal, Role::right_lower_arm, 1))};
  std::vector<std::vector<Quat>> keys(t_pose.size());
  const auto key = [&](NodeIndex node, Quat turn) {
    const Transform& parent = t_pose[scene.nodes[node].parent];
    keys[node].push_back(normalize(local_rotation(parent, turn * t_pose[node].rotation)));
  };
  std::vector<float> seconds;
  std::vector<Vec3> path;
  for (int f = kept.begin; f < kept.end; ++f) {
    const BodyPose& pose = fit.poses[f];
    const Places places = pose_places(pose, fit.setting.build);
    ByRole<Quat> turns = joint_turns(pose);
    for (const Side side : both_sides) {
      const int index = static_cast<int>(side);
      turn_fingers(hands[index][f], side, turns);
      turns[on(side, Role::left_toes)] = toes_turn(places, side, fit.setting.build);
      const float pronation = pose.angles[dof::sided(side, dof::pronation)];
      key(twists[index], turn_about(axis_x, twist_share * pronation));
    }
    for (const Role role : all_roles) {
      if (roles[role] != none) key(roles[role], turns[role]);
    }
    seconds.push_back((f - kept.begin) / fit.fps);
    path.push_back(local_point(t_pose[0], pose.place));
  }

  const Shared<float> times = std::move(seconds);
  Clip clip{.name = "capture",
            .channels = {{roles[Role::hips], Property::translation, vector_curve(times, path)}},
            .contacts = contacts_of(fit, kept),
            .root_space = RootSpace::travel};
  for (NodeIndex node = 0; node < std::ssize(keys); ++node) {
    if (keys[node].empty()) continue;
    clip.channels.push_back({node, Property::rotation, rotation_curve(times, keys[node])});
  }
  return clip;
}

}  // namespace

Scene make_double(const Fit& fit, Run kept) {
  const Scene preset = preset_skeleton(SkeletonFamily::unreal);
  const std::vector<Transform> t_pose = world_transforms(preset, rest_pose(preset).local);
  Scene scene = make_mannequin();
  rebind(scene, move_joints(scene, t_pose, fit.setting.build));
  scene.clips.push_back(key_clip(scene, t_pose, fit, kept));
  return scene;
}

}  // namespace ossa::mocap::solver
