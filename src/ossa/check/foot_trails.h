#pragma once

#include <array>
#include <vector>

#include "ossa/check/soles.h"

namespace ossa::checks {

/// Where the feet went in one clip. Sides are 0 for left and 1 for right.
struct FootTrails {
  struct Frame {
    std::array<float, 2> heights{};  ///< Of each foot's lowest point.
    std::array<bool, 2> is_flat{};
    float lowest = infinity;  ///< Of the whole skin.
    Vec3 pelvis{0};
    bool is_on_legs = false;  ///< The trunk is up, and well above the feet.

    int lower_side() const { return heights[0] <= heights[1] ? 0 : 1; }
    float lower_foot() const { return heights[lower_side()]; }
    bool stands_flat() const { return is_on_legs && is_flat[lower_side()]; }
  };

  const Subject& subject;
  const PlayedClip& played;
  const std::array<Sole, 2>& soles;
  /// A standard millimetre. On short legs it is taken from the body's size, against which the eye
  /// judges a gap.
  float mm = 0;
  std::vector<Frame> frames;
  std::array<std::vector<Vec3>, 2> points;  ///< Of each sole, frame after frame.

  bool has_skin() const { return !soles[0].skin.empty() && !soles[1].skin.empty(); }

  std::span<const Vec3> points_on(int side, int frame) const {
    const std::size_t count = soles[side].point_count();
    return std::span(points[side]).subspan(frame * count, count);
  }

  std::vector<float> over_frames(const auto& value) const {
    std::vector<float> series(frames.size());
    for (std::size_t f = 0; f < frames.size(); ++f) series[f] = std::invoke(value, frames[f]);
    return series;
  }

  /// "left foot `verb` 50 mm", at the foot's lowest point.
  Place place(const Measure& measure, float value, std::string_view verb, int side,
              int frame) const;
};

/// The highest that a series stays for `span_s`, on each frame. A peak at either end must last as
/// long as any other.
std::vector<float> lasting_values(std::vector<float> series, const PlayedClip& played,
                                  float span_s);

/// `level_m` is the height on which the skin of the feet stands.
void find_sliding(const FootTrails& trails, float level_m, ClipFindings& found);

}  // namespace ossa::checks
