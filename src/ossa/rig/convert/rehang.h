#pragma once

#include <span>
#include <vector>

#include "ossa/model/edit.h"

namespace ossa {

/// Where a node is to hang, and how its own space changes.
struct Hanging {
  NodeIndex parent = none;
  /// At every moment, the node's new world matrix is its old one times this.
  Mat4 change{1};
};

/// Every node as it hangs now.
std::vector<Hanging> hangings_of(const Scene& scene);

/// The change that leaves a node whose world matrix is `world` in its place at unit scale, with
/// the world rotation `rotation`. No change if the node is scaled to nothing.
Mat4 change_to_axes(const Mat4& world, Quat rotation);

/// Gives nodes other parents and axes, and moves the whole scene by `placement`, while all else
/// stays as it was: rest poses, clips, inverse binds, joint offsets and pose drivers are rewritten.
/// A mesh without a skin goes with its node's change, so that is the caller's to undo.
///
/// Keys keep their times and interpolation, unless a node's old and new parents move apart or a
/// scale is uneven; then it is sampled, to within a tenth of a millimetre.
NodeRemap rehang(Scene& scene, std::span<const Hanging> hangings, const Mat4& placement = Mat4(1));

}  // namespace ossa
