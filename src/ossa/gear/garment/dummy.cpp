#include "ossa/gear/garment/dummy.h"

#include "ossa/humanoid/proportions.h"

namespace ossa::tailoring {
namespace {

constexpr int surfel_count = 9000;  ///< About 14 mm apart.

bool is_bone(Role role) {
  return side_of(role) ? on(Side::left, role) <= Role::left_foot : role <= Role::head;
}

Mat3 axes_along(Vec3 along) {
  const Vec3 across = unit(reject(axis_z, along), axis_y);
  return {along, cross(across, along), across};
}

/// Fills in what follows from the bones' roles and pivots.
void link_bones(std::vector<Bone>& bones, const ByRole<int>& playing) {
  for (Bone& bone : bones) {
    for (auto above = standard_parent(bone.role); above && bone.parent == none;
         above = standard_parent(*above)) {
      bone.parent = playing[*above];
    }
    if (side_of(bone.role) == Side::right) bone.twin = playing[opposite(bone.role)];
    bone.axes = axes_along(unit(nearest_axis(standard_bone(bone.role).direction())));
  }
  for (const Limb& limb : all_limbs) {
    for (const auto [role, end] : {std::array{limb.upper, limb.lower}, {limb.lower, limb.end}}) {
      if (playing[role] == none || playing[end] == none) continue;
      Bone& bone = bones[playing[role]];
      bone.next = playing[end];
      bone.axes = axes_along(unit(bones[bone.next].pivot - bone.pivot, bone.axes[0]));
      if (end != limb.end || !limb.is_leg) bones[bone.next].axes = bone.axes;
    }
  }
}

/// Points the bone, and all that it bears, along `direction`.
void aim(const Skeleton& skeleton, DummyPose& pose, int b, Vec3 direction) {
  const Quat turn = turn_between(pose.turns[b] * skeleton.bones[b].axes[0], direction);
  for (int below = b; below < std::ssize(pose.turns); ++below) {
    int above = below;
    while (above > b) above = skeleton.bones[above].parent;
    const bool is_foot = on(Side::left, skeleton.bones[below].role) == Role::left_foot;
    if (above == b && !is_foot) pose.turns[below] = turn * pose.turns[below];
  }
}

}  // namespace

Skeleton skeleton_of(const Wearer& wearer) {
  Skeleton skeleton;
  Transform& to_stage = skeleton.to_stage;
  to_stage = {.rotation = conjugate(wearer.facing), .scale = Vec3(1 / wearer.size())};
  const auto joint = [&](Role role) {
    return transform_point(to_stage, Vec3(wearer.world[wearer.body[role]][3]));
  };
  Vec3 foot = (joint(Role::left_upper_leg) + joint(Role::right_upper_leg)) / 2.0f;
  for (const Vec3 p : wearer.skin.positions)
    foot.y = std::min(foot.y, transform_point(to_stage, p).y);
  to_stage.translation = -foot;

  ByRole<int> playing;
  playing.values.fill(none);
  std::vector<int>& bone_of = skeleton.bone_of;
  bone_of.assign(wearer.world.size(), none);
  for (const Role role : all_roles) {
    if (!is_bone(role) || !wearer.body.has(role)) continue;
    bone_of[wearer.body[role]] = playing[role] = std::ssize(skeleton.bones);
    skeleton.bones.push_back({.role = role, .pivot = joint(role)});
  }
  link_bones(skeleton.bones, playing);
  for (std::size_t n = 0; n < bone_of.size(); ++n) {
    const NodeIndex parent = wearer.parents[n];
    if (bone_of[n] == none) bone_of[n] = parent == none ? 0 : bone_of[parent];
  }
  for (const Weights& by_node : wearer.weights) {
    Weights& by_bone = skeleton.weights.emplace_back();
    for (const auto [node, weight] : by_node) add_weight(by_bone, bone_of[node], weight);
  }
  return skeleton;
}

float snugness_of(const Skeleton& skeleton, const Weights& weights) {
  float sum = 0;
  for (const auto [bone, weight] : weights) {
    const Role left = on(Side::left, skeleton.bones[bone].role);
    const bool is_limb =
        left == Role::left_upper_leg || left == Role::left_lower_arm || left == Role::head;
    sum += weight * (left == Role::left_lower_leg ? 0.06f : is_limb ? 0.3f : 1);
  }
  return sum;
}

std::vector<MeshPoint> spread_points(std::span<const Vec3> positions,
                                     std::span<const Triangle> triangles, int count) {
  std::vector<double> sums;
  double area = 0;
  for (const Triangle& t : triangles) {
    sums.push_back(area += length(morphing::area_normal(positions, t)));
  }
  // Multiples of unrelated irrational numbers fill the unit cube evenly.
  const glm::dvec3 steps(std::numbers::phi, std::numbers::sqrt2, std::numbers::sqrt3);
  std::vector<MeshPoint> points;
  for (int i = 0; i < count && area > 0; ++i) {
    const glm::dvec3 at = fract((i + 0.5) * steps);
    const Vec2 inside = at.y + at.z > 1 ? Vec2(1 - at.y, 1 - at.z) : Vec2(at.y, at.z);
    points.push_back({triangles[std::ranges::lower_bound(sums, at.x * area) - sums.begin()],
                      {1 - inside.x - inside.y, inside}});
  }
  return points;
}

Dummy dummy_of(const Wearer& wearer) {
  Dummy dummy{skeleton_of(wearer)};
  WeldedMesh skin = wearer.skin;
  transform_all(dummy.skeleton.to_stage, skin.positions);
  const std::vector<Triangle> outer = morphing::outer_triangles(skin);
  const std::vector<Vec3> normals = vertex_normals(skin.positions, outer);
  for (const float area : vertex_areas(skin.positions, outer)) dummy.area += area;
  for (const MeshPoint& point : spread_points(skin.positions, outer, surfel_count)) {
    Weights& weights =
        dummy.weights.emplace_back(blend(dummy.skeleton.weights, point.corners, point.shares));
    keep_heaviest(weights);
    dummy.surfels.push_back(
        {point.in(skin.positions), unit(point.in(normals)), snugness_of(dummy.skeleton, weights)});
  }
  return dummy;
}

DummyPose own_pose(const Skeleton& skeleton) {
  return {.turns = std::vector<Quat>(skeleton.bones.size()),
          .log_scales = std::vector<Vec3>(skeleton.bones.size())};
}

DummyPose modelling_pose(const Skeleton& skeleton, float arms_deg, float elbows_deg,
                         float legs_deg) {
  DummyPose pose = own_pose(skeleton);
  for (int b = 0; b < std::ssize(skeleton.bones); ++b) {
    const Bone& bone = skeleton.bones[b];
    if (bone.next == none) continue;
    const Role left = on(Side::left, bone.role);
    const bool is_leg = left >= Role::left_upper_leg;
    Vec3 direction = turn_about(axis_z, radians(is_leg ? legs_deg - 90 : -arms_deg)) * axis_x;
    if (left == Role::left_lower_arm) direction += std::tan(radians(elbows_deg)) * axis_z;
    // Legs lean forward or back as the rig's joints were placed, and not by any pose.
    if (is_leg) direction.z = bone.axes[0].z;
    aim(skeleton, pose, b, on(*side_of(bone.role), direction));
  }
  return pose;
}

DummyPose pose_on_joints(const Skeleton& skeleton, const morphing::RolePoints& joints) {
  DummyPose pose = own_pose(skeleton);
  for (int b = 0; b < std::ssize(skeleton.bones); ++b) {
    const Bone& bone = skeleton.bones[b];
    if (bone.next == none) continue;
    const Bone& next = skeleton.bones[bone.next];
    if (!joints[bone.role] || !joints[next.role]) continue;
    const Vec3 span = *joints[next.role] - *joints[bone.role];
    aim(skeleton, pose, b, span);
    const float stretch = length(span) / distance(next.pivot, bone.pivot);
    if (std::isnormal(stretch)) pose.log_scales[b].x = std::log(stretch);
  }
  return pose;
}

std::vector<BoneMap> bone_maps(const Skeleton& skeleton, const DummyPose& pose) {
  std::vector<BoneMap> maps;
  for (std::size_t b = 0; b < skeleton.bones.size(); ++b) {
    const Bone& bone = skeleton.bones[b];
    Mat3 stretched = bone.axes;
    for (int axis = 0; axis < 3; ++axis) stretched[axis] *= std::exp(pose.log_scales[b][axis]);
    Vec3 pivot = bone.pivot + pose.shift;
    if (bone.parent != none) {
      const BoneMap& above = maps[bone.parent];
      pivot = above.pivot + above.linear * (bone.pivot - skeleton.bones[bone.parent].pivot);
    }
    maps.push_back({pivot, mat3_cast(pose.turns[b]) * stretched * transpose(bone.axes)});
  }
  return maps;
}

Surfel posed(const Skeleton& skeleton, std::span<const BoneMap> maps, const Surfel& surfel,
             const Weights& weights) {
  Surfel sum;
  for (const auto [b, weight] : weights) {
    const auto& [pivot, linear] = maps[b];
    sum.position += weight * (pivot + linear * (surfel.position - skeleton.bones[b].pivot));
    sum.normal += weight * (linear * surfel.normal);  // Near enough, as scales differ little.
  }
  return {sum.position, unit(sum.normal), surfel.snugness};
}

std::vector<Surfel> posed_surfels(const Dummy& dummy, const DummyPose& pose, int count) {
  const std::vector<BoneMap> maps = bone_maps(dummy.skeleton, pose);
  std::vector<Surfel> surfels(std::min<std::size_t>(count, dummy.surfels.size()));
  for (std::size_t i = 0; i < surfels.size(); ++i) {
    surfels[i] = posed(dummy.skeleton, maps, dummy.surfels[i], dummy.weights[i]);
  }
  return surfels;
}

}  // namespace ossa::tailoring
