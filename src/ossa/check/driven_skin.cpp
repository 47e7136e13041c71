#include "ossa/check/driven_skin.h"

#include "ossa/geometry/topology.h"

namespace ossa::checks {
namespace {

/// Smaller weights move skin by a few millimetres at most, and are passed over.
constexpr float faint_weight = 0.01f;

class PatchFinder {
 public:
  PatchFinder(const Subject& subject, const BoneMap& bones)
      : mesh_(subject.modelled),
        bones_(bones),
        neighbours_(find_neighbours(mesh_.positions.size(), mesh_.triangles)),
        unclaimed_(mesh_.positions.size()) {
    for (VertexIndex v = 0; v < mesh_.welded.size(); ++v) {
      if (!subject.is_skinned[v]) continue;
      Weights& merged = unclaimed_[mesh_.welded[v]];
      for (const JointWeight& it : subject.weights[v]) {
        if (it.weight >= faint_weight && weight_of(merged, it.joint) == 0) merged.push_back(it);
      }
    }
  }

  std::vector<DrivenSkin> find() && {
    std::vector<DrivenSkin> patches;
    for (VertexIndex v = 0; v < unclaimed_.size(); ++v) {
      while (!unclaimed_[v].empty()) {
        patches.push_back(flood(v, bones_.bone_of(unclaimed_[v].front().joint)));
      }
    }
    return patches;
  }

 private:
  /// Takes the vertex into the patch, if the patch's bone drives it.
  bool claim(VertexIndex v, DrivenSkin& patch) {
    return std::erase_if(unclaimed_[v], [&](const JointWeight& it) {
             if (bones_.bone_of(it.joint) != patch.bone) return false;
             if (it.weight > patch.weight.weight)
               std::tie(patch.heaviest, patch.weight) = std::pair(v, it);
             return true;
           }) > 0;
  }

  DrivenSkin flood(VertexIndex seed, NodeIndex bone) {
    DrivenSkin patch{bone};
    claim(seed, patch);
    float least = infinity;
    for (std::vector<VertexIndex> open{seed}; !open.empty();) {
      const VertexIndex v = patch.vertices.emplace_back(open.back());
      open.pop_back();
      if (const float away = bones_.distance_to(bone, mesh_.positions[v]); away < least) {
        least = away;
        patch.nearest = v;
      }
      for (const VertexIndex next : neighbours_.of(v)) {
        if (claim(next, patch)) open.push_back(next);
      }
    }
    return patch;
  }

  const WeldedMesh& mesh_;
  const BoneMap& bones_;
  Neighbours neighbours_;
  std::vector<Weights> unclaimed_;
};

}  // namespace

std::vector<DrivenSkin> find_driven_skin(const Subject& subject, const BoneMap& bones) {
  std::vector<DrivenSkin> patches = PatchFinder(subject, bones).find();
  for (DrivenSkin& patch : patches) {
    patch.away_m = bones.distance_along(patch.bone, subject.modelled.positions[patch.nearest]);
  }
  return patches;
}

bool is_hair(const Subject& subject, NodeIndex bone) {
  const NodeIndex head = subject.body ? (*subject.body)[Role::head] : none;
  return head != none && bone != head && descends_from(subject.scene, bone, head);
}

}  // namespace ossa::checks
