#include "ossa/mocap/solve/footage.h"

// A body along the picture's horizontal is either lying down or filmed by a camera on its side.
// Whoever lies, planks or crawls rests on more than the feet, and what they rest on keeps still.

namespace ossa::mocap::solver {
namespace {

using enum Mark;

constexpr std::array foot_marks{left_ankle, right_ankle, left_heel,
                                right_heel, left_toe,    right_toe};

std::optional<Vec2> middle_pixel(const Sighting& seen, Mark left) {
  const Landmark &a = seen[left], &b = seen[opposite(left)];
  const float weight = a.confidence + b.confidence;
  if (weight == 0) return std::nullopt;
  return (a.confidence * a.pixel + b.confidence * b.pixel) / weight;
}

/// From the feet to the shoulders, if the body is stretched out.
std::optional<Vec2> long_axis(const Sighting& seen) {
  const auto ankle = middle_pixel(seen, left_ankle), knee = middle_pixel(seen, left_knee);
  const auto hip = middle_pixel(seen, left_hip), shoulder = middle_pixel(seen, left_shoulder);
  if (!ankle || !knee || !hip || !shoulder) return std::nullopt;
  const float bent = distance(*ankle, *knee) + distance(*knee, *hip) + distance(*hip, *shoulder);
  if (distance(*ankle, *shoulder) <= 0.95f * bent) return std::nullopt;
  return normalize(*shoulder - *ankle);
}

/// Whether the stillest point of the feet moves less than half as far as the stillest of the trunk
/// and the arms.
bool rests_on_feet_alone(std::span<const Sighting> steady, float fps) {
  const std::span trunk_and_arms = std::span(limb_marks).first<8>();
  const std::size_t step = frames_in(0.25f, fps);
  float feet_px = 0, others_px = 0;
  for (std::size_t f = step; f < steady.size(); ++f) {
    const auto least_move = [&](std::span<const Mark> marks) {
      float least = infinity;
      for (const Mark mark : marks) {
        const Landmark &from = steady[f - step][mark], &to = steady[f][mark];
        if (from.confidence * to.confidence > 0) {
          least = std::min(least, distance(from.pixel, to.pixel));
        }
      }
      return least;
    };
    const float feet = least_move(foot_marks), others = least_move(trunk_and_arms);
    if (std::isfinite(feet + others)) feet_px += feet, others_px += others;
  }
  return 2 * feet_px < others_px;
}

/// How many quarter turns clockwise put the performer's head at the top.
int turns_to_stand(const Footage& footage) {
  const std::vector<Sighting> steady = steadied(footage);
  std::array<int, 4> votes{};
  for (const Sighting& seen : steady) {
    const std::optional<Vec2> axis = long_axis(seen);
    if (!axis) continue;
    const float turn_rad = std::atan2(-axis->x, -axis->y);
    ++votes[std::abs(turn_rad) < most_roll_rad ? 0 : (std::lround(turn_rad / (pi / 2)) + 4) % 4];
  }
  const int turns = static_cast<int>(std::ranges::max_element(votes) - votes.begin());
  const bool is_clear = 10 * votes[turns] > std::ssize(steady) && votes[turns] > 20 * votes[0];
  return turns != 0 && is_clear && rests_on_feet_alone(steady, footage.fps) ? turns : 0;
}

}  // namespace

void stand_up(Footage& footage, Warnings& warnings) {
  const int turns = footage.depth == Depth::world ? 0 : turns_to_stand(footage);
  if (turns == 0) return;
  footage.roll = turn_about(axis_z, turns * pi / 2);
  const auto turned = [&](Vec2 pixel) { return Vec2(footage.roll * Vec3(pixel, 0)); };
  const auto turn = [&](std::span<Landmark> marks) {
    for (Landmark& mark : marks) {
      mark.pixel = turned(mark.pixel);
      mark.point = footage.roll * mark.point;
    }
  };
  for (Sighting& seen : footage.frames) {
    seen.camera_shift = turned(seen.camera_shift);
    turn(seen.marks);
    for (std::optional<HandSighting>& hand : seen.hands) {
      if (hand) turn(hand->marks);
    }
  }
  warn(warnings, "only the feet bear the performer, so the video is taken to be {} and is turned",
       turns == 2 ? "upside down" : "on its side");
}

}  // namespace ossa::mocap::solver
