#pragma once

#include <optional>
#include <vector>

#include "ossa/formats/gltf/vrm/face.h"
#include "ossa/motion/retarget.h"

namespace ossa {

/// A VRMA keys expressions, each of which an avatar binds to any number of its morphs.
struct VrmaFace {
  Scene source;  ///< Nothing but the VRMA's expressions, as morphs.
  Scene target;  ///< The same for `controls`.
  std::vector<gltf::FaceControl> controls;
};

/// Nothing unless `motion` is a VRMA and `character` has VRM expressions. Otherwise the morphs of
/// `motion` lose their names, so that retargeting its body leaves them alone.
std::optional<VrmaFace> take_vrma_face(Scene& motion, const Scene& character);

/// Adds the expressions of a clip to `made`, which was retargeted from it with the same options.
/// If the clip moves no node, `made` is replaced.
void add_vrma_face(const VrmaFace& face, const Clip& clip, const RetargetOptions& options,
                   RetargetReport& out_report, Clip& made);

}  // namespace ossa
