#pragma once

#include "ossa/formats/format.h"

namespace ossa {

namespace fbx {
/// The user property of a model or a blend shape channel that holds its note; see rig_notes.h.
inline constexpr std::string_view note_property = "ossa";
}  // namespace fbx

/// Binary or ASCII FBX 7.x.
Reader read_fbx;
/// Binary FBX 7.4 in centimetres, with its textures inside and a take for each clip.
Writer write_fbx;

}  // namespace ossa
