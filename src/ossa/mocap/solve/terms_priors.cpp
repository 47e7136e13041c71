#include "ossa/mocap/solve/terms.h"

namespace ossa::mocap::solver {
namespace {

using enum Mark;

/// A left landmark's usual jerk, in m/s^3. Penalising jerk leaves a steady acceleration, such as a
/// fall, alone, and since the whole take is fitted at once there is no lag.
constexpr std::array<std::pair<Mark, float>, 8> usual_jerks{{{left_ear, 120},
                                                             {left_shoulder, 120},
                                                             {left_elbow, 200},
                                                             {left_wrist, 260},
                                                             {left_hip, 120},
                                                             {left_knee, 220},
                                                             {left_ankle, 300},
                                                             {left_toe, 400}}};

/// The finite differences of each order, newest frame first.
constexpr std::array<std::array<float, reach + 1>, reach + 1> differences{
    {{1}, {1, -1}, {1, -2, 1}, {1, -3, 3, -1}}};

void add_movement(const Instant& now, Site at, int order, float usual, Objective& objective) {
  constexpr float sudden = 1.5f;  // Beyond this many times the usual, it is a kick or a landing.
  if (now.past < order) return;
  const float gain =
      std::pow(now.fit.fps, static_cast<float>(order)) / (usual * now.pass.liveliness);
  // The gain comes last, since it would magnify the rounding of each term.
  for (int back = 0; back <= order; ++back) {
    objective.add_moving(now.before(at, back), differences[order][back], back);
  }
  objective.cost(square(gain), sudden / gain);
}

bool is_between(int index, Side side, int first, int last) {
  return index >= dof::sided(side, first) && index <= dof::sided(side, last);
}

/// How much closer than usual to its rest an angle is held on this frame.
float firmness(const Fit& fit, const Moment& moment, int index) {
  for (const Side side : both_sides) {
    const bool is_leg = is_between(index, side, dof::hip, dof::ankle + 2);
    if (is_leg && moment.feet[static_cast<int>(side)].unseen) return 6;
    const bool is_hinge =
        index == dof::sided(side, dof::knee) || index == dof::sided(side, dof::elbow);
    if (is_hinge && moment.t_pose) return is_leg ? 25 : 4;
  }
  if (moment.t_pose && index < dof::collar) return 8;
  // With pixels alone, a bone that looks short would be swung at the camera. Strides must be left
  // free even then, since they measure the travel.
  const bool is_flat = fit.footage.size() == 1 && fit.footage[0].depth == Depth::none;
  const bool strides = std::ranges::any_of(
      both_sides, [&](Side side) { return index == dof::sided(side, dof::hip); });
  return is_flat && !strides ? 2.5f : 1;
}

void add_angle(const Instant& now, int index, Objective& objective) {
  constexpr float limit_rad = radians(2), idle_rad_s = 6;
  // A pose lasts for many frames, so each says less of it than its spread would.
  constexpr float share_of_frame = 0.77f;
  const Freedom& free = freedom(index);
  const auto angle = [&](int back) { return now.fit.poses[now.frame - back].angles[index]; };
  const float allowed = std::clamp(angle(0), free.least_rad, free.most_rad);
  const float to_rest = share_of_frame * firmness(now.fit, now.moment(), index) / free.spread_rad;
  const float to_limit = allowed == angle(0) ? 0 : 1 / limit_rad;
  objective.add_angle(index, angle(0), {to_rest, to_limit, 0});
  objective.minus({to_rest * free.rest_rad, to_limit * allowed, 0}).cost(1);
  if (now.past < 2) return;
  const float to_steady = square(now.fit.fps) / free.agility, to_still = now.fit.fps / idle_rad_s;
  for (int back = 0; back <= 2; ++back) {
    const Vec3 gains(to_steady * differences[2][back], to_still * differences[1][back], 0);
    objective.add_angle(index, angle(back), gains, back);
  }
  objective.cost(1 / square(now.pass.liveliness));
}

}  // namespace

void add_anatomy(const Instant& now, Objective& objective) {
  constexpr float hip_acceleration = 4.5f, lost_speed_m_s = 1;
  for (int index = dof::spine; index < dof::count; ++index) add_angle(now, index, objective);
  for (const Side side : both_sides) {
    for (const auto& [mark, jerk] : usual_jerks) {
      add_movement(now, site(side, mark), 3, jerk, objective);
    }
    add_movement(now, site(side, left_hip), 2, hip_acceleration, objective);
    if (!now.moment().lost) continue;
    // Without this, a body that has left the picture would carry on for ever.
    for (const Mark mark : {left_hip, left_shoulder}) {
      add_movement(now, site(side, mark), 1, lost_speed_m_s, objective);
    }
  }
}

void add_setting(const Fit& fit, Objective& objective) {
  constexpr std::array<float, trait_count> spreads{1,      0.04f,  0.02f, 0.02f, 0.025f, 0.025f,
                                                   0.025f, 0.04f,  0.02f, 0.03f, 0.03f,  0.05f,
                                                   0.03f,  0.015f, 0.03f, 0.02f};
  const auto expect = [&](int unknown, float off, float spread) {
    objective.varies(unknown, axis_x).minus(-off * axis_x).cost(1 / square(spread));
  };
  const Setting& setting = fit.setting;
  for (int trait = 0; trait < trait_count; ++trait) {
    expect(trait, trait == 0 ? 0 : setting.build.values[trait], spreads[trait]);
  }
  expect(shared::tilt, setting.floor.up.x, radians(20));
  expect(shared::tilt + 1, setting.floor.up.z, radians(20));
  expect(shared::level, 0, 1);
  expect(shared::creep, setting.creep, 0.1f);
  for (int view = 0; view < std::ssize(setting.cameras); ++view) {
    const Camera& camera = setting.cameras[view];
    const auto unknown = [&](int index) { return shared::of_camera(view, index); };
    for (int k = 0; k < 6; ++k) expect(unknown(k), 0, 1);
    expect(unknown(shared::focal), std::log(camera.focal / camera.usual_focal), 0.2f);
    expect(unknown(shared::delay), camera.delay_s.value_or(0), 0.2f);
    expect(unknown(shared::point_scale), 0, 1);
    expect(unknown(shared::lean), camera.lean_rad, radians(8));
    expect(unknown(shared::parallax), camera.parallax - 1, 1.0f);
  }
}

}  // namespace ossa::mocap::solver
