#include "ossa/mocap/overlay.h"

namespace ossa::mocap {
namespace {

constexpr Pixel left_color{60, 150, 255, 255};
constexpr Pixel right_color{255, 150, 30, 255};
constexpr Pixel white{255, 255, 255, 255};
constexpr Pixel black{0, 0, 0, 255};

using Link = std::pair<Mark, Mark>;
using enum Mark;
constexpr std::array<Link, 10> left_links{{{left_shoulder, left_hip},
                                           {left_shoulder, left_elbow},
                                           {left_elbow, left_wrist},
                                           {left_wrist, left_index},
                                           {left_hip, left_knee},
                                           {left_knee, left_ankle},
                                           {left_ankle, left_heel},
                                           {left_heel, left_toe},
                                           {left_toe, left_ankle},
                                           {left_ear, nose}}};
constexpr std::array<Link, 2> cross_links{{{left_shoulder, right_shoulder}, {left_hip, right_hip}}};

/// A line with round ends and soft edges.
void stroke(Bitmap& picture, Vec2 from, Vec2 to, float radius, Pixel color) {
  if (!is_finite(Vec3(from + to, 0))) return;
  const Vec2 size(picture.size.width, picture.size.height), along = to - from;
  const glm::ivec2 low(clamp(min(from, to) - radius - 1.0f, Vec2(0), size));
  const glm::ivec2 high(clamp(max(from, to) + radius + 2.0f, Vec2(0), size));
  for (int y = low.y; y < high.y; ++y) {
    for (int x = low.x; x < high.x; ++x) {
      const Vec2 at = Vec2(x, y) + 0.5f - from;
      const float t = std::clamp(dot(at, along) / std::max(dot(along, along), 1e-9f), 0.0f, 1.0f);
      const float cover = std::min(radius + 0.5f - distance(at, t * along), 1.0f);
      if (cover <= 0) continue;
      Pixel& pixel = picture.at(x, y);
      for (int c = 0; c < 3; ++c) pixel[c] = std::lround(std::lerp(pixel[c], color[c], cover));
    }
  }
}

Vec2 scale_of(const Bitmap& picture, const View& view) {
  return Vec2(picture.size.width, picture.size.height) / Vec2(view.width, view.height);
}

/// In the view's pixels; not finite for a point behind the camera.
Vec2 pixel_of(const Calibration& camera, Vec3 point) {
  const Vec3 seen = transform_point(camera.from_world, point);
  if (seen.z <= 0) return Vec2(infinity);
  const auto [k1, k2, p1, p2, k3] = camera.distortion;
  const Vec2 p = Vec2(seen) / seen.z;
  const float r2 = dot(p, p);
  const Vec2 tangential = 2 * p.x * p.y * Vec2(p1, p2) + Vec2(p2, p1) * (r2 + 2.0f * p * p);
  return camera.centre + camera.focal * (p * (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) + tangential);
}

}  // namespace

Window action_window(const View& view) {
  const Vec2 whole(view.width, view.height);
  Vec2 low = whole, high(0);
  for (const Sighting& seen : view.frames) {
    for (const Landmark& mark : seen.marks) {
      if (seen.confidence * mark.confidence == 0) continue;
      low = min(low, mark.pixel);
      high = max(high, mark.pixel);
    }
  }
  if (low.x > high.x || low.y > high.y) return {Vec2(0), whole};
  const Vec2 reach = high - low;
  const float room = 0.3f * std::max(reach.x, reach.y);
  const Vec2 size = clamp(max(reach + room, 2.5f * room), whole / 3.0f, whole);
  return {clamp((low + high - size) / 2.0f, Vec2(0), whole - size), size};
}

void draw_solved(Bitmap& picture, const View& view, const Calibration& camera,
                 const CapturedFrame& frame) {
  const auto at = [&](Mark mark) {
    return scale_of(picture, view) * pixel_of(camera, frame.marks[static_cast<int>(mark)]);
  };
  for (const bool is_outline : {true, false}) {
    const auto draw = [&](Mark from, Mark to, Pixel color) {
      stroke(picture, at(from), at(to), is_outline ? 2.2f : 1.4f, is_outline ? black : color);
    };
    for (const auto& [from, to] : cross_links) draw(from, to, white);
    for (const auto& [from, to] : left_links) {
      draw(from, to, left_color);
      draw(opposite(from), opposite(to), right_color);
    }
  }
  for (const Side side : both_sides) {
    if (!frame.planted[static_cast<int>(side)]) continue;
    constexpr Pixel green{40, 220, 90, 255};
    const bool is_left = side == Side::left;
    stroke(picture, at(is_left ? left_heel : right_heel), at(is_left ? left_toe : right_toe), 2.5f,
           green);
  }
}

void draw_sighting(Bitmap& picture, const View& view, const Sighting& seen) {
  if (seen.confidence == 0) return;
  const auto dot_at = [&](const Landmark& mark, float radius) {
    const Vec2 at = scale_of(picture, view) * mark.pixel;
    if (mark.confidence > 0) stroke(picture, at, at, radius, white);
  };
  for (const Landmark& mark : std::span(seen.marks).subspan(static_cast<int>(left_shoulder))) {
    dot_at(mark, 1.5f);
  }
  for (const std::optional<HandSighting>& hand : seen.hands) {
    if (!hand) continue;
    for (const Landmark& mark : hand->marks) dot_at(mark, 0.8f);
  }
}

}  // namespace ossa::mocap
