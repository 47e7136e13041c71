#include "ossa/check/each_check.h"
#include "ossa/check/mirror.h"
#include "ossa/check/twist_error.h"
#include "ossa/humanoid/anatomy.h"

namespace ossa::checks {
namespace {

// What a whole family of rigs does on purpose, it does on both sides, and that only warns. What one
// side does alone is an accident.

constexpr Measure missing{"role", any_fails, "joints", "rig",
                          "if the joint is there, name it in a map and give that with --map"};
constexpr Measure misparented{"parent", any_fails, "joints", "rig",
                              "parent the joint to its limb, or convert the rig with --skeleton"};
constexpr Measure mirrored{"mirrored", any_fails, "joints", "rig",
                           "apply the negative scale in the modelling tool, and bind again"};
constexpr Measure idle_twist{"twist", any_fails, "joints", "rig",
                             "give the twist joints skin with `ossa mend`"};

// Percent of size within which two joints are each other's image, and beyond which they are not.
constexpr float alike_percent = 0.5f;
constexpr float apart_percent = 4;

Place at_joint(const Subject& subject, const Measure& measure, NodeIndex node, std::string what,
               float value = 1) {
  return measure.at(value, std::move(what), subject.label(node),
                    subject.rest.world[node].translation);
}

void find_missing_roles(const Subject& subject, std::vector<Place>& places) {
  const Humanoid& body = *subject.body;
  const auto require = [&](Role role, NodeIndex beside) {
    if (body.has(role)) return;
    const Place place =
        at_joint(subject, missing, beside, fmt::format("no joint is the {}", role_name(role)));
    const bool is_accident =
        role == Role::head ? subject.skinned_count > 0 : body.has(opposite(role));
    places.push_back(is_accident ? place : only_warning(place));
  };
  require(Role::head, chest_of(body));
  for (const Limb& limb : all_limbs) {
    require(limb.lower, body[limb.upper]);
    require(limb.end, body.has(limb.lower) ? body[limb.lower] : body[limb.upper]);
  }
}

/// A joint that must follow one that it does not descend from. Rigs made for IK hang both feet, or
/// both hands, from a root that is no part of the body.
void find_wrong_parents(const Subject& subject, std::vector<Place>& places) {
  const Scene& scene = subject.scene;
  const Humanoid& body = *subject.body;
  const Linkage linkage = find_linkage(scene, body, subject.bind);
  for (const Role role : all_roles) {
    const NodeIndex node = body[role];
    if (node == none || linkage.pins[node].node == none) continue;
    const NodeIndex parent = scene.nodes[node].parent;
    const Place place = at_joint(subject, misparented, node,
                                 fmt::format("{} hangs from {}, not from {}", subject.label(node),
                                             parent == none ? "nothing" : subject.label(parent),
                                             subject.label(linkage.pins[node].node)));
    const NodeIndex twin = body[opposite(role)];
    const bool both_sides_do = twin != none && linkage.pins[twin].node != none;
    const bool from_root = parent == none || !descends_from(scene, parent, body[Role::hips]) ||
                           (side_of(role) && parent == body[Role::hips]);
    places.push_back(both_sides_do && from_root ? only_warning(place) : place);
  }
}

/// Finds a joint that lies where its twin's image does, but hangs from somewhere else. That needs
/// no roles, which a wrong parent may well have hidden. Of the two, the longer bone is to blame.
void find_unlike_twins(const Subject& subject, std::span<const NodeIndex> nodes,
                       std::vector<Place>& places) {
  const Mirror mirror = mesh_mirror(subject);
  const auto at = [&](NodeIndex n) { return subject.bind[n].translation; };
  const auto parent = [&](NodeIndex n) { return subject.scene.nodes[n].parent; };
  const auto unlike = [&](NodeIndex a, NodeIndex b) {
    return subject.percent_of_size(distance(at(a), mirror.image_of(at(b))));
  };
  // A joint at its image, unless one of those hangs as it does.
  const auto odd_twin = [&](NodeIndex n) {
    NodeIndex twin = none;
    for (const NodeIndex other : nodes) {
      if (parent(other) == none || unlike(n, other) > alike_percent) continue;
      if (unlike(parent(n), parent(other)) < apart_percent) return none;
      twin = other;
    }
    return twin;
  };
  for (const NodeIndex n : nodes) {
    if (parent(n) == none || !subject.has_skin[n] || unlike(n, n) < apart_percent) continue;
    const NodeIndex twin = odd_twin(n);
    if (twin == none || odd_twin(twin) == none) continue;
    const bool is_longer = distance(at(n), at(parent(n))) > distance(at(twin), at(parent(twin)));
    if (!is_longer || std::ranges::count(places, subject.label(n), &Place::joint) > 0) continue;
    places.push_back(at_joint(
        subject, misparented, n,
        fmt::format("{} hangs from {}, but {} from {}", subject.label(n), subject.label(parent(n)),
                    subject.label(twin), subject.label(parent(twin)))));
  }
}

void find_idle_twists(const Subject& subject, std::vector<Place>& places) {
  const std::vector<TwistJoint>& twists = subject.body->twists;
  const auto count_idle = [&](Role segment) {
    return std::ranges::count_if(twists, [&](const TwistJoint& it) {
      return it.segment == segment && !subject.has_skin[it.node];
    });
  };
  // Mending may hand a twist joint's skin to joints that it can drive, or to a ramp.
  const auto is_relieved = [&](Role segment) {
    const Side side = *side_of(segment);
    // A body with patches may have had the skin under its clothes removed.
    const bool all_idle =
        count_idle(segment) == std::ranges::count(twists, segment, &TwistJoint::segment);
    const auto is_driven = [&](const TwistJoint& it) {
      return it.segment == segment && subject.scene.nodes[it.node].drive.kind == Drive::Kind::twist;
    };
    if (all_idle && !subject.scene.patches.empty() && std::ranges::any_of(twists, is_driven))
      return true;
    if (segment == arm(side).lower) {
      const auto response = measure_forearm(subject.scene, *subject.body, side, radians(90));
      if (response && response->twist_error_rad < radians(25)) return true;
    }
    return std::ranges::any_of(twists, [&](const TwistJoint& it) {
      return it.segment == segment && subject.has_skin[it.node] &&
             subject.scene.nodes[it.node].drive.kind == Drive::Kind::twist;
    });
  };
  for (const auto& [node, segment] : twists) {
    if (subject.has_skin[node] || is_relieved(segment)) continue;
    const Place place =
        at_joint(subject, idle_twist, node,
                 fmt::format("twist joint {} carries no skin", subject.label(node)));
    const bool none_works =
        count_idle(segment) == std::ranges::count(twists, segment, &TwistJoint::segment);
    const bool is_accident = none_works || count_idle(segment) > count_idle(opposite(segment));
    places.push_back(is_accident ? place : only_warning(place));
  }
}

/// Names the node that has the scale, which may be an armature above the joints.
void find_bad_scales(const Subject& subject, std::span<const NodeIndex> nodes,
                     std::vector<Place>& places) {
  const Measure uneven{"uneven", subject.limits().uneven_scale, "%", "rig",
                       "apply the scale in the modelling tool, and bind again"};
  for (const NodeIndex n : nodes) {
    const Node& node = subject.scene.nodes[n];
    if (node.drive.kind == Drive::Kind::half_angle) continue;
    const Vec3 scale = node.rest.scale;
    const std::string stated = fmt::format("({:.3g}, {:.3g}, {:.3g})", scale.x, scale.y, scale.z);
    if (scale.x * scale.y * scale.z < 0) {
      places.push_back(
          at_joint(subject, mirrored, n,
                   fmt::format("{} is mirrored by its scale {}", subject.label(n), stated)));
    }
    const auto [least, most] =
        std::minmax({std::abs(scale.x), std::abs(scale.y), std::abs(scale.z)});
    const float spread = least > 0 ? 100 * (1 - least / most) : 100;
    if (uneven.limit.judge(spread) == Status::pass) continue;
    places.push_back(at_joint(subject, uneven, n,
                              fmt::format("{} has the {} scale {}", subject.label(n),
                                          least > 0 ? "uneven" : "flat", stated),
                              spread));
  }
}

/// The joints that move skin, or on a bare skeleton other joints, and their ancestors. End markers
/// are often mirrored, and harmlessly.
std::vector<NodeIndex> skeleton_nodes(const Subject& subject) {
  const std::vector<Node>& nodes = subject.scene.nodes;
  std::vector<bool> wanted(nodes.size()), has_child(nodes.size());
  for (const Role role : all_roles) {
    if (subject.body && subject.body->has(role)) wanted[(*subject.body)[role]] = true;
  }
  std::vector<NodeIndex> found;
  for (NodeIndex n = std::ssize(nodes) - 1; n >= 0; --n) {
    const bool matters = subject.rest.points.empty() ? has_child[n] : subject.moves_skin[n];
    if (nodes[n].parent != none) has_child[nodes[n].parent] = true;
    if (!wanted[n] && !(nodes[n].kind == NodeKind::joint && matters)) continue;
    found.push_back(n);
    if (nodes[n].parent != none) wanted[nodes[n].parent] = true;
  }
  std::ranges::reverse(found);
  return found;
}

}  // namespace

CheckResult check_skeleton(const Subject& subject) {
  const std::vector<NodeIndex> nodes = skeleton_nodes(subject);
  if (nodes.empty()) return unchecked("there are no joints");
  CheckResult result{.unit = "joints", .samples = nodes.size()};
  find_bad_scales(subject, nodes, result.places);
  if (subject.body) find_wrong_parents(subject, result.places);
  if (subject.skinned_count > 0) find_unlike_twins(subject, nodes, result.places);
  if (subject.body) {
    find_missing_roles(subject, result.places);
    if (subject.skinned_count > 0) find_idle_twists(subject, result.places);
  } else if (subject.options.family) {
    result.places.push_back(at_joint(subject, missing, nodes.front(), "no humanoid was found"));
  }
  result.summary = subject.body ? "the body is whole, and its joints are evenly scaled"
                                : "its joints are evenly scaled; no humanoid was found";
  return result;
}

}  // namespace ossa::checks
