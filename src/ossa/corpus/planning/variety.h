#pragma once

#include <span>

#include "ossa/corpus/people/posing.h"

namespace ossa::corpus {

/// What tells poses apart: where the head, the limbs and the fingertips are, seen from the hips.
using Outline = std::array<Vec3, 13>;
Outline outline_of(const Posture& posture);

/// The root mean square of the distances between their points.
float distance_m(const Outline& a, const Outline& b);

Outline mean_of(std::span<const Outline> outlines);

struct Novel {
  std::size_t index = 0;
  float novelty_m = 0;  ///< Its distance from the nearest of those before it.
};

/// Takes the most unusual outline, and then always the one furthest from all that were taken
/// (Gonzalez, "Clustering to minimize the maximum intercluster distance", 1985). So a minute of
/// standing gives one pose, and a second of a cartwheel gives thirty.
std::vector<Novel> most_varied(std::span<const Outline> outlines, std::size_t most,
                               float least_novelty_m);

}  // namespace ossa::corpus
