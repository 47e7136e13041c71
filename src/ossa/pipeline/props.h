#pragma once

#include <string>

#include "ossa/formats/format.h"
#include "ossa/gear/props/prop.h"

namespace ossa {

/// One rigid item, as a user names it.
struct PropRequest {
  std::string source;  ///< A mesh in any format. "sword.toml" beside "sword.gltf" is read too.
  std::string socket;  ///< Empty for the one that suits the item.
  bool held = false;
};

/// "pack.glb" or "pack.glb@socket.back". A file whose own name has an "@" is taken whole.
PropRequest prop_request(const std::string& text, bool held);

/// Where the settings of an item would be. There need be no such file.
Path prop_settings_path(const std::string& source);

/// Attaches the item or puts it in a hand, over all that the scene wears, so garments go on first.
/// Sockets are added where the body lacks them. Files that were read join the scene's origin, and
/// errors and warnings name theirs.
PropReport add_prop(Scene& scene, const Wearer& wearer, const PropRequest& request,
                    const ReadOptions& read, Warnings& warnings);

}  // namespace ossa
