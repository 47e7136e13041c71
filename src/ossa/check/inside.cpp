#include "ossa/check/each_check.h"

// A joint belongs within the convex hull of the skin on its two sides. The hull, unlike rays or
// winding numbers, is not upset by open meshes, flipped faces or gaps between rigid parts, and it
// also catches a joint that is inside the wrong part of the body.

namespace ossa::checks {
namespace {

/// Skin with less weight than this does not show where a joint belongs.
constexpr float telling_weight = 0.1f;
constexpr int most_steps = 40;

/// How far the origin is outside the hull, or a little less: Gilbert's walk toward the hull's
/// nearest point (1966), keeping the widest gap that any of its planes has shown.
float distance_to_hull(std::span<const Vec3> points, float tolerance) {
  Vec3 nearest = points.front();
  float gap = 0;
  for (int step = 0; step < most_steps && length(nearest) > gap + tolerance; ++step) {
    const Vec3 corner = std::ranges::min(points, {}, [&](Vec3 p) { return dot(p, nearest); });
    gap = std::max(gap, dot(corner, unit(nearest)));
    const Vec3 way = corner - nearest;
    if (!std::isnormal(dot(way, way))) break;
    nearest += way * std::clamp(-dot(nearest, way) / dot(way, way), 0.0f, 1.0f);
  }
  return gap;
}

/// The main joints of the body. The hips are left out where rigs put them anywhere, and fingers
/// and toes since markers and mittens are common.
std::vector<NodeIndex> main_joints(const Humanoid& body) {
  std::vector<NodeIndex> joints = body.spine;
  joints.push_back(body[Role::head]);
  for (const Limb& limb : all_limbs) {
    joints.insert(joints.end(), {body[limb.upper], body[limb.lower], body[limb.end]});
  }
  std::erase(joints, none);
  return joints;
}

/// For each node, the main joint whose part of the body it is in; the hips for all the rest.
std::vector<NodeIndex> body_parts(const Subject& subject, std::span<const NodeIndex> joints) {
  const std::vector<Node>& nodes = subject.scene.nodes;
  std::vector<NodeIndex> parts(nodes.size(), none);
  for (const NodeIndex joint : joints) parts[joint] = joint;
  for (const auto& [node, segment] : subject.body->twists) parts[node] = (*subject.body)[segment];
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    if (parts[n] != none) continue;
    parts[n] = nodes[n].parent == none ? (*subject.body)[Role::hips] : parts[nodes[n].parent];
  }
  return parts;
}

/// The part on the body's side of a joint.
NodeIndex part_before(const Subject& subject, std::span<const NodeIndex> parts, NodeIndex joint) {
  const Humanoid& body = *subject.body;
  for (const Limb& limb : all_limbs) {
    if (joint == body[limb.end]) return parts[body[body.has(limb.lower) ? limb.lower : limb.upper]];
  }
  const NodeIndex parent = subject.scene.nodes[joint].parent;
  return parent == none ? body[Role::hips] : parts[parent];
}

}  // namespace

CheckResult check_inside(const Subject& subject) {
  if (subject.rest.points.empty()) return unchecked("there is no mesh");
  if (!subject.body) return unchecked("no humanoid was found");
  const Measure outside{"outside", subject.limits().outside, "% of size", "rig",
                        "move the joint into its limb, or fit a new skeleton with `ossa rig`"};
  const std::vector<NodeIndex> joints = main_joints(*subject.body);
  const std::vector<NodeIndex> parts = body_parts(subject, joints);
  std::vector<std::vector<Vec3>> skins(parts.size());
  for (const VertexIndex v : subject.modelled.first) {
    const NodeIndex owner = parts[subject.rest.owners[v]];
    if (!subject.weights[v].empty() || subject.skinned_count == 0) {
      skins[owner].push_back(subject.rest.points[v]);
    }
    for (const auto [joint, weight] : subject.weights[v]) {
      if (weight >= telling_weight && parts[joint] != owner) {
        skins[parts[joint]].push_back(subject.rest.points[v]);
      }
    }
  }

  CheckResult result{.summary = "the joints move no skin"};
  for (const NodeIndex joint : joints) {
    if (skins[joint].empty()) continue;
    const Vec3 position = subject.rest.world[joint].translation;
    std::vector<Vec3> around = skins[joint];
    std::ranges::copy(skins[part_before(subject, parts, joint)], std::back_inserter(around));
    for (Vec3& point : around) point -= position;
    const float away_m = distance_to_hull(around, 1e-3f * subject.size_m);
    ++result.samples;
    if (away_m == 0) continue;
    const std::string name = subject.label(joint);
    result.places.push_back(outside.at(
        subject.percent_of_size(away_m),
        fmt::format("{} lies {:.0f} mm outside its skin", name, 1000 * away_m), name, position));
  }
  result.limit = outside.limit.fail;
  result.unit = outside.unit;
  if (result.samples > 0) result.summary = "the main joints lie inside their skin";
  return result;
}

}  // namespace ossa::checks
