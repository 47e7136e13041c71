#include "ossa/pipeline/stage/film.h"

#include "ossa/motion/rig.h"
#include "ossa/pipeline/stage/dialogue.h"
#include "ossa/render/frame.h"

namespace ossa::staging {
namespace {

constexpr float floor_in_heights = 2.5f;  ///< Sizes the studio's floor to hold a small group.

Stature stature_of(const perform::Repertoire& character) {
  const Rig rig = measure_rig(character.scene, character.body);
  float top_m = 1.5f * rig.leg_m;
  for (const SkinPoint& point : rig.skin) top_m = std::max(top_m, point.position.y);
  const NodeIndex head = character.body[Role::head];
  return {top_m, head == none ? 0 : top_m - rig.reference.world[head].translation.y};
}

}  // namespace

Cameraman::Cameraman(const Production& production, const Scene& baked, std::vector<int> players,
                     PixelSize size, Warnings& warnings)
    : production_(production),
      players_(std::move(players)),
      size_(size),
      actor_(make_actor(baked, {}, warnings)),
      clip_(baked, baked.clips.front()) {
  for (const perform::Player& player : production.stage.cast()) {
    statures_.push_back(stature_of(*player.repertoire));
    tallest_m_ = std::max(tallest_m_, statures_.back().height_m);
  }
}

/// What would show the shot's subjects at one moment.
Cameraman::Framing Cameraman::frame(const Shot& shot, const Camera& camera, float time_s) const {
  constexpr float headroom = 0.1f, footroom = 0.2f, half_width = 0.35f;  // In heights.
  constexpr float least_heads = 1.4f;
  std::vector<perform::Target> subjects = shot.subjects;
  for (const int player : shot.subjects.empty() ? players_ : std::vector<int>()) {
    subjects.push_back({.player = player});
  }
  std::vector<Vec3> points;
  for (const auto& [point, player] : subjects) {
    const auto [height_m, head_m] = player == none ? Stature{tallest_m_} : statures_[player];
    const float whole_m = (1 + headroom + footroom) * height_m;
    const float shown_m = std::max(whole_m / shot.zoom, least_heads * head_m),
                zoom = whole_m / shown_m;
    const float above_m =
        (1 + headroom / std::max(zoom, 1.0f)) * height_m + std::max(shown_m - whole_m, 0.0f) / 2;
    const Vec3 top = player == none
                         ? point + shown_m / 2 * axis_y
                         : production_.stage.position_at(player, time_s) + above_m * axis_y;
    for (const float side : {-1.0f, 1.0f}) {
      const Vec3 across = side * half_width * height_m / zoom * camera.axes[0];
      points.push_back(top + across);
      points.push_back(top + across - shown_m * axis_y);
    }
  }
  Bounds bounds;
  for (const Vec3 point : points) bounds.add(point);
  Framing framing{bounds.centre()};
  for (const Vec3 point : points) {
    framing.distance_m =
        std::max(framing.distance_m, distance_to_see(camera, point - framing.centre));
  }
  return framing;
}

Bitmap Cameraman::picture_at(float time_s, bool with_subtitles) const {
  constexpr int steadying_samples = 9;
  constexpr float steadying_step_s = 0.06f;
  const std::vector<Shot>& shots = production_.shots;
  const auto next = std::ranges::upper_bound(shots, time_s, {}, &Shot::start_s);
  const Shot& shot = *(next - 1);
  const Vec3 side(std::sin(shot.from_rad), 0, std::cos(shot.from_rad));
  Camera camera{.axes = camera_axes(side, shot.pitch_rad),
                .half_view = std::tan(shot.fov_rad / 2),
                .size = size_};
  Framing framing;
  for (int i = 0; i < steadying_samples; ++i) {
    const int away = i - steadying_samples / 2;
    const Framing one = frame(shot, camera, std::max(time_s + away * steadying_step_s, 0.0f));
    framing.centre += one.centre / static_cast<float>(steadying_samples);
    framing.distance_m += one.distance_m / steadying_samples;
  }
  camera.position = framing.centre + camera.axes[2] * framing.distance_m;
  if (shot.position) {
    const float end_s = next == shots.end() ? production_.duration_s : next->start_s;
    camera.position = mix(*shot.position, shot.end_position.value_or(*shot.position),
                          ease(shot.start_s, std::max(end_s, shot.start_s + 0.01f), time_s));
    const Vec3 back = camera.position - framing.centre;
    camera.axes =
        camera_axes(unit(horizontal(back), axis_z), std::atan2(back.y, length(horizontal(back))));
  }

  PosedActor posed = pose_actor(actor_, clip_, time_s);
  Bitmap picture =
      render_frame({TracedFigure(std::move(posed.body)), TracedFigure(std::move(posed.overlay)),
                    framing.centre, floor_in_heights * tallest_m_, Sunk::hidden},
                   camera);
  if (with_subtitles) draw_subtitles(production_.speeches, time_s, picture);
  return picture;
}

}  // namespace ossa::staging
