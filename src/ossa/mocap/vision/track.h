#pragma once

#include <optional>

#include "ossa/base/error.h"
#include "ossa/base/file.h"
#include "ossa/mocap/landmarks.h"
#include "ossa/model/clip.h"

namespace ossa::mocap {

enum class Quality { fast, best };

struct TrackOptions {
  float fps = 30;
  std::optional<TimeRange> trim;
  float max_duration_s = 600;  ///< Of what is left after trimming.
  Quality quality = Quality::best;
  std::optional<int> person;  ///< From 1, left to right; by default the most prominent.
};

/// Follows one person through a video. Pixels are those of `probe_video`'s size. Refuses a video
/// that is corrupt, has no picture, shows nobody or is too long.
View track_video(const Path& video, const TrackOptions& options, Warnings& warnings);

/// Throws if ffmpeg, the runtime or the models are missing, so that a caller can tell a bad machine
/// from a bad video.
void check_tracker(const TrackOptions& options);

/// When `other`'s first picture was taken, in seconds after `first`'s, as `View::offset_s` of the
/// untrimmed videos. None if either has no sound, or the sounds give no clear match.
std::optional<float> sound_offset(const Path& first, const Path& other);

}  // namespace ossa::mocap
