#pragma once

#include <string>
#include <string_view>

#include "ossa/rig/fit/fit.h"
#include "ossa/rig/sockets.h"

namespace ossa {

/// What a hints file holds. All of it is in the space of the mesh as it was read, which no fit
/// changes, so that hints can be written for a mesh that cannot be fitted without them.
struct RigHints {
  FitOptions fit;
  std::vector<SocketPin> sockets;
};

/// Joints go by their role or by their name in any preset.
RigHints parse_hints(std::string_view bytes);

/// A file that pins the trunk and limbs where they were found. Fingers, sockets and whatever the
/// fit only guessed are comments, so that the file never vouches for a guess. `sockets` are in the
/// fit's standing space.
std::string print_hints(const BodyFit& fit, std::span<const SocketPin> sockets);

/// A file that holds these hints and no others.
std::string print_pins(const RigHints& hints);

}  // namespace ossa
