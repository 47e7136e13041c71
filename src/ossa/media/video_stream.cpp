#include "ossa/media/video_stream.h"

#include <charconv>
#include <utility>

#include "ossa/base/error.h"
#include "ossa/base/text.h"
#include "ossa/media/ffmpeg.h"
#include "ossa/media/resize.h"

namespace ossa {
namespace {

using namespace ffmpeg;

/// A picture this early still counts for its step, as stamps are rounded.
float slack_s(float fps) { return 0.2f / std::max(fps, 30.0f); }

/// Keeps the first picture of each step, and logs its stamp in microseconds.
std::string filters(float fps, PixelSize size) {
  const auto step = [&](const char* time) {
    return fmt::format("floor(({}-start_t)*{}+{})", time, fps, fps * slack_s(fps));
  };
  return fmt::format(
      "settb=AVTB,select='isnan(prev_selected_t)+gt({},{})',showinfo=checksum=0,"
      "scale={}:{}:flags=area,format=rgba",
      step("t"), step("prev_selected_t"), size.width, size.height);
}

/// What follows `mark` in the line, if it is there.
std::optional<std::string_view> after(std::string_view line, std::string_view mark) {
  const std::size_t at = line.find(mark);
  if (at == line.npos) return std::nullopt;
  return trim(line.substr(at + mark.size()));
}

}  // namespace

VideoStream::VideoStream(VideoProbe probe, const VideoReading& reading)
    : probe_(std::move(probe)),
      reading_(reading),
      size_(reading.max_side > 0 ? fit_within(info().size, reading.max_side) : info().size) {
  Words words{"-nostdin", "-hide_banner", "-nostats", "-loglevel", "repeat+level+info"};
  if (reading.trim && reading.trim->start_s > 0) {
    const float start_s = reading.trim->start_s;
    if (info().duration_s > 0 && start_s >= info().duration_s) {
      fail("{}: lasts {:.2f} s, so a trim from {:g} s leaves nothing", to_string(probe_.path),
           info().duration_s, start_s);
    }
    zero_s_ = std::min(start_s, slack_s(reading.fps));
    words = words + Words{"-ss", fmt::format("{:.6f}", probe_.lead_s + start_s - *zero_s_)};
  }
  words = words + input_file(probe_.path) +
          Words{"-map",
                "0:V:0",
                "-vf",
                filters(reading.fps, size_),
                probe_.has_fps_mode ? "-fps_mode" : "-vsync",
                "passthrough",
                "-enc_time_base",
                "1/1000000",
                "-threads",
                "1",
                "-f",
                "rawvideo",
                "-"};
  decoder_.emplace("ffmpeg", words, false);
}

float VideoStream::duration_s() const {
  if (!reading_.trim || info().duration_s == 0) return info().duration_s;
  return std::min(reading_.trim->end_s, info().duration_s) - reading_.trim->start_s;
}

std::size_t VideoStream::step_count() const {
  float end_s = last_s_ + 1 / (info().fps > 0 ? std::min(reading_.fps, info().fps) : reading_.fps);
  if (reading_.trim) end_s = std::min(end_s, reading_.trim->duration_s());
  if (duration_s() > last_s_) end_s = std::min(end_s, duration_s());
  return std::max(1L, std::lround(end_s * reading_.fps));
}

std::optional<float> VideoStream::read(Bitmap& picture) {
  if (!decoder_) return std::nullopt;
  std::optional<ProcessResult> result;
  while (receive(picture)) {
    if (!zero_s_) zero_s_ = stamps_s_.front();
    const float time_s = stamps_s_.front() - *zero_s_;
    stamps_s_.pop_front();
    if (picture_count_ > 0 && time_s <= last_s_) continue;
    if (reading_.trim && time_s >= reading_.trim->duration_s()) {
      decoder_.reset();
      break;
    }
    tone_map(picture, probe_.transfer);
    ++picture_count_;
    return last_s_ = time_s;
  }
  while (decoder_ && !result) result = decoder_->ended();
  decoder_.reset();
  with_context(to_string(probe_.path), [&] { check_end(result); });
  return std::nullopt;
}

/// Waits for a whole picture and its stamp. False if the decoder ends first.
bool VideoStream::receive(Bitmap& picture) {
  if (picture.size != size_) picture = Bitmap(size_);
  std::span<char> room(reinterpret_cast<char*>(picture.pixels.data()),
                       size_.area() * sizeof(Pixel));
  const Child::Sink take_bytes = [&](std::string_view piece) {
    const std::size_t count = std::min(piece.size(), room.size());
    std::copy_n(piece.begin(), count, room.begin());
    room = room.subspan(count);
    spill_ += piece.substr(count);
  };
  const Child::Sink take_text = [&](std::string_view piece) { take_log(piece); };
  take_bytes(std::exchange(spill_, {}));
  while (!room.empty() || stamps_s_.empty()) {
    if (!decoder_->read(take_bytes, take_text)) return false;
    if (stamps_s_.empty() && spill_.size() > size_.area() * sizeof(Pixel) + (1 << 20))
      fail("{}: ffmpeg does not tell the times of its pictures", to_string(probe_.path));
  }
  return true;
}

void VideoStream::take_log(std::string_view piece) {
  log_ += piece;
  for (std::size_t end = 0; (end = log_.find('\n')) != log_.npos; log_.erase(0, end + 1)) {
    const std::string_view line(log_.data(), end);
    const auto filter = after(line, "[Parsed_showinfo");
    if (const auto stamp = filter ? after(*filter, " pts:") : std::nullopt) {
      std::int64_t microseconds = 0;
      std::from_chars(stamp->data(), stamp->data() + stamp->size(), microseconds);
      stamps_s_.push_back(microseconds * 1e-6);
    }
    for (const char* level : {"[error]", "[fatal]"}) {
      const auto said = after(line, level);
      if (said && complaint_count_++ == 0) complaint_ = valid_utf8(*said);
    }
  }
}

/// `result` is none if the trim ended before the decoder did.
void VideoStream::check_end(const std::optional<ProcessResult>& result) const {
  const auto corrupt = [&](const std::string& how) {
    fail("is corrupt: {} ({}); copy it from the camera again", how,
         complaint_.empty() ? "ffmpeg " + describe_end(*result) : complaint_);
  };
  const float read_s = step_count() / reading_.fps;
  const bool failed = result && !result->succeeded();
  const bool is_short = result && complaint_count_ > 0 && read_s < duration_s() - 0.25f;
  if (picture_count_ == 0 && (failed || complaint_count_ > 0)) corrupt("no picture can be decoded");
  if (picture_count_ == 0) fail("has no picture{}", reading_.trim ? " within the trim" : "");
  if (failed || is_short) corrupt(fmt::format("it breaks off after {:.1f} s", read_s));
  if (complaint_count_ > 8 + picture_count_ / 20) corrupt("many pictures are damaged");
}

}  // namespace ossa
