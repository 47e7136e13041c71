#pragma once

#include "ossa/render/camera.h"
#include "ossa/render/figure.h"

namespace ossa {

/// A figure made ready for rays, which any number of cameras may then look at.
struct TracedFigure {
  explicit TracedFigure(Figure posed = {})
      : figure(std::move(posed)), rays(figure.positions, figure.triangles.span()) {}

  Figure figure;
  RayCaster rays;
};

/// How parts that are below the floor are drawn.
enum class Sunk : std::uint8_t { red, hidden };

/// What stands in the studio at one moment.
struct Subject {
  TracedFigure body;
  TracedFigure overlay;  ///< Seen through the body, as bones are. It casts no shadow.
  Vec3 centre{0};
  float size_m = 1;  ///< Scales the grid and the reach of shading; the same over a whole clip.
  Sunk sunk = Sunk::red;
};

/// One sample a pixel, which leaves edges ragged, or four.
enum class Finish : std::uint8_t { draft, smooth };

/// One sRGB picture of the subject on a gridded floor at Y = 0.
Bitmap render_frame(const Subject& subject, const Camera& camera, Finish finish = Finish::smooth);

}  // namespace ossa
