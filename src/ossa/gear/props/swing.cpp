#include "ossa/gear/props/swing.h"

#include "ossa/base/parallel.h"
#include "ossa/gear/props/bearer.h"
#include "ossa/model/skin_points.h"
#include "ossa/runtime/sample.h"
#include "ossa/runtime/skin.h"
#include "ossa/runtime/world.h"

namespace ossa {
namespace {

using namespace props;

/// A blade's tip moves by more than a limb's width in a thirtieth of a second.
constexpr float looks_per_s = 60;
constexpr int most_looks = 3600;
/// Cutting fewer edges of the skin than this is a graze.
constexpr int least_cuts = 4;

using SkinEdge = std::array<VertexIndex, 2>;

/// The edges of the skin are cast as rays at the item, which is rigid and so needs only one tree.
class StrikeFinder {
 public:
  StrikeFinder(const Scene& scene, const Wearer& wearer, NodeIndex node)
      : bare_(scene), node_(node), item_(own_shape(scene, node)), box_(bounds_of(item_.corners)) {
    for (NodeIndex n = 0; n < std::ssize(bare_.nodes); ++n) {
      if (std::ranges::count(wearer.nodes, n) == 0) bare_.nodes[n].mesh = none;
    }
    points_ = skin_points(bare_, world_matrices(bare_, rest_pose(bare_).local));
    const Limb holder = arm(arm_of(scene, wearer.body, node).value_or(Side::right));
    const auto may_touch = [&](VertexIndex v) {
      return std::ranges::any_of(
          std::array{holder.lower, Role::left_hand, Role::right_hand},
          [&](Role role) { return is_under(scene, wearer.body, points_[v].owner, role); });
    };
    for (const Triangle& corners : scene_triangles(bare_)) {
      for (int i = 0; i < 3; ++i) {
        const SkinEdge edge{corners[i], corners[(i + 1) % 3]};
        if (edge[0] < edge[1] && !may_touch(edge[0])) edges_.push_back(edge);
      }
    }
    skinner_.emplace(bare_);
  }

  std::optional<PropStrike> worst_in(const Clip& clip) const {
    const CompiledClip compiled(bare_, clip);
    const std::vector<NodeIndex> parents = parents_of(bare_);
    const std::vector<float> weights = morph_weights_at(bare_, nullptr, 0);
    Skinner skinner = *skinner_;
    Pose local(parents.size());
    std::vector<Mat4> world(parents.size());
    std::vector<Vec3> skin(points_.size());

    const TimeRange range = time_range(clip);
    const int looks = std::clamp<float>(range.duration_s() * looks_per_s, 1, most_looks);
    std::optional<PropStrike> worst;
    int most = least_cuts - 1;
    for (int look = 0; look <= looks; ++look) {
      const float time_s = range.start_s + range.duration_s() * look / looks;
      sample_pose(compiled, time_s, local);
      local_to_world(parents, local, std::span(world));
      skinner.deform(world, weights, skin);
      const std::vector<NodeIndex> cut = cuts(inverse(world[node_]), skin);
      if (std::ssize(cut) <= most) continue;
      most = std::ssize(cut);
      worst = {clip.name, time_s, node_label(bare_, cut[cut.size() / 2])};
    }
    return worst;
  }

 private:
  static Bed own_shape(const Scene& scene, NodeIndex node) {
    std::vector<Vec3> points;
    for (const Surface& surface : scene.meshes[scene.nodes[node].mesh].surfaces) {
      points.insert(points.end(), surface.positions.begin(), surface.positions.end());
    }
    return {points, triangles_of(scene, std::array{node})};
  }

  /// The owner of each edge that is cut. `skin` is left in the item's space.
  std::vector<NodeIndex> cuts(const Mat4& to_item, std::span<Vec3> skin) const {
    // A bit for each side of the item's box that a point lies beyond (Cohen and Sutherland).
    std::vector<std::uint8_t> beyond(skin.size());
    for (std::size_t v = 0; v < skin.size(); ++v) {
      skin[v] = transform_point(to_item, skin[v]);
      for (int axis = 0; axis < 3; ++axis) {
        beyond[v] |= (skin[v][axis] < box_.min[axis] ? 1 : 0) << axis;
        beyond[v] |= (skin[v][axis] > box_.max[axis] ? 8 : 0) << axis;
      }
    }
    std::vector<NodeIndex> owners;
    for (const auto [a, b] : edges_) {
      if ((beyond[a] & beyond[b]) == 0 && item_.rays.blocked({skin[a], skin[b] - skin[a], 0, 1})) {
        owners.push_back(points_[a].owner);
      }
    }
    return owners;
  }

  Scene bare_;
  NodeIndex node_;
  Bed item_;
  Bounds box_;
  std::vector<SkinPoint> points_;
  std::vector<SkinEdge> edges_;
  std::optional<Skinner> skinner_;
};

}  // namespace

std::vector<PropStrike> find_strikes(const Scene& scene, const Wearer& wearer, NodeIndex node) {
  if (scene.clips.empty()) return {};
  const StrikeFinder finder(scene, wearer, node);
  std::vector<std::optional<PropStrike>> found(scene.clips.size());
  parallel_for(found.size(), [&](std::size_t c) { found[c] = finder.worst_in(scene.clips[c]); });
  std::vector<PropStrike> strikes;
  for (std::optional<PropStrike>& it : found) {
    if (it) strikes.push_back(std::move(*it));
  }
  return strikes;
}

}  // namespace ossa
