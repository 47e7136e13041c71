#include "ossa/pipeline/capture/observe.h"

#include "ossa/media/video_reader.h"
#include "ossa/mocap/io/cameras.h"
#include "ossa/mocap/io/landmark_file.h"
#include "ossa/mocap/io/timing.h"

namespace ossa {
namespace {

using mocap::View;

/// A trim counts in the first video's time; this is the same span of one that began later.
std::optional<TimeRange> trim_of(const CaptureJob& job, float later_s) {
  if (!job.clip.trim) return std::nullopt;
  return TimeRange{std::max(job.clip.trim->first - later_s, 0.0f), job.clip.trim->second - later_s};
}

std::vector<View> track_views(const CaptureJob& job, Warnings& warnings) {
  // Refuse before the long work on the first.
  for (const Path& video : std::span(job.videos).subspan(1)) probe_video(video);
  std::vector<View> views;
  for (const Path& video : job.videos) {
    const std::optional<float> later_s =
        views.empty() ? std::nullopt : mocap::sound_offset(job.videos.front(), video);
    mocap::TrackOptions options = job.track;
    options.fps = job.clip.fps.value_or(options.fps);
    options.trim = trim_of(job, later_s.value_or(0));
    View& view = views.emplace_back(mocap::track_video(video, options, warnings));
    if (later_s) view.offset_s = *later_s + view.start_s - views.front().start_s;
    mocap::round_landmarks(view);
  }
  return views;
}

/// Gives all the first view's rate unless another is asked for, and trims them.
void retime(std::span<View> views, const CaptureJob& job) {
  const float fps = job.clip.fps.value_or(views.front().fps);
  const float first_start_s = views.front().start_s;
  for (View& view : views) {
    if (!job.clip.trim && view.fps == fps) continue;
    const float later_s = view.offset_s ? *view.offset_s + first_start_s - view.start_s : 0;
    const TimeRange trim = trim_of(job, later_s).value_or(TimeRange{0, infinity});
    view = with_context(view.source, [&] {
      return resample(view, fps, std::max(trim.start_s - view.start_s, 0.0f),
                      trim.end_s - view.start_s);
    });
    if (view.offset_s) view.offset_s = later_s + view.start_s - views.front().start_s;
  }
}

std::vector<View> read_views(const CaptureJob& job, Warnings& warnings) {
  std::vector<View> views;
  for (const Path& file : job.landmarks) {
    mocap::LandmarkHints hints{
        .fps = job.clip.fps.value_or(job.track.fps), .person = job.track.person, .up = job.read.up};
    if (views.size() < job.videos.size()) {
      const VideoInfo video = probe_video(job.videos[views.size()]);
      hints.fps = video.fps;
      hints.picture_size = Vec2(video.size.width, video.size.height);
    }
    std::ranges::move(mocap::read_landmarks(file, hints, warnings), std::back_inserter(views));
  }
  if (job.videos.size() > views.size()) {
    fail("there are {} videos, but landmarks of only {}", job.videos.size(), views.size());
  }
  retime(views, job);
  for (const View& view : views) {
    const float duration_s = view.frames.size() / view.fps;
    if (duration_s <= job.track.max_duration_s) continue;
    fail("{}: it lasts {:.1f} s, and --max-duration is {}; raise that, or give a --trim",
         view.source, duration_s, job.track.max_duration_s);
  }
  return views;
}

}  // namespace

bool holds_landmarks(const Path& file) {
  return extension_of(file) == ".json" || extension_of(file) == ".trc";
}

std::vector<View> observe(const CaptureJob& job, Warnings& warnings) {
  std::vector<View> views = (job.landmarks.empty() ? track_views : read_views)(job, warnings);
  if (!job.cameras.empty()) {
    const std::vector<mocap::NamedCamera> cameras = mocap::read_cameras(job.cameras);
    with_context(to_string(job.cameras), [&] { mocap::assign_cameras(cameras, views); });
  }
  return views;
}

}  // namespace ossa
