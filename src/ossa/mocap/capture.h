#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ossa/base/error.h"
#include "ossa/mocap/landmarks.h"
#include "ossa/model/scene.h"

namespace ossa::mocap {

struct SolveOptions {
  std::optional<float> height_m;  ///< The performer's stature.
};

/// A span of the clip that should not be trusted.
struct Doubt {
  TimeRange time;
  std::string reason;
};

struct CapturedFrame {
  float confidence = 0;
  std::array<bool, 2> planted{};       ///< By `Side`.
  std::array<Vec3, mark_count> marks;  ///< The solved body's landmarks, in the scene's space.
  /// By camera: how far it has turned, in its own axes, from where `Capture::cameras` has it.
  std::vector<Quat> pans;
};

/// A solved take.
struct Capture {
  /// The mannequin with the performer's limb lengths, and one clip that has their travel and
  /// contacts. The floor is Y = 0, and the performer starts over the origin.
  Scene scene;
  float fps = 30;
  float start_s = 0;  ///< From the first view's first frame to the clip's, past any T-pose.
  float height_m = 0;
  /// Whether gravity and the floor were found; if not, no foot was seen, and the body is just stood
  /// upright.
  bool in_world = true;
  std::vector<CapturedFrame> frames;
  std::vector<Doubt> doubts;
  std::vector<Calibration> cameras;  ///< By view, from the scene's space; none without pixels.
  std::vector<float> offsets_s;      ///< By view, as `View::offset_s`.
};

/// Fits one skeleton to every frame of all views at once. The views share one frame rate.
/// docs/mocap-solver.md gives the method.
Capture solve(std::span<const View> views, const SolveOptions& options, Warnings& warnings);

}  // namespace ossa::mocap
