#include "ossa/motion/creature/retarget_creature.h"

#include "ossa/motion/creature/gait.h"
#include "ossa/motion/creature/take.h"
#include "ossa/motion/reduce.h"

namespace ossa {
namespace {

/// Where a node would be if it only went with its parent.
Vec3 carried_place(const Creature& creature, const CreatureFrame& frame, NodeIndex node) {
  const NodeIndex parent = creature.scene->nodes[node].parent;
  if (parent == none) return creature.at(node);
  return frame[parent].position + frame[parent].turn * (creature.at(node) - creature.at(parent));
}

/// The floor of a clip is Y = 0, wherever the neutral pose has its own.
CreatureFrame follow(const Creature& source, const CreatureFrame& from, const Creature& target,
                     const CreatureMatch& match) {
  CreatureFrame frame(target.world.size());
  const auto scaled = [&](Vec3 v) { return match.heading * v * match.scale; };
  for (NodeIndex n = 0; n < std::ssize(frame); ++n) {
    const NodeIndex parent = target.scene->nodes[n].parent;
    const NodeIndex leader = match.leaders[n];
    frame[n] = {carried_place(target, frame, n), parent == none ? Quat() : frame[parent].turn};
    if (leader == none) continue;
    frame[n].turn =
        match.heading * from[leader].turn * conjugate(match.heading) * match.alignment[n];
    if (n == target.body || !descends_from(*target.scene, n, target.body)) {
      const bool stands = target.moves_skin[n] && n >= target.body;
      const float rise = stands ? match.scale * source.floor - target.floor : 0;
      frame[n].position = target.at(n) + scaled(from[leader].position - source.at(leader));
      frame[n].position.y += rise;
    } else if (match.by_names) {
      frame[n].position += scaled(from[leader].position - carried_place(source, from, leader));
    }
  }
  return frame;
}

/// Feet that hang from the root go where their own keys say, and a bent leg would leave them
/// behind.
bool has_loose_feet(const Creature& creature) {
  for (NodeIndex n = 0; n < std::ssize(creature.world); ++n) {
    if (creature.moves_skin[n] && creature.sides[n] != 0 &&
        !descends_from(*creature.scene, n, creature.body))
      return true;
  }
  return false;
}

/// The joint above the body that can carry root motion.
NodeIndex root_of(const Creature& creature) {
  const std::vector<Node>& nodes = creature.scene->nodes;
  NodeIndex root = none;
  for (NodeIndex n = nodes[creature.body].parent; n != none; n = nodes[n].parent) {
    if (nodes[n].kind == NodeKind::joint) root = n;
  }
  if (root == none)
    fail("--root-motion needs a joint above \"{}\"; use --travel or --in-place",
         node_label(*creature.scene, creature.body));
  return root;
}

/// Takes the travel for a straight line, and puts it where the options want it.
void place_travel(const Creature& target, RootSpace space, CreatureTake& take, Clip& clip) {
  const bool on_the_spot = clip.ground_velocity != Vec3(0);
  clip.root_space = space == RootSpace::travel && on_the_spot ? RootSpace::in_place : space;
  if (space == RootSpace::travel || take.frames.size() < 2) return;
  const Vec3 travel =
      take.frames.back()[target.body].position - take.frames[0][target.body].position;
  const Vec3 velocity = horizontal(travel) / (take.frame_s * (take.frames.size() - 1));
  const Vec3 whole = velocity + clip.ground_velocity;
  const NodeIndex root = space == RootSpace::root_motion ? root_of(target) : none;
  for (std::size_t f = 0; f < take.frames.size(); ++f) {
    const float time_s = take.frame_s * f;
    const Vec3 shift = (root == none ? -velocity : clip.ground_velocity) * time_s;
    for (NodeIndex n = 0; n < std::ssize(target.world); ++n) {
      if (target.scene->nodes[n].kind != NodeKind::object) take.frames[f][n].position += shift;
    }
    if (root != none) take.frames[f][root].position = target.at(root) + whole * time_s;
  }
  clip.ground_velocity = root == none ? whole : Vec3(0);
}

/// The last pair of legs are feet, and the first of several are hands. No role is left for others.
std::vector<Contact> list_contacts(const Creature& target, const CreatureMatch& match,
                                   const Gait& gait, const CreatureTake& take, int margin) {
  std::vector<Contact> contacts;
  for (std::size_t i = 0; i < match.legs.size(); ++i) {
    const BoneChain* chain = match.legs[i].second;
    const auto row = target.chains_of(BoneChain::Kind::leg, chain->side);
    if (chain != row.front() && chain != row.back()) continue;
    const Side side = chain->side > 0 ? Side::left : Side::right;
    for (const auto [begin, end] : gait.plants[i]) {
      const int first = std::max(begin - margin, 0);
      const int last = std::min<int>(end - margin, std::ssize(take.frames)) - 1;
      if (first >= last) continue;
      contacts.push_back({(chain == row.back() ? leg(side) : arm(side)).end, first * take.frame_s,
                          last * take.frame_s});
    }
  }
  std::ranges::stable_sort(contacts, {}, &Contact::start_s);
  return contacts;
}

}  // namespace

Clip retarget_creature(const Creature& source, const Clip& clip, const Creature& target,
                       const CreatureMatch& match, const RetargetOptions& options,
                       RetargetReport& out_report) {
  Clip result = retarget_morphs(*source.scene, clip, *target.scene, options, out_report);
  CreatureTake take = record_creature(source, clip, options);
  out_report.frames = std::ssize(take.frames);
  out_report.fps = 1 / take.frame_s;
  out_report.scale = match.scale;
  result.loop |= clip.loop && take.is_cycle;

  // A cycle is solved between two copies of itself, so that a step across its seam is one step.
  const int margin = take.is_cycle ? out_report.frames - 1 : 0;
  if (take.is_cycle) repeat_cycle(source, take);
  const Gait gait = find_gait(source, match, take);
  for (CreatureFrame& frame : take.frames) frame = follow(source, frame, target, match);
  if (options.contacts && !match.legs.empty() && !has_loose_feet(target)) {
    plant_feet(target, match, gait, take);
  }
  take.frames.erase(take.frames.begin(), take.frames.begin() + margin);
  take.frames.resize(out_report.frames);
  if (take.is_cycle) close_cycle(target, take);
  if (take.has_added_end && !options.loop) take.frames.resize(--out_report.frames);

  result.contacts = list_contacts(target, match, gait, take, margin);
  result.ground_velocity = match.heading * gait.ground_velocity * match.scale;
  place_travel(target, options.root_space, take, result);
  result.channels = bake_creature(target, take);
  if (options.reduce_m > 0) {
    out_report.reduce_error_m =
        reduce_keys(*target.scene, result, options.reduce_m, 0.05f * target.size);
  }
  return result;
}

}  // namespace ossa
