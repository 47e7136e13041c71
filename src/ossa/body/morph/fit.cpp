#include "ossa/body/morph/fit.h"

#include "ossa/body/morph/articulate.h"
#include "ossa/body/morph/folds.h"

namespace ossa::morphing {
namespace {

/// Bodies that a modeller or a parametric model calls one pose differ by up to this.
constexpr float same_pose_rad = radians(4);
// In radii of an eyeball: the lids, and the skin that blends into them.
constexpr float lid_reach = 1.3f;
constexpr float socket_reach = 2.2f;

/// Gives hands the base's shape at the new size.
void restore_hands(const MorphBase& base, float size, PosedShape& shape) {
  const std::vector<Vec3>& modelled = base.mesh.positions;
  for (const Side side : both_sides) {
    const int hand = base.segment_playing[arm(side).end];
    for (std::size_t v = 0; hand != none && v < modelled.size(); ++v) {
      if (weight_of(base.weights[v], hand) == 0) continue;
      const Vec3 own = shape.pivots[hand] + size * (modelled[v] - base.pivot(hand));
      shape.skin[v] = mix(shape.skin[v], own, base.kept[v]);
    }
  }
}

/// An eye only moves and grows, along with its lids. So it stays round and they still cover it,
/// though the design's eyes be shut or only painted on.
void restore_eye(const MorphBase& base, const Shell& eye, std::span<Vec3> skin) {
  const std::vector<Vec3>& modelled = base.mesh.positions;
  const Vec3 size = eye.bounds.size();
  const float radius = std::max({size.x, size.y, size.z}) / 2;
  std::vector<std::pair<VertexIndex, float>> near;
  Vec3 from(0);
  Vec3 to(0);
  float total = 0;
  for (VertexIndex v = 0; v < skin.size(); ++v) {
    const float share =
        ease(socket_reach, lid_reach, distance(modelled[v], eye.bounds.centre()) / radius);
    if (share == 0) continue;
    near.emplace_back(v, share);
    from += share * modelled[v];
    to += share * skin[v];
    total += share;
  }
  if (total == 0) return;
  from /= total;
  to /= total;
  float before = 0;
  float after = 0;
  for (const auto& [v, share] : near) {
    before += share * distance(modelled[v], from);
    after += share * distance(skin[v], to);
  }
  for (const auto& [v, share] : near) {
    skin[v] = mix(skin[v], to + after / before * (modelled[v] - from), share);
  }
}

void restore_eyes(const MorphBase& base, std::span<Vec3> skin) {
  for (const Shell& shell : base.moving.shells.shells) {
    const Role role = base.segments[heaviest_joint(base.weights[shell.vertices.front()])].role;
    if (role == Role::head && shell.area > 0 && is_ball(shell)) restore_eye(base, shell, skin);
  }
}

/// Moves the shape, and makes up for it in the pose.
void shift_shape(PosedShape& shape, Vec3 shift) {
  for (Vec3& position : shape.skin) position += shift;
  for (Vec3& pivot : shape.pivots) pivot += shift;
  shape.pose.shift -= shift;
}

/// Puts the soles on the base's floor, and the hips over the base's.
void stand_as_base(const MorphBase& base, PosedShape& shape) {
  const Vec3 hips = (shape.pivots[base.segment_playing[Role::left_upper_leg]] +
                     shape.pivots[base.segment_playing[Role::right_upper_leg]]) /
                    2.0f;
  shift_shape(shape, horizontal(middle(base.roles, Role::left_upper_leg) - hips) +
                         axis_y * (base.bounds.min.y - bounds_of(shape.skin).min.y));
}

/// A design with the base's topology is taken vertex for vertex, unless it is clearly posed.
PosedShape twin_shape(const MorphBase& base, const JointFollower& follower, const Design& design,
                      bool& same_pose) {
  std::vector<Vec3> skin;
  skin.reserve(design.twins.size());
  for (const VertexIndex twin : design.twins) skin.push_back(design.mesh.positions[twin]);
  PosedShape split = split_pose(base, follower, skin, design.roles);
  stand_as_base(base, split);
  const float turned = largest_swing(base, split.pose);
  // A small turn is a pose all the same if it is nearly the only difference.
  same_pose = turned < same_pose_rad && 3 * mean_distance(base.mesh.positions, split.skin) >=
                                            mean_distance(base.mesh.positions, skin);
  if (!same_pose) return split;
  std::vector<Vec3> pivots = follower.pivots(skin);
  adopt_joints(base, design.roles, pivots);
  follower.place_trunk(pivots);
  return {std::move(skin), std::move(pivots), {std::vector<Quat>(base.segments.size())}};
}

/// Where the design is the base's own rig in the base's own pose, every joint is the design's.
void copy_joints(const Scene& scene, const MorphBase& base, const Design& design,
                 FittedShape& fit) {
  std::vector<Vec3> joints = fit.joints;
  for (NodeIndex n = 0; n < std::ssize(joints); ++n) {
    if (base.segment_of[n] == none) continue;
    const NodeIndex twin = find_node(design.scene, scene.nodes[n].name);
    const bool named = twin != none && !scene.nodes[n].name.empty();
    if (named && scene.nodes[n].mesh == none) joints[n] = design.to_stage * design.world[twin][3];
    const int s = base.segment_of[n];
    if (base.segments[s].node == n && (!named || distance(joints[n], fit.joints[n]) > 0.1f)) return;
  }
  fit.joints = std::move(joints);
  for (std::size_t s = 0; s < fit.pivots.size(); ++s)
    fit.pivots[s] = fit.joints[base.segments[s].node];
}

}  // namespace

FittedShape fit_design(const Scene& scene, const MorphBase& base, const Design& design,
                       const OuterSkin& target, const RegisterOptions& options) {
  const float size = design.height / base.height();
  const JointFollower follower(base, size);
  if (!design.twins.empty()) {
    bool same_pose = false;
    FittedShape fit{twin_shape(base, follower, design, same_pose)};
    fit.exact = true;
    fit.surface = posed_skin(base, fit.skin, fit.pivots, fit.pose);
    if (!same_pose) mend_folds(base.mesh, fit.skin);
    fit.joints = follower.joints(scene, fit.skin, fit.pivots);
    if (same_pose && design.rigged) copy_joints(scene, base, design, fit);
    return fit;
  }

  std::vector<float> trust(base.kept.size());
  std::ranges::transform(base.kept, trust.begin(), [](float kept) { return 1 - kept; });
  std::vector<Vec3> posed = articulate(base, design, target);
  posed = register_from(base.moving, posed, trust, target, options);
  FittedShape fit{split_pose(base, follower, posed, design.rigged ? design.roles : RolePoints())};
  fit.surface = std::move(posed);
  restore_hands(base, size, fit);
  restore_eyes(base, fit.skin);
  mend_folds(base.mesh, fit.skin);
  stand_as_base(base, fit);
  fit.joints = follower.joints(scene, fit.skin, fit.pivots);
  return fit;
}

}  // namespace ossa::morphing
