#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "ossa/base/math.h"
#include "ossa/model/role.h"

namespace ossa::mocap {

/// The points of a body, in MediaPipe's order. Left is the person's own left.
// clang-format off
enum class Mark {
  nose, left_eye_inner, left_eye, left_eye_outer, right_eye_inner, right_eye, right_eye_outer,
  left_ear, right_ear, left_mouth, right_mouth,
  left_shoulder, right_shoulder, left_elbow, right_elbow, left_wrist, right_wrist,
  left_pinky, right_pinky, left_index, right_index, left_thumb, right_thumb,
  left_hip, right_hip, left_knee, right_knee, left_ankle, right_ankle,
  left_heel, right_heel, left_toe, right_toe,
};
// clang-format on
inline constexpr int mark_count = 33;
/// The wrist, then thumb to little finger, each from its base to its tip.
inline constexpr int hand_mark_count = 21;

/// The same point on the other side of the body.
Mark opposite(Mark mark);

struct Landmark {
  Vec2 pixel{0};  ///< In the upright picture: x right, y down, pixel centres at +0.5.
  /// Metres: x right, y up, z towards the camera. See `Depth` for the origin.
  Vec3 point{0};
  float confidence = 0;  ///< From 0, for a point that is not given, to 1.
};

struct HandSighting {
  std::array<Landmark, hand_mark_count> marks;  ///< Their points lie about the hand's centre.
  float confidence = 0;
};

/// What an estimator saw of the performer in one frame.
struct Sighting {
  float confidence = 0;  ///< 0 where nobody was found.
  std::array<Landmark, mark_count> marks;
  std::array<std::optional<HandSighting>, 2> hands;  ///< By `Side`.
  /// How far the background has moved in the picture since the last frame, in pixels.
  Vec2 camera_shift{0};

  Landmark& operator[](Mark mark) { return marks[static_cast<int>(mark)]; }
  const Landmark& operator[](Mark mark) const { return marks[static_cast<int>(mark)]; }
};

/// What the landmarks' `point`s are.
enum class Depth {
  none,      ///< There are only pixels.
  relative,  ///< A guess from one picture: about the hips, along the ray to them, of rough size.
  world,     ///< Measured, with their travel, and +Y against gravity. There are no pixels.
};

/// A known pinhole camera, with OpenCV's conventions: it looks along its +z, with y down.
struct Calibration {
  Vec2 focal{0};                      ///< Pixels of the view's pictures.
  Vec2 centre{0};                     ///< Pixels.
  std::array<float, 5> distortion{};  ///< k1, k2, p1, p2, k3.
  /// From the calibration's world, whichever way is up there, to the camera; metres.
  Transform from_world;
};

/// One camera's record of a take, at even steps.
struct View {
  std::string source;  ///< The video's file name.
  int width = 0;
  int height = 0;
  float fps = 30;
  float start_s = 0;  ///< Where in the video the first frame is.
  Depth depth = Depth::relative;
  std::vector<std::string> models;  ///< What estimated the landmarks.
  std::optional<Calibration> calibration;
  /// When this view's first frame was, in seconds after the first view's, if that is known.
  std::optional<float> offset_s;
  std::vector<Sighting> frames;
};

}  // namespace ossa::mocap
