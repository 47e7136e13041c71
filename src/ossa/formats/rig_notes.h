#pragma once

#include <map>
#include <string>

#include "ossa/base/error.h"
#include "ossa/model/scene.h"

namespace ossa {

/// What a mended or shaped character needs and FBX and USD have no field for: drives, sockets, and
/// morphs' kinds, joint offsets and drivers. Each note is the JSON of glTF's `extras.ossa`, with a
/// version. A node that a morph refers to has an `id` in its own note, so that the reference holds
/// however the nodes are renamed or reordered.
struct RigNotes {
  std::map<NodeIndex, std::string> nodes;
  std::map<MorphIndex, std::string> morphs;
};

/// Only of the nodes and morphs about which there is something to say.
RigNotes rig_notes_of(const Scene& scene);

/// A note that cannot be understood is left out with a warning, and so is a reference to a node
/// that is gone.
void apply_rig_notes(const RigNotes& notes, Scene& scene, Warnings& warnings);

}  // namespace ossa
