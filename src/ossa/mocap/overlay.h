#pragma once

#include "ossa/media/bitmap.h"
#include "ossa/mocap/capture.h"

namespace ossa::mocap {

/// A part of a view's picture, in its pixels.
struct Window {
  Vec2 corner{0};
  Vec2 size{0};
};

/// The part that holds the performer all through the take, with some room around them. It is at
/// least a third of the picture each way.
Window action_window(const View& view);

// Both draw on a view's picture at any scale, with the left limbs in blue and the right in orange.

/// The solved body, as the view's camera sees it.
void draw_solved(Bitmap& picture, const View& view, const Calibration& camera,
                 const CapturedFrame& frame);

/// What the estimator saw, as dots: a dot away from the solved body was taken for a mistake.
void draw_sighting(Bitmap& picture, const View& view, const Sighting& seen);

}  // namespace ossa::mocap
