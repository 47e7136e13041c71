// Fingers are capsules in the reference pose, where they are straight and the palm faces down.

#include "ossa/gear/props/fist.h"

#include "ossa/gear/props/bearer.h"
#include "ossa/humanoid/reference.h"

namespace ossa {
namespace {

using namespace props;

/// How far the joints of a finger bend, from the knuckle outward.
constexpr std::array most_bend_deg{80, 100, 70};
constexpr int bend_step_deg = 2;

struct Phalanx {
  NodeIndex node = none;
  Vec3 start;
  Vec3 end;
  float radius = 0;
};

using Digit = std::vector<Phalanx>;
/// Of each phalanx about its start, as if those before it had not turned.
using Turns = std::array<Quat, 3>;

/// Measures a bone's girth from the skin that it owns. The last bone ends where that skin does.
void measure(Phalanx& bone, std::span<const Vec3> skin, bool is_last) {
  const Vec3 along = unit(bone.end - bone.start);
  float reach = 0;
  bone.radius = skin.empty() ? 0.25f * distance(bone.start, bone.end) : 0;
  for (const Vec3 point : skin) {
    bone.radius += length(reject(point - bone.start, along)) / static_cast<float>(skin.size());
    reach = std::max(reach, dot(point - bone.start, along));
  }
  if (is_last && reach > bone.radius) bone.end = bone.start + along * (reach - bone.radius);
}

Digit digit_of(const Wearer& wearer, std::span<const Mat4> world, Side side, Finger finger) {
  Digit digit;
  for (int bone = 0; bone < 3; ++bone) {
    const NodeIndex node = wearer.body[finger_role(side, finger, bone)];
    if (node == none) continue;
    const Vec3 start(world[node][3]);
    if (!digit.empty()) digit.back().end = start;
    digit.push_back({node, start, start + finger_axis(side, finger) * (0.02f * wearer.size())});
  }
  for (Phalanx& bone : digit) {
    const Mat4 posed = world[bone.node] * inverse(wearer.world[bone.node]);
    std::vector<Vec3> skin;
    for (std::size_t v = 0; v < wearer.weights.size(); ++v) {
      if (heaviest_joint(wearer.weights[v]) != bone.node) continue;
      skin.push_back(transform_point(posed, wearer.skin.positions[v]));
    }
    measure(bone, skin, &bone == &digit.back());
  }
  return digit;
}

Digit bent(Digit digit, const Turns& turns) {
  Transform moved;
  for (std::size_t b = 0; b < digit.size(); ++b) {
    Phalanx& bone = digit[b];
    moved = moved * Transform{bone.start - turns[b] * bone.start, turns[b]};
    bone.start = transform_point(moved, bone.start);
    bone.end = transform_point(moved, bone.end);
  }
  return digit;
}

/// How far the bones from `first` on press into the item; negative while they are clear.
float pressure(const Digit& digit, std::size_t first, const NearestSurface& item) {
  float most = -infinity;
  for (const Phalanx& bone : std::span(digit).subspan(first)) {
    for (const float t : {0.4f, 0.6f, 0.8f, 1.0f}) {
      most = std::max(most, bone.radius - item.to(mix(bone.start, bone.end, t))->distance);
    }
  }
  return most;
}

/// Bends one joint after another until what lies beyond it touches, which wraps the finger.
Turns wrap_finger(const Digit& digit, Side side, const NearestSurface& item) {
  const Vec3 hinge = cross(finger_axis(side, Finger::index), -axis_y);
  Turns turns;
  for (std::size_t b = 0; b < digit.size(); ++b) {
    const float allowed = std::max(0.0f, pressure(bent(digit, turns), b, item));
    for (int angle = bend_step_deg; angle <= most_bend_deg[b]; angle += bend_step_deg) {
      Turns further = turns;
      further[b] = turn_about(hinge, radians(angle));
      if (pressure(bent(digit, further), b, item) > allowed) break;
      turns = further;
    }
  }
  return turns;
}

/// Swings the thumb under the palm, and bends it, to bring its tip near `goal` outside the item.
Turns oppose_thumb(const Digit& digit, Side side, const NearestSurface& item, Vec3 goal) {
  constexpr float cost_of_pressing = 6;
  const float sign = sign_of(side);
  const Vec3 hinge = unit(cross(finger_axis(side, Finger::thumb), Vec3(sign, -0.7f, -1)));
  Turns best;
  float least = infinity;
  for (int under = 0; under <= 80; under += 10) {
    for (int closer = -30; closer <= 30; closer += 10) {
      for (int bend = 0; bend <= 60; bend += 10) {
        const Turns turns{
            turn_about(axis_x, radians(under)) * turn_about(axis_y, sign * radians(closer)),
            turn_about(hinge, radians(0.8f * bend)), turn_about(hinge, radians(bend))};
        const Digit posed = bent(digit, turns);
        const float pressing = std::max(0.0f, pressure(posed, posed.size() > 1 ? 1 : 0, item));
        const float cost = distance(posed.back().end, goal) + cost_of_pressing * pressing;
        if (cost >= least) continue;
        least = cost;
        best = turns;
      }
    }
  }
  return best;
}

/// The joints of a hand's fingers, with the bones of the palm that lead to them.
std::vector<NodeIndex> finger_joints(const Scene& scene, const Humanoid& body, Side side) {
  const NodeIndex hand = body[arm(side).end];
  std::vector<NodeIndex> joints;
  for (const Finger finger : all_fingers) {
    for (int bone = 0; bone < 3; ++bone) {
      NodeIndex n = body[finger_role(side, finger, bone)];
      while (n != none && std::ranges::count(joints, n) == 0) {
        joints.push_back(n);
        n = scene.nodes[n].parent;
        if (n == hand || n == none || !is_under(scene, body, n, arm(side).end)) break;
      }
    }
  }
  return joints;
}

void hold_still(Scene& scene, std::span<const NodeIndex> joints) {
  for (Clip& clip : scene.clips) {
    const TimeRange range = time_range(clip);
    std::vector<float> times{range.start_s};
    if (range.end_s > range.start_s) times.push_back(range.end_s);
    std::erase_if(clip.channels, [&](const NodeChannel& it) {
      return it.property == Property::rotation && std::ranges::count(joints, it.node) > 0;
    });
    for (const NodeIndex n : joints) {
      const std::vector<Quat> keys(times.size(), scene.nodes[n].rest.rotation);
      clip.channels.push_back({n, Property::rotation, rotation_curve(times, keys)});
    }
  }
}

}  // namespace

int close_hand(Scene& scene, const Wearer& wearer, Side side, NodeIndex socket,
               std::span<const Vec3> points, std::span<const Triangle> triangles) {
  const std::vector<NodeIndex> joints = finger_joints(scene, wearer.body, side);
  if (joints.empty()) return 0;
  const Scene standing = standing_scene(scene, wearer.pose);
  const ReferencePose open = reference_pose(standing, wearer.body);
  const std::vector<Mat4> world = world_matrices(standing, open.local);
  const NearestSurface item(transformed(world[socket], points), triangles);
  // Beyond the grip from the palm, where the thumb meets the first two fingers.
  const Vec3 thumb_goal =
      Vec3(world[socket][3]) + Vec3(0.01f * sign_of(side), -0.035f, 0.015f) * wearer.size();

  for (const NodeIndex n : joints) scene.nodes[n].rest.rotation = open.local[n].rotation;
  int fingers = 0;
  for (const Finger finger : all_fingers) {
    const Digit digit = digit_of(wearer, world, side, finger);
    if (digit.empty()) continue;
    ++fingers;
    const Turns turns = finger == Finger::thumb ? oppose_thumb(digit, side, item, thumb_goal)
                                                : wrap_finger(digit, side, item);
    for (std::size_t b = 0; b < digit.size(); ++b) {
      Node& node = scene.nodes[digit[b].node];
      const Transform parent = node.parent == none ? Transform() : open.world[node.parent];
      node.rest.rotation =
          normalize(local_rotation(parent, turns[b] * open.world[digit[b].node].rotation));
    }
  }
  hold_still(scene, joints);
  return fingers;
}

void keep_hands_closed(Scene& scene, const Humanoid& body) {
  for (const NodeIndex n : worn_nodes(scene)) {
    if (scene.meshes[scene.nodes[n].mesh].wear->kind != WearKind::held) continue;
    if (const auto side = arm_of(scene, body, n)) {
      hold_still(scene, finger_joints(scene, body, *side));
    }
  }
}

}  // namespace ossa
