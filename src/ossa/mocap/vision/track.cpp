#include "ossa/mocap/vision/track.h"

#include <utility>

#include "ossa/base/parallel.h"
#include "ossa/base/progress.h"
#include "ossa/media/video_stream.h"
#include "ossa/mocap/io/landmark_file.h"
#include "ossa/mocap/io/timing.h"
#include "ossa/mocap/vision/background.h"
#include "ossa/mocap/vision/follower.h"
#include "ossa/mocap/vision/hands.h"
#include "ossa/mocap/vision/timeline.h"

namespace ossa::mocap {
namespace {

constexpr std::size_t batch_size = 6;
/// Readings of the body for each frame, on average at most.
constexpr float reading_share = 0.57f;

struct Recipe {
  PoseModel body;
  int max_side;       ///< Of the decoded pictures.
  int hand_patience;  ///< See `HandTracker`.
};

Recipe recipe_for(Quality quality) {
  return quality == Quality::best ? Recipe{PoseModel::body_heavy, 1920, 2}
                                  : Recipe{PoseModel::body_full, 1280, 6};
}

std::vector<PoseModel> models_of(const Recipe& recipe) {
  std::vector models{recipe.body, PoseModel::detector, PoseModel::hand};
  if (recipe.body != PoseModel::body_full) models.push_back(PoseModel::body_full);
  return models;
}

/// Does all that can wait until a picture's body is known: hands, background and bystanders.
class Recorder {
 public:
  explicit Recorder(const Recipe& recipe) : hands_(recipe.hand_patience) {}

  void record(const Followed& followed) {
    const Picture& picture = *followed.picture;
    TimedSighting& timed = sightings.emplace_back(TimedSighting{picture.time_s});
    if (const std::optional<Figure>& figure = followed.figure) {
      timed.seen = {figure->presence * std::lerp(0.1f, 1.0f, ease(0.25f, 0.75f, figure->clarity)),
                    figure->marks, hands_.read(picture, *figure)};
      timed.mirrored = figure->mirrored;
      timed.body_pixels = figure->region.side;
      performer_ = figure->region;
    }
    if (last_) timed.seen.camera_shift = background_shift(*last_, picture, performer_);
    last_ = followed.picture;
    if (picture.time_s >= next_count_s_) count_people(followed);
  }

  std::vector<TimedSighting> sightings;
  Crowd crowd;

 private:
  void count_people(const Followed& followed) {
    const Picture& picture = *followed.picture;
    std::vector<Region> tiles = tiles_of(picture.size(), 1, 0);
    tiles.push_back(tiles_of(picture.size(), 0, 0).front());
    const Figure* performer = followed.figure ? &*followed.figure : nullptr;
    const std::vector<Detection> detections = detect_people(detector_, picture, tiles);
    crowd.count(picture, performer, confirm_people(body_, picture, detections, 3, performer));
    next_count_s_ = picture.time_s + 1.5f;
  }

