#include "ossa/perform/live/sole.h"

namespace ossa::perform {

Sole::Sole(const Probes& probes, const PlanLimb& leg, const PlanPose& standing) {
  const Vec3 ankle = limb_points(leg, standing).end;
  if (leg.toes != none) ball_ = standing.world[leg.toes].translation - ankle;
  // A point rises with a joint by its weight on it.
  std::vector<Transform> world = standing.world;
  const auto raise = [&](PlanIndex joint) {
    if (joint != none) world[joint].translation.y += 1;
    std::vector<Vec3> places;
    probes.place(world, places);
    return places;
  };
  const std::vector<Vec3> flat = raise(none), by_toes = raise(leg.toes), by_both = raise(leg.end);
  for (std::size_t i = 0; i < flat.size(); ++i) {
    points_.push_back({flat[i] - ankle, 1 - (by_both[i].y - flat[i].y), by_toes[i].y - flat[i].y});
  }
  keep_touching_points();
  for (const Point& point : points_) {
    heel_m_ = std::min(heel_m_, point.from_ankle.z);
    tip_m_ = std::max(tip_m_, point.from_ankle.z);
  }
}

/// Those that come nearest to the ground as the foot rolls from its heel to its tip.
void Sole::keep_touching_points() {
  constexpr std::size_t most_points = 48;
  std::vector<Vec3> places(points_.size());
  std::vector<std::pair<float, Point>> ranked;
  ranked.reserve(points_.size());
  for (const Point& point : points_) ranked.emplace_back(infinity, point);
  for (int pitch_deg = -40; pitch_deg <= 100; pitch_deg += 10) {
    const Quat foot = turn_about(axis_x, radians(pitch_deg));
    for (const Quat toes : {foot, pitch_deg > 0 ? Quat() : foot}) {
      const float lowest = place({foot, foot, toes}, places);
      for (std::size_t i = 0; i < places.size(); ++i) {
        ranked[i].first = std::min(ranked[i].first, places[i].y - lowest);
      }
    }
  }
  std::ranges::stable_sort(ranked, {}, &std::pair<float, Point>::first);
  points_.resize(std::min(points_.size(), most_points));
  for (std::size_t i = 0; i < points_.size(); ++i) points_[i] = ranked[i].second;
}

float Sole::place(const SoleTurns& turns, std::span<Vec3> out_points) const {
  const Mat3 foot = mat3_cast(turns.foot);
  const Mat3 shin = mat3_cast(turns.shin) - foot, toes = mat3_cast(turns.toes) - foot;
  float lowest = infinity;
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const auto& [from_ankle, on_shin, on_toes] = points_[i];
    Vec3 point = foot * from_ankle;
    if (on_shin > 1e-3f) point += on_shin * (shin * from_ankle);
    if (on_toes > 1e-3f) point += on_toes * (toes * (from_ankle - ball_));
    out_points[i] = point;
    lowest = std::min(lowest, point.y);
  }
  return lowest;
}

Vec3 Sole::roll(const SoleTurns& turns, float mm, std::span<Vec3> out_points) const {
  // Skin this much higher than the lowest counts a third as much. A foot that is up on its blunt
  // tip would otherwise leap from one edge of it to the other.
  const float softness_m = mm * glm::mix(5.0f, 60.0f, ease(0.5f, 0, (turns.foot * axis_y).y));
  const float lowest = place(turns, out_points);
  Vec3 flat(0), turned(0);
  float total = 0;
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const float above = (out_points[i].y - lowest) / softness_m;
    if (above > 6) continue;
    const float touch = std::exp(-above);
    flat += touch * points_[i].from_ankle;
    turned += touch * out_points[i];
    total += touch;
  }
  // Pitch leaves a foot's sideways axis alone, so that tells which way its footprint lies.
  const Vec3 left = unit(horizontal(turns.foot * axis_x), axis_x);
  const Vec3 print = flat.x * left + flat.z * cross(left, axis_y);
  return horizontal(print - turned) / total - lowest * axis_y;
}

}  // namespace ossa::perform
