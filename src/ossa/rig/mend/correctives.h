#pragma once

#include "ossa/model/humanoid.h"
#include "ossa/model/scene.h"

namespace ossa {

inline constexpr int most_correctives = 32;

/// Adds morphs that give linear skinning the shape of the blended rule, and the girth that even
/// that loses in a deep bend, in place of any that the scene had, and keys them in every clip. Each
/// is exact at one pose of one joint and fades toward its neighbours (pose space deformation:
/// Lewis, Cordner and Fong, 2000). Those poses span the joint's range and come from no clip.
/// Returns how many there are.
int add_correctives(Scene& scene, const Humanoid& body);

}  // namespace ossa
