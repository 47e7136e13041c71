#include "ossa/corpus/people/template.h"

#include "ossa/base/error.h"
#include "ossa/body/anny/character.h"
#include "ossa/humanoid/find.h"
#include "ossa/humanoid/reference.h"
#include "ossa/model/edit.h"

namespace ossa::corpus {
namespace {

/// About 1.70 m.
constexpr float middling_height = 0.37f;

Influences packed(std::span<const Weights> weights) {
  std::vector<std::uint32_t> first{0};
  std::vector<Influence> items;
  for (const Weights& vertex : weights) {
    for (const auto [joint, weight] : vertex) {
      if (weight > 0) items.push_back({static_cast<std::uint32_t>(joint), weight});
    }
    first.push_back(items.size());
  }
  return {std::move(first), std::move(items)};
}

/// Its joints have the world's axes at rest.
Scene rig_of(const Template& body, std::span<const Weights> weights) {
  Scene scene;
  Skin skin{"body"};
  RoleMap roles;
  for (int j = 0; j < joint_count; ++j) {
    const int parent = joint_parents[j];
    const Vec3 offset = body.joints[j] - (parent == none ? Vec3(0) : body.joints[parent]);
    roles[joint_roles[j]] = add_node(
        scene, {std::string(role_name(joint_roles[j])), parent, {offset}, NodeKind::joint});
    skin.joints.push_back(j);
    skin.inverse_binds.push_back(to_matrix({-body.joints[j]}));
  }
  std::vector<VertexIndex> corners;
  for (const Triangle& it : body.triangles) corners.insert(corners.end(), it.begin(), it.end());
  const std::size_t count = body.model.skin_points;
  const Surface surface{.corners = std::move(corners),
                        .positions = std::vector(body.points.begin(), body.points.begin() + count),
                        .influences = packed(weights.first(count))};
  scene.skins = {skin};
  scene.meshes = {{"body", {surface}}};
  scene.declared_roles = roles;
  add_node(scene, {.name = "body", .mesh = 0, .skin = 0});
  return scene;
}

Weights on_bones(const Template& body, Vec3 point, Weights weights) {
  const auto take = [&](int joint) {
    const float weight = weight_of(weights, joint);
    std::erase_if(weights, [&](const JointWeight& it) { return it.joint == joint; });
    return weight;
  };
  const auto spread = [&](int index, float weight) {
    if (weight <= 0) return;
    const Segment segment = segment_at(index);
    const float along = share_along(point, body.joints[segment.joint], body.joints[segment.end]);
    const float at = std::clamp(along, 0.0f, 1.0f) * (station_count - 1);
    const int below = std::min(static_cast<int>(at), station_count - 2);
    weights.push_back({station_bone(index, below), weight * (1 - (at - below))});
    weights.push_back({station_bone(index, below + 1), weight * (at - below)});
  };
  for (const Limb& limb : all_limbs) {
    const float upper = take(joint_of(limb.upper));
    const float lower = take(joint_of(limb.lower));
    // A mix of two bones shrinks as they fold, and a bone half-way between them does not.
    const float shared = std::min(upper, lower);
    if (shared > 0) weights.push_back({half_bone(limb.index()), 2 * shared});
    spread(2 * limb.index(), upper - shared);
    spread(2 * limb.index() + 1, lower - shared);
  }
  return weights;
}

}  // namespace

std::vector<int> joints_of_nodes(const Scene& scene, const RoleMap& roles) {
  std::vector<int> joints(scene.nodes.size(), none);
  for (const Role role : joint_roles) {
    if (roles[role] == none) fail("the body has no {}", role_name(role));
    joints[roles[role]] = joint_of(role);
  }
  for (std::size_t n = 0; n < joints.size(); ++n) {
    const NodeIndex parent = scene.nodes[n].parent;
    if (joints[n] == none) joints[n] = parent == none ? 0 : joints[parent];
  }
  return joints;
}

Influences spread_over_bones(const Template& body, std::span<const Vec3> points,
                             std::span<const Weights> weights) {
  std::vector<Weights> spread(points.size());
  for (std::size_t v = 0; v < points.size(); ++v) spread[v] = on_bones(body, points[v], weights[v]);
  return packed(spread);
}

Template make_template(anny::Model model) {
  Template body{std::move(model), {.height = middling_height}};
  const anny::Identity identity = evaluate(body.model, body.phenotype);
  const Scene character = make_character(body.model, identity);
  const std::vector<int> joints = joints_of_nodes(character, *character.declared_roles);
  body.points = identity.points;
  for (int j = 0; j < joint_count; ++j) {
    body.model_bones[j] = (*character.declared_roles)[joint_roles[j]];
    body.joints[j] = identity.joints[body.model_bones[j]];
  }
  for (const anny::Quad& quad : quads_of(body.model, anny::body_group)) {
    for (const auto [a, b, c] : halves_of(body.model, quad.points)) {
      body.triangles.push_back({quad.points[a], quad.points[b], quad.points[c]});
    }
  }

  std::vector<Weights> weights(body.points.size());
  for (std::size_t p = 0; p < weights.size(); ++p) {
    for (const auto [bone, weight] : body.model.weights[p])
      add_weight(weights[p], joints[bone], weight);
    body.owners.push_back(std::max(heaviest_joint(weights[p]), 0));
  }
  body.influences = spread_over_bones(body, body.points, weights);

  body.rig = rig_of(body, weights);
  const std::vector<Transform> reference =
      reference_pose(body.rig, complete_humanoid(body.rig, *body.rig.declared_roles)).world;
  for (int j = 0; j < joint_count; ++j) body.to_reference[j] = reference[j].rotation;
  for (int s = 0; s < segment_count; ++s) {
    const Segment segment = segment_at(s);
    body.segment_axes[s] =
        unit(reference[segment.end].translation - reference[segment.joint].translation);
  }
  return body;
}

}  // namespace ossa::corpus
