#include "ossa/motion/creature/match.h"

#include <map>

#include "ossa/base/error.h"
#include "ossa/base/text.h"

namespace ossa {
namespace {

using Kind = BoneChain::Kind;

/// Of the joints that move skin, on both creatures.
constexpr float least_named_share = 0.75f;

/// Without a namespace such as "rig:".
std::string plain_name(const Node& node) {
  return lower_case(node.name.substr(node.name.find_last_of(":|") + 1));
}

float share_matched(const Creature& creature, std::span<const NodeIndex> matched) {
  float all = 0;
  float found = 0;
  for (NodeIndex n = creature.body; n < std::ssize(creature.moves_skin); ++n) {
    if (!creature.moves_skin[n]) continue;
    ++all;
    found += std::ranges::count(matched, n) > 0 ? 1 : 0;
  }
  return found / all;
}

/// Empty if too few names agree. Names such as "Bone.007" agree by chance, so a pair counts only
/// if it lies on the same side of both bodies, and below the pairs above it.
std::vector<NodeIndex> pair_by_name(const Creature& source, const Creature& target) {
  std::map<std::string, NodeIndex> named;
  for (NodeIndex n = 0; n < std::ssize(source.world); ++n) {
    const Node& node = source.scene->nodes[n];
    if (node.kind == NodeKind::joint && !node.name.empty()) named.try_emplace(plain_name(node), n);
  }
  const auto across = [](const Creature& it, NodeIndex n) {
    return dot(it.at(n) - it.at(it.body), it.left()) / it.size;
  };
  std::vector<NodeIndex> leaders(target.world.size(), none);
  std::vector<NodeIndex> above(leaders);
  std::vector<NodeIndex> followers;
  for (NodeIndex n = 0; n < std::ssize(leaders); ++n) {
    const Node& node = target.scene->nodes[n];
    if (node.parent != none) above[n] = above[node.parent];
    const auto found = named.find(plain_name(node));
    if (node.kind != NodeKind::joint || found == named.end()) continue;
    const NodeIndex leader = found->second;
    if (above[n] != none && !descends_from(*source.scene, leader, above[n])) continue;
    if (across(source, leader) * across(target, n) < -square(0.01f)) continue;
    above[n] = leaders[n] = leader;
    followers.push_back(n);
  }
  const bool agree = std::min(share_matched(source, leaders), share_matched(target, followers)) >=
                     least_named_share;
  return agree && leaders[target.body] != none ? leaders : std::vector<NodeIndex>();
}

std::string describe_build(const Creature& creature) {
  const auto count = [&](Kind kind) {
    return std::ranges::count(creature.chains, kind, &BoneChain::kind);
  };
  return fmt::format("{} legs and {} wings or arms", count(Kind::leg), count(Kind::wing));
}

/// How far along a chain each of its points is, from 0 to 1. A leg counts from its highest joint.
std::vector<float> stations_of(const BoneChain& chain) {
  const auto& points = chain.points;
  std::vector<float> stations{0};
  for (std::size_t i = 1; i < points.size(); ++i) {
    stations.push_back(stations.back() + distance(points[i - 1], points[i]));
  }
  const auto highest = std::ranges::max_element(points, {}, [](Vec3 p) { return p.y; });
  const float start = chain.kind == Kind::leg ? stations[highest - points.begin()] : 0;
  const float end = stations.back();
  for (float& station : stations) station = (station - start) / (end - start);
  return stations;
}

/// Each bone turns with the bone that lies as far along the other chain.
void pair_chains(const BoneChain& from, const BoneChain& to, std::span<NodeIndex> leaders,
                 std::span<Vec3> places) {
  const std::vector<float> theirs = stations_of(from);
  const std::vector<float> ours = stations_of(to);
  const auto bone_at = [&](float station) {
    return std::ranges::upper_bound(theirs.begin() + 1, theirs.end() - 1, station) -
           theirs.begin() - 1;
  };
  for (std::size_t i = 0; i < to.joints.size(); ++i) {
    const float middle = (ours[i] + ours[i + 1]) / 2;
    // A bone that leads up to a leg's top goes with the body if the other leg has none.
    if (middle >= theirs.front()) leaders[to.joints[i]] = from.joints[bone_at(middle)];
    const auto bone = bone_at(ours[i]);
    const float span = theirs[bone + 1] - theirs[bone];
    const float along = span > 0 ? std::clamp((ours[i] - theirs[bone]) / span, 0.0f, 1.0f) : 0;
    places[to.joints[i]] = mix(from.points[bone], from.points[bone + 1], along);
  }
}

std::vector<NodeIndex> pair_by_structure(const Creature& source, const Creature& target,
                                         std::span<Vec3> places) {
  std::vector<NodeIndex> leaders(target.world.size(), none);
  leaders[target.body] = source.body;
  int pairs = 0;
  for (const Kind kind : {Kind::front, Kind::back, Kind::leg, Kind::wing}) {
    for (const int side : {0, 1, -1}) {
      const auto from = source.chains_of(kind, side);
      const auto to = target.chains_of(kind, side);
      if (side != 0 && from.size() != to.size()) {
        fail(
            "their chains do not match: the motion's creature has {}, and the character has {}; "
            "give "
            "motion of a creature that is built alike",
            describe_build(source), describe_build(target));
      }
      for (std::size_t i = 0; i < std::min(from.size(), to.size()); ++i, ++pairs) {
        pair_chains(*from[i], *to[i], leaders, places);
      }
    }
  }
  if (pairs == 0)
    fail(
        "their chains do not match: they share no joint names, spine, tail or limbs; give motion "
        "of a creature that is built alike");
  return leaders;
}

/// The source's leg that leads most of this one.
const BoneChain* leading_leg(const Creature& source, const BoneChain& chain,
                             std::span<const NodeIndex> leaders) {
  for (const BoneChain& other : source.chains) {
    const auto led = std::ranges::count_if(chain.joints, [&](NodeIndex joint) {
      return std::ranges::count(other.joints, leaders[joint]) > 0;
    });
    if (other.kind == Kind::leg && 2 * led > std::ssize(chain.joints)) return &other;
  }
  return nullptr;
}

}  // namespace

CreatureMatch match_creatures(const Creature& source, const Creature& target) {
  return match_creatures(source, target, pair_by_name(source, target));
}

CreatureMatch match_creatures(const Creature& source, const Creature& target,
                              std::vector<NodeIndex> leaders) {
  CreatureMatch match{.leaders = std::move(leaders),
                      .heading = target.heading * conjugate(source.heading)};
  match.by_names = !match.leaders.empty();
  std::vector<Vec3> places(target.world.size());  // Where each joint would be on the source.
  if (!match.by_names) match.leaders = pair_by_structure(source, target, places);
  for (NodeIndex n = 0; n < std::ssize(places); ++n) {
    const NodeIndex parent = target.scene->nodes[n].parent;
    if (match.by_names && match.leaders[n] != none) places[n] = source.at(match.leaders[n]);
    if (match.leaders[n] != none || places[n] != Vec3(0)) {
      places[n] = match.heading * places[n];
    } else if (parent != none) {
      places[n] = places[parent] + (target.at(n) - target.at(parent)) * (source.size / target.size);
    }
  }
  match.alignment = limb_alignment(target, places);
  for (const BoneChain& chain : target.chains) {
    const BoneChain* leader =
        chain.kind == Kind::leg ? leading_leg(source, chain, match.leaders) : nullptr;
    if (leader != nullptr) match.legs.emplace_back(leader, &chain);
  }
  match.scale =
      match.legs.empty() ? target.size / source.size : target.leg_height() / source.leg_height();
  return match;
}

}  // namespace ossa
