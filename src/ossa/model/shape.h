#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "ossa/model/scene.h"

namespace ossa {

// A shape morph moves joints as well as skin. A scene's joints, inverse binds and clips always suit
// its morphs' rest weights, so any player shows it rightly as it stands.

/// "heavy=0.5,strong=0.3"; a name alone has the weight 1.
std::vector<MorphWeight> parse_shape(std::string_view text);

/// Gives the named morphs those rest weights, and every other shape morph 0. Joints and sockets
/// move by the same mix, at rest and in every clip. An unknown name is an Error that lists the
/// known.
void set_shape(Scene& scene, std::span<const MorphWeight> shape);

/// Folds the shape morphs into the meshes at their rest weights, and removes them.
void bake_shape(Scene& scene);

}  // namespace ossa
