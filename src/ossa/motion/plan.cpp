#include "ossa/motion/plan.h"

#include "ossa/model/weights.h"

namespace ossa {
namespace {

/// Where the middle of each bone lies along a chain, from 0 to 1.
std::vector<float> stations(const Rig& rig, std::span<const NodeIndex> chain, Vec3 end) {
  std::vector<float> middles;
  float total = 0;
  for (std::size_t i = 0; i < chain.size(); ++i) {
    const float bone =
        distance(rig.at(chain[i]), i + 1 < chain.size() ? rig.at(chain[i + 1]) : end);
    middles.push_back(total + bone / 2);
    total += bone;
  }
  for (float& middle : middles) middle /= std::max(total, 1e-9f);
  return middles;
}

Vec3 top_of_neck(const Rig& rig) {
  return rig.at(rig.body.has(Role::head) ? rig.body[Role::head] : chest_of(rig.body));
}

Vec3 top_of_spine(const Rig& rig) {
  return rig.body.neck.empty() ? top_of_neck(rig) : rig.at(rig.body.neck.front());
}

class Planner {
 public:
  Planner(const Rig& source, const Rig& target, const PlanOptions& options)
      : source_(source), target_(target), index_(target.scene->nodes.size(), none) {
    plan_.mirror = options.mirror;
    add_joints();
    plan_.root = index_of(options.root);
  }

  RetargetPlan finish() && {
    link_trunk();
    for (const Limb& limb : all_limbs) link_limb(limb);
    for (const Side side : both_sides) {
      for (const Role role : {Role::left_shoulder, Role::left_toes, Role::left_eye}) {
        link(target_.body[on(side, role)], bone(source_node(on(side, role))));
      }
      for (const Finger finger : all_fingers) link_finger(side, finger);
    }
    link(target_.body[Role::jaw], bone(source_.body[Role::jaw]));
    for (const Limb& limb : all_limbs) add_twists(limb);
    sort_by_detail();

    plan_.source_thighs = {source_.body[Role::left_upper_leg], source_.body[Role::right_upper_leg]};
    plan_.source_heading = source_.reference.heading;
    plan_.heading = target_.reference.heading;
    plan_.pelvis_scale = target_.leg_m / source_.leg_m;
    plan_.pelvis_offset.y = target_.ankle_height_m - plan_.pelvis_scale * source_.ankle_height_m;
    return std::move(plan_);
  }

 private:
  PlanIndex index_of(NodeIndex node) const { return node == none ? none : index_[node]; }
  Role source_role(Role role) const { return plan_.mirror ? opposite(role) : role; }
  NodeIndex source_node(Role role) const { return source_.body[source_role(role)]; }

  void add_joints() {
    const ReferencePose& reference = target_.reference;
    for (const NodeIndex node : reference.linkage.order) {
      const Anchor& pin = reference.linkage.pins[node];
      PlanJoint joint{.node = node,
                      .parent = index_of(target_.scene->nodes[node].parent),
                      .modelled = reference.modelled[node],
                      .reference = reference.world[node].rotation,
                      .pin = {index_of(pin.node), pin.offset}};
      joint.travels = node == reference.linkage.carrier || joint.pin.joint != none ||
                      (joint.parent != none && plan_.joints[joint.parent].travels);
      index_[node] = static_cast<PlanIndex>(plan_.joints.size());
      plan_.joints.push_back(joint);
    }
    plan_.carrier = index_[reference.linkage.carrier];
  }

  void sort_by_detail() {
    for (const Limb& limb : all_limbs) {
      const PlanLimb& it = plan_.limbs[limb.index()];
      for (const PlanIndex joint : {it.tip.joint, it.end, it.toes}) {
        if (joint != none) plan_.joints[joint].detail = limb.is_leg ? Detail::legs : Detail::limbs;
      }
    }
    for (const NodeIndex node : {target_.body[Role::hips], chest_of(target_.body)}) {
      plan_.joints[index_[node]].detail = Detail::limbs;
    }
    for (std::size_t i = plan_.joints.size(); i-- > 0;) {
      const PlanJoint& joint = plan_.joints[i];
      for (const PlanIndex above : {joint.parent, joint.pin.joint}) {
        if (above != none) {
          plan_.joints[above].detail = std::min(plan_.joints[above].detail, joint.detail);
        }
      }
    }
  }

