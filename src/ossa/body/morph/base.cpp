#include "ossa/body/morph/base.h"

#include "ossa/base/error.h"
#include "ossa/humanoid/anatomy.h"
#include "ossa/humanoid/proportions.h"
#include "ossa/humanoid/stance.h"
#include "ossa/model/skin_points.h"

namespace ossa::morphing {
namespace {

// A base outside these heights is brought to the usual one, so that millimetres mean the same.
constexpr float shortest_m = 1.2f;
constexpr float tallest_m = 2.4f;
constexpr float usual_height_m = 1.75f;
/// From the wrist to where a kept hand is wholly the base's.
constexpr float cuff_m = 0.04f;

bool is_segment(Role role, bool fit_hands) {
  if (is_finger(role)) return fit_hands;
  return role != Role::jaw && left_of(role) != Role::left_eye && left_of(role) != Role::left_toes;
}

void find_segments(MorphBase& base, bool fit_hands) {
  base.segment_playing.values.fill(none);
  for (const Role role : all_roles) {
    if (!base.body.has(role) || !is_segment(role, fit_hands)) continue;
    std::optional<Role> above = standard_parent(role);
    while (above && base.segment_playing[*above] == none) above = standard_parent(*above);
    const int parent = above ? base.segment_playing[*above] : none;
    base.segment_playing[role] = std::ssize(base.segments);
    base.segments.push_back({role, base.body[role], parent});
    if (above && left_of(*above) != Role::left_hand &&
        (is_limb_joint(*above) || is_finger(*above))) {
      base.segments[parent].end = base.segment_playing[role];
    }
  }
}

void assign_nodes(MorphBase& base, NodeIndex carrier) {
  std::vector<int>& segment_of = base.segment_of;
  segment_of.assign(base.joints.size(), none);
  segment_of[carrier] = 0;
  for (const auto& [node, role] : base.body.twists) segment_of[node] = base.segment_playing[role];
  for (int s = 0; s < std::ssize(base.segments); ++s) segment_of[base.segments[s].node] = s;
  for (std::size_t n = 0; n < segment_of.size(); ++n) {
    if (segment_of[n] == none && base.parents[n] != none)
      segment_of[n] = segment_of[base.parents[n]];
  }
}

std::vector<Weights> segment_weights(const Scene& scene, const MorphBase& base) {
  const std::vector<Weights> by_node = skin_weights(scene);
  const std::vector<SkinPoint> points = skin_points(scene, base.world);
  std::vector<Weights> weights;
  for (const VertexIndex point : base.mesh.first) {
    Weights& own = weights.emplace_back();
    for (const auto [node, weight] : by_node[point]) {
      add_weight(own, std::max(base.segment_of[node], 0), weight);
    }
    if (own.empty()) own.push_back({std::max(base.segment_of[points[point].owner], 0), 1});
  }
  return weights;
}

void keep_hand(MorphBase& base, int hand) {
  const Vec3 wrist = base.pivot(hand);
  const Vec3 along = unit(wrist - base.pivot(base.segments[hand].parent));
  for (std::size_t v = 0; v < base.kept.size(); ++v) {
    const float share = weight_of(base.weights[v], hand);
    if (share == 0) continue;
    base.kept[v] =
        std::max(base.kept[v], ease(0, cuff_m, dot(base.mesh.positions[v] - wrist, along)) *
                                   ease(0, 0.5f, share));
  }
}

}  // namespace

RolePoints role_points(const Humanoid& body, std::span<const Mat4> world, const Mat4& to_stage) {
  RolePoints points;
  for (const Role role : all_roles) {
    if (body.has(role)) points[role] = Vec3(to_stage * world[body[role]][3]);
  }
  return points;
}

Quat standing_turn(const Humanoid& body, std::span<const Transform> world) {
  if (const std::optional<Quat> turn = upright_turn(body, world)) return *turn;
  // A figure in a pose of its own most likely stands on one of its file's axes all the same.
  const BodyAxes axes = trunk_axes(body, world);
  const bool near_axis = angle_between(axes.up, nearest_axis(axes.up)) < radians(25);
  return turn_between(near_axis ? nearest_axis(axes.up) : axes.up, axes.left, axis_y, axis_x);
}

MorphBase morph_base(const Scene& scene, const Humanoid& body, bool fit_hands) {
  const Pose bound = bind_pose(scene).local;
  const std::vector<Transform> world = world_transforms(scene, bound);
  MorphBase base{.body = body, .world = world_matrices(scene, bound)};
  base.mesh = weld_scene(scene, base.world);
  if (base.mesh.triangles.empty()) fail("has no surface to shape; give a character with a mesh");

  const Quat turn = standing_turn(body, world);
  for (Vec3& position : base.mesh.positions) position = turn * position;
  const float height = bounds_of(base.mesh.positions).size().y;
  if (!(height > 0)) fail("its mesh has no height; give a character with a body");
  const float scale = height < shortest_m || height > tallest_m ? usual_height_m / height : 1;
  for (Vec3& position : base.mesh.positions) position *= scale;
  base.to_stage = to_matrix({.rotation = turn, .scale = Vec3(scale)});
  base.bounds = bounds_of(base.mesh.positions);
  base.moving = moving_mesh(base.mesh);

  for (const Node& node : scene.nodes) base.parents.push_back(node.parent);
  for (const Mat4& node : base.world) base.joints.emplace_back(base.to_stage * node[3]);
  base.roles = role_points(body, base.world, base.to_stage);
  find_segments(base, fit_hands);
  assign_nodes(base, find_linkage(scene, body, world).carrier);
  base.weights = segment_weights(scene, base);
  base.kept.resize(base.weights.size());
  for (const Side side : both_sides) {
    const int hand = base.segment_playing[arm(side).end];
    if (hand != none && !fit_hands) keep_hand(base, hand);
  }
  return base;
}

Quat nearest_rotation(const Mat3& matrix) {
  // Newton's iteration for the polar decomposition, with Higham's scaling.
  glm::dmat3 m(matrix);
  for (int step = 0; step < 12; ++step) {
    const double volume = determinant(m);
    if (!(volume > 0)) return {};
    m /= std::cbrt(volume);
    m = (m + transpose(inverse(m))) / 2.0;
  }
  return normalize(quat_cast(Mat3(m)));
}

}  // namespace ossa::morphing