  HandTracker hands_;
  Network detector_ = make_network(PoseModel::detector);
  Network body_ = make_network(PoseModel::body_full);
  std::shared_ptr<const Picture> last_;
  Region performer_;
  float next_count_s_ = -infinity;
};

/// One reading of the video from start to end.
struct Pass {
  std::vector<Sighting> frames;
  Choice choice;
  Crowd crowd;
  std::string complaint;
};

[[noreturn]] void refuse_as_long(const Path& video, const TrackOptions& options, float duration_s) {
  fail(
      "{}: is too long, at {:.1f} s or more; the limit is {:g} s, so give --trim or a larger "
      "--max-duration",
      to_string(video), duration_s, options.max_duration_s);
}

void scale_pixels(Sighting& seen, Vec2 scale) {
  seen.camera_shift *= scale;
  for (Landmark& mark : seen.marks) mark.pixel *= scale;
  for (std::optional<HandSighting>& hand : seen.hands) {
    if (!hand) continue;
    for (Landmark& mark : hand->marks) mark.pixel *= scale;
  }
}

/// Each body depends on the one before, so the work is a pipeline: while one batch of pictures is
/// read, the next is decoded and the last is recorded. The stages meet after every batch, so
/// their results do not depend on which runs first.
Pass follow(const VideoProbe& probe, const TrackOptions& options, const Wanted& wanted) {
  const Recipe recipe = recipe_for(options.quality);
  VideoStream stream(probe, {options.fps, options.trim, recipe.max_side});
  if (stream.duration_s() > options.max_duration_s)
    refuse_as_long(probe.path, options, stream.duration_s());
  using Batch = std::vector<std::shared_ptr<const Picture>>;  // The last ends with null.
  const auto decode = [&] {
    Batch batch;
    while (batch.size() < batch_size && (batch.empty() || batch.back())) {
      Bitmap bitmap;
      const std::optional<float> time_s = stream.read(bitmap);
      if (time_s > options.max_duration_s) refuse_as_long(probe.path, options, *time_s);
      batch.push_back(time_s ? std::make_shared<Picture>(std::move(bitmap), *time_s) : nullptr);
    }
    return batch;
  };

  load_models(models_of(recipe));
  Follower follower(recipe.body, reading_share * std::max(options.fps, 30.0f), wanted);
  Recorder recorder(recipe);
  Progress progress("tracking", std::lround(stream.duration_s() * options.fps));
  std::size_t steps_shown = 0;
  std::vector<Followed> decided;
  for (Batch next = decode(); !next.empty();) {
    const Batch batch = std::exchange(next, {});
    const std::vector<Followed> to_record = std::exchange(decided, {});
    const Crowd crowd = recorder.crowd;
    parallel_for(3, [&](std::size_t stage) {
      if (stage == 0) {
        for (const auto& picture : batch)
          std::ranges::move(follower.add(picture, crowd), std::back_inserter(decided));
      } else if (stage == 1) {
        for (const Followed& followed : to_record) recorder.record(followed);
      } else if (batch.back()) {
        next = decode();  // Last, so that ffmpeg's threads fill a core that has fallen idle.
      }
    });
    progress.advance(stream.step_count() - std::exchange(steps_shown, stream.step_count()));
  }
  for (const Followed& followed : decided) recorder.record(followed);

  remove_mirror_bias(recorder.sightings);
  Pass pass{at_even_steps(recorder.sightings, options.fps, stream.step_count()), follower.choice(),
            recorder.crowd, stream.complaint()};
  const Vec2 scale = Vec2(probe.info.size.width, probe.info.size.height) /
                     Vec2(stream.size().width, stream.size().height);
  for (Sighting& seen : pass.frames) scale_pixels(seen, scale);
  return pass;
}

std::size_t count_seen(const Pass& pass) {
  return std::ranges::count_if(pass.frames,
                               [](const Sighting& seen) { return seen.confidence > 0; });
}

}  // namespace

void check_tracker(const TrackOptions& options) {
  parallel_for(2, [&](std::size_t part) {
    part == 0 ? require_ffmpeg() : load_models(models_of(recipe_for(options.quality)));
  });
}

View track_video(const Path& video, const TrackOptions& options, Warnings& warnings) {
  require_frame_rate(options.fps);
  if (options.person && *options.person < 1) fail("people are numbered from 1");
  const VideoProbe probe = examine_video(video);
  const std::string name = to_string(video);
  View view{.source = to_string(video.filename()),
            .width = probe.info.size.width,
            .height = probe.info.size.height,
            .fps = options.fps,
            .start_s = options.trim ? options.trim->start_s : 0};
  for (const PoseModel model :
       {PoseModel::detector, recipe_for(options.quality).body, PoseModel::hand})
    view.models.push_back(name_of(model));

  Pass pass = follow(probe, options, {.number = options.person});
  const Choice choice = pass.choice;
  if (choice.number == 0 && choice.people > 0) {
    fail("{}: has no person {}, as it shows at most {} at once; give a lower --person", name,
         *options.person, choice.people);
  }
  // Whoever was seen first may have been a bystander, with the performer still to walk on.
  bool changed = false;
  if (const Bystander* rival = pass.crowd.rival(); rival && !options.person && choice.number > 0) {
    Pass again = follow(probe, options, {.look = rival->look});
    changed = again.crowd.performer_prominence > pass.crowd.performer_prominence;
    if (changed) pass = std::move(again);
  }
  // A few frames are what a shadow or a coat stand can give.
  if (count_seen(pass) < std::max(1.0f, std::min(0.3f * options.fps, 0.5f * pass.frames.size()))) {
    fail(
        "{}: shows nobody; film a whole person, head included, at least a tenth as tall as the "
        "picture",
        name);
  }

  if (changed) {
    warn(warnings,
         "{}: shows several people; followed the most prominent, who was not the first to "
         "be seen, and --person chooses another",
         name);
  } else if (!options.person && choice.people > 1) {
    warn(warnings,
         "{}: shows {} people at {:.1f} s; followed the most prominent, number {} from the "
         "left, and --person chooses another",
         name, choice.people, view.start_s + choice.time_s, choice.number);
  }
  if (!pass.complaint.empty())
    warn(warnings, "{}: some pictures are damaged ({})", name, pass.complaint);
  if (probe.info.fps > 0 && probe.info.fps < std::min(options.fps, 20.0f) - 0.5f) {
    warn(warnings, "{}: has only {:.3g} pictures a second, so quick moves are lost", name,
         probe.info.fps);
  }
  view.frames = std::move(pass.frames);
  round_landmarks(view);
  return view;
}

}  // namespace ossa::mocap
