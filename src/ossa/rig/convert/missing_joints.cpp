#include "ossa/rig/convert/missing_joints.h"

#include "ossa/humanoid/proportions.h"
#include "ossa/model/edit.h"
#include "ossa/model/skin_points.h"
#include "ossa/model/weights.h"

namespace ossa {
namespace {

using enum Role;

constexpr std::array trunk_roles{hips, spine, chest, upper_chest, neck, head};

Vec3 standard_place(Role role) { return standard_bone(role).head; }

/// Where a new joint cuts the bone that it hangs from.
struct BoneCut {
  Vec3 onward{0};     ///< Along the bone, in the reference pose; zero if the joint takes no skin.
  float blend_m = 0;  ///< How far on each side the two joints share the skin.
};

class JointAdder {
 public:
  JointAdder(Scene& scene, const Humanoid& body, Pose& reference)
      : scene_(scene),
        body_(body),
        roles_(body.roles),
        reference_(reference),
        world_(world_matrices(scene, reference)),
        points_(skin_points(scene, world_)),
        weights_(skin_weights(scene)),
        size_(leg_length(body, world_transforms(scene, reference)) /
              distance(standard_place(left_upper_leg), standard_place(left_foot))) {}

  RoleMap add_all() && {
    cast_spine();
    complete_trunk();
    for (const Limb& limb : all_limbs) complete_limb(limb);
    for (const Side side : both_sides) {
      add(on(side, left_shoulder), mix(between_arms(), at(arm(side).upper), 0.15f));
      complete_foot(side);
      for (const Finger finger : all_fingers) complete_finger(side, finger);
    }
    if (took_skin_) set_skin_weights(scene_, weights_);
    return roles_;
  }

 private:
  Vec3 at(Role role) const { return {world_[roles_[role]][3]}; }
  Vec3 between_arms() const { return (at(left_upper_arm) + at(right_upper_arm)) / 2.0f; }

  /// Does nothing if the body has that role.
  void add(Role role, Vec3 position, const BoneCut& cut = {}) {
    if (roles_[role] != none) return;
    const NodeIndex parent = roles_[*standard_parent(role)];
    const Transform local{transform_point(inverse(world_[parent]), position)};
    roles_[role] = add_node(scene_, {.parent = parent, .rest = local, .kind = NodeKind::joint});
    reference_.push_back(local);
    world_.push_back(world_[parent] * to_matrix(local));
    if (cut.onward != Vec3(0)) take_skin(parent, role, cut);
  }

  void take_skin(NodeIndex donor, Role role, const BoneCut& cut) {
    for (std::size_t v = 0; v < weights_.size(); ++v) {
      Weights& weights = weights_[v];
      const float held = weight_of(weights, donor);
      float share =
          ease(-cut.blend_m, cut.blend_m, dot(points_[v].position - at(role), cut.onward));
      // Dropping another joint to make room would change how the rig's own clips look.
      if (std::ssize(weights) >= usual_influences) share = std::round(share);
      if (held * share == 0) continue;
      add_weight(weights, donor, -held * share);
      add_weight(weights, roles_[role], held * share);
      std::erase_if(weights, [](JointWeight it) { return it.weight <= 0; });
      took_skin_ = true;
    }
  }

  /// A map may leave out roles of the spine though there are joints to play them.
  void cast_spine() {
    const std::vector<NodeIndex>& joints = body_.spine;
    const std::size_t count = std::min<std::size_t>(joints.size(), 3);
    const auto has = [&](Role role) { return body_.has(role); };
    if (std::ranges::count_if(std::array{spine, chest, upper_chest}, has) >= count) return;
    roles_[spine] = joints.front();
    roles_[chest] = count > 1 ? joints[joints.size() / 2] : none;
    roles_[upper_chest] = count > 2 ? joints.back() : none;
  }

  /// Spaced as on the standard body, between the joints that there are.
  void complete_trunk() {
    for (auto role = trunk_roles.begin() + 1; role != trunk_roles.end(); ++role) {
      const Role below = role[-1];
      const auto above =
          std::find_if(role, trunk_roles.end(), [&](Role it) { return roles_[it] != none; });
      const float rise = standard_place(*role).y - standard_place(below).y;
      Vec3 position = at(below) + axis_y * (rise * size_);
      if (above != trunk_roles.end() || *role < neck) {
        const Role top = above != trunk_roles.end() ? *above : left_upper_arm;
        position = mix(at(below), top == left_upper_arm ? between_arms() : at(top),
                       rise / (standard_place(top).y - standard_place(below).y));
      }
      const float blend_m = 0.7f * distance(position, at(below));
      add(*role, position, *role < neck && blend_m > 0 ? BoneCut{axis_y, blend_m} : BoneCut{});
    }
  }

  void complete_limb(const Limb& limb) {
    const Anchor& anchor = body_.limb_ends[limb.index()];
    const Vec3 end = transform_point(world_[anchor.node], anchor.offset);
    add(limb.lower, (at(limb.upper) + end) / 2.0f,
        {limb_axis(limb), 0.1f * distance(at(limb.upper), end)});
    add(limb.end, end);
  }

  /// The ball lies as far along the foot's skin, and as low, as on the standard body.
  void complete_foot(Side side) {
    const Role foot = leg(side).end;
    const Vec3 ankle = standard_place(foot);
    const StandardBone toes = standard_bone(on(side, left_toes));
    float reach = 0;
    for (const SkinPoint& point : points_) {
      if (point.owner == roles_[foot]) reach = std::max(reach, point.position.z - at(foot).z);
    }
    if (reach == 0) reach = size_ * (toes.tail.z - ankle.z);
    const Vec3 ball(at(foot).x, at(foot).y * toes.head.y / ankle.y,
                    at(foot).z + reach * (toes.head.z - ankle.z) / (toes.tail.z - ankle.z));
    add(on(side, left_toes), ball, {axis_z, 0.15f * reach});
  }

  void complete_finger(Side side, Finger finger) {
    for (int bone = 0; bone < 2; ++bone) {
      const Role role = finger_role(side, finger, bone);
      for (int next = bone + 1; next < 3; ++next) {
        const Role beyond = finger_role(side, finger, next);
        if (roles_[beyond] != none) add(role, (at(*standard_parent(role)) + at(beyond)) / 2.0f);
      }
    }
  }

  Scene& scene_;
  const Humanoid& body_;
  RoleMap roles_;
  Pose& reference_;
  std::vector<Mat4> world_;
  std::vector<SkinPoint> points_;
  std::vector<Weights> weights_;
  float size_;  ///< Against the standard body's.
  bool took_skin_ = false;
};

}  // namespace

RoleMap add_missing_joints(Scene& scene, const Humanoid& body, Pose& reference) {
  return JointAdder(scene, body, reference).add_all();
}

}  // namespace ossa
