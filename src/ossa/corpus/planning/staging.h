#pragma once

#include <span>

#include "ossa/corpus/random.h"
#include "ossa/corpus/schema.h"
#include "ossa/media/bitmap.h"

// All of a scene but who is in it. Rows come without ids.
namespace ossa::corpus {

/// Moves each person but the first, with their bounds, to a place nearby that is clear of the rest.
void spread_out(std::span<PersonRow> people, std::span<Bounds> bounds, Random& random);

/// A floor and a sky.
SceneRow draw_surroundings(Random& random);

/// From any side, above the floor, with a lens of 25 to 75 degrees, and all of `shown` in frame.
CameraRow draw_camera(const Bounds& shown, PixelSize size, Random& random);

/// A sky, and one sun or two.
std::vector<LightRow> draw_lights(Random& random);

/// Up to three things round the people, none of which hides the subject's upper body.
std::vector<OccluderRow> draw_occluders(const Bounds& everyone, const Bounds& subject,
                                        std::span<const CameraRow> cameras, Random& random);

/// Whether the upright cylinder round the occluder, widened by `margin_m`, holds the camera or
/// stands between it and the upper part of the subject.
bool hides(const OccluderRow& occluder, const Bounds& subject, const CameraRow& camera,
           float margin_m);

}  // namespace ossa::corpus
