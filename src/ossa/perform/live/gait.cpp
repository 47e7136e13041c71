#include "ossa/perform/live/gait.h"

#include <complex>

#include "ossa/base/error.h"
#include "ossa/motion/signal.h"

namespace ossa::perform {
namespace {

constexpr int samples_per_cycle = 120;

struct Rhythm {
  int cycles = 1;
  float left_ahead_s = 0;  ///< When the left foot is furthest in front of the right.
};

/// The strongest harmonic of the distance between the feet.
Rhythm find_rhythm(const Move& move, float mm) {
  constexpr float quickest_cycle_s = 0.25f;
  constexpr float least_swing_mm = 40;
  const int frames = static_cast<int>(move.frames.size()) - 1;
  Rhythm rhythm;
  float strongest = 0;
  for (int cycles = 1; cycles == 1 || cycles * quickest_cycle_s < move.duration_s; ++cycles) {
    std::complex<float> sum;
    for (int f = 0; f < frames; ++f) {
      const auto& [left, right] = move.frames[f].feet;
      sum += (left.base.z - right.base.z) * std::polar(2.0f / frames, 2 * pi * cycles * f / frames);
    }
    if (std::abs(sum) <= strongest || 2 * cycles >= frames) continue;
    strongest = std::abs(sum);
    rhythm = {cycles, std::arg(sum) / (2 * pi) * move.duration_s / cycles};
  }
  if (strongest < least_swing_mm * mm) fail("its feet take no steps forward");
  return rhythm;
}

struct Stance {
  float strike_s = 0;
  float lift_s = 0;
};

/// The longest time in the cycle from `from_s` in which the foot is down and going back evenly.
Stance find_stance(const Move& move, Side side, float from_s, float cycle_s, float mm) {
  constexpr float down_mm = 12;
  const float step_s = cycle_s / samples_per_cycle;
  std::vector<float> lifts, speeds, usual;
  for (int i = 0; i < samples_per_cycle; ++i) {
    const FootPose now = foot_at(move, side, from_s + i * step_s);
    const FootPose next = foot_at(move, side, from_s + (i + 1) * step_s);
    speeds.push_back((now.base.z - next.base.z) / step_s);
    lifts.push_back(speeds.back() > 0 ? std::max(now.lift_m, next.lift_m) : infinity);
  }
  const float down_m = std::ranges::min(lifts) + down_mm * mm;
  for (int i = 0; i < samples_per_cycle; ++i) {
    if (lifts[i] < down_m) usual.push_back(speeds[i]);
  }
  const float least_speed = usual.empty() ? 0 : percentile(std::move(usual), 0.25f) / 2;
  int begin = 0, longest = 0;
  for (int i = 0, run = 0; i < samples_per_cycle; ++i) {
    run = lifts[i] < down_m && speeds[i] > least_speed ? run + 1 : 0;
    if (run <= longest) continue;
    longest = run;
    begin = i + 1 - run;
  }
  if (longest < samples_per_cycle / 20) fail("a foot never pushes back along the ground");
  return {from_s + begin * step_s, from_s + (begin + longest) * step_s};
}

Gait::Step key_step(const Move& move, Side side, Stance stance, float next_strike_s,
                    float speed_m_s) {
  constexpr int half = Gait::keys_per_half;
  const auto travelled = [&](float time_s) {
    FootPose foot = foot_at(move, side, time_s);
    foot.base.z += speed_m_s * time_s;
    return foot;
  };
  const FootPose from = travelled(stance.lift_s), to = travelled(next_strike_s);
  Gait::Step step{stance.strike_s};
  for (int k = 0; k <= half; ++k) {
    const float share = static_cast<float>(k) / half;
    const FootPose down = travelled(glm::mix(stance.strike_s, stance.lift_s, share));
    step.keys[k] = {down.foot, down.toes};

    FootPose& up = step.keys[half + k] = travelled(glm::mix(stance.lift_s, next_strike_s, share));
    up.base = {up.base.x - glm::mix(from.base.x, to.base.x, share), 0,
               (up.base.z - from.base.z) / (to.base.z - from.base.z)};
    up.lift_m = std::max(up.lift_m - glm::mix(from.lift_m, to.lift_m, share), 0.0f);
  }
  return step;
}

std::size_t wrapped(long long index, std::size_t count) {
  const auto size = static_cast<long long>(count);
  return (index % size + size) % size;
}

}  // namespace

StepShape mix(const StepShape& a, const StepShape& b, float share) {
  const auto blend = [&](float StepShape::* field) { return glm::mix(a.*field, b.*field, share); };
  return {blend(&StepShape::stride_m), blend(&StepShape::stance_m), blend(&StepShape::ahead_m),
          blend(&StepShape::track_m), blend(&StepShape::cycle_s)};
}

float Gait::time_at(double cycles) const {
  const double whole = std::floor(2 * cycles);
  const std::size_t step = wrapped(static_cast<long long>(whole), steps.size());
  const float next_s =
      step + 1 < steps.size() ? steps[step + 1].strike_s : steps[0].strike_s + duration_s;
  return glm::mod(glm::mix(steps[step].strike_s, next_s, static_cast<float>(2 * cycles - whole)),
                  duration_s);
}

FootPose Gait::foot_at(Side side, long long cycle, float stage) const {
  const Step& step = steps[wrapped(2 * cycle + static_cast<int>(side), steps.size())];
  const float at = stage * keys_per_half;
  const int key = std::clamp(static_cast<int>(at), 0, 2 * keys_per_half - 1);
  FootPose foot = step.keys[key];
  foot.mix_in(step.keys[key + 1], at - key);
  return foot;
}

StepShape Gait::shape_at(float speed_m_s) const {
  // Legs reach little further than the clip's do. A longer stride is made in the air, or in a walk
  // by less time on both feet.
  constexpr float most_reach = 1.05f, longest_leap = 1.5f, least_walking_lift = 0.53f;
  const float longest = shape.lift() < 0.5f
                            ? longest_leap
                            : most_reach * std::max(shape.lift() / least_walking_lift, 1.0f);
  // People go faster by longer and by quicker steps in about equal parts.
  const float stride = std::min(std::sqrt(speed_m_s * shape.cycle_s / shape.stride_m), longest);
  const float reach = std::min(stride, most_reach);
  return {stride * shape.stride_m, reach * shape.stance_m, reach * shape.ahead_m, shape.track_m,
          shape.cycle_s};
}

Gait study_gait(const Move& move, float mm) {
  constexpr float most_lift = 0.72f;
  const Rhythm rhythm = find_rhythm(move, mm);
  const float cycle_s = move.duration_s / rhythm.cycles;
  const int count = 2 * rhythm.cycles;
  std::vector<Stance> stances;
  float down_s = 0, pushed_m = 0, ahead_m = 0, track_m = 0;
  for (int i = 0; i < count; ++i) {
    const Side side = both_sides[i % 2];
    const float from_s = rhythm.left_ahead_s + (i / 2.0f - 0.2f) * cycle_s;
    const Stance stance = stances.emplace_back(find_stance(move, side, from_s, cycle_s, mm));
    const Vec3 print = foot_at(move, side, stance.strike_s).base;
    down_s += stance.lift_s - stance.strike_s;
    pushed_m += print.z - foot_at(move, side, stance.lift_s).base.z;
    ahead_m += print.z / count;
    track_m += sign_of(side) * print.x / count;
  }
  const float speed_m_s = pushed_m / down_s;
  const float stride_m = speed_m_s * cycle_s;
  const float stance_m = std::min(pushed_m / count, most_lift * stride_m);
  Gait gait{{stride_m, stance_m, std::clamp(ahead_m, 0.0f, stance_m), track_m, cycle_s}};
  gait.duration_s = move.duration_s;
  for (int i = 0; i < count; ++i) {
    const float next_s = stances[(i + 2) % count].strike_s + (i + 2 < count ? 0 : move.duration_s);
    if (next_s <= stances[i].lift_s) fail("a foot never leaves the ground");
    gait.steps.push_back(key_step(move, both_sides[i % 2], stances[i], next_s, speed_m_s));
  }
  return gait;
}

Gait plain_gait(float mm) {
  constexpr int half = Gait::keys_per_half;
  Gait gait{{1000 * mm, 600 * mm, 300 * mm, 90 * mm}, {{0}, {0.5f}}, 1};
  for (Gait::Step& step : gait.steps) {
    for (int k = 0; k <= half; ++k) {
      const float share = static_cast<float>(k) / half;
      step.keys[half + k].base.z = ease(0.05f, 0.95f, share);
      step.keys[half + k].lift_m = 60 * mm * ease(0, 0.4f, share) * ease(1, 0.6f, share);
    }
  }
  return gait;
}

}  // namespace ossa::perform
