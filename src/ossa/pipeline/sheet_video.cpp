#include "ossa/pipeline/sheet_video.h"

#include "ossa/base/progress.h"
#include "ossa/media/video.h"
#include "ossa/pipeline/sheet_cast.h"

namespace ossa {
namespace {

constexpr int cell_height = 480;
constexpr std::size_t widest_row = 4;  ///< In pictures.
constexpr float quickest_turn_s = 4;
constexpr int framed_turns = 24;       ///< Steps of a turntable at which the subject must fit.
constexpr float max_frames = 216'000;  ///< Of one clip: an hour at 60 a second.
constexpr std::int64_t max_frame_pixels = std::int64_t{8192} * 4320;  ///< What H.264 can hold.

/// One clip's part of the video.
struct Passage {
  std::size_t first_frame = 0;
  std::size_t frames = 0;  ///< A whole number of plays of the clip.
  float range = 0;
};

/// Gives all the showings a time for each frame of the longest. A shorter one holds its last pose.
void choose_times(std::span<Showing> showings, float fps) {
  float frames = 1;
  for (const Showing& showing : showings) {
    if (!showing.clip) continue;
    // A loop's last frame is its first, and would stutter if both were shown.
    const float steps = std::round(time_range(*showing.clip).duration_s() * fps);
    frames = std::max(frames, steps + (showing.clip->loop ? 0 : 1));
    if (frames > max_frames) {
      fail("clip \"{}\" is over {} frames long; trim it, or lower --fps", showing.clip->name,
           max_frames);
    }
  }
  for (Showing& showing : showings) {
    const TimeRange range = showing.clip ? time_range(*showing.clip) : TimeRange();
    for (int frame = 0; frame < frames; ++frame) {
      showing.times_s.push_back(std::min(range.start_s + frame / fps, range.end_s));
    }
  }
}

std::vector<Viewpoint> turned(std::vector<Viewpoint> viewpoints, float turns) {
  for (Viewpoint& viewpoint : viewpoints) viewpoint.turn_deg += 360 * turns;
  return viewpoints;
}

/// Everything that is settled before the first frame is drawn.
class Shoot {
 public:
  Shoot(SheetCast cast, std::span<const std::string> sides, std::optional<PixelSize> cell,
        const VideoOptions& video)
      : cast_(std::move(cast)), viewpoints_(viewpoints_of(sides)), turntable_(video.turntable) {
    for (std::vector<Showing>& showings : cast_.clips) plan_clip(showings, video.fps);
    std::vector<Viewpoint> framed;
    for (int step = 0; step < (turntable_ ? framed_turns : 1); ++step) {
      const float turns = static_cast<float>(step) / framed_turns;
      std::ranges::copy(turned(viewpoints_, turns), std::back_inserter(framed));
    }
    cell_ = cell.value_or(fitting_cell(reels_, framed, cell_height));
    for (std::size_t clip = 0; clip < passages_.size(); ++clip) {
      passages_[clip].range = shared_range(cast_, reels_[clip], framed, cell_);
    }
  }

  PixelSize cell() const { return cell_; }
  std::size_t frame_count() const {
    return passages_.empty() ? 0 : passages_.back().first_frame + passages_.back().frames;
  }

  std::vector<DrawnClip> drawn_clips() const {
    std::vector<DrawnClip> drawn;
    for (std::size_t clip = 0; clip < reels_.size(); ++clip) {
      for (const Showing& showing : cast_.clips[clip]) {
        drawn.push_back(drawn_clip(cast_, showing, reels_[clip][showing.member]));
      }
    }
    return drawn;
  }

  Bitmap draw(std::size_t frame) const {
    const std::size_t clip = std::ranges::upper_bound(passages_, frame, {}, &Passage::first_frame) -
                             passages_.begin() - 1;
    const Passage& passage = passages_[clip];
    frame -= passage.first_frame;
    const std::vector<Viewpoint> viewpoints =
        turned(viewpoints_, turntable_ ? static_cast<float>(frame) / passage.frames : 0);
    Sheet sheet = titled_sheet(cast_, "");
    sheet.strips_across =
        std::clamp<std::size_t>(widest_row / viewpoints.size(), 1, cast_.members.size());
    for (const Showing& showing : cast_.clips[clip]) {
      const Footage& footage = reels_[clip][showing.member];
      const Moment& moment = footage.moments[frame % footage.moments.size()];
      SheetStrip& strip = sheet.strips.emplace_back(headed_strip(cast_, showing, ""));
      for (Bitmap& picture : film_moment(cast_.members[showing.member].actor, footage, moment,
                                         viewpoints, cell_, passage.range)) {
        strip.cells.push_back(captioned(std::move(picture), cast_, showing, moment));
      }
    }
    return draw_sheet(sheet);
  }

 private:
  void plan_clip(std::span<Showing> showings, float fps) {
    choose_times(showings, fps);
    std::vector<Footage>& together = reels_.emplace_back();
    for (const Showing& showing : showings) {
      together.push_back(plan_showing(cast_, showing));
      steady_camera(cast_.members[showing.member].actor, together.back(), fps);
    }
    level_cameras(together);
    const std::size_t once = showings.front().times_s.size();
    const std::size_t plays = turntable_ ? std::ceil(quickest_turn_s * fps / once) : 1;
    passages_.push_back({frame_count(), plays * once});
  }

  SheetCast cast_;
  std::vector<Viewpoint> viewpoints_;
  bool turntable_;
  PixelSize cell_;
  std::vector<std::vector<Footage>> reels_;  ///< For each clip, one a member.
  std::vector<Passage> passages_;            ///< One a clip.
};

}  // namespace

SheetVideo write_sheet_video(std::span<const SheetInput> inputs, const Path& path,
                             const SheetOptions& options, const VideoOptions& video,
                             Warnings& warnings) {
  const auto is_still = [](const SheetInput& input) { return input.scene.clips.empty(); };
  if (!video.turntable && std::ranges::all_of(inputs, is_still)) {
    fail("{}: there is no clip to play; add --turntable, or name a motion file too",
         inputs[0].name);
  }
  SheetVideo result;
  result.sides = options.sides.empty() ? parse_sides("front-left") : options.sides;
  const Shoot shoot(assemble_cast(inputs, options, warnings), result.sides, options.cell, video);
  result.cell = shoot.cell();
  result.frames = shoot.frame_count();
  result.clips = shoot.drawn_clips();
  if (const std::size_t cells = inputs.size() * result.sides.size();
      cells * result.cell.area() > max_frame_pixels) {
    fail("{} pictures of {} by {} are too large for a video; ask for fewer, or a smaller --cell",
         cells, result.cell.width, result.cell.height);
  }
  Progress progress("Rendering", result.frames);
  const auto draw = [&](std::size_t frame) {
    progress.advance();
    return shoot.draw(frame);
  };
  result.size = write_video(path, {result.frames, video.fps, draw}, warnings);
  return result;
}

}  // namespace ossa
