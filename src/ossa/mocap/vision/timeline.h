#pragma once

#include <span>

#include "ossa/mocap/landmarks.h"

namespace ossa::mocap {

/// What was seen in one of the video's own pictures.
struct TimedSighting {
  float time_s = 0;
  Sighting seen;
  bool mirrored = false;  ///< As `Figure::mirrored`.
  float body_pixels = 0;  ///< The side of the body's region.
};

/// Where pictures were read plain and mirrored by turns, the model's bias to one side shows as a
/// zigzag. This takes it out, which comes close to averaging both readings of every picture and
/// leaves smooth motion alone. A joint on which the two disagree grossly loses confidence instead.
void remove_mirror_bias(std::span<TimedSighting> sightings);

/// `count` frames at even steps from time zero, each blended from the pictures around it.
std::vector<Sighting> at_even_steps(std::span<const TimedSighting> sightings, float fps,
                                    std::size_t count);

}  // namespace ossa::mocap
