#include "ossa/base/error.h"
#include "ossa/base/text.h"
#include "ossa/model/humanoid.h"
#include "ossa/rig/fit/joints.h"

namespace ossa::fitting {
namespace {

using enum Role;

/// Nearer than this to hanging straight down, an arm shares its skin with the ribs.
constexpr float arms_down_deg = 20;

void judge_stride(const Subject& subject, BodyFit& fit) {
  const Vec3 feet = abs(*fit.joints[left_foot] - *fit.joints[right_foot]);
  const float knees = std::abs(fit.joints[left_lower_leg]->z - fit.joints[right_lower_leg]->z);
  const float leg = fit.joints[left_upper_leg]->y;
  const auto [left_sole, right_sole] = subject.survey.legs.soles;
  if (std::max({feet.z, 1.5f * knees, 2 * std::abs(left_sole - right_sole)}) < 0.22f * leg) return;
  fit.doubts.push_back(
      {"stride",
       "the body is frozen in a stride, so its joints are unsure and its skin will not straighten "
       "well",
       "model it standing in a T-pose or an A-pose, or pin the knees and feet with --hints",
       0.35f,
       {left_lower_leg, left_foot, right_lower_leg, right_foot}});
}

void judge_arms(BodyFit& fit) {
  const auto hangs = [&](Side side) {
    const Vec3 upper = *fit.joints[arm(side).lower] - *fit.joints[arm(side).upper];
    return std::atan2(sign_of(side) * upper.x, -upper.y) < radians(arms_down_deg) && upper.y < 0;
  };
  if (!std::ranges::any_of(both_sides, hangs)) return;
  fit.doubts.push_back({"arms_down",
                        "the arms are modelled against the body, and will deform badly when raised",
                        "model them in a T-pose or an A-pose", 0.85f});
}

/// A joint in mid-air means that the shape was misread. Floating hands have no elbows to show.
void judge_insides(const Subject& subject, BodyFit& fit) {
  constexpr float leeway = 0.015f;
  std::vector<Role> outside;
  std::vector<std::string> names;
  for (const Role role : all_roles) {
    if (!fit.joints[role] || on(Side::left, role) > left_foot) continue;
    if (nearest_voxel(subject.volume.solid, *fit.joints[role], leeway + subject.volume.cell()) !=
        none)
      continue;
    outside.push_back(role);
    names.emplace_back(role_name(role));
  }
  if (outside.empty()) return;
  fit.doubts.push_back({"outside", "joints lie outside the mesh: " + join(names),
                        "pin them inside it with --hints", std::pow(0.8f, float(outside.size())),
                        outside});
}

}  // namespace

void refuse(std::string_view cause) {
  fail(
      "{}, so no humanoid skeleton fits it; for a creature give --like RIGGED, and for a humanoid "
      "give --up, --facing, or --hints with at least hand_l and hand_r",
      cause);
}

bool stands_on_four_legs(const Subject& subject) {
  const Bounds box = bounds_of(subject.soup);
  const auto reaches_floor = [](const Line& branch) {
    return branch.at(1).y < 0.06f && branch.length() > 0.25f;
  };
  return std::max(box.size().x, box.size().z) > 1 && subject.survey.arms.score < 0.3f &&
         std::ranges::count_if(subject.survey.branches, reaches_floor) >= 4;
}

void judge_pose(const Subject& subject, BodyFit& fit) {
  judge_stride(subject, fit);
  judge_arms(fit);
  judge_insides(subject, fit);
}

}  // namespace ossa::fitting
