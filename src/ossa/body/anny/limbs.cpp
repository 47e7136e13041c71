#include "ossa/body/anny/limbs.h"

#include <numeric>

#include "ossa/body/anny/influences.h"
#include "ossa/model/edit.h"
#include "ossa/model/humanoid.h"

namespace ossa::anny {

std::vector<NodeIndex> join_limb_halves(Scene& scene) {
  const RoleMap& roles = *scene.declared_roles;
  std::vector<Weights> weights = skin_weights(scene);
  std::vector<NodeIndex> idle;
  for (const Limb& limb : all_limbs) {
    for (const auto& [top, bottom] : {std::pair(limb.upper, limb.lower), {limb.lower, limb.end}}) {
      Node& end = scene.nodes[roles[bottom]];
      if (end.parent == roles[top]) continue;
      idle.push_back(end.parent);
      end.rest = scene.nodes[end.parent].rest * end.rest;
      end.parent = roles[top];
      for (Weights& vertex : weights) hand_over(vertex, idle.back(), end.parent);
    }
  }
  set_skin_weights(scene, weights);
  return idle;
}

void remove_joints(Scene& scene, std::span<const NodeIndex> idle) {
  std::vector<NodeIndex> kept(scene.nodes.size());
  std::iota(kept.begin(), kept.end(), 0);
  for (const NodeIndex joint : idle) std::erase(kept, joint);
  select_nodes(scene, kept);
}

}  // namespace ossa::anny
