#pragma once

#include <span>
#include <string>
#include <vector>

#include "ossa/check/check.h"

namespace ossa {

/// A real forearm turns this far each way from its middle. More in one joint is the clip's doing.
inline constexpr float natural_roll_deg = 90;

/// Two joints of a limb between which some skin is shared, and must take up any roll.
struct RollPair {
  NodeIndex inner = none;  ///< Nearer to the trunk.
  NodeIndex outer = none;
  Role segment = Role::left_lower_arm;  ///< The upper or lower arm or leg that they roll about.
  Vec3 axis;                            ///< Along it, at rest.
  Quat inner_rest;                      ///< In the world.
  Quat outer_rest;
};

/// The pair's turn from rest, as the inner joint sees it.
inline Quat turn_of(const RollPair& pair, std::span<const Transform> world) {
  return pair.inner_rest * conjugate(world[pair.inner].rotation) * world[pair.outer].rotation *
         conjugate(pair.outer_rest);
}

/// The roll in degrees of such turns, frame after frame. One frame cannot tell +190 from -170, so
/// it is unwrapped over them all, on the branch that keeps it smallest.
std::vector<float> unwrapped_roll(std::span<const Quat> turns, Vec3 axis);

/// Each frame's roll between the joints that share skin, as CSV that is safe in a spreadsheet. A
/// row's share is its part of all the roll along its segment on that frame. Without a skin, the
/// pairs are the limbs' own joints.
std::string roll_trace(const Scene& scene, const CheckOptions& options);

namespace checks {

struct Subject;

/// From the trunk outward, limb after limb. The subject must have a body.
std::vector<RollPair> find_roll_pairs(const Subject& subject);

}  // namespace checks
}  // namespace ossa
