#include "ossa/gear/shell/shell.h"

#include "ossa/base/parallel.h"
#include "ossa/gear/shell/coverage.h"
#include "ossa/gear/shell/cut.h"
#include "ossa/gear/shell/toe_cap.h"

namespace ossa {
namespace {

using namespace tailoring;

constexpr int unshrinking_rounds = 2;
constexpr int bridging_rounds = 8;
/// With the default gap and thickness, two layers then stay under 18 mm.
constexpr float deepest_bridge_m = 0.008f;
constexpr float gentle_slope = 0.08f;

/// Turns skin, in any of the wearer's shapes, into the smooth form that cloth takes over it.
class Former {
 public:
  Former(const Wearer& wearer, const Skeleton& skeleton, const ShellDesign& design,
         std::span<const float> coverage)
      : wearer_(wearer) {
    WeldedMesh capped = wearer.skin;
    for (const Side side : both_sides) {
      std::optional<ToeCap> cap = ToeCap::of(wearer, skeleton, side, coverage);
      if (cap && design.smoothing_m > 0)
        caps_.emplace_back(std::move(*cap)).apply(capped.positions);
    }
    blur_.emplace(morphing::surface_graph(capped, 0.005f * wearer.size()), radii(skeleton, design));
  }

  std::vector<Vec3> operator()(std::vector<Vec3> skin) const {
    for (const ToeCap& cap : caps_) cap.apply(skin);
    const std::vector<Vec3> fair = faired(skin);
    const std::vector<Vec3> normals = normals_of(fair);
    // A stretched membrane: smoothing that may only move outward.
    std::vector<Vec3> form = fair;
    const float deepest = deepest_bridge_m * wearer_.size();
    for (int round = 0; round < bridging_rounds; ++round) {
      const std::vector<Vec3> taut = blur(form);
      for (std::size_t v = 0; v < form.size(); ++v) {
        const float rise = dot(taut[v] - fair[v], normals[v]);
        form[v] = fair[v] + normals[v] * deepest * std::tanh(std::max(rise, 0.0f) / deepest);
      }
    }
    return form;
  }

  /// Smoothed as well, since thin faces have unsteady ones.
  std::vector<Vec3> normals_of(std::span<const Vec3> form) const {
    std::vector<Vec3> normals = blur(vertex_normals(form, wearer_.skin.triangles));
    for (Vec3& it : normals) it = unit(it);
    return normals;
  }

  /// Whether a vertex of the skin is carried far from where it was.
  bool slides(VertexIndex v) const {
    return std::ranges::any_of(caps_, [&](const ToeCap& it) { return it.holds(v); });
  }

 private:
  std::vector<Vec3> blur(std::span<const Vec3> field) const { return (*blur_)(field); }

  /// Fingers and feet are thinner than what is smoothed away elsewhere.
  std::vector<float> radii(const Skeleton& skeleton, const ShellDesign& design) const {
    const std::vector<float> hands =
        weight_on(skeleton, [](Role it) { return on(Side::left, it) == Role::left_hand; });
    const std::vector<float> feet =
        weight_on(skeleton, [](Role it) { return on(Side::left, it) == Role::left_foot; });
    std::vector<float> all(hands.size());
    for (VertexIndex v = 0; v < all.size(); ++v) {
      const float share = slides(v) ? 0.15f : 1 - 0.85f * hands[v] - 0.6f * feet[v];
      all[v] = wearer_.size() * (1e-4f + share * design.smoothing_m);
    }
    return all;
  }

  /// Smoothing shrinks limbs, so what it took off is smoothed and put back (Tukey's "twicing").
  std::vector<Vec3> faired(std::span<const Vec3> skin) const {
    std::vector<Vec3> fair = blur(skin);
    for (int round = 0; round < unshrinking_rounds; ++round) {
      std::vector<Vec3> lost(skin.size());
      std::ranges::transform(skin, fair, lost.begin(), std::minus());
      std::ranges::transform(fair, blur(blur(lost)), fair.begin(), std::plus());
    }
    return fair;
  }