  SourceBone bone(NodeIndex node, Anchor aim = {}, Vec3 axis = {}) const {
    if (node == none) return {};
    return {node, conjugate(source_.reference.world[node].rotation), aim, axis};
  }

  void link(NodeIndex node, const SourceBone& from, const SourceBone& to = {}, float blend = 0) {
    if (node == none || from.node == none || plan_.joints[index_[node]].driven) return;
    plan_.joints[index_[node]].driven = true;
    plan_.links.push_back({index_[node], from, to, blend});
  }

  /// Each joint takes the turn that the source has as far along its chain. `from` has one more
  /// joint at each end than `from_stations`: the hips and chest, or the chest and head.
  void link_chain(std::span<const NodeIndex> chain, std::span<const float> chain_stations,
                  std::span<const NodeIndex> from, std::vector<float> from_stations) {
    const bool alike = chain.size() == from_stations.size();
    from_stations.insert(from_stations.begin(), 0);
    from_stations.push_back(1);
    for (std::size_t i = 0; i < chain.size(); ++i) {
      const float at = alike ? from_stations[i + 1] : chain_stations[i];
      std::size_t k = alike ? i + 1 : 0;
      while (!alike && k + 2 < from.size() && from_stations[k + 1] <= at) ++k;
      const float span = std::max(from_stations[k + 1] - from_stations[k], 1e-9f);
      link(chain[i], bone(from[k]), bone(from[k + 1]), (at - from_stations[k]) / span);
    }
  }

  void link_trunk() {
    const Humanoid& from = source_.body;
    const Humanoid& to = target_.body;
    const NodeIndex head = from.has(Role::head) ? from[Role::head] : chest_of(from);
    link(to[Role::hips], bone(from[Role::hips]));
    link(target_.reference.linkage.carrier, bone(from[Role::hips]));
    link(chest_of(to), bone(chest_of(from)));  // It carries the arms, whatever its length.
    link(to[Role::head], bone(head));

    const auto between = [](NodeIndex first, std::vector<NodeIndex> chain, NodeIndex last) {
      chain.insert(chain.begin(), first);
      chain.push_back(last);
      return chain;
    };
    link_chain(to.spine, stations(target_, to.spine, top_of_spine(target_)),
               between(from[Role::hips], from.spine, chest_of(from)),
               stations(source_, from.spine, top_of_spine(source_)));
    link_chain(to.neck, stations(target_, to.neck, top_of_neck(target_)),
               between(chest_of(from), from.neck, head),
               stations(source_, from.neck, top_of_neck(source_)));
  }

  /// Where either rig has no elbow or knee, the whole limb is aimed at its end.
  void link_limb(const Limb& limb) {
    const Humanoid& to = target_.body;
    const Limb from = plan_.mirror ? all_limbs[limb.index() ^ 1] : limb;
    const Anchor& end = source_.body.limb_ends[from.index()];
    const NodeIndex middle = source_.body[from.lower];
    SourceBone last = bone(source_.body[from.upper], end, limb_axis(from));
    if (middle != none && to.has(limb.lower)) {
      link(to[limb.upper], bone(source_.body[from.upper], {middle}, limb_axis(from)));
      last = bone(middle, end, limb_axis(from));
    }
    link(to[limb.upper], last);
    link(to[limb.lower], last);
    link(to[limb.end], source_.body.has(from.end) ? bone(source_.body[from.end]) : last);

    const Anchor& tip = to.limb_ends[limb.index()];
    plan_.limbs[limb.index()] = {index_of(to[limb.upper]),
                                 index_of(to[limb.lower]),
                                 index_of(to[limb.end]),
                                 limb.is_leg ? index_of(to[on(limb.side, Role::left_toes)]) : none,
                                 {index_of(tip.node), tip.offset},
                                 limb_axis(limb),
                                 hinge_axis(limb)};
  }

  /// A "finger" of one joint only marks the end of a captured hand, and its keys are noise.
  bool source_has(Side side, Finger finger) const {
    return source_node(finger_role(side, finger, 0)) != none &&
           source_node(finger_role(side, finger, 1)) != none;
  }

  void link_finger(Side side, Finger finger) {
    std::optional<Finger> leader;
    const auto gap = [&](Finger other) { return std::abs(int(other) - int(finger)); };
    for (const Finger other : all_fingers) {
      if ((other == Finger::thumb) != (finger == Finger::thumb) || !source_has(side, other)) {
        continue;
      }
      if (!leader || gap(other) < gap(*leader)) leader = other;
    }
    for (int i = 0; leader && i < 3; ++i) {
      link(target_.body[finger_role(side, finger, i)],
           bone(source_node(finger_role(side, *leader, i))));
    }
  }

