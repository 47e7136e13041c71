#include "ossa/perform/live/legs.h"

#include "ossa/motion/footing.h"

namespace ossa::perform {
namespace {

/// Of a leg's length. A knee that straightens further snaps.
constexpr float straightest = 0.997f;

float length_of(const LimbPoints& leg) {
  return distance(leg.root, leg.middle) + distance(leg.middle, leg.end);
}

/// How far the hip must come down for the leg to reach; negative if it has length to spare.
float needed_drop(const LimbPoints& leg, Vec3 ankle) {
  const float reach_m = straightest * length_of(leg);
  const Vec3 way = leg.root - ankle;
  const float highest =
      std::sqrt(std::max(square(reach_m) - square(way.x) - square(way.z), square(0.6f * reach_m)));
  return std::min(way.y - highest, 0.5f * reach_m);
}

/// A foot in the air gives way before the knee locks.
Vec3 within_reach(const LimbPoints& leg, Vec3 ankle) {
  const float full_m = length_of(leg), easy_m = 0.98f * full_m;
  const float spare_m = straightest * full_m - easy_m;
  const float way_m = distance(leg.root, ankle);
  if (way_m <= easy_m) return ankle;
  const float eased_m = easy_m + spare_m * (1 - std::exp((easy_m - way_m) / spare_m));
  return glm::mix(leg.root, ankle, eased_m / way_m);
}

/// `swivel` turns the knee after the foot.
void bend_leg(const PlanLimb& limb, const LimbPoints& leg, Quat swivel, Vec3 ankle,
              PlanPose& pose) {
  const LimbPoints turned{leg.root, leg.root + swivel * (leg.middle - leg.root),
                          leg.root + swivel * (leg.end - leg.root)};
  Quat& thigh = pose.turns[limb.upper];
  const LimbTurns turns = reach(turned, swivel * (thigh * limb.hinge), ankle);
  thigh = turns.upper * swivel * thigh;
  if (limb.lower != none) pose.turns[limb.lower] = turns.lower * swivel * pose.turns[limb.lower];
}

}  // namespace

Legs::Legs(const Body& body) {
  for (const int side : {0, 1}) {
    feet_[side].points.resize(body.soles[side].size());
    feet_[side].last_points.resize(body.soles[side].size());
  }
}

void Legs::reset() {
  is_fresh_ = true;
  drop_ = {};
  balance_ = {};
  for (Foot& foot : feet_) {
    foot.was_planted = false;
    foot.creep = Vec3(0);
  }
}

Legs::Goal Legs::roll_foot(const Going& going, Side side, const Footing& footing,
                           const Transform& placed) {
  constexpr float forgetting_s = 0.08f;
  const Body& body = going.clips.body;
  Foot& foot = feet_[static_cast<int>(side)];
  const Quat heading = turn_about(axis_y, footing.print.heading_rad);
  const Quat flat = heading * footing.pose.foot, toes = heading * footing.pose.toes;
  std::swap(foot.points, foot.last_points);
  const Vec3 rolled = body.soles[static_cast<int>(side)].roll(flat, toes, body.mm, foot.points);
  if (footing.is_planted && foot.was_planted) {
    // The ankle goes wherever keeps the skin that touches the ground still.
    foot.creep = horizontal(foot.ankle - rolled) - skid(foot.last_points, foot.points, body.mm);
  } else {
    foot.creep *= std::exp(-going.elapsed_s / forgetting_s);
  }
  foot.was_planted = footing.is_planted;
  foot.ankle = rolled + foot.creep;

  const Quat to_own = conjugate(placed.rotation);
  const Quat tilt = to_own * turn_between(axis_y, footing.print.up);
  const Vec3 print = to_own * (footing.print.place - placed.translation);
  return {print + tilt * foot.ankle + footing.pose.lift_m * axis_y, print, tilt * flat,
          tilt * toes};
}

void Legs::solve(const Going& going, const Stepper& stepper, PlanPose& pose) {
  constexpr float level_lag_s = 0.08f, drop_lag_s = 0.12f, balance_lag_s = 0.3f;
  const Body& body = going.clips.body;
  const Placement& at = going.travel.placement();
  const std::array<const Footing*, 2> footings{&stepper.footing(Side::left),
                                               &stepper.footing(Side::right)};
  const float level = (footings[0]->print.place.y + footings[1]->print.place.y) / 2;
  if (std::exchange(is_fresh_, false) || !going.ground) level_ = {level};
  level_.follow(level, level_lag_s, going.elapsed_s);
  const Transform placed{{at.position.x, level_.value, at.position.z},
                         turn_about(axis_y, at.heading_rad)};

  // Feet may stop a little off the clip's stance, and the weight then moves over them.
  std::array<Goal, 2> goals;
  Vec3 offset(0);
  for (const int i : {0, 1}) {
    goals[i] = roll_foot(going, both_sides[i], *footings[i], placed);
    offset += horizontal(goals[i].print - going.standing[i].base) / 2.0f;
  }
  const float standing = ease(0.3f, 0, going.weights.gait);
  balance_.follow(0.8f * standing * offset, balance_lag_s, going.elapsed_s);
  pose.pelvis += balance_.value;

  place_joints(body.plan, pose, Detail::legs);
  std::array<LimbPoints, 2> legs;
  std::array<float, 2> needs{};
  for (const int i : {0, 1}) {
    legs[i] = limb_points(body.limb(leg(both_sides[i])), pose);
    needs[i] =
        needed_drop(legs[i], goals[i].ankle) - 300 * body.mm * square(1 - footings[i]->bearing);
  }
  // The pelvis must come down at once, but rises at leisure.
  const float rounding = glm::mix(30.0f, 4.0f, standing) * body.mm;
  const float need = smooth_max(needs[0], needs[1], rounding);
  drop_.follow(std::max(need, 0.0f), drop_lag_s, going.elapsed_s);
  const Vec3 drop = smooth_max(need, drop_.value, rounding) * axis_y;
  pose.pelvis -= drop;

  for (const int i : {0, 1}) {
    const PlanLimb& limb = body.limb(leg(both_sides[i]));
    const LimbPoints lowered{legs[i].root - drop, legs[i].middle - drop, legs[i].end - drop};
    const Vec3 ankle =
        glm::mix(within_reach(lowered, goals[i].ankle), goals[i].ankle, footings[i]->bearing);
    const float twist = footings[i]->print.heading_rad - at.heading_rad;
    bend_leg(limb, lowered, turn_about(axis_y, 0.7f * twist), ankle, pose);
    if (limb.end != none) pose.turns[limb.end] = goals[i].foot;
    if (limb.toes != none) pose.turns[limb.toes] = goals[i].toes;
  }
}

}  // namespace ossa::perform
