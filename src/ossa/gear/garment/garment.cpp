#include "ossa/gear/garment/garment.h"

#include "ossa/base/parallel.h"
#include "ossa/base/text.h"
#include "ossa/body/mannequin.h"
#include "ossa/gear/garment/figure.h"
#include "ossa/gear/garment/follow.h"
#include "ossa/gear/garment/made_on.h"
#include "ossa/gear/garment/placement.h"
#include "ossa/humanoid/find.h"

namespace ossa {
namespace {

/// Clothes on a body like their own figure score under this.
constexpr float good_misfit = 0.85f;
constexpr float clearly_better = 0.7f;
/// Above this, most of a garment is nowhere near the skin that it was put on.
constexpr float doubtful_misfit = 2.6f;

bool moves_anchors(const tailoring::Cloth& cloth, const Wearer& wearer, const WearerMorph& morph) {
  return std::ranges::any_of(cloth.anchors, [&](const tailoring::SkinAnchor& it) {
    return distance(it.at.in(morph.positions), it.at.in(wearer.skin.positions)) >
           1e-5f * cloth.size;
  });
}

/// From the figure that it was modelled on, which must be in its space.
void carry_from(const Scene& figure, const Scene& scene, const Wearer& wearer, GearItem& item,
                Warnings& warnings) {
  const std::vector<Vec3> skin =
      tailoring::skin_on_other(tailoring::FigurePair(scene, wearer, figure, warnings));
  const float gap = NearestSurface(skin).to(item.shape.positions.front())->distance;
  if (gap > length(morphing::bounds_of(skin).size()) / 3) {
    fail("the garment is nowhere near this body; give both in one unit and place");
  }
  tailoring::carry_over(item, skin, wearer);
}

/// A stout or stylised body cannot become the figure that ordinary clothes were modelled on. Then
/// the mannequin can, and the clothes are carried from there.
FitMethod carry_from_guess(const Scene& scene, const Wearer& wearer, GearItem& item,
                           std::string_view place, Warnings& warnings) {
  using namespace tailoring;
  GuessedFigure figure = guess_figure(item, wearer, place);
  if (figure.misfit > good_misfit) {
    const Scene mannequin = make_mannequin();
    const Wearer ordinary = wearer_of(mannequin, *find_humanoid(mannequin).humanoid);
    GuessedFigure other = guess_figure(item, ordinary, place);
    if (other.misfit < clearly_better * figure.misfit) {
      carry_over(item, std::move(other.skin), ordinary);
      carry_from(mannequin, scene, wearer, item, warnings);
      return other.by_joints ? FitMethod::own_rig : FitMethod::search;
    }
  }
  if (figure.misfit > doubtful_misfit) {
    warn(warnings,
         "little of it lies near the skin, so its place is a guess; look at it, and give "
         "--made-on or ITEM@PLACE if it is wrong, or --attach if it is a prop");
  }
  carry_over(item, std::move(figure.skin), wearer);
  return figure.by_joints ? FitMethod::own_rig : FitMethod::search;
}

}  // namespace

void tailoring::finish_garment(GearItem& item, const Wearer& wearer,
                               const std::optional<SettleOptions>& settling) {
  const std::vector<Triangle>& triangles = wearer.skin.triangles;
  const OuterSkin skin(wearer.skin.positions, triangles);
  Cloth cloth = cloth_on(skin, item, wearer.size());
  if (settling) {
    settle(cloth, item.shape.positions, outward_of(cloth, skin.normals), skin, *settling);
    cloth = cloth_on(skin, item, wearer.size());
  }
  item.wear.hangs_free = hangs_free(cloth);
  if (item.weights.empty())
    item.weights = cloth_weights(cloth, wearer.weights, skeleton_of(wearer).bone_of);
  item.morphed.resize(wearer.morphs.size());
  parallel_for(wearer.morphs.size(), [&](std::size_t m) {
    const WearerMorph& morph = wearer.morphs[m];
    const bool is_shape = morph.kind == MorphKind::shape;
    std::vector<Vec3>& moved = item.morphed[m];
    if (!moved.empty() || (!is_shape && !moves_anchors(cloth, wearer, morph))) return;
    moved = follow_skin(cloth, item.shape.positions, triangles, skin.positions, morph.positions);
    if (!is_shape) return;
    // Cloth that its maker left tight is not pushed further out on the morphs.
    const SettleOptions options = settling.value_or(SettleOptions{.clearance_m = 0.001f});
    const OuterSkin shaped(morph.positions, triangles);
    settle(cloth, moved, outward_of(cloth, shaped.normals), shaped, options);
  });
}

FittedGarment fit_garment(const Scene& scene, const Wearer& wearer, GearItem item,
                          const GarmentOptions& options, Warnings& warnings) {
  using namespace tailoring;
  if (!options.place.empty() && std::ranges::count(place_names(), options.place) == 0) {
    fail("\"{}\" is no place for a garment; give one of {}", options.place, join(place_names()));
  }
  FitMethod method = FitMethod::in_place;
  if (options.made_on) {
    method = FitMethod::made_on;
    with_context("--made-on", [&] { carry_from(*options.made_on, scene, wearer, item, warnings); });
  } else if (const auto scaling = already_fitted(item.shape, wearer);
             scaling && options.place.empty()) {
    transform_all(*scaling, item.shape.positions);
  } else {
    method = carry_from_guess(scene, wearer, item, options.place, warnings);
  }
  finish_garment(item, wearer,
                 method == FitMethod::in_place ? std::nullopt : std::optional(SettleOptions()));
  return {std::move(item), method};
}

}  // namespace ossa
