#include "ossa/gear/garment/own_joints.h"

#include "ossa/gear/borrow.h"
#include "ossa/gear/garment/cloth.h"
#include "ossa/humanoid/find.h"
#include "ossa/humanoid/proportions.h"
#include "ossa/model/edit.h"

namespace ossa::tailoring {
namespace {

/// In a rig that is no whole humanoid, a joint is the garment's own if its cloth is this loose.
constexpr float own_gap_m = 0.025f;

/// The garment as its file has it, vertex for vertex with the fitted one.
struct Modelled {
  std::vector<Mat4> world;
  std::vector<Vec3> positions;
  std::vector<Weights> weights;
};

Modelled modelled_of(const GearItem& item) {
  const Scene& source = item.source;
  std::vector<NodeIndex> nodes;
  for (NodeIndex n = 0; n < std::ssize(source.nodes); ++n) {
    if (source.nodes[n].mesh != none) nodes.push_back(n);
  }
  return {world_matrices(source, rest_pose(source).local),
          at_welded(item.shape, points_at_rest(source, nodes)),
          at_welded(item.shape, skin_weights(source))};
}

/// The body's node for each node of the source that is part of a body, and `none` for the others.
std::vector<NodeIndex> body_nodes(const Scene& scene, const Wearer& wearer, const Scene& source,
                                  const std::optional<Humanoid>& rig) {
  std::vector<NodeIndex> nodes(source.nodes.size(), none);
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    if (source.nodes[n].name.empty() || source.nodes[n].mesh != none) continue;
    nodes[n] = find_node(scene, source.nodes[n].name);
    if (nodes[n] >= std::ssize(wearer.world)) nodes[n] = none;
  }
  if (!rig) return nodes;
  const auto play = [&](NodeIndex node, Role role) {
    while (!wearer.body.has(role)) role = *standard_parent(role);
    if (node != none) nodes[node] = wearer.body[role];
  };
  for (const auto [node, segment] : rig->twists) play(node, segment);
  for (const Role role : all_roles) play((*rig)[role], role);
  for (const Role role : all_roles) {
    for (NodeIndex n = (*rig)[role]; n != none && source.nodes[n].parent != none;
         n = source.nodes[n].parent) {
      if (nodes[source.nodes[n].parent] == none) nodes[source.nodes[n].parent] = nodes[n];
    }
  }
  return nodes;
}

bool has_spring(const Scene& source, NodeIndex node) {
  return std::ranges::any_of(source.carried.links, [&](const NodeLink& link) {
    return link.node == node && link.pointer.find("/joints/") != std::string::npos;
  });
}

/// The joints that move the garment and no body, with the rest of their chains.
std::vector<bool> own_nodes(const Wearer& wearer, const GearItem& item, const Modelled& modelled,
                            std::span<const NodeIndex> of_body, bool whole_rig) {
  const std::vector<Node>& nodes = item.source.nodes;
  std::vector<float> weight(nodes.size());
  std::vector<float> gap(nodes.size());
  for (std::size_t v = 0; v < modelled.weights.size(); ++v) {
    const auto below = wearer.nearest.to(item.shape.positions[v]);
    for (const auto [joint, share] : modelled.weights[v]) {
      weight[joint] += share;
      gap[joint] += below ? share * below->distance / wearer.size() : 0;
    }
  }
  std::vector<bool> own(nodes.size());
  for (NodeIndex n = std::ssize(nodes) - 1; n >= 0; --n) {
    const bool is_loose = whole_rig || gap[n] > own_gap_m * weight[n] || has_spring(item.source, n);
    own[n] = of_body[n] == none && (own[n] || (weight[n] > 0 && is_loose));
    const NodeIndex parent = nodes[n].parent;
    if (own[n] && parent != none && (whole_rig || has_spring(item.source, parent)))
      own[parent] = true;
  }
  for (std::size_t n = 0; n < own.size(); ++n) {
    const NodeIndex parent = nodes[n].parent;
    if (parent != none && own[parent] && nodes[n].mesh == none) own[n] = true;
  }
  return own;
}

/// How the cloth about a point of the modelled garment has moved.
Transform motion_near(Vec3 point, std::span<const Vec3> from, std::span<const Vec3> to) {
  const float near = 0.05f * length(morphing::bounds_of(from).size());
  std::vector<float> weights(from.size());
  std::ranges::transform(from, weights.begin(), [&](Vec3 p) {
    return std::pow(1 + square(distance(p, point) / near), -3.0f);
  });
  return best_similarity(from, to, weights);
}

NodeIndex joint_under(const Wearer& wearer, Vec3 point) {
  const NearestPoint below = wearer.nearest.to(point).value_or(NearestPoint());
  return heaviest_joint(
      blend(wearer.weights, wearer.skin.triangles[below.triangle], below.weights));
}

/// A node's world matrix on the wearer, and then on each of its morphs.
using Frames = std::vector<Mat4>;

Frames frames_of(const Wearer& wearer, NodeIndex node) {
  Frames frames{wearer.world[node]};
  for (const WearerMorph& morph : wearer.morphs) frames.push_back(morph.world[node]);
  return frames;
}

Frames fitted_frames(const Wearer& wearer, const GearItem& item, const Modelled& modelled,
                     NodeIndex n) {
  const Vec3 pivot(modelled.world[n][3]);
  Transform placed = motion_near(pivot, modelled.positions, item.shape.positions) *
                     to_transform(modelled.world[n]);
  placed.scale = Vec3(1);
  Frames frames(wearer.morphs.size() + 1, to_matrix(placed));
  for (std::size_t m = 0; m < wearer.morphs.size(); ++m) {
    if (wearer.morphs[m].kind != MorphKind::shape) continue;
    const Transform motion =
        motion_near(placed.translation, item.shape.positions, positions_on(item, m));
    frames[m + 1][3] = Vec4(transform_point(motion, placed.translation), 1);
  }
  return frames;
}

NodeIndex add_joint(Scene& scene, const Wearer& wearer, const Node& old, NodeIndex parent,
                    const Frames& own, const Frames& above) {
  const Transform rest = to_transform(inverse(above[0]) * own[0]);
  const NodeIndex added =
      add_node(scene, {unused_node_name(scene, old.name), parent, rest, old.kind});
  for (std::size_t m = 0; m < wearer.morphs.size(); ++m) {
    const auto [morph, full_at] = wearer.morphs[m].target;
    if (wearer.morphs[m].kind != MorphKind::shape || full_at != 1) continue;
    const Vec3 offset = Vec3(inverse(above[m + 1]) * own[m + 1][3]) - rest.translation;
    scene.morphs[morph].joint_offsets.push_back({added, offset});
  }
  return added;
}

void share_weights(GearItem& item, const Modelled& modelled, std::span<const BorrowedNode> nodes) {
  for (std::size_t v = 0; v < item.weights.size(); ++v) {
    Weights mixed;
    float left = 1;
    for (const auto [joint, weight] : modelled.weights[v]) {
      if (!nodes[joint].is_new) continue;
      add_weight(mixed, nodes[joint].node, weight);
      left -= weight;
    }
    if (mixed.empty()) continue;
    const int most = std::max<int>(usual_influences, std::ssize(modelled.weights[v]));
    if (left > 1e-4f) add_weights(mixed, item.weights[v], left);
    keep_heaviest(mixed, most);
    item.weights[v] = std::move(mixed);
  }
}

}  // namespace

