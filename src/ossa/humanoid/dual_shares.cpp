#include "ossa/humanoid/dual_shares.h"

#include <functional>

#include "ossa/humanoid/anatomy.h"
#include "ossa/humanoid/find.h"
#include "ossa/model/pose.h"
#include "ossa/model/skin_points.h"
#include "ossa/model/weights.h"

namespace ossa {
namespace {

// Down the thigh, as shares of its length: the buttock ends about here, and the knee's weights
// have not yet begun.
constexpr float linear_until = 0.25f;
constexpr float dual_from = 0.6f;
/// A branch of a skeleton is a limb, neck or tail if it is this long beside the longest; toes and
/// ears are not.
constexpr float least_limb = 0.2f;

/// The share of a vertex with these weights, at that place in the bind pose.
using ShareRule = std::function<float(const Weights&, Vec3)>;

ShareRule humanoid_rule(const Scene& scene, const Humanoid& body,
                        std::span<const Transform> world) {
  struct Stretch {
    float share = 0;
    Vec3 hip{0};
    Vec3 down{0};  ///< On a thigh: toward the knee, over the distance to it. Otherwise zero.
  };
  std::vector<std::optional<Stretch>> of_node(scene.nodes.size());
  for (const Limb& limb : all_limbs) {
    const auto [top, middle, end] = limb_joints(body, limb, world);
    for (const Role role : {limb.upper, limb.lower, limb.end}) {
      if (body.has(role)) of_node[body[role]] = Stretch{1};
    }
    if (limb.is_leg && top != middle) {
      of_node[body[limb.upper]] = Stretch{1, top, (middle - top) / square(distance(top, middle))};
    }
  }
  // Some rigs hang a twist joint beside its segment.
  for (const auto [node, segment] : body.twists) {
    if (body.has(segment)) of_node[node] = of_node[body[segment]];
  }
  std::vector<Stretch> stretches(scene.nodes.size());
  for (std::size_t n = 0; n < stretches.size(); ++n) {
    const NodeIndex parent = scene.nodes[n].parent;
    stretches[n] = of_node[n].value_or(parent == none ? Stretch{} : stretches[parent]);
  }
  return [stretches](const Weights& weights, Vec3 point) {
    float sum = 0;
    for (const auto [joint, weight] : weights) {
      const auto& [share, hip, down] = stretches[joint];
      sum += weight *
             (down == Vec3(0) ? share : ease(linear_until, dual_from, dot(point - hip, down)));
    }
    return sum;
  };
}

/// The trunk is every joint at or above a fork of limbs.
ShareRule creature_rule(const Scene& scene, std::span<const Transform> world) {
  const NodeIndex count = scene.nodes.size();
  std::vector<bool> is_joint(count);
  for (const Skin& skin : scene.skins) {
    for (const NodeIndex joint : skin.joints) is_joint[joint] = true;
  }
  std::vector<float> reach(count);  // Along the longest chain of joints below each.
  for (NodeIndex n = count - 1; n >= 0; --n) {
    const NodeIndex parent = scene.nodes[n].parent;
    if (parent == none || !is_joint[n] || !is_joint[parent]) continue;
    const float bone = distance(world[n].translation, world[parent].translation);
    reach[parent] = std::max(reach[parent], reach[n] + bone);
  }
  const float least = least_limb * std::ranges::max(reach);
  std::vector<int> limbs_below(count);
  for (NodeIndex n = count - 1; n >= 0; --n) {
    const NodeIndex parent = scene.nodes[n].parent;
    if (parent != none && reach[n] > least) limbs_below[parent] += std::max(limbs_below[n], 1);
  }
  return [limbs_below](const Weights& weights, Vec3 /*point*/) {
    float on_limbs = 0;
    for (const auto [joint, weight] : weights) on_limbs += limbs_below[joint] < 2 ? weight : 0;
    // Where trunk and limb weigh the same, the bulge would be largest.
    return ease(0.5f, 1, on_limbs);
  };
}

bool lacks_shares(const Surface& surface) {
  return !surface.influences.empty() && surface.dual_shares.empty();
}

bool any_lacks_shares(const Scene& scene) {
  return std::ranges::any_of(scene.meshes, [](const Mesh& mesh) {
    return std::ranges::any_of(mesh.surfaces, lacks_shares);
  });
}

void fill_shares(Scene& scene, const Humanoid* body) {
  const Pose bound = bind_pose(scene).local;
  const std::vector<Transform> world = world_transforms(scene, bound);
  const ShareRule rule = body ? humanoid_rule(scene, *body, world) : creature_rule(scene, world);
  const std::vector<SkinPoint> points = skin_points(scene, world_matrices(scene, bound));
  const std::vector<Weights> weights = skin_weights(scene);
  for (std::size_t first = 0; first < points.size();) {
    const Node& node = scene.nodes[points[first].node];
    Surface& surface = scene.meshes[node.mesh].surfaces[points[first].surface];
    if (node.skin != none && lacks_shares(surface)) {
      std::vector<float> shares(surface.positions.size());
      for (std::size_t v = 0; v < shares.size(); ++v) {
        // Weights sum to 1 only within rounding, and a whole share is skinned sooner.
        const float share = rule(weights[first + v], points[first + v].position);
        shares[v] = share > 0.999f ? 1 : share;
      }
      surface.dual_shares = std::move(shares);
    }
    first += surface.positions.size();
  }
}

}  // namespace

void use_skinning(Scene& scene, Skinning rule) {
  scene.skinning = rule;
  if (rule != Skinning::blend || !any_lacks_shares(scene)) return;
  const std::optional<Humanoid> body = find_humanoid(scene).humanoid;
  fill_shares(scene, body ? &*body : nullptr);
}

void use_skinning(Scene& scene, Skinning rule, const Humanoid& body) {
  scene.skinning = rule;
  if (rule == Skinning::blend && any_lacks_shares(scene)) fill_shares(scene, &body);
}

}  // namespace ossa
