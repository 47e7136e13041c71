#pragma once

#include <span>

#include "ossa/base/file.h"
#include "ossa/mocap/landmarks.h"

namespace ossa::mocap {

struct NamedCamera {
  std::string name;
  Vec2 size{0};  ///< Of the pictures that it was calibrated on.
  Calibration calibration;
};

/// Reads the TOML that Pose2Sim and Anipose write: a table a camera, with `size`, `matrix`,
/// `distortions`, `rotation` and `translation`.
std::vector<NamedCamera> read_cameras(const Path& path);
std::vector<NamedCamera> decode_cameras(std::string_view bytes);

/// Gives each view the camera whose name is in its file's name, as "cam_02" is in "jump-cam2.mp4";
/// or where no name matches, and there are as many cameras as views, the camera in the same place.
void assign_cameras(std::span<const NamedCamera> cameras, std::span<View> views);

}  // namespace ossa::mocap
