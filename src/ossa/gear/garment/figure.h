#pragma once

#include <optional>
#include <string_view>

#include "ossa/gear/garment/cloth.h"

// A garment comes without the figure that it was modelled on. These work that figure out.
namespace ossa::tailoring {

/// If the garment was modelled on this very body where it stands, in whatever unit, the transform
/// that takes it to the wearer's world.
std::optional<Transform> already_fitted(const WeldedMesh& garment, const Wearer& wearer);

struct GuessedFigure {
  std::vector<Vec3> skin;  ///< The wearer's, vertex for vertex, in the garment's space.
  bool by_joints = false;  ///< Whether the garment's own rig gave the pose.
  float misfit = 0;        ///< Under about 1.5 for a garment that hugs, and 4 at worst.
};

/// The likeliest figure that fills the garment. `place` may name the part of the body that it is
/// for. One that cannot be put anywhere is an Error.
GuessedFigure guess_figure(const GearItem& garment, const Wearer& wearer, std::string_view place);

}  // namespace ossa::tailoring
