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

/// How far the hip must come up for a foot on the ground to pass under it. A big foot on its toes
/// may come so near that the thigh would whip round.
float needed_rise(const LimbPoints& leg, float ankle_m) {
  constexpr float most_folded = 0.4f;
  return most_folded * length_of(leg) - (leg.root.y - ankle_m);
}

/// A foot in the air gives way before the knee locks, and less so as it comes to `bear` weight.
Vec3 within_reach(const LimbPoints& leg, Vec3 ankle, float bear) {
  const float full_m = length_of(leg), spare_m = glm::mix(0.04f, 1e-4f, bear) * full_m;
  const float easy_m = glm::mix(0.975f, straightest, bear) * full_m - spare_m;
  const float way_m = distance(leg.root, ankle);
  if (way_m <= easy_m) return ankle;
  const float eased_m = easy_m + spare_m * (1 - std::exp((easy_m - way_m) / spare_m));
  return glm::mix(leg.root, ankle, eased_m / way_m);
}

/// A knee in the air turns no faster than a sprinter's, whatever a drawn clip does.
Vec3 unhurried(const LimbPoints& leg, Vec3 ankle, float bear, float elapsed_s, float& bend_rad) {
  constexpr float fastest_rad_s = radians(800);
  const float share = std::min(distance(leg.root, ankle) / length_of(leg), 1.0f);
  const float wanted_rad = 2 * std::acos(share);
  const float most_rad = fastest_rad_s * elapsed_s;
  bend_rad = std::clamp(wanted_rad, bend_rad - most_rad, bend_rad + most_rad);
  if (bend_rad == wanted_rad || share == 0) return ankle;
  Vec3 late = glm::mix(leg.root, ankle, glm::mix(std::cos(bend_rad / 2) / share, 1.0f, bear));
  late.y = std::max(late.y, ankle.y);
  return late;
}

/// A leg without a knee cannot fold, and ends over or under its goal.
Vec3 at_full_length(const LimbPoints& leg, Vec3 ankle) {
  const float full_m = length_of(leg);
  const Vec3 way = horizontal(ankle - leg.root);
  const float out_m = std::min(length(way), 0.8f * full_m);
  return leg.root + out_m * unit(way) - std::sqrt(square(full_m) - square(out_m)) * axis_y;
}

/// `swivel` turns the knee after the foot.
void bend_leg(const PlanLimb& limb, const LimbPoints& leg, Quat swivel, Vec3 ankle,
              PlanPose& pose) {
  Quat& thigh = pose.turns[limb.upper];
  const Vec3 hinge = thigh * limb.hinge;
  const Vec3 upper = leg.middle - leg.root, lower = leg.end - leg.middle;
  // A knee that a clip locks beyond straight would go on bending backward.
  const bool is_locked = dot(cross(upper, lower), hinge) < 0;
  const Quat shin =
      is_locked ? swivel * turn_about(hinge, -angle_about(hinge, upper, lower)) : swivel;
  const Vec3 knee = leg.root + swivel * upper;
  const LimbTurns turns = reach({leg.root, knee, knee + shin * lower}, swivel * hinge, ankle);
  thigh = turns.upper * swivel * thigh;
  if (limb.lower != none) pose.turns[limb.lower] = turns.lower * shin * pose.turns[limb.lower];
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
    foot.shin.reset();
    foot.creep = Vec3(0);
  }
}

