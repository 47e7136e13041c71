#include "ossa/media/video_reader.h"

#include <utility>

#include "ossa/media/video_stream.h"

namespace ossa {

struct VideoReader::State {
  State(const Path& path, const VideoReading& reading)
      : stream(examine_video(path), reading), fps(reading.fps) {}

  VideoStream stream;
  float fps;
  std::size_t step = 0;
  Bitmap shown, next;
  float shown_s = -infinity;
  std::optional<float> next_s;
};

VideoReader::VideoReader(const Path& path, const VideoReading& reading)
    : state_(std::make_unique<State>(path, reading)) {}
VideoReader::VideoReader(VideoReader&&) noexcept = default;
VideoReader& VideoReader::operator=(VideoReader&&) noexcept = default;
VideoReader::~VideoReader() = default;

const VideoInfo& VideoReader::info() const { return state_->stream.info(); }
PixelSize VideoReader::size() const { return state_->stream.size(); }
std::size_t VideoReader::expected_frames() const {
  return std::lround(state_->stream.duration_s() * state_->fps);
}

bool VideoReader::read(Bitmap& frame) {
  State& s = *state_;
  if (s.step == 0) s.next_s = s.stream.read(s.next);
  const float time_s = s.step / s.fps;
  while (s.next_s && *s.next_s - time_s < time_s - s.shown_s) {
    std::swap(s.shown, s.next);
    s.shown_s = *std::exchange(s.next_s, s.stream.read(s.next));
  }
  if (!s.next_s && s.step >= s.stream.step_count()) return false;
  frame = s.shown;
  ++s.step;
  return true;
}

}  // namespace ossa
