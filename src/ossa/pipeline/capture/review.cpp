#include "ossa/pipeline/capture/review.h"

#include "ossa/base/progress.h"
#include "ossa/humanoid/find.h"
#include "ossa/media/video.h"
#include "ossa/media/video_reader.h"
#include "ossa/mocap/overlay.h"
#include "ossa/pipeline/capture/timeline.h"
#include "ossa/render/film.h"

namespace ossa {
namespace {

constexpr int panel_height = 540;
constexpr int widest_panel = 720;
constexpr int stage_width = 440;
constexpr float turn_s = 8;  ///< Of the camera round the character, unless the clip is shorter.

void paste(Bitmap& page, const Bitmap& picture, int x, int y) {
  for (int row = 0; row < std::min(picture.size.height, page.size.height - y); ++row) {
    std::copy_n(&picture.at(0, row), picture.size.width, &page.at(x, y + row));
  }
}

/// One view's footage with the skeletons on it. Frames must be asked for in order.
class Panel {
 public:
  Panel(const CaptureReport& take, std::size_t index, const Path* video)
      : capture_(take.capture),
        view_(take.views[index]),
        index_(index),
        first_(std::lround((capture_.start_s - capture_.offsets_s[index]) * view_.fps)) {
    const mocap::Window action = mocap::action_window(view_);
    const Vec2 whole(view_.width, view_.height),
        room = Vec2(widest_panel, panel_height) / action.size;
    const glm::ivec2 size = max(whole * std::min(room.x, room.y), 1.0f);
    if (video != nullptr) {
      const float start_s = view_.start_s + std::max(first_, 0) / view_.fps;
      reader_.emplace(
          *video, VideoReading{view_.fps, TimeRange{start_s, infinity}, std::max(size.x, size.y)});
    }
    footage_ = Bitmap(reader_ ? reader_->size() : PixelSize{size.x, size.y}, {60, 64, 72, 255});
    const Vec2 drawn(footage_.size.width, footage_.size.height);
    const glm::ivec2 shown = clamp(action.size * drawn / whole, Vec2(1), drawn);
    corner_ = min(glm::ivec2(action.corner * drawn / whole), glm::ivec2(drawn) - shown);
    size_ = {shown.x, shown.y};
  }

  PixelSize size() const { return size_; }

  Bitmap draw(std::size_t frame) {
    const std::int64_t own = first_ + static_cast<std::int64_t>(frame);
    if (own < 0 || own >= std::ssize(view_.frames)) return Bitmap(size(), review_ground);
    if (reader_ && !reader_->read(footage_)) reader_.reset();
    Bitmap picture = footage_;
    mocap::Calibration camera = capture_.cameras[index_];
    camera.from_world = Transform{Vec3(0), capture_.frames[frame].pans[index_]} * camera.from_world;
    draw_solved(picture, view_, camera, capture_.frames[frame]);
    draw_sighting(picture, view_, view_.frames[own]);
    Bitmap shown(size_);
    for (int y = 0; y < size_.height; ++y)
      std::copy_n(&picture.at(corner_.x, corner_.y + y), size_.width, &shown.at(0, y));
    return shown;
  }

 private:
  const mocap::Capture& capture_;
  const mocap::View& view_;
  std::size_t index_;
  int first_;  ///< The view's frame at the clip's first.
  std::optional<VideoReader> reader_;
  Bitmap footage_;
  glm::ivec2 corner_{0};  ///< Of the part of the footage that is shown.
  PixelSize size_;
};

/// The character, from a camera that goes round it.
class Turntable {
 public:
  Turntable(const Scene& scene, std::size_t frames, float fps)
      : actor_(actor_of(scene)),
        footage_(footage_of(actor_, frames, fps)),
        frames_a_turn_(std::clamp<float>(frames, turn_s / 2 * fps, turn_s * fps)) {
    std::array<Viewpoint, 12> all_round;
    for (std::size_t i = 0; i < all_round.size(); ++i) {
      all_round[i] = viewpoint(static_cast<float>(i) / all_round.size());
    }
    range_ = camera_range(actor_, footage_, all_round, size);
  }

  Bitmap draw(std::size_t frame) const {
    const std::array from{viewpoint(frame / frames_a_turn_)};
    return film_moment(actor_, footage_, footage_.moments[frame], from, size, range_, Finish::draft)
        .front();
  }

  static constexpr PixelSize size{stage_width, panel_height};

 private:
  static Viewpoint viewpoint(float turns) { return {"", 360 * turns, 8}; }

  static Actor actor_of(const Scene& scene) {
    Warnings told_by_render;
    const std::optional<Humanoid> body = find_humanoid(scene).humanoid;
    return make_actor(scene, {.roles = body ? body->roles : RoleMap()}, told_by_render);
  }

  static Footage footage_of(const Actor& actor, std::size_t frames, float fps) {
    std::vector<float> times_s(frames);
    for (std::size_t i = 0; i < frames; ++i) times_s[i] = i / fps;
    Footage footage = plan_footage(actor, actor.scene.clips.front(), times_s);
    steady_camera(actor, footage, fps);
    return footage;
  }

  Actor actor_;
  Footage footage_;
  float frames_a_turn_;
  float range_ = 0;
};

void draw_border(Bitmap& page, PixelSize size, Pixel color) {
  constexpr int thickness = 5;
  for (const int y : {0, size.height - thickness}) {
    fill_box(page, 0, y, {size.width, thickness}, color);
  }
  for (const int x : {0, size.width - thickness}) {
    fill_box(page, x, 0, {thickness, size.height}, color);
  }
}

}  // namespace

void write_review(const Path& path, std::span<const Path> videos, const CaptureReport& take,
                  Warnings& warnings) {
  const mocap::Capture& capture = take.capture;
  std::vector<Panel> panels;
  int width = stage_width;
  for (std::size_t i = 0; i < std::min(take.views.size(), capture.cameras.size()); ++i) {
    if (take.views[i].depth == mocap::Depth::world) continue;
    width += panels.emplace_back(take, i, i < videos.size() ? &videos[i] : nullptr).size().width;
  }
  const std::size_t frames = capture.frames.size();
  const Turntable stage(take.result.meshes.empty() ? take.performer : take.result, frames,
                        capture.fps);
  const Timeline timeline(take, width);
  Progress progress("Drawing the review", frames);

  const auto draw = [&](std::size_t frame) {
    Bitmap page({width, panel_height + Timeline::height}, review_ground);
    int x = 0;
    for (Panel& panel : panels) {
      paste(page, panel.draw(frame), x, std::max(panel_height - panel.size().height, 0) / 2);
      x += panel.size().width;
    }
    paste(page, stage.draw(frame), x, 0);
    paste(page, timeline.draw(frame), 0, panel_height);
    if (timeline.is_doubtful(frame)) draw_border(page, {width, panel_height}, doubt_color);
    progress.advance();
    return page;
  };
  write_video(path, {frames, capture.fps, draw}, warnings);
}

}  // namespace ossa
