#include "ossa/gear/garment/makehuman.h"

#include "ossa/body/anny/character.h"
#include "ossa/body/anny/record.h"
#include "ossa/gear/garment/follow.h"

namespace ossa {
namespace {

using namespace tailoring;

/// A skin is a phenotype's own if it is nowhere further from it than this.
constexpr float same_skin_m = 0.001f;

/// The base mesh's point for each vertex of the skin; empty unless all have one.
std::vector<VertexIndex> base_points(const Scene& scene, const Wearer& wearer, std::size_t count) {
  std::vector<VertexIndex> points;
  for (const NodeIndex node : wearer.nodes) {
    for (const Surface& surface : scene.meshes[scene.nodes[node].mesh].surfaces) {
      std::ranges::copy(anny::base_vertices(surface), std::back_inserter(points));
    }
  }
  if (points.size() != wearer.skin.welded.size() || std::ranges::max(points) >= count) return {};
  return at_welded(wearer.skin, points);
}

/// The clothes on one phenotype, with the skin below them.
struct Outfit {
  std::vector<Vec3> skin;
  std::vector<Vec3> cloth;

  /// Moves both onto that skin, and says whether it is the same one.
  bool move_onto(std::span<const Vec3> other, float size) {
    const Transform placing = best_similarity(skin, other);
    transform_all(placing, skin);
    transform_all(placing, cloth);
    return std::ranges::equal(skin, other,
                              [&](Vec3 a, Vec3 b) { return distance(a, b) < same_skin_m * size; });
  }
};

}  // namespace

FittedGarment fit_makehuman(const Scene& scene, const Wearer& wearer, const anny::Model& model,
                            BoundClothes clothes, std::string name, Warnings& warnings) {
  const std::vector<VertexIndex> points = base_points(scene, wearer, model.points.size());
  const Mesh& skin = scene.meshes[scene.nodes[wearer.nodes.front()].mesh];
  const anny::Recipe recipe = anny::recorded_recipe(skin).value_or(anny::Recipe());
  const anny::Identity identity = anny::evaluate(model, recipe.body);
  GearItem item = item_from(bound_mesh(clothes, identity.points), std::move(name));
  if (points.empty()) {
    return fit_garment(scene, wearer, std::move(item), {anny::make_character(model, identity)},
                       warnings);
  }

  const std::vector<VertexIndex> rows = source_vertices_of(item);
  const auto outfit_of = [&](const anny::Phenotype& phenotype) {
    const std::vector<Vec3> base = anny::evaluate(model, phenotype).points;
    return Outfit{picked(base, points), picked(bound_points(clothes, base), rows)};
  };
  const auto cloth_on_skin = [&](const anny::Phenotype& phenotype,
                                 const std::vector<Vec3>& wanted) {
    Outfit outfit = outfit_of(phenotype);
    return outfit.move_onto(wanted, wearer.size()) ? outfit.cloth : std::vector<Vec3>();
  };

  const std::vector<Vec3> exact = cloth_on_skin(recipe.body, wearer.skin.positions);
  if (exact.empty()) {
    carry_over(item, outfit_of(recipe.body).skin, wearer);
    finish_garment(item, wearer, SettleOptions());
    return {std::move(item), FitMethod::made_on};
  }
  item.shape.positions = exact;
  for (const WearerMorph& morph : wearer.morphs) {
    const auto known = recipe.morphs.find(scene.morphs[morph.target.morph].name);
    item.morphed.push_back(known == recipe.morphs.end()
                               ? std::vector<Vec3>()
                               : cloth_on_skin(known->second, morph.positions));
  }
  finish_garment(item, wearer, std::nullopt);
  return {std::move(item), FitMethod::binding};
}

}  // namespace ossa
