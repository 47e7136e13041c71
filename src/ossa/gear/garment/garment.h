#pragma once

#include <optional>

#include "ossa/base/error.h"
#include "ossa/gear/garment/settle.h"

namespace ossa {

/// What told where a garment belongs.
enum class FitMethod { in_place, search, own_rig, made_on, binding, grown };
inline constexpr std::array<std::string_view, 6> fit_method_names{"in_place", "search",  "own_rig",
                                                                  "made_on",  "binding", "grown"};

/// A garment on the bare wearer and all its morphs, ready for `add_garment`.
struct FittedGarment {
  GearItem item;
  FitMethod method = FitMethod::search;
};

struct GarmentOptions {
  /// The whole figure that it was modelled on, in the garment's own space.
  std::optional<Scene> made_on;
  /// The part of the body that it is for, where its shape leaves that in doubt: "head",
  /// "left_hand".
  std::string place;
};

/// Fits a garment in any unit, place and modelling pose, bare or skinned to any rig. `scene` is the
/// wearer's.
FittedGarment fit_garment(const Scene& scene, const Wearer& wearer, GearItem item,
                          const GarmentOptions& options, Warnings& warnings);

namespace tailoring {

/// For an item that lies on the wearer: settles it if there are `settling` options, and gives it
/// weights and its positions on those morphs for which it has none.
void finish_garment(GearItem& item, const Wearer& wearer,
                    const std::optional<SettleOptions>& settling);

}  // namespace tailoring
}  // namespace ossa
