#include "ossa/check/each_check.h"
#include "ossa/check/mirror.h"
#include "ossa/geometry/nearest.h"

namespace ossa::checks {
namespace {

// Shares of the body's size.
constexpr float vertex_tolerance = 2e-4f;
constexpr float joint_tolerance = 0.02f;
/// With fewer twins than this share of its vertices, a mesh was not modelled in a mirror.
constexpr float least_twinned = 0.2f;
/// Painting by hand leaves a few odd vertices on most rigs, and it takes a patch to show in motion.
/// Where the weights were mirrored by a tool, so that no twins are nearly at fault, one odd vertex
/// on a limb is an accident.
constexpr std::size_t smallest_patch = 6;

/// The middle of the skin that each node drives, or else the node itself.
std::vector<Vec3> skin_centres(const Subject& subject) {
  std::vector<Vec4> sums(subject.bind.size());
  for (std::size_t w = 0; w < subject.modelled.first.size(); ++w) {
    for (const auto [joint, weight] : subject.weights[subject.modelled.first[w]]) {
      sums[joint] += weight * Vec4(subject.modelled.positions[w], 1);
    }
  }
  std::vector<Vec3> centres(sums.size());
  for (std::size_t n = 0; n < sums.size(); ++n) {
    centres[n] = sums[n].w > 0 ? Vec3(sums[n]) / sums[n].w : subject.bind[n].translation;
  }
  return centres;
}

/// Each node's counterpart, or `none`. Roles say it where there are any. Otherwise it is the child
/// of the parent's counterpart that lies nearest to the node's image. Where joints coincide, their
/// skin tells them apart.
std::vector<NodeIndex> mirror_joints(const Subject& subject, const Mirror& mirror) {
  const Scene& scene = subject.scene;
  std::vector<NodeIndex> twins(scene.nodes.size(), none);
  for (const Role role : all_roles) {
    if (subject.body && subject.body->has(role)) {
      twins[(*subject.body)[role]] = (*subject.body)[opposite(role)];
    }
  }
  const std::vector<std::vector<NodeIndex>> children = children_of_all(scene);
  const std::vector<Vec3> centres = skin_centres(subject);
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    const NodeIndex parent = scene.nodes[n].parent;
    if (twins[n] != none || !subject.moves_skin[n]) continue;
    if (parent == none) twins[n] = n;
    if (parent == none || twins[parent] == none) continue;
    const Vec3 image = mirror.image_of(subject.bind[n].translation);
    float least = infinity;
    for (const NodeIndex other : children[twins[parent]]) {
      const float away = distance(subject.bind[other].translation, image);
      if (twins[other] != none || away > joint_tolerance * subject.size_m) continue;
      if (scene.nodes[other].drive.kind != scene.nodes[n].drive.kind) continue;
      const float cost = away + 0.1f * distance(centres[other], mirror.image_of(centres[n]));
      if (cost < least) twins[n] = other;
      least = std::min(least, cost);
    }
    if (twins[n] != none) twins[twins[n]] = n;
  }
  return twins;
}

/// Empty if a joint that matters has no counterpart.
std::optional<Weights> mirrored(const Weights& weights, std::span<const NodeIndex> twins) {
  Weights image;
  for (const auto [joint, weight] : weights) {
    if (twins[joint] != none) {
      add_weight(image, twins[joint], weight);
    } else if (weight > 0.05f) {
      return std::nullopt;
    }
  }
  return image;
}

bool is_on_limb(const Subject& subject, NodeIndex joint) {
  return subject.body && std::ranges::any_of(all_limbs, [&](const Limb& limb) {
           return descends_from(subject.scene, joint, (*subject.body)[limb.upper]);
         });
}

}  // namespace

CheckResult check_symmetry(const Subject& subject) {
  if (subject.skinned_count == 0) return unchecked("no mesh is skinned");
  const Measure uneven{"symmetry", subject.limits().symmetry, "weight", "rig",
                       "mirror the weights of the better side, if the difference is not meant"};
  const WeldedMesh& mesh = subject.modelled;
  const Mirror mirror = find_mirror(subject);
  const std::vector<NodeIndex> joint_twins = mirror_joints(subject, mirror);
  const std::vector<int> twins =
      mirror_points(mesh.positions, mirror.point, mirror.normal, vertex_tolerance * subject.size_m);

  CheckResult result{.limit = uneven.limit.fail, .unit = "weight"};
  VertexTally tally;
  std::size_t weighted = 0;
  bool is_hand_painted = false;
  for (std::size_t w = 0; w < twins.size(); ++w) {
    const VertexIndex v = mesh.first[w];
    if (subject.weights[v].empty()) continue;
    ++weighted;
    if (twins[w] == none || twins[twins[w]] != static_cast<int>(w)) continue;
    const Weights& other = subject.weights[mesh.first[twins[w]]];
    const std::optional<Weights> image = mirrored(subject.weights[v], joint_twins);
    if (!image || other.empty() || !mirrored(other, joint_twins)) continue;
    ++result.samples;
    const float moved = weight_difference(*image, other) / 2;
    result.value = std::max(result.value, moved);
    is_hand_painted |= moved > uneven.limit.warn / 2 && moved <= uneven.limit.warn;
    if (uneven.limit.judge(moved) != Status::pass) tally.add(subject.rest.owners[v], v, moved);
  }
  if (result.samples <= least_twinned * weighted) {
    return unchecked("the mesh is not its own mirror image");
  }
  result.summary = "mirror vertices have mirror weights";
  for (const auto& [joint, region] : tally.regions()) {
    const Place place =
        uneven.at(region.value,
                  fmt::format("weights of {} differ from their mirror's by up to {:.2f}",
                              count_vertices(region.faults), region.value),
                  subject.label(joint), subject.rest.points[region.worst]);

    const bool is_accident = !is_hand_painted && is_on_limb(subject, joint);
    result.places.push_back(region.faults >= smallest_patch || is_accident ? place
                                                                           : only_warning(place));
  }
  return result;
}

}  // namespace ossa::checks
