#include "ossa/rig/like/like.h"

#include "ossa/geometry/nearest.h"
#include "ossa/geometry/voxels.h"
#include "ossa/geometry/weld.h"
#include "ossa/motion/creature/creature.h"
#include "ossa/rig/convert/placement.h"
#include "ossa/rig/like/human_limbs.h"
#include "ossa/rig/like/register.h"

namespace ossa {
namespace {

bool is_copied(const Node& node) { return node.kind != NodeKind::object || node.is_socket; }

/// Where a joint goes with the skin round it. Skin on all sides counts, so that a joint in the
/// middle of a limb stays in the middle of a thicker one.
Vec3 warped_place(const Creature& model, const Likeness& likeness, NodeIndex joint) {
  const std::vector<Node>& nodes = model.scene->nodes;
  NodeIndex owner = joint;
  while (!model.moves_skin[owner] && nodes[owner].parent != none) owner = nodes[owner].parent;
  const Vec3 place = model.at(joint);
  const float blur = square(0.015f * model.size);
  float total = 0;
  Vec3 was(0);
  Vec3 is(0);
  Mat3 change(0);
  for (std::size_t i = 0; i < likeness.samples.size(); ++i) {
    const Weights& weights = likeness.weights[likeness.samples.corners[i]];
    const float held = weight_of(weights, owner) + weight_of(weights, nodes[owner].parent);
    const Vec3 apart = likeness.samples.points[i] - place;
    const float weight = (0.02f + std::min(4 * held, 1.0f)) / square(1 + dot(apart, apart) / blur);
    total += weight;
    was += weight * likeness.samples.points[i];
    is += weight * likeness.warp.points[i];
    change += weight * likeness.warp.changes[i];
  }
  return (is + change * (place - was / total)) / total;
}

/// Stands the turned mesh over the origin as the model stands. One that is about there is left.
Vec3 standing_shift(const Scene& scene, const Creature& model, const Likeness& likeness) {
  Bounds mesh;
  for (const Vec3 point :
       weld_scene(scene, world_matrices(scene, rest_pose(scene).local)).positions) {
    mesh.add(likeness.turn * point);
  }
  const Bounds theirs = posed_bounds(*model.scene, model.neutral);
  const float size = likeness.size * model.size;
  Vec3 shift = likeness.size * theirs.centre() - mesh.centre();
  shift.y = likeness.size * theirs.min.y - mesh.min.y;
  // A creature that stands on the floor does so exactly; one that flies keeps its height.
  if (std::abs(theirs.min.y) < 0.02f * model.size) shift.y = -mesh.min.y;
  const Vec3 leeway = size * (0.15f * abs(model.heading * axis_z) + 0.002f);
  return mix(shift, Vec3(0), lessThan(abs(shift), leeway));
}

/// Averages each joint with its twin, if the mesh and the model's skeleton are both mirrored.
void mirror_places(const WeldedMesh& mesh, const Creature& model, std::span<Vec3> places) {
  Bounds bounds;
  for (const Vec3 point : mesh.positions) bounds.add(point);
  const Vec3 normal = model.left();
  const auto image = [&](Vec3 point, Vec3 centre) {
    return centre + reflect(point - centre, normal);
  };
  const NearestSurface surface(mesh.positions, mesh.triangles);
  const std::size_t step = 1 + mesh.positions.size() / 500;
  float tried = 0;
  float missed = 0;
  for (std::size_t v = 0; v < mesh.positions.size(); v += step, ++tried) {
    if (!surface.to(image(mesh.positions[v], bounds.centre()), 0.005f * length(bounds.size())))
      ++missed;
  }
  if (missed > 0.1f * tried) return;
  for (NodeIndex n = 0; n < std::ssize(places); ++n) {
    const NodeIndex twin = model.twins[n];
    const float off = distance(image(model.at(twin), model.at(model.body)), model.at(n));
    if (twin < n || off > 0.005f * model.size) continue;
    places[n] = (places[n] + image(places[twin], bounds.centre())) / 2.0f;
    places[twin] = image(places[n], bounds.centre());
  }
}

/// Brings back the joints that lie inside the model's skin but not the mesh's. Returns their names.
std::vector<std::string> keep_inside(const WeldedMesh& mesh, const Creature& model,
                                     std::span<Vec3> places) {
  const WeldedMesh skin = weld_scene(*model.scene, world_matrices(*model.scene, model.neutral));
  const VoxelSolid theirs = voxelise(skin.positions, skin.triangles);
  const VoxelSolid ours = voxelise(mesh.positions, mesh.triangles);
  std::vector<std::string> strayed;
  for (NodeIndex n = model.body; n < std::ssize(places); ++n) {
    if (!model.moves_skin[n] || theirs.at(model.at(n)) == none || ours.at(places[n]) != none)
      continue;
    const Vec3 inside = ours.centre(nearest_voxel(ours, places[n]));
    if (distance(inside, places[n]) > 1.5f * ours.grid.cell_size) {
      strayed.push_back(node_label(*model.scene, n));
    }
    places[n] = inside;
  }
  return strayed;
}

/// The model's legs that end far above the floor on the mesh, which must have none there.
std::vector<std::string> hanging_legs(const WeldedMesh& mesh, const Creature& model,
                                      std::span<const Vec3> places) {
  const float floor = std::ranges::min(mesh.positions, {}, [](Vec3 p) { return p.y; }).y;
  std::vector<std::string> hanging;
  for (const BoneChain& chain : model.chains) {
    if (chain.kind != BoneChain::Kind::leg) continue;
    Bounds was;
    Bounds is;
    for (const NodeIndex joint : chain.joints) {
      was.add(model.at(joint) - axis_y * model.floor);
      is.add(places[joint] - axis_y * floor);
    }
    if (is.min.y / is.max.y > was.min.y / was.max.y + 0.25f) {
      hanging.push_back(node_label(*model.scene, chain.joints[chain.paw]));
    }
  }
  return hanging;
}

/// The joints keep the model's axes, turned only with a limb that the mesh holds otherwise.
NodeRemap copy_joints(Scene& scene, const Creature& model, std::span<const Vec3> places) {
  const std::vector<Node>& nodes = model.scene->nodes;
  const std::vector<Quat> turns = limb_alignment(model, places);
  NodeRemap copies(nodes.size(), none);
  std::vector<NodeIndex> holders(nodes.size(), none);  // Each node's nearest copied ancestor.
  const auto world_of = [&](NodeIndex n) {
    return n == none ? Transform() : Transform{places[n], turns[n] * model.world[n].rotation};
  };
  for (NodeIndex n = 0; n < std::ssize(nodes); ++n) {
    const NodeIndex above = nodes[n].parent;
    if (above != none) holders[n] = copies[above] != none ? above : holders[above];
    if (!is_copied(nodes[n])) continue;
    const Transform parent = world_of(holders[n]);
    copies[n] = add_node(scene, {.name = nodes[n].name,
                                 .parent = holders[n] == none ? none : copies[holders[n]],
                                 .rest = {local_point(parent, places[n]),
                                          normalize(local_rotation(parent, world_of(n).rotation))},
                                 .kind = nodes[n].kind,
                                 .drive = nodes[n].drive,
                                 .is_socket = nodes[n].is_socket});
  }
  scene.declared_roles = model.scene->declared_roles;
  if (!scene.declared_roles) return copies;
  for (NodeIndex& node : scene.declared_roles->values) node = node == none ? none : copies[node];
  return copies;
}

}  // namespace

LikeFit fit_like(Scene& scene, const Scene& model, const MeshBearing& bearing) {
  const Likeness likeness = find_likeness(scene, model, bearing);
  const Creature creature = measure_creature(model, likeness.pose);
  const Vec3 shift = standing_shift(scene, creature, likeness);
  place_scene(scene, {shift, likeness.turn});

  std::vector<Vec3> places(model.nodes.size());
  for (NodeIndex n = 0; n < std::ssize(places); ++n) {
    const bool is_root = n != creature.body && descends_from(model, creature.body, n) &&
                         length(creature.at(n)) < 0.05f * creature.size;
    places[n] =
        is_root ? likeness.size * creature.at(n) : warped_place(creature, likeness, n) + shift;
  }
  const WeldedMesh mesh = weld_scene(scene, world_matrices(scene, rest_pose(scene).local));
  refine_human_limbs(mesh, creature, places);
  LikeFit fit{
      .gap = likeness.warp.gap, .strain = likeness.warp.strain, .model_pose = likeness.pose};
  fit.outside = keep_inside(mesh, creature, places);
  mirror_places(mesh, creature, places);
  fit.joints = copy_joints(scene, creature, places);
  const float strayed =
      static_cast<float>(fit.outside.size()) / std::ranges::count(creature.moves_skin, true);
  fit.confidence =
      ease(0.14f, 0.06f, fit.gap) * ease(0.8f, 0.2f, fit.strain) * ease(0.3f, 0, strayed);
  fit.hanging = hanging_legs(mesh, creature, places);
  if (!fit.hanging.empty()) fit.confidence *= 0.4f;
  return fit;
}

}  // namespace ossa