  const Wearer& wearer_;
  std::optional<Blur> blur_;
  std::vector<ToeCap> caps_;
};

/// A shell's vertices, and the ways out from its form there.
struct ShellPoints {
  std::vector<Vec3> positions;
  std::vector<Vec3> outward;
};

/// The cut's points over one shape of the skin.
ShellPoints shell_points(const ShellCut& cut, const Former& former, std::vector<Vec3> skin,
                         const Wearer& wearer, const ShellDesign& design, const ShellLook* look) {
  const float inside = design.gap_m * wearer.size();
  const float outside = inside + design.thickness_m * wearer.size();
  if (look != nullptr) {
    const std::vector<Vec3> ways = former.normals_of(former(skin));
    for (std::size_t v = 0; v < skin.size(); ++v)
      skin[v] += std::max(look->bulk[v] - outside, 0.0f) * ways[v];
  }
  const std::vector<Vec3> form = former(std::move(skin));
  const std::vector<Vec3> normals = former.normals_of(form);
  ShellPoints points;
  for (std::size_t i = 0; i < cut.points.size(); ++i) {
    const Vec3 way = points.outward.emplace_back(unit(cut.points[i].in(normals), axis_y));
    points.positions.push_back(cut.points[i].in(form) +
                               (i < cut.first_rim_point ? outside : inside) * way);
  }
  return points;
}

/// The skin's own, at the place that each point was cut from or else has slid to.
std::vector<Weights> shell_weights(const ShellCut& cut, const Former& former,
                                   std::span<const Vec3> points, const Wearer& wearer) {
  const int most = std::ssize(std::ranges::max(wearer.weights, {}, &Weights::size));
  std::vector<Weights> weights;
  for (std::size_t i = 0; i < points.size(); ++i) {
    MeshPoint at = cut.points[i];
    if (const auto below =
            former.slides(at.corners[0]) ? wearer.nearest.to(points[i]) : std::nullopt) {
      at = {wearer.skin.triangles[below->triangle], below->weights};
    }
    keep_heaviest(weights.emplace_back(blend(wearer.weights, at.corners, at.shares)),
                  std::max(most, usual_influences));
  }
  return weights;
}

Scene shell_scene(const ShellCut& cut, const ShellPoints& points, const ShellDesign& design,
                  const ShellLook* look) {
  Scene scene = look == nullptr ? Scene() : look->baked;
  PolygonMesh mesh = cut.mesh;
  for (MaterialIndex& material : mesh.face_materials) {
    const bool is_baked = look != nullptr && look->in_place_of.contains(material);
    material = is_baked ? look->in_place_of.at(material) : std::ssize(scene.materials);
  }
  scene.materials.push_back({.name = design.name,
                             .base_color = Vec4(design.color, 1),
                             .metallic = 0,
                             .roughness = design.roughness,
                             .double_sided = true});
  mesh.points = points.positions;
  std::vector<int> groups(cut.first_rim_face, 1);
  groups.resize(mesh.face_sizes.size(), 2);
  mesh.normals = smooth_normals(mesh, groups);
  const std::size_t rim_corners = 4 * (mesh.face_sizes.size() - cut.first_rim_face);
  for (std::size_t c = 0; c + rim_corners < mesh.corners.size(); ++c)
    mesh.normals[c] = points.outward[mesh.corners[c]];
  scene.meshes = {{design.name, split_into_surfaces(mesh)}};
  scene.nodes = {{.mesh = 0}};
  return scene;
}

}  // namespace

FittedGarment grow_shell(const Scene& scene, const Wearer& wearer, const ShellDesign& design,
                         const ShellLook* look) {
  const Skeleton skeleton = skeleton_of(wearer);
  const SurfaceGraph graph = morphing::surface_graph(wearer.skin, 0.005f * wearer.size());
  const std::vector<float> coverage = shell_coverage(wearer, skeleton, graph, design);
  const ShellCut cut = cut_shell(scene, wearer, coverage);
  if (cut.points.empty()) fail("covers no skin of this body; check its joints and hems");
  const Former former(wearer, skeleton, design, coverage);
  const ShellPoints base = shell_points(cut, former, wearer.skin.positions, wearer, design, look);
  GearItem item = item_from(shell_scene(cut, base, design, look), design.name);
  const std::vector<VertexIndex> in_cut = source_vertices_of(item);
  item.weights = picked(shell_weights(cut, former, base.positions, wearer), in_cut);

  const Cloth cloth =
      cloth_on(OuterSkin(wearer.skin.positions, wearer.skin.triangles), item, wearer.size());
  const auto settled = [&](const ShellPoints& points, const std::vector<Vec3>& skin) {
    std::vector<Vec3> positions = picked(points.positions, in_cut);
    settle(cloth, positions, picked(points.outward, in_cut), OuterSkin(skin, wearer.skin.triangles),
           {.clearance_m = design.gap_m, .slope = gentle_slope});
    return positions;
  };
  item.shape.positions = settled(base, wearer.skin.positions);
  item.morphed.resize(wearer.morphs.size());
  parallel_for(wearer.morphs.size(), [&](std::size_t m) {
    if (wearer.morphs[m].kind != MorphKind::shape) return;
    const std::vector<Vec3>& skin = wearer.morphs[m].positions;
    item.morphed[m] = settled(shell_points(cut, former, skin, wearer, design, look), skin);
  });
  finish_garment(item, wearer, std::nullopt);
  return {std::move(item), FitMethod::grown};
}

}  // namespace ossa
