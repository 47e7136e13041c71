#include "ossa/mocap/solve/body.h"

#include "ossa/humanoid/proportions.h"

namespace ossa::mocap::solver {
namespace {

constexpr Freedom in_degrees(Vec3 axis, float least, float most, float rest, float spread,
                             float agility) {
  return {axis, radians(least), radians(most), radians(rest), radians(spread), agility};
}

constexpr Vec3 minus_x{-1, 0, 0}, minus_y{0, -1, 0}, minus_z{0, 0, -1};

/// The middle and the left side, from `dof::spine` on.
constexpr std::array freedoms{
    in_degrees(axis_x, -40, 85, 0, 14, 12),      // The spine bends forward,
    in_degrees(axis_y, -60, 60, 0, 20, 20),      // twists,
    in_degrees(axis_z, -50, 50, 0, 18, 15),      // and bends sideways.
    in_degrees(axis_x, -60, 60, 0, 25, 30),      // The head nods,
    in_degrees(axis_y, -80, 80, 0, 30, 30),      // turns,
    in_degrees(axis_z, -45, 45, 0, 20, 20),      // and tilts.
    in_degrees(axis_z, -15, 45, 0, 11, 12),      // The collar bone shrugs,
    in_degrees(minus_y, -25, 30, 0, 8, 10),      // and comes forward.
    in_degrees(axis_x, -130, 125, 5, 45, 50),    // The upper arm rolls in,
    in_degrees(minus_y, -120, 110, -8, 90, 90),  // swings forward,
    in_degrees(axis_z, -100, 155, -45, 90, 90),  // and rises.
    in_degrees(minus_y, 0, 155, 15, 70, 120),    // Elbow.
    in_degrees(axis_x, -95, 95, 10, 40, 50),     // The forearm pronates.
    in_degrees(minus_z, -75, 80, 0, 20, 40),     // The wrist bends to the palm,
    in_degrees(axis_y, -25, 40, 0, 12, 25),      // and to the little finger.
    in_degrees(minus_x, -50, 145, 3, 45, 90),    // The thigh swings forward,
    in_degrees(axis_z, -35, 85, 2, 35, 60),      // swings out,
    in_degrees(axis_y, -50, 70, 6, 20, 30),      // and rolls out.
    in_degrees(axis_x, -2, 155, 3, 60, 150),     // Knee.
    in_degrees(axis_x, -45, 65, 0, 25, 80),      // The foot points,
    in_degrees(axis_y, -30, 35, 0, 10, 25),      // turns out,
    in_degrees(axis_z, -35, 30, 0, 10, 25),      // and rolls.
};

/// One rotation of the chain: the exponential of `share` of its angles, after `neutral`.
struct Link {
  Role role;
  int parent;
  int first, count;  ///< Its angles.
  float share = 1;
  bool at_joint = true;  ///< False for the second rotation of one joint.
  Mat3 neutral;
  Mat3 axes;
};

Vec3 axis_of(int index) {
  const Vec3 left = freedom(index).axis;
  return index < dof::sided(Side::right, dof::collar) ? left : left * Vec3(1, -1, -1);
}

std::vector<Link> make_links() {
  using enum Role;
  std::vector<Link> links{{hips, none, dof::turn, 0}};
  const auto add = [&](Role role, int parent, int first, int count, float share = 1) {
    Link link{role, parent, first, count, share, links[parent].role != role};
    link.neutral = mat3_cast(neutral_turn(role));
    for (int i = 0; i < count; ++i) link.axes[i] = share * axis_of(first + i);
    links.push_back(link);
    return static_cast<int>(links.size()) - 1;
  };
  int top = add(spine, 0, dof::spine, 3, 0.4f);
  top = add(upper_chest, add(chest, top, dof::spine, 3, 0.35f), dof::spine, 3, 0.25f);
  add(head, add(neck, top, dof::head, 3, 0.45f), dof::head, 3, 0.55f);
  for (const Side side : both_sides) {
    int last = top;
    const auto next = [&](Role role, int first, int count) {
      last = add(on(side, role), last, dof::sided(side, first), count);
    };
    next(left_shoulder, dof::collar, 2);
    next(left_upper_arm, dof::shoulder, 3);
    next(left_lower_arm, dof::elbow, 1);
    next(left_hand, dof::pronation, 1);
    next(left_hand, dof::wrist, 2);
    last = 0;
    next(left_upper_leg, dof::hip, 3);
    next(left_lower_leg, dof::knee, 1);
    next(left_foot, dof::ankle, 3);
  }
  return links;
}

/// An offset in the T-pose, as its rates of change with the traits, in which it is linear.
using Offset = std::vector<Slope>;

Slope by(Trait trait, Vec3 rate) { return {static_cast<int>(trait), rate}; }

Vec3 evaluate(const Offset& offset, const Build& build) {
  Vec3 sum(0);
  for (const auto& [trait, rate] : offset) sum += build.values[trait] * rate;
  return sum;
}

Offset on_side(Side side, Offset left) {
  for (Slope& slope : left) slope.rate = on(side, slope.rate);
  return left;
}

Offset offset_of(Role role) {
  using enum Role;
  using enum Trait;
  const Role left = on(Side::left, role);
  const std::optional<Role> parent = standard_parent(left);
  const Vec3 from = parent ? standard_bone(*parent).head : Vec3(0);
  Offset offset{by(size, standard_bone(left).head - from)};
  if (left == hips) offset.push_back(by(hip_height, axis_y));
  if (left == spine || left == chest || left == upper_chest) {
    offset.push_back(by(hip_height, minus_y / 3.0f));
  }
  if (left == left_upper_arm) offset.push_back(by(shoulder_width, axis_x));
  if (left == left_lower_arm) offset.push_back(by(upper_arm, axis_x));
  if (left == left_hand) offset.push_back(by(forearm, axis_x));
  if (left == left_upper_leg) offset.push_back(by(hip_width, axis_x));
  if (left == left_lower_leg || left == left_foot) {
    offset.push_back(by(hip_height, minus_y / 2.0f));
    offset.push_back(by(knee_height, left == left_foot ? minus_y : axis_y));
  }
  return on_side(side_of(role).value_or(Side::left), offset);
}

struct Attachment {
  int link = 0;
  Offset offset;
};

struct Model {
  std::vector<Link> links = make_links();
  std::vector<Offset> offsets;  ///< By link.
  std::array<Attachment, site_count> sites;

