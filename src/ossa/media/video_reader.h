#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "ossa/base/file.h"
#include "ossa/media/bitmap.h"
#include "ossa/model/clip.h"

namespace ossa {

// Videos are read by the `ffmpeg` and `ffprobe` on PATH. Every Error about a video names its file.

struct VideoInfo {
  PixelSize size;        ///< As a player shows it: upright, with square pixels.
  float duration_s = 0;  ///< From the first picture to the end of the last; 0 if not stated.
  float fps = 0;         ///< The average, as the rate may vary.
  bool has_sound = false;
  bool is_hdr = false;
};

/// Throws unless ffmpeg and ffprobe start.
void require_ffmpeg();

/// Refuses a file that is missing, is no video or has no picture.
VideoInfo probe_video(const Path& path);

struct VideoReading {
  float fps = 30;
  std::optional<TimeRange> trim;  ///< From the first picture. The end may lie past the video's.
  int max_side = 0;               ///< Larger pictures are scaled down to this; 0 for no limit.
};

/// A video's pictures at even steps, decoded as they are asked for, so that memory does not grow
/// with their number. They are upright, opaque and sRGB, with HDR tone-mapped. Frame `i` is the
/// picture nearest in time to `trim.start_s + i / fps`.
class VideoReader {
 public:
  explicit VideoReader(const Path& path, const VideoReading& reading = {});
  VideoReader(VideoReader&&) noexcept;
  VideoReader& operator=(VideoReader&&) noexcept;
  ~VideoReader();

  const VideoInfo& info() const;
  PixelSize size() const;  ///< Of the frames that `read` gives.
  /// How many frames the container promises, which may be wrong by a few.
  std::size_t expected_frames() const;

  /// Puts the next frame in `frame`, reusing its memory. False after the last. Throws where a
  /// corrupt video breaks off.
  bool read(Bitmap& frame);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The sound as one channel, from the time of the first picture, for at most `max_duration_s`.
/// Empty if there is none.
std::vector<float> read_sound(const Path& path, int samples_per_s, float max_duration_s);

}  // namespace ossa
