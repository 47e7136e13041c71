#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "ossa/mocap/landmarks.h"

namespace ossa::mocap {

// Landmarks whose true places are known, at 30 frames a second.

using Marks = std::array<Vec3, mark_count>;
using Performance = std::vector<Marks>;

/// The mannequin playing a built-in clip over and over, with its travel.
Performance acted(std::string_view clip, float duration_s);
/// The mannequin in its T-pose, over the origin.
Marks t_posed();

struct Shot {
  float azimuth_deg = 60;  ///< From in front of the performer, round to their left.
  float distance_m = 5;    ///< From the middle of their path, at which it looks.
  float height_m = 1.2f;
  float roll_deg = 0;
  float focal = 1500;  ///< In a picture of 1920 by 1080.
  Depth depth = Depth::relative;
  float noise = 1;  ///< 1 is 2 pixels, and on the points 15 mm across and 30 in depth.
  unsigned seed = 1;
};

Calibration camera_of(const Performance& performance, const Shot& shot);
/// What an estimator would report. The view does not know its camera.
View filmed(const Performance& performance, const Shot& shot = {});

}  // namespace ossa::mocap
