#include "ossa/rig/weights/bones.h"

namespace ossa::binding {
namespace {

/// Enough to tell a limb from the air beside it. Finer gaps are left to rays.
constexpr int voxel_resolution = 128;
/// A child lies on its parent's axis if the cosine between them is above this.
constexpr float on_axis = 0.97f;

/// A leaf is only a marker if the figure goes on beyond it for less than this of the bone before.
constexpr float marker_reach = 0.2f;
/// A leaf's bone goes this much of the way to the skin.
constexpr float free_end_reach = 0.8f;

struct Skeleton {
  const Scene& scene;
  std::span<const Mat4> world;
  const Figure& figure;
  std::vector<Duty> duties;

  Vec3 at(NodeIndex node) const { return world[node][3]; }
  bool moves_skin(NodeIndex node) const {
    return duties[node] != Duty::nothing && duties[node] != Duty::marker &&
           duties[node] != Duty::twist;
  }
  /// The nearest joint above that moves skin.
  NodeIndex holder(NodeIndex node) const {
    do {
      node = scene.nodes[node].parent;
    } while (node != none && !moves_skin(node));
    return node;
  }
};

/// How far the figure goes on from a point in a unit direction.
float reach_from(const Figure& figure, Vec3 start, Vec3 direction) {
  const float step = figure.solid.grid.cell_size / 2;
  float filled = 0;
  while (figure.solid.at(start + filled * direction) != none) filled += step;
  const auto skin = figure.rays.nearest({start + filled * direction, -direction, 0, filled});
  return skin ? filled - skin->t : filled / 2;
}

/// Which way a joint points if it is built like the one above it: along the same one of its own
/// axes, if the rig aims its joints, and otherwise straight on.
Vec3 heading_of(const Skeleton& skeleton, NodeIndex node) {
  const NodeIndex above = skeleton.holder(node);
  if (above == none) return unit(Vec3(skeleton.world[node][1]), axis_y);
  const Vec3 onward = skeleton.at(node) - skeleton.at(above);
  for (NodeIndex lower = node, upper = above; upper != none;
       lower = upper, upper = skeleton.holder(upper)) {
    const Vec3 local =
        unit(inverse(Mat3(skeleton.world[upper])) * (skeleton.at(lower) - skeleton.at(upper)));
    const Vec3 axis = nearest_axis(local);
    if (dot(local, axis) > 0.999f) return unit(Mat3(skeleton.world[node]) * axis, axis_y);
  }
  return unit(onward, axis_y);
}

/// Joints above the body: those with nothing above them that are outside it, or are named so and
/// have but one child.
void dismiss_roots(Skeleton& skeleton) {
  const auto children = children_of_all(skeleton.scene);
  const VoxelSolid& solid = skeleton.figure.solid;
  for (NodeIndex n = 0; n < std::ssize(skeleton.duties); ++n) {
    if (!skeleton.moves_skin(n) || skeleton.holder(n) != none) continue;
    const bool outside = nearest_voxel(solid, skeleton.at(n), 1.5f * solid.grid.cell_size) == none;
    const bool named = is_named_root(skeleton.scene.nodes[n]) && children[n].size() < 2;
    if (outside || named) skeleton.duties[n] = Duty::nothing;
  }
}

void settle_markers(Skeleton& skeleton, std::span<const BoneEnd> ends) {
  for (NodeIndex n = 0; n < std::ssize(skeleton.duties); ++n) {
    if (skeleton.duties[n] != Duty::body_or_marker) continue;
    skeleton.duties[n] = Duty::body;
    const NodeIndex above = skeleton.holder(n);
    if (above == none || std::ranges::count(ends, n, &BoneEnd::joint) > 0) continue;
    const float beyond = reach_from(skeleton.figure, skeleton.at(n), heading_of(skeleton, n));
    if (beyond < marker_reach * distance(skeleton.at(n), skeleton.at(above))) {
      skeleton.duties[n] = Duty::marker;
    }
  }
}

/// A bone that runs from a joint until it nears the skin.
Segment free_end(const Figure& figure, Vec3 start, Vec3 direction) {
  return {start, start + free_end_reach * reach_from(figure, start, direction) * direction};
}

/// The next joint along a humanoid's trunk or limb, where that is known.
std::optional<Vec3> next_in_body(const Skeleton& skeleton, const Humanoid& body, NodeIndex node) {
  std::vector trunk{body[Role::hips]};
  trunk.insert(trunk.end(), body.spine.begin(), body.spine.end());
  trunk.insert(trunk.end(), body.neck.begin(), body.neck.end());
  if (body.has(Role::head)) trunk.push_back(body[Role::head]);
  const auto place = std::ranges::find(trunk, node);
  if (trunk.end() - place > 1) return skeleton.at(place[1]);
  for (const Limb& limb : all_limbs) {
    const Anchor& end = body.limb_ends[limb.index()];
    if (node == body[limb.upper] && body.has(limb.lower)) return skeleton.at(body[limb.lower]);
    if (node == end.node && node != body[limb.end])
      return transform_point(skeleton.world[node], end.offset);
  }
  return std::nullopt;
}

/// Puts the bone proper in front of the branches to its children.
void lead_with(Bone& bone, const Segment& proper) {
  std::erase_if(bone.segments, [&](const Segment& it) { return it.to == proper.to; });
  bone.segments.insert(bone.segments.begin(), proper);
}

void shape_bone(const Skeleton& skeleton, const Humanoid* body, std::span<const BoneEnd> ends,
                Bone& bone) {
  const Vec3 start = skeleton.at(bone.node);
  const auto given = std::ranges::find(ends, bone.node, &BoneEnd::joint);
  if (given != ends.end()) return lead_with(bone, {start, given->position});
  if (bone.duty == Duty::eye) return lead_with(bone, {start, start});
  if (body != nullptr) {
    if (const auto next = next_in_body(skeleton, *body, bone.node))
      return lead_with(bone, {start, *next});
    if (bone.node == (*body)[Role::head]) {
      const Vec3 up = unit(start - skeleton.at((*body)[Role::hips]), axis_y);
      return lead_with(bone, free_end(skeleton.figure, start, up));
    }
  }
  if (bone.segments.size() == 1) return;
  const Vec3 heading = heading_of(skeleton, bone.node);
  if (bone.segments.empty()) return lead_with(bone, free_end(skeleton.figure, start, heading));
  const auto alignment = [&](const Segment& it) { return dot(unit(it.to - start), heading); };
  const Segment straightest = std::ranges::max(bone.segments, {}, alignment);
  Vec3 middle(0);
  for (const Segment& it : bone.segments)
    middle += it.to / static_cast<float>(bone.segments.size());
  lead_with(bone, alignment(straightest) > on_axis ? straightest : Segment{start, middle});
}

void add_roles(const Scene& scene, const Humanoid& body, std::span<const BoneIndex> bone_of,
               std::vector<Bone>& bones) {
  const auto bone_for = [&](Role role) { return body.has(role) ? bone_of[body[role]] : none; };
  for (const Role role : all_roles) {
    if (bone_for(role) != none) bones[bone_for(role)].role = role;
  }
  for (Bone& bone : bones) {
    if (bone.role || bone.parent == none) continue;
    bone.role = bones[bone.parent].role;
    const auto carries = [&](NodeIndex it) {
      return it != none && descends_from(scene, it, bone.node);
    };
    bone.is_appendage = std::ranges::none_of(body.roles.values, carries);
  }
  for (const Side side : both_sides) {
    const Limb limb = leg(side);
    for (const Role role : {limb.upper, limb.lower}) {
      if (bone_for(role) != none) bones[bone_for(role)].other_leg = bone_for(opposite(role));
    }
    // A foot may hang from the root, and a thigh from the spine.
    if (bone_for(limb.end) != none && bones[bone_for(limb.end)].parent == none) {
      bones[bone_for(limb.end)].parent = bone_for(limb.lower);
    }
    if (bone_for(limb.upper) != none && bones[bone_for(limb.upper)].parent == none) {
      bones[bone_for(limb.upper)].parent = bone_for(Role::hips);
    }
  }
}

}  // namespace

Figure::Figure(Proxy proxy)
    : mesh(std::move(proxy)),
      rays(mesh.positions, mesh.triangles),
      solid(voxelise(mesh.positions, mesh.triangles, {.resolution = voxel_resolution})) {}

std::vector<Bone> find_bones(const Scene& scene, std::span<const Mat4> world, const Humanoid* body,
                             std::span<const BoneEnd> ends, const Figure& figure) {
  Skeleton skeleton{scene, world, figure, find_duties(scene, body)};
  if (body == nullptr) dismiss_roots(skeleton);
  settle_markers(skeleton, ends);
  if (std::ranges::count(skeleton.duties, Duty::body) == 0) {
    for (const NodeIndex joint : joints_of(scene)) skeleton.duties[joint] = Duty::body;
  }

  std::vector<Bone> bones;
  std::vector<BoneIndex> bone_of(scene.nodes.size(), none);
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    const Duty duty = skeleton.duties[n];
    if (duty == Duty::nothing) continue;
    const NodeIndex above = skeleton.holder(n);
    const BoneIndex parent = above == none ? none : bone_of[above];
    if (skeleton.moves_skin(n)) {
      bone_of[n] = std::ssize(bones);
      bones.push_back({.node = n, .duty = duty, .parent = parent});
    }
    if (parent == none) continue;
    if (duty == Duty::twist) {
      bones[parent].twists.push_back(n);
    } else if (duty == bones[parent].duty ||
               (duty == Duty::marker && scene.nodes[n].parent == above)) {
      bones[parent].segments.push_back({skeleton.at(above), skeleton.at(n)});
    }
  }
  for (Bone& bone : bones) shape_bone(skeleton, body, ends, bone);
  if (body != nullptr) add_roles(scene, *body, bone_of, bones);
  return bones;
}

}  // namespace ossa::binding
