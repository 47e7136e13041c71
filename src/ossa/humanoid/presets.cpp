#include "ossa/humanoid/presets.h"

#include <string>
#include <vector>

#include "ossa/base/error.h"
#include "ossa/base/text.h"
#include "ossa/humanoid/proportions.h"
#include "ossa/model/edit.h"

namespace ossa {
namespace {

using enum Role;

/// Where a joint's axes point in the T-pose, on the left side. The right side mirrors Y and Z.
struct Axes {
  Vec3 z;     ///< As nearly as Y allows.
  Vec3 y{0};  ///< Zero: along the bone.
};

struct JointSpec {
  Role role;
  std::string name;  ///< With {} for the side.
  Axes axes;
};

/// A joint with no role, which lies on a role's bone and has its axes.
struct ExtraSpec {
  Role parent;
  std::string name;
  float along = 1;  ///< Share of the bone's length.
};

struct Family {
  std::array<std::string_view, 2> sides;
  std::string_view root;  ///< Empty if the hips are topmost.
  Axes root_axes;
  std::vector<JointSpec> joints;  ///< The middle and the left side, parents first.
  std::vector<ExtraSpec> extras;
};

constexpr Vec3 up = axis_y, down{0, -1, 0}, front = axis_z, back{0, 0, -1};
constexpr Axes unturned{front, up};

/// The axes of a trunk joint that leans forward when the body stands straight.
Axes leaning(float angle_deg) { return {front, turn_about(axis_x, radians(angle_deg)) * up}; }

/// Adds the fifteen finger joints; `name_of` takes the finger's position and the bone's.
template <class NameOf>
void add_fingers(Family& family, Vec3 thumb_z, const NameOf& name_of) {
  for (const Finger finger : all_fingers) {
    for (int bone = 0; bone < 3; ++bone) {
      family.joints.push_back({finger_role(Side::left, finger, bone),
                               name_of(static_cast<int>(finger), bone),
                               {finger == Finger::thumb ? thumb_z : down}});
    }
  }
}

/// Unreal's names with the axes that Blender gives them, as in the common animation libraries.
Family unreal() {
  Family family{.sides = {"l", "r"},
                .root = "root",
                .root_axes = {up, back},
                .joints = {{hips, "pelvis", leaning(14)},
                           {spine, "spine_01", leaning(7)},
                           {chest, "spine_02", leaning(-1)},
                           {upper_chest, "spine_03", leaning(-13)},
                           {neck, "neck_01", leaning(22)},
                           {head, "head", leaning(3)},
                           {left_shoulder, "clavicle_{}", {up, {0.83f, 0.05f, -0.55f}}},
                           {left_upper_arm, "upperarm_{}", {front}},
                           {left_lower_arm, "lowerarm_{}", {front}},
                           {left_hand, "hand_{}", {front}},
                           {left_upper_leg, "thigh_{}", {back}},
                           {left_lower_leg, "calf_{}", {back}},
                           {left_foot, "foot_{}", {down}},
                           {left_toes, "ball_{}", {up}}},
                .extras = {{left_upper_arm, "upperarm_twist_01_{}", 0.3f},
                           {left_lower_arm, "lowerarm_twist_01_{}", 0.6f},
                           {left_upper_leg, "thigh_twist_01_{}", 0.3f},
                           {left_lower_leg, "calf_twist_01_{}", 0.6f}}};
  constexpr std::array fingers{"thumb", "index", "middle", "ring", "pinky"};
  add_fingers(family, {0.45f, -0.2f, -0.85f}, [&](int finger, int bone) {
    return fmt::format("{}_0{}_{{}}", fingers[finger], bone + 1);
  });
  return family;
}

Family mixamo() {
  Family family{.sides = {"Left", "Right"},
                .joints = {{hips, "mixamorig:Hips", unturned},
                           {spine, "mixamorig:Spine", leaning(-5)},
                           {chest, "mixamorig:Spine1", leaning(-7)},
                           {upper_chest, "mixamorig:Spine2", leaning(-5)},
                           {neck, "mixamorig:Neck", {front}},
                           {head, "mixamorig:Head", unturned},
                           {left_shoulder, "mixamorig:{}Shoulder", {down}},
                           {left_upper_arm, "mixamorig:{}Arm", {down}},
                           {left_lower_arm, "mixamorig:{}ForeArm", {down}},
                           {left_hand, "mixamorig:{}Hand", {down}},
                           {left_upper_leg, "mixamorig:{}UpLeg", {front}},
                           {left_lower_leg, "mixamorig:{}Leg", {front}},
                           {left_foot, "mixamorig:{}Foot", {up, {0, -0.5f, 0.87f}}},
                           {left_toes, "mixamorig:{}ToeBase", {up}}},
                .extras = {{head, "mixamorig:HeadTop_End"}, {left_toes, "mixamorig:{}Toe_End"}}};
  constexpr std::array fingers{"Thumb", "Index", "Middle", "Ring", "Pinky"};
  const auto name_of = [&](int finger, int bone) {
    return fmt::format("mixamorig:{{}}Hand{}{}", fingers[finger], bone + 1);
  };
  add_fingers(family, down, name_of);
  for (const Finger finger : all_fingers) {
    family.extras.push_back(
        {finger_role(Side::left, finger, 2), name_of(static_cast<int>(finger), 3)});
  }
  return family;
}

/// A role's VRM name with {} in place of "left".
std::string sided_name(Role role) {
  const std::string name(role_name(role));
  return side_of(role) ? "{}" + name.substr(std::string_view("left").size()) : name;
}

/// VRM's normalised skeleton, in which no joint is turned.
Family vrm() {
  Family family{.sides = {"left", "right"}};
  for (const Role role : all_roles) {
    if (side_of(role) != Side::right) family.joints.push_back({role, sided_name(role), unturned});
  }
  return family;
}

/// Godot's humanoid profile, in which a positive turn about X bends every joint its natural way.
Family godot() {
  Family family{.sides = {"Left", "Right"},
                .root = "Root",
                .root_axes = unturned,
                .joints = {{hips, "Hips", unturned},
                           {spine, "Spine", unturned},
                           {chest, "Chest", unturned},
                           {upper_chest, "UpperChest", unturned},
                           {neck, "Neck", unturned},
                           {head, "Head", unturned},
                           {jaw, "Jaw", {up, front}},
                           {left_eye, "{}Eye", {down, front}},
                           {left_shoulder, "{}Shoulder", {up, axis_x}},
                           {left_upper_arm, "{}UpperArm", {down}},
                           {left_lower_arm, "{}LowerArm", {front}},
                           {left_hand, "{}Hand", {down}},
                           {left_upper_leg, "{}UpperLeg", {front}},
                           {left_lower_leg, "{}LowerLeg", {back}},
                           {left_foot, "{}Foot", {up, front}},
                           {left_toes, "{}Toes", {down}}}};
  add_fingers(family, {1, -1, -2}, [](int finger, int bone) {
    return sided_name(finger_role(Side::left, all_fingers[finger], bone));
  });
  return family;
}

struct NamedFamily {
  std::string_view name;
  Family (*make)();
};

/// In the order of SkeletonFamily.
constexpr std::array<NamedFamily, all_skeleton_families.size()> families{
    {{"unreal", unreal}, {"mixamo", mixamo}, {"vrm", vrm}, {"godot", godot}}};

Quat orientation(const Axes& axes, Side side, Vec3 bone_direction) {
  const Vec3 y = axes.y == Vec3(0) ? bone_direction : on(side, unit(axes.y));
  const Vec3 z = unit(reject(on(side, axes.z), y));
  return quat_cast(Mat3(cross(y, z), y, z));
}

/// Grows a skeleton from joints that are placed in the world.
class SkeletonBuilder {
 public:
  explicit SkeletonBuilder(const Family& family) : family_(family) {
    if (family.root.empty()) return;
    root_ = add(std::string(family.root), none,
                {.rotation = orientation(family.root_axes, Side::left, up)});
  }

