#include "ossa/motion/creature/symmetry.h"

#include "ossa/base/text.h"

namespace ossa {
namespace {

/// Shares of a creature's size.
constexpr float midline_width = 0.006f;
constexpr float twin_tolerance = 0.04f;

/// A joint with all that hangs from it. A limb may start in the middle, but its bulk is to a side.
struct Subtree {
  Vec3 joint{0};   ///< From the body joint.
  Vec3 centre{0};  ///< Of its joints, likewise.
  int count = 0;
  int depth = 0;
};

std::vector<Subtree> subtrees_of(const Creature& creature) {
  const std::vector<Node>& nodes = creature.scene->nodes;
  std::vector<Subtree> trees(nodes.size());
  for (NodeIndex n = 0; n < std::ssize(nodes); ++n) {
    const Vec3 place = creature.at(n) - creature.at(creature.body);
    const int depth = nodes[n].parent == none ? 0 : trees[nodes[n].parent].depth + 1;
    if (nodes[n].kind == NodeKind::object) {
      trees[n].depth = depth;
    } else {
      trees[n] = {place, place, 1, depth};
    }
  }
  for (NodeIndex n = std::ssize(nodes) - 1; n >= 0; --n) {
    if (nodes[n].parent != none && trees[nodes[n].parent].count > 0) {
      trees[nodes[n].parent].centre += trees[n].centre;
      trees[nodes[n].parent].count += trees[n].count;
    }
    trees[n].centre /= std::max(trees[n].count, 1);
  }
  return trees;
}

/// The subtree most like the mirror image of one, and how far off it is.
std::pair<float, NodeIndex> nearest_image(std::span<const Subtree> trees, NodeIndex node,
                                          Vec3 normal) {
  const Vec3 joint = reflect(trees[node].joint, normal);
  const Vec3 centre = reflect(trees[node].centre, normal);
  const auto off = [&](NodeIndex n) {
    return (distance(trees[n].joint, joint) + distance(trees[n].centre, centre)) / 2;
  };
  std::pair best(off(node), node);
  for (NodeIndex n = 0; n < std::ssize(trees); ++n) {
    const bool is_peer = trees[n].depth == trees[node].depth && trees[n].count > 0;
    if (is_peer && trees[node].count > 0 && off(n) < best.first) best = {off(n), n};
  }
  return best;
}

Vec3 find_ahead(const Creature& creature, std::span<const Subtree> trees) {
  float off_x = 0;
  float off_z = 0;
  Vec3 nose(0);
  for (NodeIndex n = 0; n < std::ssize(trees); ++n) {
    off_x += nearest_image(trees, n, axis_x).first;
    off_z += nearest_image(trees, n, axis_z).first;
    const std::string name = lower_case(creature.scene->nodes[n].name);
    if (name.find("head") != std::string::npos) nose += trees[n].joint;
    if (name.find("tail") != std::string::npos) nose -= trees[n].joint;
  }
  const Vec3 ahead = off_z < 0.8f * off_x ? axis_x : axis_z;
  return dot(nose, ahead) < -0.1f * creature.size ? -ahead : ahead;
}

}  // namespace

void find_symmetry(Creature& creature) {
  const std::vector<Subtree> trees = subtrees_of(creature);
  const Vec3 ahead = find_ahead(creature, trees);
  creature.heading = turn_about(axis_y, std::atan2(ahead.x, ahead.z));
  for (NodeIndex n = 0; n < std::ssize(trees); ++n) {
    const auto [off, twin] = nearest_image(trees, n, creature.left());
    creature.twins.push_back(off < twin_tolerance * creature.size ? twin : n);
    const float across = dot(trees[n].centre, creature.left());
    const bool in_middle = twin == n || std::abs(across) < midline_width * creature.size;
    creature.sides.push_back(in_middle ? 0 : across > 0 ? 1 : -1);
  }
}

}  // namespace ossa
