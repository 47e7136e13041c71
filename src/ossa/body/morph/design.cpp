#include "ossa/body/morph/design.h"

#include "ossa/body/morph/strays.h"
#include "ossa/humanoid/find.h"
#include "ossa/model/morph_edit.h"
#include "ossa/model/pose.h"
#include "ossa/rig/fit/fit.h"

namespace ossa::morphing {
namespace {

// People differ from a base by less than this, and units by more: the nearest pair, metres and
// feet, by a factor of three.
constexpr float least_height_ratio = 0.6f;
constexpr float most_height_ratio = 1.5f;

constexpr VertexIndex no_twin = ~VertexIndex{0};

/// Files renumber vertices, and may cut a quad along its other diagonal, but keep faces in order.
/// So vertices are paired by their numbers, or else by their places in the faces.
std::vector<VertexIndex> find_twins(const WeldedMesh& base, const WeldedMesh& design) {
  const std::size_t count = base.triangles.size();
  if (design.triangles.size() != count || design.positions.size() != base.positions.size())
    return {};
  const auto fits = [&](std::span<const VertexIndex> twins) {
    std::size_t same = 0;
    for (std::size_t t = 0; t < count; ++t) {
      const auto [a, b, c] = base.triangles[t];
      same += design.triangles[t] == Triangle{twins[a], twins[b], twins[c]};
    }
    return same > count * 9 / 10;
  };
  std::vector<VertexIndex> twins(base.positions.size());
  std::iota(twins.begin(), twins.end(), 0);
  if (fits(twins)) return twins;

  // Boyer and Moore's majority vote among the corners that each vertex has.
  std::ranges::fill(twins, no_twin);
  std::vector<int> lead(twins.size());
  for (std::size_t corner = 0; corner < 3 * count; ++corner) {
    const VertexIndex v = base.triangles[corner / 3][corner % 3];
    const VertexIndex twin = design.triangles[corner / 3][corner % 3];
    if (lead[v] == 0) twins[v] = twin;
    lead[v] += twins[v] == twin ? 1 : -1;
  }
  if (std::ranges::count(twins, no_twin) > 0 || !fits(twins)) return {};
  return twins;
}

/// The turn that stands a twin as the base stands, judged by the trunk and the legs.
Quat twin_turn(const MorphBase& base, const Design& design) {
  const Vec3 centre = bounds_of(design.mesh.positions).centre();
  Mat3 moments(0);
  Vec3 own(0);
  Vec3 other(0);
  float total = 0;
  for (std::size_t v = 0; v < design.twins.size(); ++v) {
    const Role role = base.segments[heaviest_joint(base.weights[v])].role;
    if (side_of(role) && left_of(role) != Role::left_upper_leg) continue;
    const float area = base.moving.graph.areas[v];
    const Vec3 twin = design.mesh.positions[design.twins[v]] - centre;
    moments += area * outerProduct(base.mesh.positions[v], twin);
    own += area * base.mesh.positions[v];
    other += area * twin;
    total += area;
  }
  const Quat turn = nearest_rotation(moments - outerProduct(own, other) / total);
  const Quat square = nearest_quarter_turns(turn);
  return angle_between(turn, square) < radians(10) ? square : turn;
}

void move(Design& design, const Transform& by) {
  design.to_stage = to_matrix(by) * design.to_stage;
  for (Vec3& position : design.mesh.positions) position = transform_point(by, position);
  for (std::optional<Vec3>& joint : design.roles.values) {
    if (joint) joint = transform_point(by, *joint);
  }
}

Bounds surface_bounds(const WeldedMesh& mesh) {
  Bounds bounds;
  for (const Triangle& t : mesh.triangles) {
    for (const VertexIndex v : t) bounds.add(mesh.positions[v]);
  }
  return bounds;
}

void fit_joints(Design& design, Warnings& warnings) {
  const BodyFit fit = fit_body(design.mesh.positions, design.mesh.triangles);
  move(design, fit.placement);
  design.roles = fit.joints;
  std::vector<bool> stray(design.mesh.positions.size());
  for (const StrayPart& part : fit.strays) {
    for (const VertexIndex v : part.vertices) stray[v] = true;
  }
  std::erase_if(design.mesh.triangles, [&](const Triangle& t) { return stray[t[0]]; });
  design.stray_parts = std::ssize(fit.strays);
  if (fit.confidence >= passing_confidence) return;
  for (const FitDoubt& doubt : fit.doubts) {
    warn(warnings, "its joints are a poor guess: {}; rig it first with `ossa rig`", doubt.reason);
  }
}

void stand_up(const MorphBase& base, Design& design, Warnings& warnings) {
  std::optional<Humanoid> body;
  if (!design.scene.skins.empty()) body = find_humanoid(design.scene).humanoid;
  design.rigged = body.has_value();
  if (body) design.roles = role_points(*body, design.world, Mat4(1));
  if (!design.twins.empty()) {
    move(design, {.rotation = twin_turn(base, design)});
  } else if (body) {
    const Pose bound = bind_pose(design.scene).local;
    move(design, {.rotation = standing_turn(*body, world_transforms(design.scene, bound))});
  } else {
    fit_joints(design, warnings);
  }
}

void set_height(const MorphBase& base, Design& design, DesignHeight wanted) {
  using Rule = DesignHeight::Rule;
  const float stage_per_metre = length(Vec3(base.to_stage[0]));
  const float height = surface_bounds(design.mesh).size().y;
  if (!(height > 0)) fail("its mesh has no height; give a whole body");
  const float ratio = stage_per_metre * height / base.height();
  const bool plausible = ratio >= least_height_ratio && ratio <= most_height_ratio;
  design.rescaled = wanted.rule != Rule::own && (wanted.rule != Rule::automatic || !plausible);
  design.height = !design.rescaled              ? stage_per_metre * height
                  : wanted.rule == Rule::stated ? stage_per_metre * wanted.metres
                                                : base.height();
  if (design.height < base.height() / 4 || design.height > base.height() * 4) {
    fail(
        "it would be {:.3g} m tall beside a base of {:.3g} m; give its --units, or another "
        "--height",
        design.height / stage_per_metre, base.height() / stage_per_metre);
  }
  move(design, {.scale = Vec3(design.height / height)});
}

}  // namespace

Design place_design(const MorphBase& base, Scene scene, DesignHeight height, Warnings& warnings) {
  for (const MorphKind kind : {MorphKind::shape, MorphKind::expression, MorphKind::corrective}) {
    remove_morphs(scene, kind);
  }
  Design design{.world = world_matrices(scene, bind_pose(scene).local)};
  design.scene = std::move(scene);
  design.mesh = weld_scene(design.scene, design.world);
  if (design.mesh.triangles.empty()) fail("has no surface; a design is a mesh of a whole body");
  design.twins = find_twins(base.mesh, design.mesh);
  stand_up(base, design, warnings);
  if (design.twins.empty()) design.stray_parts += drop_strays(design.mesh, design.roles);
  set_height(base, design, height);

  const Bounds bounds = surface_bounds(design.mesh);
  Vec3 shift = design.twins.empty() ? middle(base.roles, Role::left_upper_leg) -
                                          middle(design.roles, Role::left_upper_leg)
                                    : base.bounds.centre() - bounds.centre();
  // A twin that stands about where the base does was modelled there.
  if (!design.twins.empty() && length(horizontal(shift)) < 0.1f * base.height()) shift = Vec3(0);
  shift.y = base.bounds.min.y - bounds.min.y;
  move(design, {.translation = shift});
  return design;
}

}  // namespace ossa::morphing
