#include "ossa/gear/garment/made_on.h"

#include "ossa/body/morph/articulate.h"
#include "ossa/gear/garment/cloth.h"
#include "ossa/model/skin_points.h"

namespace ossa::tailoring {
namespace {

Scene skin_alone(const Scene& scene, const Wearer& wearer) {
  Scene bare = standing_scene(scene, wearer.pose);
  for (NodeIndex n = 0; n < std::ssize(bare.nodes); ++n) {
    if (std::ranges::count(wearer.nodes, n) == 0) bare.nodes[n].mesh = bare.nodes[n].skin = none;
  }
  return bare;
}

}  // namespace

FigurePair::FigurePair(const Scene& scene, const Wearer& wearer, Scene other, Warnings& warnings)
    : bare(skin_alone(scene, wearer)),
      base(morphing::morph_base(bare, wearer.body, false)),
      design(morphing::place_design(base, std::move(other), {}, warnings)),
      target(design.mesh.positions, morphing::outer_triangles(design.mesh)) {
  // The wearer counts vertices from its largest mesh, and the base in the order of nodes.
  const std::vector<SkinPoint> points = skin_points(bare, base.world);
  std::vector<VertexIndex> unwelded;
  for (const NodeIndex node : wearer.nodes) {
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (points[i].node == node) unwelded.push_back(base.mesh.welded[i]);
    }
  }
  in_base = at_welded(wearer.skin, unwelded);
}

std::vector<Vec3> skin_on_other(const FigurePair& pair) {
  const morphing::MorphBase& base = pair.base;
  std::vector<Vec3> staged = picked(pair.design.mesh.positions, pair.design.twins);
  if (staged.empty()) {
    std::vector<float> trust(base.kept.size());
    std::ranges::transform(base.kept, trust.begin(), [](float kept) { return 1 - kept; });
    staged = morphing::register_from(
        base.moving, morphing::articulate(base, pair.design, pair.target), trust, pair.target, {});
  }
  const Mat4 from_stage = inverse(pair.design.to_stage);
  for (Vec3& point : staged) point = transform_point(from_stage, point);
  return picked(staged, pair.in_base);
}

}  // namespace ossa::tailoring
