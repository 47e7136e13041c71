#include "ossa/motion/creature/creature.h"

#include "ossa/base/error.h"
#include "ossa/model/skin_points.h"
#include "ossa/motion/creature/symmetry.h"

namespace ossa {
namespace {

using Kind = BoneChain::Kind;

/// Shares of a creature's size.

constexpr float shortest_wing = 0.22f;
constexpr float shortest_leg = 0.08f;
constexpr std::size_t most_sole_points = 200;

float path_length(std::span<const Vec3> points) {
  float sum = 0;
  for (std::size_t i = 1; i < points.size(); ++i) sum += distance(points[i - 1], points[i]);
  return sum;
}

class CreatureMeasurer {
 public:
  CreatureMeasurer(const Scene& scene, Pose neutral)
      : scene_(scene), it_{&scene, std::move(neutral)}, children_(children_of_all(scene)) {
    it_.world = world_transforms(scene, it_.neutral);
    skin_ = skin_points(scene, world_matrices(scene, it_.neutral));
    std::erase_if(skin_, [&](const SkinPoint& point) { return !is_joint(point.owner); });
    for (std::vector<NodeIndex>& list : children_) {
      std::erase_if(list, [&](NodeIndex n) { return scene.nodes[n].kind == NodeKind::object; });
    }
  }

  Creature measure() && {
    find_body();
    find_symmetry(it_);
    for (const NodeIndex child : children_[it_.body]) add_chains(child);
    const Vec3 ahead = it_.heading * axis_z;
    std::ranges::stable_sort(it_.chains, std::greater(), [&](const BoneChain& chain) {
      return dot(chain.points.front() + chain.points.back(), ahead);
    });
    name_middle_chains();
    return std::move(it_);
  }

 private:
  bool is_joint(NodeIndex node) const { return scene_.nodes[node].kind == NodeKind::joint; }

  void find_body() {
    it_.moves_skin.resize(scene_.nodes.size());
    Bounds bounds;
    for (const SkinPoint& point : skin_) {
      it_.moves_skin[point.owner] = true;
      bounds.add(point.position);
    }
    for (NodeIndex n = 0; n < std::ssize(scene_.nodes) && skin_.empty(); ++n) {
      it_.moves_skin[n] = is_joint(n);
      if (scene_.nodes[n].kind != NodeKind::object) bounds.add(it_.at(n));
    }
    it_.size = std::max({bounds.size().x, bounds.size().y, bounds.size().z});
    it_.floor = bounds.min.y;
    std::vector<int> below(scene_.nodes.size());
    for (NodeIndex n = std::ssize(below) - 1; n >= 0; --n) {
      below[n] += it_.moves_skin[n] ? 1 : 0;
      it_.moves_skin[n] = below[n] > 0;
      if (scene_.nodes[n].parent != none) below[scene_.nodes[n].parent] += below[n];
      if (is_joint(n) && below[n] > (it_.body == none ? 0 : below[it_.body])) it_.body = n;
    }
    if (it_.body == none || !(it_.size > 0)) fail("it has no skeleton");
    // Past a root that holds the body and little else, such as feet that an animator places.
    for (NodeIndex n = it_.body; n < std::ssize(below); ++n) {
      const bool is_root = it_.at(it_.body).y < it_.floor + 0.02f * it_.size;
      if (is_root && scene_.nodes[n].parent == it_.body && 4 * below[n] > 3 * below[it_.body] &&
          it_.at(n).y > it_.floor + 0.1f * it_.size) {
        it_.body = n;
      }
    }
  }

  /// The longest run from a joint outward. One in the middle of the body stays in the middle.
  std::vector<NodeIndex> longest_run(NodeIndex node, float& out_length) const {
    std::vector<NodeIndex> best;
    out_length = 0;

    for (const NodeIndex child : children_[node]) {
      if (it_.sides[node] == 0 && it_.sides[child] != 0) continue;
      float run_length = 0;
      std::vector<NodeIndex> run = longest_run(child, run_length);
      run_length += distance(it_.at(node), it_.at(child));
      if (run_length < out_length) continue;
      out_length = run_length;
      best = std::move(run);
    }
    best.insert(best.begin(), node);
    return best;
  }

  void add_chains(NodeIndex first) {
    float run_length = 0;
    BoneChain chain{.joints = longest_run(first, run_length)};
    for (const NodeIndex joint : chain.joints) chain.points.push_back(it_.at(joint));
    chain.side = it_.sides[first];
    chain.points.push_back(end_of(chain.joints.back()));
    if (chain.side != 0 && it_.moves_skin[first] && !make_leg(chain)) {
      const bool from_middle = it_.sides[scene_.nodes[first].parent] == 0;
      if (from_middle && path_length(chain.points) > shortest_wing * it_.size)
        chain.kind = Kind::wing;
    }
    const std::vector<NodeIndex> joints = chain.joints;
    it_.chains.push_back(std::move(chain));
    for (const NodeIndex joint : joints) {
      for (const NodeIndex child : children_[joint]) {
        if (std::ranges::count(joints, child) == 0) add_chains(child);
      }
    }
  }

  /// The furthest skin of a last joint.
  Vec3 end_of(NodeIndex joint) const {
    Vec3 end = it_.at(joint);
    for (const SkinPoint& point : skin_) {
      const bool further = distance(point.position, it_.at(joint)) > distance(end, it_.at(joint));
      if (point.owner == joint && further) end = point.position;
    }
    return end;
  }

