#include "ossa/perform/live/sole.h"

namespace ossa::perform {

Sole::Sole(const Probes& probes, const PlanLimb& leg, const PlanPose& standing) {
  constexpr std::size_t most_points = 64;
  const Vec3 ankle = limb_points(leg, standing).end;
  std::vector<Vec3> flat, raised;
  probes.place(standing.world, flat);
  // A point rises with the toe joint by its weight on it.
  std::vector<Transform> world = standing.world;
  if (leg.toes != none) {
    ball_ = world[leg.toes].translation - ankle;
    world[leg.toes].translation.y += 1;
  }
  probes.place(world, raised);
  for (std::size_t i = 0; i < flat.size(); ++i) {
    points_.push_back({flat[i] - ankle, raised[i].y - flat[i].y});
  }
  std::ranges::stable_sort(points_, {}, [](const Point& it) { return it.from_ankle.y; });
  points_.resize(std::min(points_.size(), most_points));
  for (const Point& point : points_) {
    heel_m_ = std::min(heel_m_, point.from_ankle.z);
    tip_m_ = std::max(tip_m_, point.from_ankle.z);
  }
}

Vec3 Sole::roll(Quat foot, Quat toes, float mm, std::span<Vec3> out_points) const {
  constexpr float softness_mm = 5;  // Skin this much higher than the lowest counts a third as much.
  const Mat3 on_foot = mat3_cast(foot);
  const Mat3 bend = mat3_cast(toes) - on_foot;
  float lowest = infinity;
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const auto& [from_ankle, on_toes] = points_[i];
    out_points[i] = on_foot * from_ankle + on_toes * (bend * (from_ankle - ball_));
    lowest = std::min(lowest, out_points[i].y);
  }
  Vec3 flat(0), turned(0);
  float total = 0;
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const float above = (out_points[i].y - lowest) / (softness_mm * mm);
    if (above > 8) continue;
    const float touch = std::exp(-above);
    flat += touch * points_[i].from_ankle;
    turned += touch * out_points[i];
    total += touch;
  }
  // Pitch leaves a foot's sideways axis alone, so that tells which way its footprint lies.
  const Vec3 left = unit(horizontal(on_foot[0]), axis_x);
  const Vec3 print = flat.x * left + flat.z * cross(left, axis_y);
  return horizontal(print - turned) / total - lowest * axis_y;
}

}  // namespace ossa::perform
