#pragma once

#include "ossa/rig/fit/soup.h"

namespace ossa::fitting {

/// Triangles that would mislead the fit.
struct Stray {
  enum class Kind {
    backdrop,  ///< A wall, floor or room.
    distant,   ///< Nowhere near the body.
    plate,     ///< A plinth, if the body turns out to stand on it; otherwise perhaps a hat.
    speck,     ///< Small and loose: dirt below the soles, or else perhaps a floating gem.
  };

  Kind kind;
  std::vector<Triangle> triangles;
};

/// Takes them out of the soup, of which something is always left.
std::vector<Stray> remove_strays(Soup& soup);

}  // namespace ossa::fitting