void add_own_joints(Scene& scene, const Wearer& wearer, GearItem& item) {
  const Scene& source = item.source;
  if (source.skins.empty()) return;
  const Modelled modelled = modelled_of(item);
  const std::optional<Humanoid> rig = find_humanoid(source).humanoid;
  const std::vector<NodeIndex> of_body = body_nodes(scene, wearer, source, rig);
  const std::vector<bool> own = own_nodes(wearer, item, modelled, of_body, rig.has_value());
  if (std::ranges::count(own, true) == 0) return;

  std::vector<BorrowedNode> nodes(own.size());
  std::vector<Frames> frames(own.size());
  on_base_shape(scene, [&] {
    for (NodeIndex n = 0; n < std::ssize(own); ++n) {
      if (!own[n] && of_body[n] == none) continue;
      frames[n] = own[n] ? fitted_frames(wearer, item, modelled, n) : frames_of(wearer, of_body[n]);
      const Transform motion =
          motion_near(Vec3(modelled.world[n][3]), modelled.positions, item.shape.positions);
      nodes[n] = {of_body[n], inverse(frames[n][0]) * to_matrix(motion) * modelled.world[n],
                  own[n]};
      if (!own[n]) continue;
      const NodeIndex old = source.nodes[n].parent;
      const bool hangs = old != none && nodes[old].node != none;
      const NodeIndex parent = hangs ? nodes[old].node : joint_under(wearer, Vec3(frames[n][0][3]));
      nodes[n].node = add_joint(scene, wearer, source.nodes[n], parent, frames[n],
                                hangs ? frames[old] : frames_of(wearer, parent));
    }
  });
  share_weights(item, modelled, nodes);
  borrow_springs(scene, source, nodes);
}

}  // namespace ossa::tailoring