Legs::Goal Legs::roll_foot(const Going& going, Side side, const Footing& footing,
                           const Transform& placed) {
  constexpr float forgetting_s = 0.05f;
  const Body& body = going.clips.body;
  Foot& foot = feet_[static_cast<int>(side)];
  const Quat heading = turn_about(axis_y, footing.print.heading_rad);
  const Quat flat = heading * footing.pose.foot, toes = heading * footing.pose.toes;
  std::swap(foot.points, foot.last_points);
  const Quat slope = turn_between(axis_y, footing.print.up);
  const Vec3 rolled = body.soles[static_cast<int>(side)].roll(
      {foot.shin ? conjugate(slope) * *foot.shin : flat, flat, toes}, body.mm, foot.points);
  if (footing.is_planted && foot.was_planted) {
    // The ankle goes wherever keeps the skin that touches the ground still.
    foot.creep = horizontal(foot.ankle - rolled) - skid(foot.last_points, foot.points, body.mm);
  } else {
    foot.creep *= std::exp((footing.bearing() - 1) * going.elapsed_s / forgetting_s);
  }
  foot.was_planted = footing.is_planted;
  foot.ankle = rolled + foot.creep;

  const Quat to_own = conjugate(placed.rotation);
  const Quat tilt = to_own * slope;
  const Vec3 print = to_own * (footing.print.place - placed.translation);
  const Vec3 strike = to_own * (footing.strike - placed.translation.y * axis_y);
  return {print + tilt * foot.ankle + footing.pose.lift_m * axis_y, print, strike, tilt * flat,
          tilt * toes};
}

float Legs::lower_pelvis(const Going& going, const Stepper& stepper,
                         const std::array<LimbPoints, 2>& legs, const std::array<Goal, 2>& goals) {
  constexpr float lag_s = 0.12f;
  const float mm = going.clips.body.mm;
  const float rounding = glm::mix(4.0f, 30.0f, ease(0, 0.3f, going.weights.gait)) * mm;
  std::array<float, 2> needs{};
  float rise = 0;
  for (const int i : {0, 1}) {
    const Footing& foot = stepper.footing(both_sides[i]);
    const Vec3 grounded = goals[i].ankle - foot.pose.lift_m * axis_y;
    rise = smooth_max(rise, needed_rise(legs[i], grounded.y), 3 * rounding);
    // A foot that has left the ground soon stops holding the pelvis down.
    const float release = 300 * mm * square(1 - foot.leaving) + square(foot.gone_m) / (100 * mm);
    needs[i] = needed_drop(legs[i], goals[i].ankle) - release;
    if (foot.arriving == 0) continue;
    // The pelvis gets ready for where the foot will land, so that it need not drop at the strike.
    const float need = needed_drop(legs[i], grounded - goals[i].print + goals[i].strike);
    needs[i] = std::max(needs[i], glm::mix(-rounding, need, foot.arriving));
  }
  // It must come down at once, but rises at leisure.
  const float need = smooth_max(needs[0], needs[1], rounding);
  drop_.follow(std::max(need, 0.0f), lag_s, going.elapsed_s);
  if (need > drop_.value) drop_ = {need};
  return smooth_max(need, drop_.value - going.weights.gait * rise, rounding);
}

void Legs::solve(const Going& going, const Stepper& stepper, PlanPose& pose) {
  constexpr float level_lag_s = 0.08f, balance_lag_s = 0.3f;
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
  for (const int i : {0, 1}) legs[i] = limb_points(body.limb(leg(both_sides[i])), pose);
  const Vec3 drop = lower_pelvis(going, stepper, legs, goals) * axis_y;
  pose.pelvis -= drop;

  for (const int i : {0, 1}) {
    const PlanLimb& limb = body.limb(leg(both_sides[i]));
    const LimbPoints lowered{legs[i].root - drop, legs[i].middle - drop, legs[i].end - drop};
    const float bear = footings[i]->bearing();
    const Vec3 ankle = limb.lower == none
                           ? at_full_length(lowered, goals[i].ankle)
                           : unhurried(lowered, within_reach(lowered, goals[i].ankle, bear), bear,
                                       going.elapsed_s, feet_[i].bend_rad);
    const float twist = footings[i]->print.heading_rad - at.heading_rad;
    bend_leg(limb, lowered, turn_about(axis_y, 0.7f * twist), ankle, pose);
    feet_[i].shin = placed.rotation * pose.turns[shin_of(limb)];
    if (limb.end != none) pose.turns[limb.end] = goals[i].foot;
    if (limb.toes != none) pose.turns[limb.toes] = goals[i].toes;
  }
}

}  // namespace ossa::perform
