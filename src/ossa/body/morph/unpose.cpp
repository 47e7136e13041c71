#include "ossa/body/morph/unpose.h"

namespace ossa::morphing {
namespace {

constexpr int rounds = 8;
/// Two rigs whose joints are further apart than this mean different things by them.
constexpr float same_joint_m = 0.035f;
// A trunk, head or foot that leans by less than the first has a posture, which is part of its
// shape. One that leans by more than the second is posed.
constexpr float posture_rad = radians(4);
constexpr float pose_rad = radians(8);
// An arm rises by the first alone, and from there on its shoulder by that share of it.
constexpr float free_arm_rad = radians(15);
constexpr float shoulder_rhythm = 0.4f;

/// For each segment, the rotation that best takes its skin in the base to `skin` (Kabsch 1976).
std::vector<Quat> best_turns(const MorphBase& base, std::span<const Vec3> skin) {
  struct Sums {
    glm::dmat3 moments{0};
    glm::dvec3 from{0};
    glm::dvec3 to{0};
    double total = 1e-12;
  };
  std::vector<Sums> sums(base.segments.size());
  for (std::size_t v = 0; v < skin.size(); ++v) {
    const glm::dvec3 from(base.mesh.positions[v]);
    const glm::dvec3 to(skin[v]);
    for (const auto [s, share] : base.weights[v]) {
      const double weight = base.moving.graph.areas[v] * square(square(share));
      sums[s].moments += weight * outerProduct(to, from);
      sums[s].from += weight * from;
      sums[s].to += weight * to;
      sums[s].total += weight;
    }
  }
  std::vector<Quat> turns;
  turns.reserve(sums.size());
  for (const Sums& it : sums) {
    turns.push_back(nearest_rotation(Mat3(it.moments - outerProduct(it.to, it.from) / it.total)));
  }
  return turns;
}

Quat beyond_posture(Quat turn) {
  return slerp(Quat(), turn, ease(posture_rad, pose_rad, angle_between(Quat(), turn)));
}

/// Gives the trunk's turns by its four corners, since its skin tells more of girth than of pose.
void turn_trunk(const MorphBase& base, std::span<const Vec3> posed, std::span<Quat> turns) {
  RolePoints now;
  for (int s = 0; s < std::ssize(posed); ++s) now[base.segments[s].role] = posed[s];
  const auto rise = [](const RolePoints& it) {
    return middle(it, Role::left_upper_arm) - middle(it, Role::left_upper_leg);
  };
  const Quat pelvis = beyond_posture(
      turn_between(across(base.roles, Role::left_upper_leg), across(now, Role::left_upper_leg)));
  const Quat chest =
      beyond_posture(turn_between(across(base.roles, Role::left_upper_arm), rise(base.roles),
                                  across(now, Role::left_upper_arm), rise(now)));
  for (int s = 0; s < std::ssize(posed); ++s) {
    if (is_trunk(base.segments[s].role)) turns[s] = s == 0 ? pelvis : chest;
  }
}

/// A shoulder rises as its arm does. So as much of its rise as the arm's accounts for is pose, and
/// a T-posed design does not shrug once its arms are lowered.
Quat shoulder_turn(const MorphBase& base, std::span<const Vec3> posed, Side side, Quat chest) {
  const int upper = base.segment_playing[arm(side).upper];
  const int elbow = base.segments[upper].end;
  if (elbow == none) return chest;
  const auto rise = [&](int from, int to) {
    return angle_between(base.pivot(to) - base.pivot(from), axis_y) -
           angle_between(posed[to] - posed[from], chest * axis_y);
  };
  const float most = shoulder_rhythm * (rise(upper, elbow) - free_arm_rad);
  const float lift = std::min(rise(base.segments[upper].parent, upper), most);
  return chest * turn_about(axis_z, sign_of(side) * std::max(lift, 0.0f));
}

/// Corrects turns that were read off the skin, so that bones point at their posed ends.
void settle_turns(const MorphBase& base, std::span<const Vec3> posed, std::span<Quat> turns) {
  turn_trunk(base, posed, turns);
  for (int s = 0; s < std::ssize(turns); ++s) {
    const Segment& segment = base.segments[s];
    if (segment.end != none) {
      const Vec3 bone = turns[s] * (base.pivot(segment.end) - base.pivot(s));
      turns[s] = turn_between(bone, posed[segment.end] - posed[s]) * turns[s];
    } else if (left_of(segment.role) == Role::left_foot) {
      const Quat heading = turn_about(axis_y, twist_angle(turns[s], axis_y));
      turns[s] = beyond_posture(turns[s] * conjugate(heading)) * heading;
    } else if (left_of(segment.role) == Role::left_shoulder) {
      turns[s] = shoulder_turn(base, posed, *side_of(segment.role), turns[s]);
    } else if (segment.role == Role::head) {
      turns[s] = beyond_posture(turns[s]);
    }
  }
  if (const int neck = base.segment_playing[Role::neck]; neck != none) {
    const Quat chest = turns[base.segments[neck].parent];
    const int head = base.segment_playing[Role::head];
    turns[neck] = head == none ? chest : slerp(chest, turns[head], 0.5f);
  }
}

/// Undoes forward kinematics, and then linear skinning vertex by vertex.
void unpose(const MorphBase& base, std::span<const Vec3> surface, std::span<const Vec3> posed,
            PosedShape& shape) {
  const std::vector<Quat>& turns = shape.pose.turns;
  shape.pivots.assign(posed.size(), posed[0]);
  for (int s = 1; s < std::ssize(posed); ++s) {
    const int parent = base.segments[s].parent;
    shape.pivots[s] = shape.pivots[parent] + conjugate(turns[parent]) * (posed[s] - posed[parent]);
  }
  shape.skin.resize(surface.size());
  for (VertexIndex v = 0; v < surface.size(); ++v) {
    Vec3 rest = surface[v];
    for (const auto [s, weight] : base.weights[v]) {
      rest -= weight * (posed[s] - turns[s] * shape.pivots[s]);
    }
    const Mat3 turn = skin_turn(base, shape.pose, v);
    // Between bones that have turned right round, skinning has no inverse worth having.
    const int s = heaviest_joint(base.weights[v]);
    shape.skin[v] = determinant(turn) > 0.1f
                        ? inverse(turn) * rest
                        : shape.pivots[s] + conjugate(turns[s]) * (surface[v] - posed[s]);
  }
}

}  // namespace

std::vector<Vec3> posed_pivots(const MorphBase& base, std::span<const Vec3> pivots,
                               const SegmentPose& pose) {
  std::vector<Vec3> posed(pivots.size(), pivots[0] + pose.shift);
  for (int s = 1; s < std::ssize(posed); ++s) {
    const int parent = base.segments[s].parent;
    posed[s] = posed[parent] + pose.turns[parent] * (pivots[s] - pivots[parent]);
  }
  return posed;
}

std::vector<Vec3> posed_skin(const MorphBase& base, std::span<const Vec3> skin,
                             std::span<const Vec3> pivots, const SegmentPose& pose) {
  const std::vector<Vec3> posed = posed_pivots(base, pivots, pose);
  std::vector<Vec3> surface(skin.size());
  for (std::size_t v = 0; v < skin.size(); ++v) {
    for (const auto [s, weight] : base.weights[v]) {
      surface[v] += weight * (posed[s] + pose.turns[s] * (skin[v] - pivots[s]));
    }
  }
  return surface;
}

Mat3 skin_turn(const MorphBase& base, const SegmentPose& pose, VertexIndex vertex) {
  Mat3 turn(0);
  for (const auto [s, weight] : base.weights[vertex]) turn += weight * mat3_cast(pose.turns[s]);
  return turn;
}

float largest_swing(const MorphBase& base, const SegmentPose& pose) {
  float largest = 0;
  for (int s = 0; s < std::ssize(base.segments); ++s) {
    const Segment& segment = base.segments[s];
    if (!is_limb_joint(segment.role) || segment.end == none) continue;
    const Vec3 bone = base.pivot(segment.end) - base.pivot(s);
    largest = std::max(largest, angle_between(bone, pose.turns[s] * bone));
  }
  return largest;
}

void adopt_joints(const MorphBase& base, const RolePoints& own, std::span<Vec3> pivots) {
  const auto agrees = [&](Role role) {
    const int s = base.segment_playing[role];
    return s != none && own[role] && distance(*own[role], pivots[s]) < same_joint_m;
  };
  for (const Role role : all_roles) {
    if (!is_limb_joint(role) || !agrees(role) || !agrees(opposite(role))) continue;
    pivots[base.segment_playing[role]] = *own[role];
  }
}

PosedShape split_pose(const MorphBase& base, const JointFollower& follower,
                      std::span<const Vec3> posed, const RolePoints& own) {
  // Joints are read off the shape, and the shape depends on the joints that it is turned about.
  PosedShape shape{.pose = {best_turns(base, posed)}};
  std::vector<Quat>& turns = shape.pose.turns;
  std::vector<Vec3> joints = follower.pivots(posed);
  for (int round = 0; round < rounds; ++round) {
    if (round > 0) settle_turns(base, joints, turns);
    unpose(base, posed, joints, shape);
    const std::vector<Vec3> pivots = follower.pivots(shape.skin);
    for (int s = std::ssize(joints) - 1; s >= 0; --s) {
      const int parent = std::max(base.segments[s].parent, 0);
      const Quat between = slerp(turns[parent], turns[s], 0.5f);
      joints[s] += between * (pivots[s] - shape.pivots[s]);
    }
    const std::vector<Quat> left = best_turns(base, shape.skin);
    for (std::size_t s = 0; s < turns.size(); ++s) turns[s] = normalize(turns[s] * left[s]);
  }
  settle_turns(base, joints, turns);
  adopt_joints(base, own, joints);
  unpose(base, posed, joints, shape);
  return shape;
}

}  // namespace ossa::morphing
