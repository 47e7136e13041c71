#include "ossa/rig/weights/finish.h"

#include "ossa/base/parallel.h"
#include "ossa/geometry/nearest.h"

namespace ossa::binding {
namespace {

// How far from its mirror image a twin may be, over the figure's size.
constexpr float joint_tolerance = 5e-3f;
constexpr float vertex_tolerance = 3e-4f;
/// The share of a shell's vertices that must have twins. A few chance ones would make it rough.
constexpr float symmetric_share = 0.8f;
/// A twist joint this near an end of its bone, as a share of it, is at that end.
constexpr float at_end = 0.1f;

struct Mirror {
  Vec3 point{0};
  Vec3 normal{0};
  std::vector<BoneIndex> twins;
  int pairs = 0;
};

/// A twin's parent is the parent's twin, which tells apart joints that lie in one place.
Mirror pair_bones(std::span<const Bone> bones, Vec3 point, Vec3 normal, float tolerance) {
  Mirror mirror{point, normal, std::vector(bones.size(), none)};
  for (BoneIndex b = 0; b < std::ssize(bones); ++b) {
    const Vec3 joint = bones[b].segments[0].from;
    const Vec3 image = joint - 2 * dot(joint - point, normal) * normal;
    const BoneIndex parent = bones[b].parent;
    float least = tolerance;
    for (BoneIndex other = 0; other < std::ssize(bones); ++other) {
      const float off = distance(bones[other].segments[0].from, image);
      const bool kin = parent == none || parent > b || bones[other].parent == mirror.twins[parent];
      if (!kin || off >= least) continue;
      least = off;
      mirror.twins[b] = other;
    }
  }
  for (BoneIndex b = 0; b < std::ssize(bones); ++b) {
    BoneIndex& twin = mirror.twins[b];
    if (twin != none && mirror.twins[twin] != b) twin = none;
    mirror.pairs += twin != none && twin != b;
  }
  return mirror;
}

/// Moves the plane to the median of the twins' middles, which one stray fingertip does not shift.
void centre_mirror(std::span<const Bone> bones, Mirror& mirror) {
  std::vector<float> offsets;
  for (std::size_t b = 0; b < bones.size(); ++b) {
    if (mirror.twins[b] == none) continue;
    const Vec3 sum = bones[b].segments[0].from + bones[mirror.twins[b]].segments[0].from;
    offsets.push_back(dot(sum, mirror.normal) / 2);
  }
  std::ranges::sort(offsets);
  mirror.point = offsets[offsets.size() / 2] * mirror.normal;
}

/// Of the coordinate planes through the middle of the skeleton, the one that pairs most bones.
Mirror find_mirror(std::span<const Bone> bones, float size) {
  Bounds bounds;
  for (const Bone& bone : bones) {
    if (bone.duty == Duty::body) bounds.add(bone.segments[0].from);
  }
  Mirror best;
  for (const Vec3 normal : {axis_x, axis_z, axis_y}) {
    Mirror mirror = pair_bones(bones, bounds.centre(), normal, joint_tolerance * size);
    if (mirror.pairs > best.pairs) best = std::move(mirror);
  }
  if (best.pairs > 0) centre_mirror(bones, best);
  return best;
}

/// A joint, and where along its bone it has all of the bone's weight.
using Station = std::pair<float, NodeIndex>;

std::vector<Station> stations_of(const Bone& bone, std::span<const Mat4> world) {
  std::vector<Station> stations;
  stations.reserve(bone.twists.size() + 1);
  for (const NodeIndex twist : bone.twists) {
    stations.emplace_back(bone.segments[0].share_at(world[twist][3]), twist);
  }
  std::ranges::sort(stations);
  // A twist joint at the very start is there to hold back the roll that the bone's own joint has.
  if (stations.empty() || stations.front().first > at_end) {
    stations.insert(stations.begin(), {0, bone.node});
  } else if (stations.back().first < 1 - at_end) {
    stations.emplace_back(1, bone.node);
  }
  return stations;
}

void add_between(Weights& weights, std::span<const Station> stations, float along, float weight) {
  const auto next = std::ranges::upper_bound(stations, along, {}, &Station::first);
  if (next == stations.begin()) return add_weight(weights, next->second, weight);
  const Station& last = next[-1];
  if (next == stations.end()) return add_weight(weights, last.second, weight);
  const float share = (along - last.first) / (next->first - last.first);
  add_weight(weights, last.second, weight * (1 - share));
  add_weight(weights, next->second, weight * share);
}

}  // namespace

std::size_t mirror_weights(const WeldedMesh& mesh, const Proxy& proxy, std::span<const Bone> bones,
                           std::span<Weights> weights) {
  const Mirror mirror = find_mirror(bones, proxy.size);
  if (mirror.pairs == 0) return 0;
  std::vector<int> twins =
      mirror_points(mesh.positions, mirror.point, mirror.normal, vertex_tolerance * proxy.size);
  const auto shell_of = [&](int v) { return proxy.shells.of_vertex[proxy.merged[v]]; };
  std::vector<float> surplus(proxy.shells.count);
  for (int v = 0; v < std::ssize(twins); ++v)
    surplus[shell_of(v)] += (twins[v] != none) - symmetric_share;

  const auto can_mirror = [&](int v) {
    const auto has_twin = [&](JointWeight it) { return mirror.twins[it.joint] != none; };
    return surplus[shell_of(v)] >= 0 && std::ranges::all_of(weights[v], has_twin);
  };
  const auto image_of = [&](Weights image) {
    for (JointWeight& it : image) it.joint = mirror.twins[it.joint];
    return image;
  };
  std::size_t mirrored = 0;
  for (int v = 0; v < std::ssize(twins); ++v) {
    const int twin = twins[v];
    if (twin < v || twins[twin] != v || !can_mirror(v) || !can_mirror(twin)) continue;
    add_weights(weights[v], image_of(weights[twin]));
    for (JointWeight& it : weights[v]) it.weight /= 2;
    weights[twin] = image_of(weights[v]);
    mirrored += twin == v ? 1 : 2;
  }
  return mirrored;
}

void hand_to_joints(std::span<const Vec3> positions, std::span<const Bone> bones,
                    std::span<const Mat4> world, std::span<Weights> weights) {
  std::vector<std::vector<Station>> stations;
  for (const Bone& bone : bones) stations.push_back(stations_of(bone, world));
  parallel_blocks(weights.size(), 2048, [&](std::size_t begin, std::size_t end) {
    Weights by_node;
    for (std::size_t v = begin; v < end; ++v) {
      by_node.clear();
      for (const auto [b, weight] : weights[v]) {
        add_between(by_node, stations[b], bones[b].segments[0].share_at(positions[v]), weight);
      }
      weights[v] = by_node;
    }
  });
}

void prune_smoothly(Weights& weights, float floor) {
  keep_heaviest(weights, std::ssize(weights));
  if (weights.empty()) return;
  const float dropped =
      std::ssize(weights) > usual_influences ? weights[usual_influences].weight : 0;
  const float cut = std::min(std::max(dropped, floor), 0.9f * weights[0].weight);
  for (JointWeight& it : weights) it.weight -= cut;
  keep_heaviest(weights);
}

}  // namespace ossa::binding
