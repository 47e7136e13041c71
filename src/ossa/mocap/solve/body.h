#pragma once

#include <array>
#include <vector>

#include "ossa/mocap/landmarks.h"

namespace ossa::mocap::solver {

// The skeleton that is fitted: the standard body (humanoid/proportions.h) with other lengths, and
// with only those freedoms that a person's joints have.

/// Where each joint's angles begin among a frame's unknowns. A limb's angles mean the same on both
/// sides; see `sided`.
namespace dof {
inline constexpr int place = 0, turn = 3;  // Of the pelvis, along and about the world's axes.
inline constexpr int spine = 6, head = 9;
inline constexpr int collar = 12, shoulder = 14, elbow = 17, pronation = 18, wrist = 19;
inline constexpr int hip = 21, knee = 24, ankle = 25;
inline constexpr int count = 44;

constexpr int sided(Side side, int left) { return left + (side == Side::right ? 16 : 0); }
}  // namespace dof

struct Freedom {
  Vec3 axis;  ///< In the T-pose, on the left side.
  float least_rad, most_rad;
  float rest_rad;    ///< In a person who stands at ease.
  float spread_rad;  ///< How far from that it usually is.
  float agility;     ///< Its usual angular acceleration, in rad/s^2.
};

/// For `dof::spine` and later.
const Freedom& freedom(int index);

struct BodyPose {
  Vec3 place{0};
  Quat turn;
  std::array<float, dof::count> angles{};  ///< Those before `dof::spine` are unused.
};

BodyPose pose_at_ease();
BodyPose blend(const BodyPose& a, const BodyPose& b, float share);

/// `size` scales the standard body. The others are metres by which the performer then differs from
/// it, and leave the stature as it is. From `toe_ahead` on they move only landmarks, which every
/// estimator puts a little differently.
// clang-format off
enum class Trait {
  size, hip_height, knee_height, hip_width, shoulder_width, upper_arm, forearm,
  toe_ahead, toe_up, heel_ahead, heel_up, head_up, head_ahead, face_up, face_ahead, head_width,
};
// clang-format on
inline constexpr int trait_count = static_cast<int>(Trait::head_width) + 1;
inline constexpr float standard_height_m = 1.8f;

struct Build {
  std::array<float, trait_count> values{1};

  float size() const { return values[0]; }
};

/// From the joint's parent to the joint, in the T-pose; for the hips, from the floor.
Vec3 joint_offset(Role role, const Build& build);

/// A point that the body carries: a landmark, or one of those below.
using Site = int;
constexpr Site site(Mark mark) { return static_cast<Site>(mark); }
/// For the landmarks from the ears on, which come in pairs.
constexpr Site site(Side side, Mark left) { return site(left) + static_cast<int>(side); }
/// Where the sole rocks when the heel strikes.
constexpr Site heel_site(Side side) { return mark_count + static_cast<int>(side); }
/// The joint of the toes, which is `ball_height_m` above the sole of the standard body.
constexpr Site ball_site(Side side) { return mark_count + 2 + static_cast<int>(side); }
/// `half_sole_m` outward from the ball, on the axis about which the foot rocks.
constexpr Site edge_site(Side side) { return mark_count + 4 + static_cast<int>(side); }
inline constexpr int site_count = mark_count + 6;
inline constexpr float ball_height_m = 0.02f, half_sole_m = 0.05f;

/// How fast a point moves with one angle or one trait.
struct Slope {
  int unknown = 0;
  Vec3 rate{0};
};

struct Point {
  Vec3 at{0};
  std::vector<Slope> by_pose, by_build;
};

using Points = std::array<Point, site_count>;
using Places = std::array<Vec3, site_count>;

/// Forward kinematics, with derivatives. `out` keeps its memory from call to call.
void pose_points(const BodyPose& pose, const Build& build, Points& out);
Places pose_places(const BodyPose& pose, const Build& build);

/// How each joint is turned against its parent, about the axes of the T-pose. The hand has all of
/// the forearm's pronation.
ByRole<Quat> joint_turns(const BodyPose& pose);

/// The turn of a shoulder or a hip whose angles are zero, which is the middle of its range.
Quat neutral_turn(Role upper);
/// Sets the three angles from `first` on to give that joint the turn, as far as its limits allow.
void set_turn(BodyPose& pose, Role role, int first, Quat turn);

}  // namespace ossa::mocap::solver
