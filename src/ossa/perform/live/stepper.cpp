#include "ossa/perform/live/stepper.h"

namespace ossa::perform {
namespace {

// How far a foot may be from where it should be before it steps, in standard millimetres.
constexpr float going_play_mm = 50;
constexpr float stopping_play_mm = 130;
constexpr float standing_play_mm = 300;
constexpr float play_rad = radians(18);
constexpr float standing_play_rad = radians(40);
/// A foot pivots rather than let the body turn further from it.
constexpr float most_twist_rad = radians(55);
constexpr float most_lead_rad = radians(40);  ///< By which a foot lands turned ahead of the body.

// The least rate, as a share of the gait's own: below it, steps only get shorter. People stroll
// slowly, but set off, stop and turn with brisk steps.
constexpr float strolling = 0.75f, brisk = 1.15f;

constexpr float least_lift_mm = 45;
constexpr float clearance_mm = 15;
constexpr float latest_lift = 0.8f;  ///< The last phase that leaves time for a step.

/// Rises from 0 and falls back, with no speed at either end.
float arc(float share) { return ease(0, 0.4f, share) * ease(1, 0.6f, share); }

Footprint print_at(const Placement& body, Vec3 offset) {
  return {body.position + turn_about(axis_y, body.heading_rad) * offset, body.heading_rad};
}

Footprint home_of(const Going& going, Side side) {
  return print_at(going.travel.placement(), going.standing[static_cast<int>(side)].base);
}

/// A standing clip may lift a foot itself, which then goes where the clip has it.
float freedom_of(const Going& going, const FootPose& standing) {
  return ease(6, 25, standing.lift_m * (1 - going.weights.gait) / going.clips.body.mm);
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
  haste_hz_ = {};
  for (const Side side : both_sides) {
    Foot& foot = feet_[static_cast<int>(side)] = {side, {home_of(going, side)}};
    settle(going, side, foot.now.print);
  }
}

void Stepper::set_pace(const Going& going) {
  const float speed = std::max(going.travel.speed_m_s(), 1e-3f);
  shape_ =
      mix(going.clips.walk.shape_at(speed), going.clips.run.shape_at(speed), going.weights.run);
  rate_hz_ = std::max(speed / shape_.stride_m,
                      glm::mix(brisk, strolling, going.travel.steadiness()) / shape_.cycle_s);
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
        moves ? plan_landing(going, foot, shape_.lift()).print : home_of(going, foot.side);
    need[i] = misfit(foot.now.print, goal, play_m, standing_play_rad);
  }
  if (!moves && std::max(need[0], need[1]) < 1) return;
  // A turn or a step aside opens with the foot on that side, or the legs would cross.
  const Vec3 left = turn_about(axis_y, going.travel.placement().heading_rad) * axis_x;
  need[0] += going.travel.turning_rad_s() + 4 * dot(going.travel.velocity(), left);
  cycles_ = std::ceil(cycles_) + shape_.lift() + (need[0] >= need[1] ? 0 : 0.5) + 1e-5;
  is_stepping_ = true;
}

/// A runner who slows down leaves a foot further behind than was planned, and takes it up early.
float Stepper::lift_of(const Going& going, const Foot& foot) const {
  constexpr float earliest = 0.1f;
  const float usual = shape_.lift();
  const float behind_m =
      dot(going.travel.placement().position - foot.now.print.place, unit(going.travel.velocity()));
  const float room_m = shape_.stance_m - shape_.ahead_m - behind_m;
  const float soonest = glm::mix(usual, earliest, ease(0, 0.2f, going.weights.run));
  return std::min(std::max(phase_of(foot) + room_m / shape_.stride_m, soonest), usual);
}

/// A body that sets off or turns suddenly would leave its standing foot out of reach, or twisted,
/// before that foot's turn came.
float Stepper::hurried_rate(const Going& going) const {
  constexpr float overreach = 1.15f, most_haste = 2.5f, most_turning_haste = 1.5f;
  const Placement& body = going.travel.placement();
  const float turning = going.travel.turning_rad_s();
  const StepShape full = mix(going.clips.walk.shape_at(infinity),
                             going.clips.run.shape_at(infinity), going.weights.run);
  const float furthest_m = overreach * std::max(full.stance_m - full.ahead_m, 0.3f * full.stance_m);
  float rate_hz = rate_hz_;
  for (const Foot& foot : feet_) {
    if (foot.is_swinging) continue;
    const auto rate_to_keep = [&](float limit, float used, float speed, float haste) {
      const float room = std::max(limit - used, 0.05f * limit);
      return std::min((foot.lift - phase_of(foot)) * speed / room, haste * rate_hz_);
    };
    const Vec3 home = print_at(body, sign_of(foot.side) * shape_.track_m * axis_x).place;
    const Vec3 velocity = going.travel.velocity() + turning * cross(axis_y, home - body.position);
    const float left_m = dot(home - foot.now.print.place, unit(velocity));
    const float twist = (body.heading_rad - foot.now.print.heading_rad) * glm::sign(turning);
    rate_hz =
        std::max({rate_hz, rate_to_keep(furthest_m, left_m, length(velocity), most_haste),
                  rate_to_keep(most_twist_rad, twist, std::abs(turning), most_turning_haste)});
  }
  return rate_hz;
}

/// A foot lands where the body will pass over it.
Stepper::Landing Stepper::plan_landing(const Going& going, const Foot& foot, float phase) const {
  constexpr float span_s = 0.05f, longest_wait_s = 0.6f;
  const float mm = going.clips.body.mm;
  const float strike_s = (1 - phase) / (rate_hz_ + haste_hz_.value);
  const float stroll_m = going.travel.speed_m_s() * shape_.cycle_s / strolling;
  const float reach_m = shape_.ahead_m * std::min(stroll_m / shape_.stride_m, 1.0f);
  const float ahead_s =
      going.travel.time_beyond(going.trajectory, strike_s, reach_m, strike_s + longest_wait_s);
  Placement body = going.travel.predict(going.trajectory, ahead_s);
  const float facing = going.travel.predict(going.trajectory, strike_s).heading_rad;
  body.heading_rad =
      facing + std::clamp(unwrap(body.heading_rad - facing, 0), -most_lead_rad, most_lead_rad);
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
  const bool is_due = is_stepping_ && phase >= foot.lift;
  if (is_due && phase < std::max(latest_lift, shape_.lift() + 0.15f)) {
    Landing landing = plan_landing(going, foot, phase);
    const float play_m = (landing.is_last ? stopping_play_mm : going_play_mm) * going.clips.body.mm;
    if (misfit(foot.now.print, landing.print, play_m, play_rad) >= 1) {
      settle(going, foot.side, landing.print);
      foot.is_swinging = true;
      foot.cycle = std::floor(cycles_of(foot));
      foot.lifted_at = foot.resting.level > 0 ? phase : foot.lift;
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
  constexpr float steering_s = 0.04f, bracing_s = 0.22f;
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
  now.pose.lift_m *= freedom_of(going, now.pose);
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
  // A clip may shuffle, but here a foot that touches the ground does not move over it.
  const float from_ground_m = std::min(length(horizontal(now.print.place - foot.from.place)),
                                       length(horizontal(now.print.place - foot.to.place)));
  const float clear_m = clearance_mm * mm;
  now.pose.lift_m =
      std::max(now.pose.lift_m, clear_m * (1 - std::exp(-from_ground_m / (2 * clear_m))));

  const float strike_s = (1 - phase) / (rate_hz_ + haste_hz_.value);
  now.is_planted = false;
  now.leaving = ease(0.3f, 0, share);
  now.gone_m += going.travel.speed_m_s() * going.elapsed_s;
  now.arriving = ease(std::min(bracing_s, 0.7f * (1 - foot.lifted_at) / rate_hz_), 0, strike_s);
  now.strike =
      foot.to.place - horizontal(going.travel.predict(going.trajectory, strike_s).position);
}

void Stepper::stand(const Going& going, Foot& foot, float weight) {
  constexpr float following_s = 0.04f;
  Footing& now = foot.now;
  const float freedom = freedom_of(going, now.pose);
  now.pose.mix_in(gait_pose(going, foot, std::min(phase_of(foot) / foot.lift, 1.0f)), weight);
  now.pose.lift_m *= freedom;
  if (freedom > 0) {
    Footprint home = home_of(going, foot.side);
    settle(going, foot.side, home);
    now.print = mix(now.print, home, 1 - std::exp(-freedom * going.elapsed_s / following_s));
  }
  now.is_planted = freedom == 0;
  now.leaving = 1;
  now.arriving = now.gone_m = 0;
}

void Stepper::update(const Going& going) {
  constexpr float resting_s = 0.15f, haste_lag_s = 0.04f;
  const Travel& travel = going.travel;
  set_pace(going);
  float advance = infinity;
  if (is_stepping_) {
    const float rate_hz = hurried_rate(going);
    haste_hz_.follow(rate_hz - rate_hz_, haste_lag_s, going.elapsed_s);
    advance = rate_hz * going.elapsed_s;
    cycles_ += advance;
  } else {
    wake(going);
  }
  // Heel and toe roll only for a body that goes forward.
  const float weight = going.weights.gait * travel.forwardness();
  for (Foot& foot : feet_) {
    if (foot.is_swinging && cycles_of(foot) >= foot.cycle + 1) {
      foot.is_swinging = false;
      foot.now.print = foot.to;
      foot.lift = lift_of(going, foot);
    }
    if (!foot.is_swinging) {
      // The foot's roll is timed to end then, and must neither go back nor leap.
      foot.lift = std::clamp(lift_of(going, foot), foot.lift - advance, foot.lift + advance / 2);
      lift_if_due(going, foot);
    }
    if (!going.ground) {
      foot.now.print.place.y = foot.from.place.y = foot.to.place.y = travel.placement().position.y;
    }
    foot.resting.follow(!foot.is_swinging && phase_of(foot) >= foot.lift, resting_s,
                        going.elapsed_s);
    foot.now.pose = going.standing[static_cast<int>(foot.side)];
    const float own = weight * (1 - foot.resting.weight());
    foot.is_swinging ? swing(going, foot, own) : stand(going, foot, own);
    const float heading = travel.placement().heading_rad;
    foot.now.print.heading_rad =
        std::clamp(foot.now.print.heading_rad, heading - most_twist_rad, heading + most_twist_rad);
    foot.now.pose.foot = normalize(foot.now.pose.foot);
    foot.now.pose.toes = normalize(foot.now.pose.toes);
  }
  is_stepping_ &= feet_[0].is_swinging || feet_[1].is_swinging || travel.is_travelling() ||
                  travel.is_turning() || going.weights.gait > 0.005f;
}

}  // namespace ossa::perform
