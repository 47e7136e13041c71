#include "ossa/rig/prediction/leaks.h"

#include "ossa/base/parallel.h"
#include "ossa/geometry/voxels.h"
#include "ossa/rig/weights/bind.h"
#include "ossa/rig/weights/proxy.h"

namespace ossa {
namespace {

using binding::Segment;

constexpr int voxel_resolution = 112;
// Lengths in cells. All are soft: a weight fades out between the limit and twice the limit.
/// How much further than the nearest bone another may be, besides a multiple of that distance.
constexpr float spare_cells = 6;
/// Skin this near its bone is on a part, such as a finger, whose gaps the voxels close.
constexpr float thin_cells = 2;
/// On such a part, joints more steps apart than this share skin only along one chain.
constexpr int most_steps = 2;

/// How far one joint's bone is from one vertex.
struct Way {
  float through = infinity;  ///< By way of the solid.
  float straight = infinity;
};

std::vector<std::vector<Segment>> bones_of(const Scene& scene, std::span<const Mat4> world) {
  std::vector<std::vector<Segment>> bones(scene.nodes.size());
  for (const NodeIndex joint : joints_of(scene)) {
    bones[joint].push_back({world[joint][3], world[joint][3]});
    const NodeIndex parent = scene.nodes[joint].parent;
    if (parent != none && !bones[parent].empty())
      bones[parent].push_back({world[parent][3], world[joint][3]});
  }
  return bones;
}

/// If the bone misses the solid, the voxel nearest to its joint.
std::vector<VoxelIndex> voxels_along(const VoxelSolid& solid, std::span<const Segment> bone) {
  std::vector<VoxelIndex> voxels{nearest_voxel(solid, bone[0].from)};
  for (const auto& [from, to] : bone) {
    const int steps = std::min(distance(from, to) / solid.grid.cell_size, 4.0f * voxel_resolution);
    for (int i = 1; i <= steps; ++i)
      voxels.push_back(solid.at(mix(from, to, static_cast<float>(i) / steps)));
  }
  return voxels;
}

/// Parallel to `weights`, vertex by vertex.
std::vector<std::vector<Way>> measure_ways(const VoxelSolid& solid,
                                           std::span<const std::vector<Segment>> bones,
                                           std::span<const Vec3> positions,
                                           std::span<const Weights> weights) {
  std::vector<std::vector<Way>> ways(weights.size());
  std::vector<std::vector<std::pair<VertexIndex, int>>> uses(bones.size());
  for (VertexIndex v = 0; v < weights.size(); ++v) {
    ways[v].resize(weights[v].size());
    for (int i = 0; i < std::ssize(weights[v]); ++i) uses[weights[v][i].joint].emplace_back(v, i);
  }
  parallel_for(bones.size(), [&](std::size_t joint) {
    if (uses[joint].empty()) return;
    const VoxelPaths paths = voxel_paths(solid, voxels_along(solid, bones[joint]));
    for (const auto& [v, i] : uses[joint]) {
      Way& way = ways[v][i];
      if (const VoxelIndex voxel = solid.at(positions[v]); voxel != none)
        way.through = paths.distances[voxel];
      for (const Segment& segment : bones[joint]) {
        way.straight =
            std::min(way.straight, distance(segment.nearest(positions[v]), positions[v]));
      }
    }
  });
  return ways;
}

bool are_on_other_branches(const Scene& scene, NodeIndex a, NodeIndex b) {
  std::array<int, 2> steps{};
  while (a != b) {  // Parents come first, so the later one is not above the other.
    NodeIndex& lower = a > b ? a : b;
    ++steps[a > b];
    lower = scene.nodes[lower].parent;
  }
  return steps[0] > 0 && steps[1] > 0 && steps[0] + steps[1] > most_steps;
}

/// `nearest` is the way to the nearest bone of all. The limits grow with it, since a skirt or long
/// hair is far from every bone.
void clean_vertex(const Scene& scene, float cell, float nearest, std::span<const Way> ways,
                  Weights& weights) {
  const NodeIndex heaviest = heaviest_joint(weights);
  const float limit = 2 * nearest + spare_cells * cell;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const auto [through, straight] = ways[i];
    auto& [joint, weight] = weights[i];
    // A piece that touches nothing else is judged by straight lines.
    const float way = through == infinity ? straight : through;
    weight *= ease(2 * limit, limit, way - 1.15f * straight);
    // The model is trusted further in its first choice.
    weight *= ease(2 * limit, limit, (way - nearest) / (joint == heaviest ? 3 : 1));
  }
  if (nearest > thin_cells * cell || weights.empty()) return;
  const NodeIndex owner = heaviest_joint(weights);
  std::erase_if(weights,
                [&](JointWeight it) { return are_on_other_branches(scene, it.joint, owner); });
}

}  // namespace

float remove_leaks(const Scene& scene, std::span<const Mat4> world, const WeldedMesh& mesh,
                   std::span<Weights> weights) {
  const VoxelSolid solid =
      voxelise(mesh.positions, mesh.triangles, {.resolution = voxel_resolution});
  const std::vector<std::vector<Segment>> bones = bones_of(scene, world);
  std::vector<VoxelIndex> skeleton;
  for (const std::vector<Segment>& bone : bones) {
    if (!bone.empty()) std::ranges::copy(voxels_along(solid, bone), std::back_inserter(skeleton));
  }
  const VoxelPaths to_skeleton = voxel_paths(solid, skeleton);
  const std::vector<std::vector<Way>> ways = measure_ways(solid, bones, mesh.positions, weights);

  double removed = 0;
  for (std::size_t v = 0; v < weights.size(); ++v) {
    if (weights[v].empty()) continue;
    const VoxelIndex voxel = solid.at(mesh.positions[v]);
    float nearest = voxel == none ? infinity : to_skeleton.distances[voxel];
    if (nearest == infinity) nearest = std::ranges::min(ways[v], {}, &Way::straight).straight;
    clean_vertex(scene, solid.grid.cell_size, nearest, ways[v], weights[v]);
    removed += 1 - weight_difference(weights[v], {});
  }
  return std::max(0.0, removed / weights.size());
}

}  // namespace ossa