  /// How far along a segment the skin of a joint lies, or the joint itself if it has none.
  float share_along(NodeIndex node, Vec3 start, Vec3 end) const {
    Vec3 sum = target_.at(node);
    float count = 1;
    for (const SkinPoint& point : target_.skin) {
      if (point.owner != node) continue;
      sum += point.position;
      ++count;
    }
    const Vec3 segment = end - start;
    return std::clamp(dot(sum / count - start, segment) / dot(segment, segment), 0.0f, 1.0f);
  }

  PlanIndex driven_above(PlanIndex joint) const {
    do {
      const PlanJoint& it = plan_.joints[joint];
      joint = it.pin.joint != none ? it.pin.joint : it.parent;
    } while (joint != none && !plan_.joints[joint].driven);
    return joint == none ? plan_.carrier : joint;
  }

  /// The least share of the twist joints that mending gave a segment, if it gave any.
  std::optional<float> first_follower(PlanIndex segment) const {
    std::optional<float> least;
    for (const Node& node : target_.scene->nodes) {
      if (node.parent != plan_.joints[segment].node || node.drive.kind != Drive::Kind::twist)
        continue;
      least = std::min(least.value_or(1), node.drive.share);
    }
    return least;
  }

  /// Spreads a segment's roll over its joints by where their skin lies along it.
  void add_twist(TwistDriver driver, Role segment, Vec3 start, Vec3 end) {
    if (start == end) return;
    if (const std::optional<float> share = first_follower(driver.segment)) {
      // Those are keyed from the finished clip. Where none stays behind, the segment itself must.
      driver.shares.push_back({driver.segment, 0});
      if (*share > 0) plan_.twists.push_back(std::move(driver));
      return;
    }
    const float own_share = share_along(target_.body[segment], start, end);
    bool is_outermost = true;
    bool shares_skin = target_.scene->skins.empty();
    for (const TwistJoint& twist : target_.body.twists) {
      if (twist.segment != segment) continue;
      driver.shares.push_back({index_[twist.node], share_along(twist.node, start, end)});
      PlanJoint& joint = plan_.joints[index_[twist.node]];
      joint.driven = joint.is_twist = true;
      shares_skin = shares_skin || moves_skin(*target_.scene, twist.node);
      is_outermost = is_outermost && driver.shares.back().share <= own_share;
    }
    if (driver.shares.empty()) return;
    // The skin at an elbow or knee must take the whole roll of the bone above, or it bends askew.
    const float share = is_outermost && driver.after == none ? 1 : own_share;
    if (shares_skin) driver.shares.push_back({driver.segment, share});
    plan_.twists.push_back(std::move(driver));
  }

  /// An upper arm's roll grows from shoulder to elbow, and that of a forearm and its hand together
  /// from elbow to wrist. The forearm goes first, while the upper arm still has its whole roll.
  void add_twists(const Limb& limb) {
    const PlanLimb& it = plan_.limbs[limb.index()];
    if (it.lower == none) return;
    const auto [root, middle, end] = limb_joints(target_.body, limb, target_.reference.world);
    add_twist({it.upper, it.lower, it.end, it.axis}, limb.lower, middle, end);
    add_twist({driven_above(it.upper), it.upper, none, it.axis}, limb.upper, root, middle);
  }

  const Rig& source_;
  const Rig& target_;
  std::vector<PlanIndex> index_;
  RetargetPlan plan_;
};

}  // namespace

RetargetPlan make_plan(const Rig& source, const Rig& target, const PlanOptions& options) {
  return Planner(source, target, options).finish();
}

std::vector<PlanIndex> nearest_plan_joints(const Scene& target, const RetargetPlan& plan) {
  std::vector<PlanIndex> nearest(target.nodes.size(), none);
  for (PlanIndex i = 0; i < std::ssize(plan.joints); ++i) nearest[plan.joints[i].node] = i;
  for (std::size_t node = 0; node < nearest.size(); ++node) {
    const NodeIndex parent = target.nodes[node].parent;
    if (nearest[node] == none && parent != none) nearest[node] = nearest[parent];
  }
  return nearest;
}

}  // namespace ossa
