#include "ossa/rig/like/human_limbs.h"

#include "ossa/base/error.h"
#include "ossa/humanoid/proportions.h"
#include "ossa/rig/fit/fit.h"

namespace ossa {
namespace {

std::optional<BodyFit> sure_fit(const WeldedMesh& mesh, Vec3 ahead) {
  try {
    BodyFit fit = fit_body(mesh.positions, mesh.triangles, {axis_y, nearest_axis(ahead)});
    if (fit.confidence >= passing_confidence) return fit;
  } catch (const Error&) {
    return std::nullopt;  // The warp's own confidence will tell of a mesh that is no humanoid.
  }
  return std::nullopt;
}

}  // namespace

void refine_human_limbs(const WeldedMesh& mesh, const Creature& model, std::span<Vec3> places) {
  if (!model.scene->declared_roles) return;
  const RoleMap& roles = *model.scene->declared_roles;
  const std::optional<BodyFit> fit = sure_fit(mesh, model.heading * axis_z);
  if (!fit) return;
  const std::vector<Node>& nodes = model.scene->nodes;
  const std::vector<Vec3> warped(places.begin(), places.end());
  std::vector<bool> found(nodes.size());
  // What the fit does to each bone, for the twist joints and markers that lie along it.
  std::vector<Mat3> changes(nodes.size(), Mat3(1));
  const auto lay_bone = [&](NodeIndex joint, Vec3 was, Vec3 is) {
    if (length(was) > 0)
      changes[joint] = mat3_cast(turn_between(was, is)) * (length(is) / length(was));
  };
  for (const Role role : all_roles) {
    const NodeIndex joint = roles[role];
    if (joint == none || !fit->joints[role] || on(Side::left, role) < Role::left_upper_arm)
      continue;
    places[joint] = local_point(fit->placement, *fit->joints[role]);
    found[joint] = true;
    const NodeIndex inner = roles[*standard_parent(role)];
    if (inner != none && found[inner]) {
      lay_bone(inner, warped[joint] - warped[inner], places[joint] - places[inner]);
    }
  }
  for (const Role role : all_roles) {
    const NodeIndex joint = roles[role];
    if (joint == none || !found[joint] || !fit->tips[role]) continue;
    changes[joint] = Mat3(1);
    if (std::ranges::count(nodes, joint, &Node::parent) != 1) continue;
    const auto marker = std::ranges::find(nodes, joint, &Node::parent) - nodes.begin();
    if (model.moves_skin[marker] && on(Side::left, role) == Role::left_hand) continue;
    lay_bone(joint, warped[marker] - warped[joint],
             local_point(fit->placement, *fit->tips[role]) - places[joint]);
  }
  for (NodeIndex n = 0; n < std::ssize(nodes); ++n) {
    const NodeIndex parent = nodes[n].parent;
    if (found[n] || parent == none) continue;
    places[n] = places[parent] + changes[parent] * (warped[n] - warped[parent]);
    changes[n] = changes[parent];
  }
}

}  // namespace ossa
