#pragma once

#include "ossa/perform/live/move.h"

namespace ossa::perform {

/// The shape of a gait's steps. It is held in lengths, since those are what a leg must reach:
/// shares of a stride would blend into a longer reach than either gait has.
struct StepShape {
  float stride_m = 1;  ///< In one cycle of two steps.
  float stance_m = 0;  ///< That the body goes while one foot is down.
  float ahead_m = 0;   ///< From the body to a foot as it strikes.
  float track_m = 0;   ///< From the line of travel to either footprint.
  float cycle_s = 1;   ///< At the gait's own pace.

  /// The phase at which a foot leaves the ground, in cycles from its strike.
  float lift() const { return stance_m / stride_m; }
};

StepShape mix(const StepShape& a, const StepShape& b, float share);

/// A walk or run, taken apart so that it can be put together on other footprints.
struct Gait {
  static constexpr int keys_per_half = 32;

  /// One foot from strike to strike. The first half of the keys is its stance and the second its
  /// swing. In a key's `base`, Z is the share of the way to the next footprint, and X the metres
  /// by which the foot strays to the left of that way.
  struct Step {
    float strike_s = 0;  ///< In the move, and may be beyond either end of it.
    std::array<FootPose, 2 * keys_per_half + 1> keys;
  };

  StepShape shape;
  std::vector<Step> steps;  ///< Left, right, left, right.
  float duration_s = 0;     ///< Of the move.

  /// The move's time when the left foot's phase is `cycles`.
  float time_at(double cycles) const;
  /// A foot in the given cycle of its own. `stage` goes from 0 to 1 in stance and on to 2 in swing.
  FootPose foot_at(Side side, long long cycle, float stage) const;
  /// The steps that suit a speed.
  StepShape shape_at(float speed_m_s) const;
};

/// Finds the steps of a loop. One that does not walk forward on both feet is an Error.
Gait study_gait(const Move& move, float mm);

/// Flat-footed steps, for a character that has no gait.
Gait plain_gait(float mm);

}  // namespace ossa::perform
