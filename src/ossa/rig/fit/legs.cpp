#include "ossa/model/humanoid.h"
#include "ossa/rig/fit/joints.h"

namespace ossa::fitting {
namespace {

constexpr float knee_share = 0.49f;  ///< From hip to ankle.
constexpr float ball_share = 0.62f;  ///< From ankle to toe tips.

struct HipHeight {
  float y = 0;
  bool is_hidden = false;  ///< By a skirt, a coat, or legs that are one.
};

/// A thigh's radius above the crotch, unless that is too low for a body of this build: the stouter
/// the trunk, the shorter the legs may be.
HipHeight find_hip_height(const Subject& subject, float shoulders) {
  const auto& columns = subject.survey.legs.columns;
  const float crotch = subject.survey.legs.crotch;
  const Column& trunk = subject.survey.trunk;
  const float stoutness = trunk.most_depth(0.65f * shoulders, 0.85f * shoulders) / shoulders;
  const float stout = ease(0.09f, 0.24f, stoutness);
  const float big_head = ease(0.76f, 0.55f, shoulders);
  const float usual = shoulders * std::lerp(0.655f, 0.45f, std::max(stout, 0.6f * big_head));
  const float lowest = usual * std::lerp(0.84f, 0.6f, stout);

  const float below = 0.85f * crotch;
  const float thigh =
      (columns[0].most_depth(0.6f * crotch, below) + columns[1].most_depth(0.6f * crotch, below)) /
      2;
  const float shown = std::min(crotch + std::max(thigh, 0.09f * crotch), 0.85f * shoulders);
  const float believed = ease(0.93f * lowest, 1.07f * lowest, shown);
  // On a body of ordinary proportions, a small difference says more about its trousers.
  const float unusual = std::max({stout, big_head, ease(0.04f, 0.09f, std::abs(shown - usual))});
  return {std::lerp(usual, shown, believed * std::lerp(0.3f, 0.95f, unusual)), believed < 0.5f};
}

Vec3 find_hip(const Subject& subject, Side side, HipHeight height) {
  const Survey& survey = subject.survey;
  const Column& leg = survey.legs.columns[static_cast<int>(side)];
  const Vec3 middle = survey.trunk.around(height.y + 0.02f, 0.02f);
  const float pelvis =
      std::min(half_width(subject, height.y), half_width(subject, height.y + 0.05f));
  if (height.is_hidden) {
    const float out = std::min(0.52f * pelvis, 0.9f * survey.trunk.depth(height.y));
    return {sign_of(side) * out, height.y, middle.z};
  }
  const Vec3 thigh = leg.around(0.93f * survey.legs.crotch, 0.015f);
  const float out = std::clamp(0.6f * pelvis, 0.8f * std::abs(thigh.x), 0.95f * std::abs(thigh.x));
  return {sign_of(side) * out, height.y, std::lerp(middle.z, thigh.z, 0.6f)};
}

/// Where the foot has narrowed to the shin, within what legs of this length have.
float find_ankle_height(const Subject& subject, const Column& leg, float sole, float hip) {
  const float span = hip - sole;
  const auto ahead = [&](float y) { return subject.volume.run(leg.at(y), axis_z) + leg.at(y).z; };
  const float shin = ahead(sole + 0.22f * span);
  const float toes = ahead(sole + 0.04f * span);
  float y = sole + 0.095f * span;
  while (y < sole + 0.16f * span &&
         ahead(y) > std::lerp(shin, toes, 0.4f) + subject.volume.cell()) {
    y += subject.volume.cell() / 4;
  }
  return y;
}

/// The front of the foot, on the floor. Feet may be turned out.
Vec3 find_toe_tips(const Subject& subject, Side side, Vec3 ankle, float sole) {
  const Vec3 start(
      ankle.x, std::max(std::lerp(sole, ankle.y, 0.3f), sole + subject.volume.cell() / 2), ankle.z);
  Vec3 sum(0);
  float longest = 0;
  for (int turn_deg = -30; turn_deg <= 60; turn_deg += 5) {
    const Vec3 way = turn_about(axis_y, sign_of(side) * radians(turn_deg)) * axis_z;
    // It starts a little ahead, since there is air under the arch of a heeled shoe.
    float reach = 0;
    for (int step = 0; step < 0.5f / subject.volume.cell(); ++step) {
      const float along = step * subject.volume.cell() / 2;
      const Vec3 p = start + along * way;
      if (sign_of(side) * p.x < 0 || along > reach + (reach < 0.03f ? 0.05f : 0.015f)) break;
      if (subject.volume.contains(p)) reach = along;
    }
    sum += way * std::pow(reach, 6.0f) * likeness(turn_deg, 0, 60) * 1e6f;
    longest = std::max(longest, reach);
  }
  return start + unit(sum, axis_z) * std::max(longest, 0.02f);
}

void place_leg(const Subject& subject, Side side, HipHeight height, BodyFit& fit) {
  const Limb limb = leg(side);
  const LegTraces& legs = subject.survey.legs;
  const Column& column = legs.columns[static_cast<int>(side)];
  const float sole = std::min(legs.soles[static_cast<int>(side)], height.y / 2);
  const Vec3 hip = subject.place(fit, limb.upper, find_hip(subject, side, height));

  const float ankle_y = find_ankle_height(subject, column, sole, hip.y);
  // The foot draws the column forward, so the ankle is put under the shin.
  Vec3 shin = column.around(ankle_y + 0.04f * hip.y, 0.01f);
  if (legs.crotch == 0) shin.x = hip.x;
  const Vec3 ankle = subject.place(fit, limb.end, {shin.x, ankle_y, shin.z});

  std::vector<Vec3> middle{hip};
  for (int percent = 30; percent < 85; percent += 5) {
    const float y = std::lerp(hip.y, ankle.y, percent / 100.0f);
    if (y < legs.crotch) middle.push_back(column.around(y, 0.015f));
  }
  middle.push_back(ankle);
  subject.place(fit, limb.lower, find_hinge(Line(std::move(middle)), knee_share, axis_z));

  const Vec3 tips = find_toe_tips(subject, side, ankle, sole);
  const Role toes = on(side, Role::left_toes);
  const Vec3 ball = subject.place(fit, toes, mix(Vec3(ankle.x, tips.y, ankle.z), tips, ball_share));
  fit.tips[toes] = Vec3(tips.x, ball.y, tips.z);
}

}  // namespace

void place_legs(const Subject& subject, BodyFit& fit) {
  using enum Role;
  const float shoulders = (fit.joints[left_upper_arm]->y + fit.joints[right_upper_arm]->y) / 2;
  HipHeight height = find_hip_height(subject, std::max(shoulders, 0.1f));
  // One pinned joint says how high the others are.
  if (const auto& hips = subject.pins[Role::hips])
    height.y = hips->y - 0.07f * (shoulders - hips->y);
  for (const Role role : {left_upper_leg, right_upper_leg}) {
    if (subject.pins[role]) height.y = subject.pins[role]->y;
  }
  for (const Side side : both_sides) place_leg(subject, side, height, fit);

  if (subject.survey.legs.crotch == 0) {
    fit.doubts.push_back(
        {"legs_hidden",
         "the legs touch or are hidden all the way down, so their joints are placed by proportion",
         "model them apart, or pin the feet with --hints",
         0.55f,
         {left_foot, right_foot}});
  } else if (height.is_hidden) {
    fit.doubts.push_back(
        {"hips_hidden",
         "the thighs touch or are under clothes, so the hips are placed by proportion",
         "if they are wrong, pin the thighs with --hints",
         0.9f,
         {left_upper_leg, right_upper_leg}});
  }
}

}  // namespace ossa::fitting