  /// Adds the joints of one side, or with no side those of the middle.
  void add_part(std::optional<Side> part) {
    const Side side = part.value_or(Side::left);
    const auto name_of = [&](const std::string& pattern) {
      return fmt::format(fmt::runtime(pattern), family_.sides[static_cast<int>(side)]);
    };
    for (const JointSpec& joint : family_.joints) {
      const Role role = on(side, joint.role);
      if (side_of(role) != part) continue;
      const StandardBone bone = standard_bone(role);
      const std::optional<Role> parent = standard_parent(role);
      roles_[role] = add(name_of(joint.name), parent ? roles_[*parent] : root_,
                         {bone.head, orientation(joint.axes, side, bone.direction())});
    }
    for (const ExtraSpec& extra : family_.extras) {
      const Role parent = on(side, extra.parent);
      if (side_of(parent) != part) continue;
      const StandardBone bone = standard_bone(parent);
      add(name_of(extra.name), roles_[parent],
          {mix(bone.head, bone.tail, extra.along), world_[roles_[parent]].rotation});
    }
  }

  Scene finish() {
    scene_.declared_roles = roles_;
    return std::move(scene_);
  }

 private:
  NodeIndex add(std::string name, NodeIndex parent, const Transform& world) {
    const Transform above = parent == none ? Transform{} : world_[parent];
    world_.push_back(world);
    return add_node(scene_, {.name = std::move(name),
                             .parent = parent,
                             .rest = {local_point(above, world.translation),
                                      normalize(local_rotation(above, world.rotation))},
                             .kind = NodeKind::joint});
  }

  const Family& family_;
  Scene scene_;
  RoleMap roles_;
  std::vector<Transform> world_;
  NodeIndex root_ = none;
};

}  // namespace

std::string_view family_name(SkeletonFamily family) {
  return families[static_cast<int>(family)].name;
}

SkeletonFamily family_named(std::string_view name) {
  std::vector<std::string> known;
  for (const SkeletonFamily family : all_skeleton_families) {
    if (family_name(family) == name) return family;
    known.emplace_back(family_name(family));
  }
  fail("there is no skeleton preset \"{}\"; use one of {}", name, join(known));
}

Scene preset_skeleton(SkeletonFamily family) {
  const Family spec = families[static_cast<int>(family)].make();
  SkeletonBuilder builder(spec);
  builder.add_part(std::nullopt);
  for (const Side side : both_sides) builder.add_part(side);
  return builder.finish();
}

std::string twist_joint_name(SkeletonFamily family, Role segment, int number) {
  const Scene preset = preset_skeleton(family);
  std::string name = preset.nodes[(*preset.declared_roles)[segment]].name;
  const std::size_t before_side = family == SkeletonFamily::unreal ? name.rfind('_') : name.size();
  return name.insert(before_side, fmt::format("_twist_{:02}", number));
}

}  // namespace ossa
