#pragma once

#include "ossa/perform/scene/recording.h"
#include "ossa/pipeline/stage/production.h"

namespace ossa::staging {

/// The players and the set as one scene with one clip. Each hangs from a node of its own name,
/// which carries its travel. Where names would clash, all of the later one's get its name in front.
Scene bake_scene(std::span<const perform::Recording> recordings, std::span<const SetPiece> set,
                 std::string clip_name);

}  // namespace ossa::staging
