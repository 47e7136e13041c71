#include "ossa/rig/weights/duties.h"

#include "ossa/base/text.h"
#include "ossa/humanoid/search/names.h"
#include "ossa/rig/weights/bind.h"

namespace ossa::binding {
namespace {

using search::Aside;

bool mentions(const Node& node, std::initializer_list<std::string_view> words) {
  const std::string name = lower_case(node.name.substr(node.name.find_last_of(":|/") + 1));
  return std::ranges::any_of(words, [&](auto word) { return name.find(word) != name.npos; });
}

/// What holds for any creature.
Duty by_name(const Node& node, bool is_leaf) {
  const search::NameHint hint = search::read_name(node.name);
  if (node.drive.kind == Drive::Kind::twist) return Duty::twist;
  if (node.is_socket || node.drive.kind != Drive::Kind::keys || hint.aside == Aside::control) {
    return Duty::nothing;
  }
  if (hint.aside == Aside::accessory &&
      mentions(node, {"slot", "socket", "weapon", "prop", "attach"})) {
    return Duty::nothing;
  }
  // A "tip" is as often the last bone of an ear or a tail.
  const bool is_end = hint.aside == Aside::marker || lower_case(node.name).ends_with("_end");
  if (is_leaf && is_end && !mentions(node, {"tip"})) return Duty::marker;
  if (hint.is(search::Part::eye)) return Duty::eye;
  if (mentions(node, {"tongue", "eyelid"})) return Duty::nothing;
  return is_leaf ? Duty::body_or_marker : Duty::body;
}

/// For a joint of a humanoid that has no role and would otherwise move skin.
Duty as_extra(const Scene& scene, const Humanoid& body, NodeIndex joint, Duty duty) {
  const Node& node = scene.nodes[joint];
  if (descends_from(scene, body[Role::hips], joint)) return Duty::nothing;
  const bool on_head = body.has(Role::head) && descends_from(scene, joint, body[Role::head]);
  if (search::read_name(node.name).aside == Aside::accessory) {
    if (mentions(node, {"lid", "brow", "blink", "lash", "jaw"})) return Duty::nothing;
    const bool is_flesh = mentions(node, {"tail", "wing", "ear", "antenna"}) &&
                          !mentions(node, {"hair", "pony", "coat", "skirt"});
    return is_flesh ? duty : Duty::spring;
  }
  if (on_head) return Duty::nothing;
  for (const Side side : both_sides) {
    for (const Finger finger : all_fingers) {
      const NodeIndex distal = body[finger_role(side, finger, 2)];
      if (distal != none && node.parent == distal) return Duty::marker;
    }
  }
  const auto carries = [&](NodeIndex it) { return it != none && descends_from(scene, joint, it); };
  return std::ranges::any_of(body.roles.values, carries) ? duty : Duty::nothing;
}

void apply_roles(const Scene& scene, const Humanoid& body, std::vector<Duty>& duties) {
  for (NodeIndex n = 0; n < std::ssize(duties); ++n) {
    if (duties[n] == Duty::body || duties[n] == Duty::body_or_marker) {
      duties[n] = as_extra(scene, body, n, duties[n]);
    }
  }
  for (const Role role : all_roles) {
    if (!body.has(role)) continue;
    const bool is_eye = on(Side::left, role) == Role::left_eye;
    duties[body[role]] = is_eye ? Duty::eye : role == Role::jaw ? Duty::nothing : Duty::body;
  }
  for (const NodeIndex joint : body.spine) duties[joint] = Duty::body;
  for (const NodeIndex joint : body.neck) duties[joint] = Duty::body;
  for (const TwistJoint& twist : body.twists) duties[twist.node] = Duty::twist;
}

}  // namespace

bool is_named_root(const Node& node) { return mentions(node, {"root", "armature"}); }

std::vector<Duty> find_duties(const Scene& scene, const Humanoid* body) {
  const std::vector<NodeIndex> joints = joints_of(scene);
  std::vector<bool> has_children(scene.nodes.size());
  for (const NodeIndex joint : joints) {
    for (NodeIndex n = scene.nodes[joint].parent; n != none && !has_children[n];
         n = scene.nodes[n].parent) {
      has_children[n] = true;
    }
  }
  std::vector<Duty> duties(scene.nodes.size(), Duty::nothing);
  for (const NodeIndex joint : joints) {
    duties[joint] = by_name(scene.nodes[joint], !has_children[joint]);
  }
  for (std::size_t n = 0; n < duties.size(); ++n) {
    if (scene.nodes[n].kind == NodeKind::tip) duties[n] = Duty::marker;
  }
  if (body != nullptr) apply_roles(scene, *body, duties);
  return duties;
}

}  // namespace ossa::binding
