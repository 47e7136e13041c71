#pragma once

#include "ossa/perform/cue.h"
#include "ossa/perform/live/smoothing.h"
#include "ossa/perform/profile.h"

namespace ossa::perform {

/// How much of the body a speed gives to the gaits.
struct GaitWeights {
  float gait = 0;  ///< Against standing.
  float run = 0;   ///< Against the walk.
};

GaitWeights gait_weights(const Profile& profile, float speed_m_s);

/// How a body is really moving, from nothing but the places that it is given.
class Travel {
 public:
  /// Forgets all movement.
  void reset(const Placement& placement);
  void update(Vec3 position, std::optional<float> heading_rad, float elapsed_s);

  /// Its heading counts whole turns, so that it never jumps.
  const Placement& placement() const { return placement_; }
  Vec3 velocity() const { return velocity_.value; }
  float speed_m_s() const { return length(velocity_.value); }
  /// The speed as the body's bearing follows it.
  float pace_m_s() const { return std::max(pace_.value, 0.0f); }
  /// 1 for a body that goes the way it faces or stands still, and 0 for one that backs or sidles.
  float forwardness() const { return 1 - astray_.value; }
  float turning_rad_s() const { return turning_.value; }
  /// 1 at an even speed, and 0 while the body sets off, stops or hardly moves.
  float steadiness() const;
  bool is_travelling() const;
  bool is_turning() const;

  Placement predict(std::span<const Placement> trajectory, float ahead_s) const;
  /// When, from `ahead_s` on, the body will have gone `way_m` further; `latest_s` if not by then.
  float time_beyond(std::span<const Placement> trajectory, float ahead_s, float way_m,
                    float latest_s) const;

 private:
  Placement placement_;
  Damped<Vec3> velocity_;
  Damped<float> pace_;
  Damped<float> turning_;
  Damped<float> astray_;
  float aim_rad_ = 0;  ///< The way that it last went.
  Damped<float> facing_;
};

}  // namespace ossa::perform