  /// A leg comes down to the floor from a good height.
  bool make_leg(BoneChain& chain) const {
    const int count = std::ssize(chain.joints);
    const auto height = [&](int i) { return chain.points[i].y - it_.floor; };
    int highest = 0;
    for (int i = 0; i < count; ++i) highest = height(i) > height(highest) ? i : highest;
    const float low = std::min(height(count - 1), height(count));
    const float span = path_length(chain.points);
    if (count < 2 || span < shortest_leg * it_.size || low > 0.25f * height(highest) ||
        height(highest) - low < 0.15f * span) {
      return false;
    }
    chain.kind = Kind::leg;
    chain.paw = std::min(highest + 1, count - 1);
    while (chain.paw < count - 1 && height(chain.paw) > 0.22f * height(highest)) ++chain.paw;
    for (int i = 0; i < chain.paw - 1; ++i) {
      if (children_[chain.joints[i]].size() > 1) chain.top = i + 1;
    }
    chain.sole = sole_of(chain, 0.2f * height(highest));
    return true;
  }

  std::vector<Anchor> sole_of(const BoneChain& chain, float thickness) const {
    std::vector<const SkinPoint*> points;
    float lowest = infinity;
    const NodeIndex paw = chain.joints[chain.paw];
    const NodeIndex holder = it_.moves_skin[paw] ? paw : chain.joints[chain.paw - 1];
    for (const SkinPoint& point : skin_) {
      if (!descends_from(scene_, point.owner, holder)) continue;
      points.push_back(&point);
      lowest = std::min(lowest, point.position.y);
    }
    std::erase_if(points, [&](const SkinPoint* it) { return it->position.y > lowest + thickness; });
    std::vector<Anchor> sole;
    for (std::size_t i = 0; i < points.size(); i += 1 + points.size() / most_sole_points) {
      sole.push_back({points[i]->owner, points[i]->position - it_.at(points[i]->owner)});
    }
    if (sole.empty()) sole.push_back({chain.joints.back()});
    return sole;
  }

  /// The longest chains in the middle that lead forward or up, and backward.
  void name_middle_chains() {
    for (const Kind kind : {Kind::front, Kind::back}) {
      const Vec3 way = it_.heading * Vec3(0, 0.5f, 1) * (kind == Kind::front ? 1.0f : -1.0f);
      BoneChain* best = nullptr;
      float furthest = 0.05f * it_.size;
      for (BoneChain& chain : it_.chains) {
        const float reach = dot(chain.points.back() - it_.at(it_.body), way);
        if (chain.side != 0 || !it_.moves_skin[chain.joints[0]] || reach <= furthest) continue;
        if (chain.kind == Kind::minor && scene_.nodes[chain.joints[0]].parent == it_.body) {
          furthest = reach;
          best = &chain;
        }
      }
      if (best != nullptr) best->kind = kind;
    }
  }

  const Scene& scene_;
  Creature it_;
  std::vector<std::vector<NodeIndex>> children_;  ///< Joints and tips.
  std::vector<SkinPoint> skin_;
};

}  // namespace

std::vector<const BoneChain*> Creature::chains_of(Kind kind, int side) const {
  std::vector<const BoneChain*> found;
  for (const BoneChain& chain : chains) {
    if (chain.kind == kind && chain.side == side) found.push_back(&chain);
  }
  return found;
}

float Creature::leg_height() const {
  float sum = 0;
  int count = 0;
  for (const BoneChain& chain : chains) {
    if (chain.kind != Kind::leg) continue;
    sum += std::ranges::max(chain.points, {}, [](Vec3 p) { return p.y; }).y - floor;
    ++count;
  }
  return count == 0 ? 0 : sum / count;
}

Creature measure_creature(const Scene& scene, Pose neutral) {
  return CreatureMeasurer(scene, std::move(neutral)).measure();
}

std::vector<Quat> limb_alignment(const Creature& creature, std::span<const Vec3> others) {
  // For each joint of a limb, the next and the last of its chain.
  std::vector<std::pair<NodeIndex, NodeIndex>> onward(others.size(), {none, none});
  for (const BoneChain& chain : creature.chains) {
    if (chain.side == 0 && chain.kind != Kind::back) continue;
    for (std::size_t i = 1; i < chain.joints.size(); ++i) {
      onward[chain.joints[i - 1]] = {chain.joints[i], chain.joints.back()};
    }
  }
  std::vector<Quat> turns(others.size());
  for (NodeIndex n = 0; n < std::ssize(turns); ++n) {
    const NodeIndex parent = creature.scene->nodes[n].parent;
    if (parent != none) turns[n] = turns[parent];
    const auto [next, last] = onward[n];
    if (next == none) continue;
    const Vec3 bone = turns[n] * (creature.at(next) - creature.at(n));
    const Vec3 limb = turns[n] * (creature.at(last) - creature.at(n));
    if (length(bone) < 0.07f * creature.size || length(limb) < 0.18f * creature.size) continue;
    const Vec3 wanted = others[next] - others[n];
    const float apart =
        std::min(angle_between(bone, wanted), angle_between(limb, others[last] - others[n]));
    const float share = ease(radians(12), radians(24), apart);
    turns[n] = slerp(Quat(), turn_between(bone, wanted), share) * turns[n];
  }
  return turns;
}

}  // namespace ossa
