#include "ossa/perform/live/stepper.h"

namespace ossa::perform {
namespace {

// How far a foot may be from where it should be before it steps, in standard millimetres.
constexpr float going_play_mm = 50;
constexpr float stopping_play_mm = 130;
constexpr float standing_play_mm = 300;
constexpr float play_rad = radians(22);
constexpr float standing_play_rad = radians(40);
/// A planted foot pivots rather than let the body turn further from it.
constexpr float most_twist_rad = radians(55);

constexpr float least_lift_mm = 45;
constexpr float latest_lift = 0.8f;  ///< The last phase that leaves time for a step.

/// Rises from 0 and falls back, with no speed at either end.
float arc(float share) { return ease(0, 0.4f, share) * ease(1, 0.6f, share); }

Footprint print_at(const Placement& body, Vec3 offset) {
  return {body.position + turn_about(axis_y, body.heading_rad) * offset, body.heading_rad};
}

Footprint home_of(const Going& going, Side side) {
  return print_at(going.travel.placement(), going.standing[static_cast<int>(side)].base);
}

/// At 1 and above, one print is too far from the other to stand in for it.
float misfit(const Footprint& a, const Footprint& b, float play_m, float play) {
  return std::max(length(horizontal(a.place - b.place)) / play_m,
                  std::abs(a.heading_rad - b.heading_rad) / play);
}

void settle(const Going& going, Side side, Footprint& print) {
  const Body& body = going.clips.body;
  if (going.ground) lay_on_ground(going.ground, body.soles[static_cast<int>(side)], body.mm, print);
}

}  // namespace

void Stepper::reset(const Going& going) {
  is_stepping_ = false;
  for (const Side side : both_sides) {
    Foot& foot = feet_[static_cast<int>(side)] = {side, {home_of(going, side)}};
    settle(going, side, foot.now.print);
  }
}

void Stepper::set_pace(const Going& going) {
  constexpr float slowest = 0.95f;  // Of a gait's own rate: slower bodies take shorter steps.
  const Gait &walk = going.clips.walk, &run = going.clips.run;
  const auto blend = [&](float StepShape::* field) {
    return glm::mix(walk.shape.*field, run.shape.*field, going.weights.run);
  };
  shape_ = {blend(&StepShape::lift), blend(&StepShape::lead), blend(&StepShape::track_m),
            blend(&StepShape::stride_m), blend(&StepShape::cycle_s)};
  const float speed = std::max(going.travel.speed_m_s(), 1e-3f);
  const float stride_m = glm::mix(walk.stride_at(speed), run.stride_at(speed), going.weights.run);
  rate_hz_ = std::max(speed / stride_m, slowest / shape_.cycle_s);
}

/// Starts the clock at the moment when the foot that most needs to step leaves the ground. The
/// gaits have no weight yet, so the jump does not show.
void Stepper::wake(const Going& going) {
  const bool moves = going.travel.is_travelling() || going.travel.is_turning();
  const float play_m = standing_play_mm * going.clips.body.mm;
  std::array<float, 2> need{};
  for (const int i : {0, 1}) {
    const Foot& foot = feet_[i];
    const Footprint goal =
        moves ? plan_landing(going, foot, shape_.lift).print : home_of(going, foot.side);
    need[i] = misfit(foot.now.print, goal, play_m, standing_play_rad);
  }
  if (!moves && std::max(need[0], need[1]) < 1) return;
  // A turn or a step aside opens with the foot on that side, or the legs would cross.
  const Vec3 left = turn_about(axis_y, going.travel.placement().heading_rad) * axis_x;
  need[0] += going.travel.turning_rad_s() + 4 * dot(going.travel.velocity(), left);
  cycles_ = std::ceil(cycles_) + shape_.lift + (need[0] >= need[1] ? 0 : 0.5) + 1e-5;
  is_stepping_ = true;
}

/// A body that sets off suddenly would leave its standing foot out of reach before its turn came.
float Stepper::hurried_rate(const Going& going) const {
  constexpr float overreach = 1.25f, most_haste = 2.5f;
  const float speed = going.travel.speed_m_s();
  const float furthest_m = overreach * std::max(shape_.lift - shape_.lead, 0.1f) * shape_.stride_m;
  float rate_hz = rate_hz_;
  for (const Foot& foot : feet_) {
    if (foot.is_swinging) continue;
    const float behind_m = dot(going.travel.placement().position - foot.now.print.place,
                               unit(going.travel.velocity()));
    const float room_m = std::max(furthest_m - behind_m, 0.05f * furthest_m);
    rate_hz = std::max(rate_hz, (shape_.lift - phase_of(foot)) * speed / room_m);
  }
  return std::min(rate_hz, most_haste * rate_hz_);
}

/// A foot lands where the body will pass over it.
Stepper::Landing Stepper::plan_landing(const Going& going, const Foot& foot, float phase) const {
  constexpr float span_s = 0.05f;
  const float mm = going.clips.body.mm;
  const float ahead_s = (1 - phase + shape_.lead) / rate_hz_;
  const Placement body = going.travel.predict(going.trajectory, ahead_s);
  const Placement later = going.travel.predict(going.trajectory, ahead_s + span_s);
  const float speed = length(horizontal(later.position - body.position)) / span_s;
  const float gait = gait_weights(going.profile, speed).gait;
  const Vec3 track(sign_of(foot.side) * shape_.track_m, 0, 0);
  Landing landing{
      print_at(body, glm::mix(going.standing[static_cast<int>(foot.side)].base, track, gait)),
      gait < 0.1f};

  // It must not come down on the other foot, or across it.
  const Foot& other = feet_[1 - static_cast<int>(foot.side)];
  const Quat heading = turn_about(axis_y, body.heading_rad);
  const Vec3 gap = conjugate(heading) * (landing.print.place - other.now.print.place);
  const float crowding = std::max(100 * mm - sign_of(foot.side) * gap.x, 0.0f) *
                         ease(500 * mm, 250 * mm, std::abs(gap.z));
  landing.print.place += heading * axis_x * (sign_of(foot.side) * std::min(crowding, 150 * mm));
  return landing;
}

void Stepper::lift_if_due(const Going& going, Foot& foot) {
  const float phase = phase_of(foot);
  const bool is_due = is_stepping_ && phase >= shape_.lift;
  if (is_due && phase < std::max(latest_lift, shape_.lift + 0.15f)) {
    Landing landing = plan_landing(going, foot, phase);
    const float play_m = (landing.is_last ? stopping_play_mm : going_play_mm) * going.clips.body.mm;
    if (misfit(foot.now.print, landing.print, play_m, play_rad) >= 1) {
      settle(going, foot.side, landing.print);
      foot.is_swinging = true;
      foot.cycle = std::floor(cycles_of(foot));
      foot.lifted_at = foot.resting.level > 0 ? phase : shape_.lift;
      foot.from = foot.now.print;
      foot.to = landing.print;
      const Vec3 middle = (foot.from.place + foot.to.place) / 2.0f;
      const float top = std::max(foot.from.place.y, foot.to.place.y);
      foot.hump_m = going.ground ? std::fmax(going.ground(middle.x, middle.z) - top, 0.0f) : 0;
    }
  }
}

FootPose Stepper::gait_pose(const Going& going, const Foot& foot, float stage) const {
  const long long cycle = std::floor(cycles_of(foot));
  FootPose pose = going.clips.walk.foot_at(foot.side, cycle, stage);
  pose.mix_in(going.clips.run.foot_at(foot.side, cycle, stage), going.weights.run);
  return pose;
}

void Stepper::swing(const Going& going, Foot& foot, float weight) {
  constexpr float steering_s = 0.04f;
  const float mm = going.clips.body.mm;
  const float phase = phase_of(foot);
  const float share = std::clamp((phase - foot.lifted_at) / (1 - foot.lifted_at), 0.0f, 1.0f);
  // The aim follows the body's changes of mind, but not once the foot is coming down.
  const float steer = 1 - std::exp(-going.elapsed_s / steering_s);
  Footprint goal =
      mix(foot.to, plan_landing(going, foot, phase).print, steer * ease(0.85f, 0.5f, share));
  goal.place.y = foot.to.place.y;
  Footprint laid = goal;
  settle(going, foot.side, laid);
  foot.to = mix(goal, laid, steer);

  const FootPose gait = gait_pose(going, foot, 1 + share);
  Footing& now = foot.now;
  now.pose.mix_in(gait, weight);
  now.pose.lift_m += (1 - weight) * least_lift_mm * mm * arc(share);
  const float progress = glm::mix(ease(0.12f, 0.88f, share), gait.base.z, weight);
  now.print = mix(foot.from, foot.to, ease(0.1f, 0.9f, share));
  now.print.place = glm::mix(foot.from.place, foot.to.place, progress) +
                    turn_about(axis_y, now.print.heading_rad) * axis_x * (weight * gait.base.x);
  // Up a step the foot rises first, and down one it sinks last.
  const float rise_m = foot.to.place.y - foot.from.place.y;
  now.print.place.y = foot.from.place.y + foot.hump_m * arc(share) +
                      rise_m * (rise_m > 0 ? ease(0, 0.6f, share) : ease(0.3f, 1, share));
  now.is_planted = false;
  now.bearing = std::max(ease(0.3f, 0, share), ease(0.55f, 1, share));
}

void Stepper::stand(const Going& going, Foot& foot, float weight) {
  constexpr float following_s = 0.04f;
  const float mm = going.clips.body.mm;
  Footing& now = foot.now;
  // A standing clip may lift a foot itself, which then goes where the clip has it.
  const float freedom = ease(6 * mm, 25 * mm, now.pose.lift_m * (1 - going.weights.gait));
  now.pose.mix_in(gait_pose(going, foot, std::min(phase_of(foot) / shape_.lift, 1.0f)), weight);
  now.pose.lift_m *= freedom;
  if (freedom > 0) {
    Footprint home = home_of(going, foot.side);
    settle(going, foot.side, home);
    now.print = mix(now.print, home, 1 - std::exp(-freedom * going.elapsed_s / following_s));
  }
  const float heading = going.travel.placement().heading_rad;
  now.print.heading_rad =
      std::clamp(now.print.heading_rad, heading - most_twist_rad, heading + most_twist_rad);
  now.is_planted = freedom == 0;
  now.bearing = 1;
}

void Stepper::update(const Going& going) {
  constexpr float resting_s = 0.15f;
  const Travel& travel = going.travel;
  set_pace(going);
  if (is_stepping_) {
    cycles_ += hurried_rate(going) * going.elapsed_s;
  } else {
    wake(going);
  }
  // Heel and toe roll only for a body that goes forward.
  const float weight = going.weights.gait * travel.forwardness();
  for (Foot& foot : feet_) {
    if (foot.is_swinging && cycles_of(foot) >= foot.cycle + 1) {
      foot.is_swinging = false;
      foot.now.print = foot.to;
    }
    if (!foot.is_swinging) lift_if_due(going, foot);
    if (!going.ground) {
      foot.now.print.place.y = foot.from.place.y = foot.to.place.y = travel.placement().position.y;
    }
    foot.resting.follow(!foot.is_swinging && phase_of(foot) >= shape_.lift, resting_s,
                        going.elapsed_s);
    foot.now.pose = going.standing[static_cast<int>(foot.side)];
    const float own = weight * (1 - foot.resting.weight());
    foot.is_swinging ? swing(going, foot, own) : stand(going, foot, own);
    foot.now.pose.foot = normalize(foot.now.pose.foot);
    foot.now.pose.toes = normalize(foot.now.pose.toes);
  }
  is_stepping_ &= feet_[0].is_swinging || feet_[1].is_swinging || travel.is_travelling() ||
                  travel.is_turning() || going.weights.gait > 0.005f;
}

}  // namespace ossa::perform
