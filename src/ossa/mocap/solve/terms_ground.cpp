#include "ossa/mocap/solve/ground.h"
#include "ossa/mocap/solve/terms.h"

namespace ossa::mocap::solver {
namespace {

using enum Mark;

/// Makes the residual a point's height above `clearance_m`.
Objective& add_height(const Instant& now, Site at, float clearance_m, Objective& objective) {
  const Floor& floor = now.fit.setting.floor;
  const Vec3 p = now[at].at;
  objective.add(now[at], 1)
      .becomes(axis_x * (floor.height_of(p) - clearance_m), outerProduct(axis_x, floor.up));
  return objective.varies(shared::tilt, p.x * axis_x)
      .varies(shared::tilt + 1, p.z * axis_x)
      .varies(shared::level, -axis_x);
}

/// Keeps the part of the residual that is level.
Objective& flatten(const Floor& floor, Objective& objective) {
  const float rise = dot(objective.value(), floor.up);
  objective.times(Mat3(1) - outerProduct(floor.up, floor.up));
  return objective.varies(shared::tilt, -rise * axis_x).varies(shared::tilt + 1, -rise * axis_z);
}

void add_foot(const Instant& now, Side side, Objective& objective) {
  const int index = static_cast<int>(side);
  const Footing& foot = now.moment().feet[index];
  const float slip_m_s = now.pass.slip_m_s;
  // The floor is held about as firmly as the feet are. While that is loosely, either may give way.
  const float sink_m = 0.002f + 0.15f * slip_m_s;
  const float outlier = slip_m_s > 0.05f ? 2 : infinity;
  const float idle_lift_m = 0.025f * now.pass.liveliness, idle_m_s = 0.3f * now.pass.liveliness;
  const Footing was = now.past > 0 ? now.fit.moments[now.frame - 1].feet[index] : Footing();
  for (const bool is_heel : {true, false}) {
    const Site at = is_heel ? heel_site(side) : ball_site(side);
    const float clearance_m = is_heel ? 0 : ball_height_m * now.fit.setting.build.size();
    const bool bears = foot.on_heel == is_heel;
    const bool sinks =
        !now.moment().off_the_edge && now.fit.setting.floor.height_of(now[at].at) < clearance_m;
    if (sinks || (foot.on_floor && bears)) {
      const float error_m = sinks || foot.planted ? sink_m : 0.02f;
      add_height(now, at, clearance_m, objective).times(1 / error_m).cost(1, 0.04f / error_m);
    }
    // The end that bears no weight mostly rests on the floor too, but may lift.
    if (foot.planted && foot.on_floor && !bears) {
      add_height(now, at, clearance_m, objective).times(1 / idle_lift_m).cost(1, 1.5f);
    }
    if (!foot.planted || !was.planted) continue;
    objective.add_moving(now[at], 1, 0).add_moving(now.before(at, 1), -1, 1);
    if (now.pass.calibrates) {
      const Vec3 way =
          horizontal(now.fit.poses[now.frame].place - now.fit.poses[now.frame - 1].place);
      objective.minus(now.fit.setting.creep * way).varies(shared::creep, -way);
    }
    objective.times(now.fit.fps / (bears ? slip_m_s : idle_m_s)).cost(1, bears ? outlier : 1);
  }
}

/// A planted foot rocks, but stands on neither edge, and swivels only when its landmarks insist.
void add_sole(const Instant& now, Side side, Objective& objective) {
  constexpr float roll_rad = radians(3), swivel_rad_s = 0.25f;
  const int index = static_cast<int>(side);
  if (!now.moment().feet[index].planted || now.pass.calibrates) return;
  const auto add_across = [&](float gain, int back) {
    objective.add_moving(now.before(edge_site(side), back), gain / half_sole_m, back);
    objective.add_moving(now.before(ball_site(side), back), -gain / half_sole_m, back);
  };
  add_across(1, 0);
  objective.times(outerProduct(axis_x / roll_rad, now.fit.setting.floor.up)).cost(1, 4);
  if (now.past == 0 || !now.fit.moments[now.frame - 1].feet[index].planted) return;
  add_across(1, 0);
  add_across(-1, 1);
  objective.times(now.fit.fps / swivel_rad_s).cost(1, 1);
}

/// Over time the centre of mass is above the feet, and in someone who stands still it is always.
void add_balance(const Instant& now, Objective& objective) {
  const Moment& moment = now.moment();
  const float feet = moment.feet[0].planted + moment.feet[1].planted;
  if (feet == 0 || !std::isfinite(moment.unrest_m)) return;
  for (const Side side : both_sides) {
    for (const auto& [mark, share] : mass_shares) objective.add(now[site(side, mark)], share / 2);
    if (!moment.feet[static_cast<int>(side)].planted) continue;
    objective.add(now[heel_site(side)], -0.5f / feet).add(now[ball_site(side)], -0.5f / feet);
  }
  const float error_m = 0.03f + moment.unrest_m;
  flatten(now.fit.setting.floor, objective);
  if (feet == 2) {
    // It may be anywhere between two feet.
    const Vec3 stance = now[ball_site(Side::left)].at - now[ball_site(Side::right)].at;
    const float give = 1 - error_m / std::hypot(error_m, 0.25f * length(stance));
    objective.times(Mat3(1) - give * outerProduct(unit(stance), unit(stance)));
  }
  objective.times(1 / error_m).cost(1, 2);
}

/// In the air the centre of mass keeps its course, which is all that tells a lone camera of its
/// depth. How fast it falls is left open, since the video may be in slow motion.
void add_flight(const Instant& now, Objective& objective) {
  constexpr float usual_acceleration = 1;
  if (now.past < 2 || !now.fit.moments[now.frame - 1].in_flight) return;
  for (int back = 0; back <= 2; ++back) {
    for (const auto& [mark, share] : mass_shares) {
      const float gain = (back == 1 ? -2 : 1) * share / 2;
      for (const Side side : both_sides)
        objective.add_moving(now.before(site(side, mark), back), gain, back);
    }
  }
  flatten(now.fit.setting.floor, objective)
      .times(square(now.fit.fps) / usual_acceleration)
      .cost(1, 2);
}

/// A trunk that is nearly upright is probably more so.
void add_uprightness(const Instant& now, Objective& objective) {
  const Moment& moment = now.moment();
  const bool stands = moment.t_pose || (moment.feet[0].unseen && moment.feet[1].unseen);
  for (const Side side : both_sides) {
    objective.add(now[site(side, left_shoulder)], 0.5f).add(now[site(side, left_hip)], -0.5f);
  }
  const float error_m = moment.t_pose ? 0.01f : stands ? 0.04f : 0.07f;
  flatten(now.fit.setting.floor, objective).times(1 / error_m).cost(1, stands ? 3 : 1);
}

}  // namespace

void add_ground(const Instant& now, Objective& objective) {
  constexpr float flesh_m = 0.03f, sink_m = 0.02f;
  for (const Side side : both_sides) {
    add_foot(now, side, objective);
    add_sole(now, side, objective);
    for (const Mark mark : {left_shoulder, left_elbow, left_wrist, left_hip, left_knee}) {
      if (now.moment().off_the_edge) break;
      if (now.fit.setting.floor.height_of(now[site(side, mark)].at) > flesh_m) continue;
      add_height(now, site(side, mark), flesh_m, objective).times(1 / sink_m).cost(1, 3);
    }
  }
  add_balance(now, objective);
  add_flight(now, objective);
  add_uprightness(now, objective);
}

}  // namespace ossa::mocap::solver
