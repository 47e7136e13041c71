#include "ossa/perform/live/travel.h"

namespace ossa::perform {
namespace {

constexpr float still_m_s = 0.03f;
constexpr float still_rad_s = radians(12);
constexpr float velocity_lag_s = 0.04f;  ///< Hides uneven frames and a physics engine's jitter.
constexpr float pace_lag_s = 0.14f;
constexpr float facing_lag_s = 0.2f;
constexpr float furthest_turn_rad = radians(50);  ///< That is foreseen without a trajectory.

}  // namespace

GaitWeights gait_weights(const Profile& profile, float speed_m_s) {
  // A stroll is most of a walk, so the weight rises early.
  const float slack = std::max(1 - speed_m_s / profile.walk_m_s, 0.0f);
  const float run = (speed_m_s - profile.walk_m_s) / (profile.run_m_s - profile.walk_m_s);
  return {1 - square(slack), std::clamp(run, 0.0f, 1.0f)};
}

void Travel::reset(const Placement& placement) {
  *this = {};
  placement_ = placement;
  aim_rad_ = facing_.value = placement.heading_rad;
}

void Travel::update(Vec3 position, std::optional<float> heading_rad, float elapsed_s) {
  const Placement last = std::exchange(placement_, {position, placement_.heading_rad});
  if (elapsed_s > 0) {
    velocity_.follow(horizontal(position - last.position) / elapsed_s, velocity_lag_s, elapsed_s);
    pace_.follow(speed_m_s(), pace_lag_s, elapsed_s);
  }
  if (heading_rad) {
    aim_rad_ = unwrap(*heading_rad, last.heading_rad);
    facing_ = {aim_rad_};
  } else {
    if (is_travelling()) aim_rad_ = unwrap(std::atan2(velocity().x, velocity().z), facing_.value);
    facing_.follow(aim_rad_, facing_lag_s, elapsed_s);
  }
  placement_.heading_rad = facing_.value;
  const Vec3 ahead(std::sin(facing_.value), 0, std::cos(facing_.value));
  astray_.follow(is_travelling() ? ease(0.75f, 0, dot(unit(velocity()), ahead)) : 0, facing_lag_s,
                 elapsed_s);
  if (elapsed_s > 0) {
    turning_.follow((facing_.value - last.heading_rad) / elapsed_s, velocity_lag_s, elapsed_s);
  }
}

float Travel::steadiness() const {
  constexpr float creeping_m_s = 0.02f;
  return ease(0.2f, 0.1f,
              (std::abs(pace_m_s() - speed_m_s()) + creeping_m_s) / (pace_m_s() + creeping_m_s));
}

bool Travel::is_travelling() const { return speed_m_s() > still_m_s; }
bool Travel::is_turning() const { return std::abs(turning_.value) > still_rad_s; }

Placement Travel::predict(std::span<const Placement> trajectory, float ahead_s) const {
  if (trajectory.empty()) {
    const float turn = std::clamp(turning_.value * ahead_s, -furthest_turn_rad, furthest_turn_rad);
    return {placement_.position + velocity() * ahead_s, placement_.heading_rad + turn};
  }
  // Beyond its end, the last step goes on.
  const float at = ahead_s / trajectory_step_s;
  const int step = std::clamp<int>(at, 0, trajectory.size() - 1);
  const Placement& from = step == 0 ? placement_ : trajectory[step - 1];
  const Placement& to = trajectory[step];
  const float from_rad = unwrap(from.heading_rad, placement_.heading_rad);
  return {mix(from.position, to.position, at - step),
          glm::mix(from_rad, unwrap(to.heading_rad, from_rad), std::min(at - step, 1.0f))};
}

float Travel::time_beyond(std::span<const Placement> trajectory, float ahead_s, float way_m,
                          float latest_s) const {
  const float step_s = trajectory.empty() ? latest_s - ahead_s : trajectory_step_s;
  Vec3 from = predict(trajectory, ahead_s).position;
  while (ahead_s < latest_s) {
    const Vec3 to = predict(trajectory, ahead_s + step_s).position;
    const float step_m = length(horizontal(to - from));
    from = to;
    if (step_m > way_m) return std::min(ahead_s + step_s * way_m / step_m, latest_s);
    way_m -= step_m;
    ahead_s += step_s;
  }
  return latest_s;
}

}  // namespace ossa::perform
