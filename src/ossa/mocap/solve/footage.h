#pragma once

#include <span>
#include <vector>

#include "ossa/base/error.h"
#include "ossa/mocap/landmarks.h"

namespace ossa::mocap::solver {

/// A view made ready for fitting. Pixels are about the optical centre, square and undistorted.
/// Relative points have a camera's axes: x right, y down, z away. Left and right are sorted out,
/// and a landmark's confidence is its weight.
struct Footage {
  Depth depth = Depth::relative;
  float fps = 30;
  std::vector<Sighting> frames;
  Quat roll;  ///< From the camera's axes to those of `frames`, for a video on its side.
  std::vector<float> metres_per_pixel;  ///< At the performer, on each frame.
  /// The part of the landmarks' error that changes from frame to frame, on one axis.
  float pixel_noise_m = 0;
  Vec3 point_noise_m{0};
  /// The part of a bone's error that lasts, and so cannot be averaged out; at first, MediaPipe's.
  float point_bias_m = 0.06f;
};

/// Above this weight a landmark was seen, and below it guessed.
inline constexpr float seen_weight = 0.3f;

/// A body that leans further than this from the picture's vertical does not stand in it.
inline constexpr float most_roll_rad = radians(65);

/// The shoulders, elbows, wrists, hips, knees and ankles.
inline constexpr std::array limb_marks{
    Mark::left_shoulder, Mark::right_shoulder, Mark::left_elbow, Mark::right_elbow,
    Mark::left_wrist,    Mark::right_wrist,    Mark::left_hip,   Mark::right_hip,
    Mark::left_knee,     Mark::right_knee,     Mark::left_ankle, Mark::right_ankle};

Vec2 optical_centre(const View& view);

/// All but the scale and the noise, which wait for the performer's distance.
Footage prepare_footage(const View& view);
void measure_noise(Footage& footage);

/// Undoes the spans in which the estimator took left for right, in the arms, the legs or the whole
/// body: the labelling of least movement over the whole take, by Viterbi's algorithm.
void undo_swaps(Footage& footage);

/// Turns the footage upright if it shows someone on their feet, but on its side or upside down.
void stand_up(Footage& footage, Warnings& warnings);

/// The landmarks without their spikes and with short gaps bridged, for first guesses. Those that
/// were not seen have no confidence.
std::vector<Sighting> steadied(const Footage& footage);

/// When `other` began, in seconds after `first`, from how the landmarks move in both; to the
/// nearest frame.
float offset_by_motion(const Footage& first, const Footage& other, Warnings& warnings);

/// Footage that began at `offset_s`, resampled onto `count` frames from time zero.
std::vector<Sighting> retimed(const Footage& footage, float offset_s, int count);

/// A whole number of frames, at least one.
inline int frames_in(float seconds, float fps) {
  return std::max(1, static_cast<int>(std::lround(seconds * fps)));
}

/// The median of each value's neighbours, leaving out NaN; where all are NaN, it is interpolated.
std::vector<float> running_median(std::span<const float> values, int radius);

}  // namespace ossa::mocap::solver
