#include "ossa/body/morph/transfer.h"

#include "ossa/body/morph/attach.h"
#include "ossa/body/morph/overlay.h"
#include "ossa/body/morph/store.h"
#include "ossa/model/pose.h"
#include "ossa/model/shape.h"

namespace ossa {
namespace {

using namespace morphing;

/// What is further from the source, such as a prop in a hand, has no counterpart on it.
constexpr float attach_reach_m = 0.5f;

/// The weights at which a morph has a target in any mesh.
std::vector<float> stops_of(const Scene& scene, MorphIndex morph) {
  std::vector<float> stops;
  for (const Mesh& mesh : scene.meshes) {
    for (const MorphTarget& target : mesh.targets) {
      if (target.morph == morph) stops.push_back(target.full_at);
    }
  }
  std::ranges::sort(stops);
  stops.erase(std::ranges::unique(stops).begin(), stops.end());
  return stops;
}

/// How one morph at `weight` moves each vertex in its mesh, in the order of `skin_points`.
std::vector<Vec3> mesh_offsets(const Scene& scene, MorphIndex morph, float weight) {
  std::vector<float> weights(scene.morphs.size());
  weights[morph] = weight;
  std::vector<Vec3> offsets;
  for (const Node& node : scene.nodes) {
    if (node.mesh == none) continue;
    const Mesh& mesh = scene.meshes[node.mesh];
    std::vector<float> shares(mesh.targets.size());
    target_weights(mesh, weights, shares);
    for (const Surface& surface : mesh.surfaces) {
      const std::size_t first = offsets.size();
      offsets.resize(first + surface.positions.size());
      for (std::size_t t = 0; t < shares.size(); ++t) {
        const MorphDeltas& deltas = surface.deltas[t];
        for (std::size_t i = 0; shares[t] != 0 && i < deltas.vertices.size(); ++i) {
          offsets[first + deltas.vertices[i]] += shares[t] * deltas.positions[i];
        }
      }
    }
  }
  return offsets;
}

/// How a morph's joint offsets move each node in the world; empty if it has none.
std::vector<Vec3> node_moves(const Scene& scene, std::span<const Mat4> world, const Morph& morph) {
  if (morph.joint_offsets.empty()) return {};
  std::vector<Vec3> moves(scene.nodes.size());
  for (const auto& [node, offset] : morph.joint_offsets) moves[node] += offset;
  for (std::size_t n = 0; n < moves.size(); ++n) {
    const NodeIndex parent = scene.nodes[n].parent;
    if (parent != none) moves[n] = moves[parent] + Mat3(world[parent]) * moves[n];
  }
  return moves;
}

/// A corrective suits its own rig's joints, so it is carried only where they have the same names.
bool move_driver(const Scene& source, const Scene& scene, PoseDriver& driver) {
  for (NodeIndex* node : {&driver.node, &driver.relative_to}) {
    if (*node == none) continue;
    *node = find_node(scene, source.nodes[*node].name);
    if (*node == none) return false;
  }
  return true;
}

class Carrier {
 public:
  Carrier(const Scene& scene, const Scene& source, Warnings& warnings)
      : source_(source),
        overlay_(lay_over(scene, source, warnings)),
        to_world_(mesh_to_world(source, overlay_.source_world)),
        attached_(attach_vertices(overlay_.mesh, overlay_.source, attach_reach_m)) {}

  const Overlay& overlay() const { return overlay_; }

  void carry(MorphIndex index, Morph morph, Scene& scene) const {
    const std::vector<Vec3> joints = node_moves(source_, overlay_.source_world, morph);
    std::vector<MorphStop> stops;
    for (const float at : stops_of(source_, index)) {
      std::vector<Vec3> partial = joints;
      for (Vec3& move : partial) move *= at;
      stops.push_back({at, moves(index, at, partial)});
    }
    std::vector<Vec3> own_joints;
    if (!joints.empty()) {
      own_joints = carry_joints(overlay_, scene, source_, joints, moves(index, 1, joints));
    }
    morph.rest_weight = 0;
    store_morph(scene, overlay_.world, std::move(morph), stops, own_joints);
  }

 private:
  /// In the receiving scene's world, in the order of its `skin_points`.
  std::vector<Vec3> moves(MorphIndex morph, float weight, std::span<const Vec3> joints) const {
    const std::vector<Vec3> offsets = mesh_offsets(source_, morph, weight);
    std::vector<Vec3> moved;
    moved.reserve(overlay_.source.first.size());
    for (const VertexIndex point : overlay_.source.first) {
      moved.push_back(to_world_[point] * offsets[point]);
    }
    moved = laid_moves(overlay_, moved, joints);
    std::vector<Vec3> own;
    own.reserve(overlay_.mesh.welded.size());
    for (const VertexIndex v : overlay_.mesh.welded) {
      const std::optional<NearestPoint>& at = attached_[v];
      own.push_back(at ? overlay_.to_world[v] * interpolate(moved,
                                                            overlay_.source.triangles[at->triangle],
                                                            at->weights)
                       : Vec3(0));
    }
    return own;
  }

  const Scene& source_;
  Overlay overlay_;
  std::vector<Mat3> to_world_;
  std::vector<std::optional<NearestPoint>> attached_;
};

Scene unmorphed(Scene scene) {
  set_shape(scene, {});
  for (Morph& morph : scene.morphs) morph.rest_weight = 0;
  return scene;
}

}  // namespace

MorphTransfer transfer_morphs(Scene& scene, const Scene& source, Warnings& warnings) {
  if (source.morphs.empty()) fail("has no morphs to transfer; `ossa info` lists a file's morphs");
  const Scene plain = unmorphed(source);
  const Carrier carrier(unmorphed(scene), plain, warnings);
  MorphTransfer transfer{.quality = carrier.overlay().quality};
  for (MorphIndex m = 0; m < std::ssize(plain.morphs); ++m) {
    Morph morph = plain.morphs[m];
    if (morph.driver && !move_driver(plain, scene, *morph.driver)) {
      warn(warnings, "the corrective \"{}\" is left out: the base lacks its joint", morph.name);
    } else if (std::ranges::count(transfer.morphs, morph.name) > 0) {
      warn(warnings, "a second morph named \"{}\" is left out", morph.name);
    } else {
      transfer.morphs.push_back(morph.name);
      carrier.carry(m, std::move(morph), scene);
    }
  }
  return transfer;
}

}  // namespace ossa
