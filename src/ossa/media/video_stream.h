#pragma once

#include <deque>

#include "ossa/base/child.h"
#include "ossa/media/video_probe.h"

namespace ossa {

/// A video's own pictures, each with the time at which it was taken. None is repeated, and they are
/// thinned to about `VideoReading::fps`. Otherwise they are as `VideoReader` gives them.
class VideoStream {
 public:
  VideoStream(VideoProbe probe, const VideoReading& reading);

  const VideoInfo& info() const { return probe_.info; }
  PixelSize size() const { return size_; }
  /// Of the trimmed video, as the container promises; 0 if it does not say.
  float duration_s() const;

  /// Fills `picture`, and returns its time from the start of the trim; none after the last. Throws
  /// if the video is corrupt, or has no picture in the trim.
  std::optional<float> read(Bitmap& picture);

  /// How many even steps the pictures read so far cover.
  std::size_t step_count() const;
  /// The first damage that the decoder got past, if any.
  const std::string& complaint() const { return complaint_; }

 private:
  bool receive(Bitmap& picture);
  void take_log(std::string_view piece);
  void check_end(const std::optional<ProcessResult>& result) const;

  VideoProbe probe_;
  VideoReading reading_;
  PixelSize size_;
  std::optional<Child> decoder_;
  std::string spill_;             ///< Bytes that came with the end of the last picture.
  std::string log_;               ///< A line that has not ended yet.
  std::deque<double> stamps_s_;   ///< Of the pictures that are on their way.
  std::optional<double> zero_s_;  ///< The stamp of time zero.
  float last_s_ = 0;
  std::size_t picture_count_ = 0;
  std::size_t complaint_count_ = 0;
  std::string complaint_;
};

}  // namespace ossa