  Model();
  void attach(Side side);
};

Model::Model() {
  for (const Link& link : links) {
    offsets.push_back(link.at_joint && link.parent != none ? offset_of(link.role) : Offset());
  }
  for (const Side side : both_sides) attach(side);
}

void Model::attach(Side side) {
  using enum Trait;
  const auto put = [&](Site at, Role left, Vec3 offset, Offset traits = {}) {
    // A joint's own place is carried by its parent, so that its own angles are no unknowns of it.
    int link = 0;
    for (int i = 0; i < std::ssize(links); ++i) link = links[i].role == on(side, left) ? i : link;
    traits.push_back(by(size, offset));
    sites[at] = {link, on_side(side, traits)};
    if (offset != Vec3(0)) return;
    while (!links[link].at_joint) link = links[link].parent;
    sites[at] = {links[link].parent, offsets[link]};
  };
  const auto own = [&](Mark left) { return site(side == Side::left ? left : opposite(left)); };
  const Offset face{by(head_up, axis_y), by(head_ahead, axis_z), by(face_up, axis_y),
                    by(face_ahead, axis_z)};
  put(site(Mark::nose), Role::head, {0, 0.04f, 0.115f}, face);
  put(own(Mark::left_eye_inner), Role::head, {0.018f, 0.075f, 0.09f}, face);
  put(own(Mark::left_eye), Role::head, {0.032f, 0.075f, 0.088f}, face);
  put(own(Mark::left_eye_outer), Role::head, {0.045f, 0.075f, 0.082f}, face);
  put(own(Mark::left_mouth), Role::head, {0.025f, 0.005f, 0.095f}, face);
  put(own(Mark::left_ear), Role::head, {0.075f, 0.055f, 0.005f},
      {by(head_up, axis_y), by(head_ahead, axis_z), by(head_width, axis_x)});
  put(own(Mark::left_shoulder), Role::left_upper_arm, {});
  put(own(Mark::left_elbow), Role::left_lower_arm, {});
  put(own(Mark::left_wrist), Role::left_hand, {});
  put(own(Mark::left_pinky), Role::left_hand, {0.086f, 0, -0.031f});
  put(own(Mark::left_index), Role::left_hand, {0.095f, 0, 0.032f});
  put(own(Mark::left_thumb), Role::left_hand, {0.055f, -0.025f, 0.045f});
  put(own(Mark::left_hip), Role::left_upper_leg, {});
  put(own(Mark::left_knee), Role::left_lower_leg, {});
  put(own(Mark::left_ankle), Role::left_foot, {});
  put(own(Mark::left_heel), Role::left_foot, {0, -0.055f, -0.045f},
      {by(heel_ahead, axis_z), by(heel_up, axis_y)});
  put(own(Mark::left_toe), Role::left_foot, {0, -0.07f, 0.165f},
      {by(toe_ahead, axis_z), by(toe_up, axis_y)});
  const StandardBone foot = standard_bone(Role::left_foot);
  put(heel_site(side), Role::left_foot, standard_heel(Side::left) - foot.head);
  put(ball_site(side), Role::left_foot, foot.tail - foot.head);
  put(edge_site(side), Role::left_foot, foot.tail - foot.head + half_sole_m * axis_x);
}

const Model& model() {
  static const Model instance;
  return instance;
}

Vec3 rotation_vector(const Link& link, const BodyPose& pose) {
  Vec3 sum(0);
  for (int i = 0; i < link.count; ++i) sum += link.axes[i] * pose.angles[link.first + i];
  return sum;
}

/// The angular velocity that a change in the rotation vector `v` causes: SO(3)'s left Jacobian.
Vec3 spin_of(Vec3 v, Vec3 change) {
  const float angle = std::max(length(v), 0.03f);
  const Vec3 across = cross(v, change);
  return change + (1 - std::cos(angle)) / square(angle) * across +
         (angle - std::sin(angle)) / (angle * square(angle)) * cross(v, across);
}

struct PosedLink {
  Vec3 at;
  Mat3 turn;
  Mat3 spins;  ///< In the world, for each of its angles.
};

constexpr int link_count = 22;

std::array<PosedLink, link_count> pose_links(const BodyPose& pose, const Build& build) {
  const Model& body = model();
  std::array<PosedLink, link_count> posed;
  posed[0] = {pose.place, mat3_cast(pose.turn)};
  for (int i = 1; i < link_count; ++i) {
    const Link& link = body.links[i];
    const PosedLink& parent = posed[link.parent];
    const Mat3 base = parent.turn * link.neutral;
    const Vec3 v = rotation_vector(link, pose);
    posed[i].at = parent.at + parent.turn * evaluate(body.offsets[i], build);
    posed[i].turn = base * mat3_cast(from_rotation_vector(v));
    for (int k = 0; k < link.count; ++k) posed[i].spins[k] = base * spin_of(v, link.axes[k]);
  }
  return posed;
}

void accumulate(std::vector<Slope>& slopes, int unknown, Vec3 rate) {
  const auto found = std::ranges::find(slopes, unknown, &Slope::unknown);
  if (found == slopes.end()) return slopes.push_back({unknown, rate});
  found->rate += rate;
}

}  // namespace

const Freedom& freedom(int index) {
  constexpr int first_right = dof::sided(Side::right, dof::collar);
  return freedoms[(index < first_right ? index : index - first_right + dof::collar) - dof::spine];
}

BodyPose pose_at_ease() {
  BodyPose pose;
  for (int i = dof::spine; i < dof::count; ++i) pose.angles[i] = freedom(i).rest_rad;
  return pose;
}

BodyPose blend(const BodyPose& a, const BodyPose& b, float share) {
  BodyPose pose{mix(a.place, b.place, share), slerp(a.turn, b.turn, share)};
  for (int i = 0; i < dof::count; ++i) pose.angles[i] = std::lerp(a.angles[i], b.angles[i], share);
  return pose;
}

Vec3 joint_offset(Role role, const Build& build) { return evaluate(offset_of(role), build); }

void pose_points(const BodyPose& pose, const Build& build, Points& out) {
  const Model& body = model();
  const std::array posed = pose_links(pose, build);
  for (Site s = 0; s < site_count; ++s) {
    const auto& [carrier, offset] = body.sites[s];
    auto& [at, by_pose, by_build] = out[s];
    at = posed[carrier].at + posed[carrier].turn * evaluate(offset, build);
    by_pose.clear();
    by_build.clear();
    for (const auto& [trait, rate] : offset)
      by_build.push_back({trait, posed[carrier].turn * rate});
    for (int i = carrier; i != 0; i = body.links[i].parent) {
      const Link& link = body.links[i];
      for (int k = 0; k < link.count; ++k) {
        const Vec3 rate = cross(posed[i].spins[k], at - posed[i].at);
        link.share == 1 ? by_pose.push_back({link.first + k, rate})
                        : accumulate(by_pose, link.first + k, rate);
      }
      for (const auto& [trait, rate] : body.offsets[i]) {
        accumulate(by_build, trait, posed[link.parent].turn * rate);
      }
    }
    for (int k = 0; k < 3; ++k) {
      by_pose.push_back({dof::place + k, Mat3(1)[k]});
      by_pose.push_back({dof::turn + k, cross(Mat3(1)[k], at - pose.place)});
    }
  }
}

Places pose_places(const BodyPose& pose, const Build& build) {
  const std::array posed = pose_links(pose, build);
  Places places;
  std::ranges::transform(model().sites, places.begin(), [&](const Attachment& it) {
    return posed[it.link].at + posed[it.link].turn * evaluate(it.offset, build);
  });
  return places;
}

ByRole<Quat> joint_turns(const BodyPose& pose) {
  ByRole<Quat> turns;
  turns[Role::hips] = pose.turn;
  for (const Link& link : model().links) {
    turns[link.role] *= quat_cast(link.neutral) * from_rotation_vector(rotation_vector(link, pose));
  }
  return turns;
}

Quat neutral_turn(Role upper) {
  if (on(Side::left, upper) != Role::left_upper_arm) return {};
  const float sign = sign_of(*side_of(upper));
  return turn_about(axis_y, -sign * radians(25)) * turn_about(axis_z, -sign * radians(35));
}

void set_turn(BodyPose& pose, Role role, int first, Quat turn) {
  const Vec3 v = to_rotation_vector(conjugate(neutral_turn(role)) * turn);
  for (int i = first; i < first + 3; ++i) {
    pose.angles[i] = std::clamp(dot(v, axis_of(i)), freedom(i).least_rad, freedom(i).most_rad);
  }
}

}  // namespace ossa::mocap::solver
