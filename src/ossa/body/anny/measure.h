#pragma once

#include "ossa/body/anny/identity.h"

namespace ossa::anny {

struct Length {
  std::string_view name;
  float metres = 0;
};

/// Of the body at rest. Limbs are those of the left side.
struct Measurements {
  float stature_m = 0;
  std::vector<Length> lengths;  ///< From joint to joint.
  std::vector<Length> girths;   ///< As a taut tape gives them, which bridges hollows.
  float volume_m3 = 0;
};

Measurements measure(const Model& model, const Identity& identity);

}  // namespace ossa::anny
