#pragma once

#include "ossa/model/humanoid.h"
#include "ossa/model/scene.h"

namespace ossa {

/// How many vertices had each fault.
struct WeightRepairs {
  std::size_t far = 0;
  std::size_t unweighted = 0;
  std::size_t seams = 0;
  std::size_t crowded = 0;  ///< More than four influences.
  std::size_t bad_sums = 0;

  bool any() const { return far + unweighted + seams + crowded + bad_sums > 0; }
};

/// For a person; empty if nothing was repaired.
std::string describe(const WeightRepairs& repairs);

/// Mends what the checks `reach`, `weights` and `seams` find, and touches no other vertex. `body`
/// may be null.
WeightRepairs repair_weights(Scene& scene, const Humanoid* body);

/// Draws each vertex's weights a little toward its neighbours', across seams.
void smooth_weights(Scene& scene, int passes);

}  // namespace ossa
