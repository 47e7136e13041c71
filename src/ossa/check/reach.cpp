#include "ossa/check/bone_map.h"
#include "ossa/check/each_check.h"
#include "ossa/geometry/topology.h"

// A cape may hang far from the joint that holds it, so distance alone is no fault. What gives a
// stray weight away is that the patch of skin which has it never comes near its joint.

namespace ossa::checks {
namespace {

/// Smaller weights move skin by a few millimetres at most, and are passed over.
constexpr float faint_weight = 0.01f;
/// Artists' rigs have light specks that nobody notices. A patch only warns unless it is this heavy,
/// or its weight times its distance is this percentage of the body's size.
constexpr float plain_weight = 0.25f;
constexpr float plain_pull = 9;

/// Connected skin that one bone drives.
struct Patch {
  NodeIndex bone = none;
  std::size_t vertices = 0;
  VertexIndex nearest = 0;  ///< To the bone, in the welded mesh.
  VertexIndex heaviest = 0;
  JointWeight weight;  ///< On `heaviest`.
};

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

  std::vector<Patch> find() && {
    std::vector<Patch> patches;
    for (VertexIndex v = 0; v < unclaimed_.size(); ++v) {
      while (!unclaimed_[v].empty()) {
        patches.push_back(flood(v, bones_.bone_of(unclaimed_[v].front().joint)));
      }
    }
    return patches;
  }

 private:
  /// Takes the vertex into the patch, if the patch's bone drives it.
  bool claim(VertexIndex v, Patch& patch) {
    return std::erase_if(unclaimed_[v], [&](const JointWeight& it) {
             if (bones_.bone_of(it.joint) != patch.bone) return false;
             if (it.weight > patch.weight.weight)
               std::tie(patch.heaviest, patch.weight) = std::pair(v, it);
             return true;
           }) > 0;
  }

  Patch flood(VertexIndex seed, NodeIndex bone) {
    Patch patch{bone};
    claim(seed, patch);
    float least = infinity;
    for (std::vector<VertexIndex> open{seed}; !open.empty(); ++patch.vertices) {
      const VertexIndex v = open.back();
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

/// Hair lies against bones that are far from its own, and often ends well beyond its last joint.
bool is_hair(const Subject& subject, NodeIndex bone) {
  const NodeIndex head = subject.body ? (*subject.body)[Role::head] : none;
  return head != none && bone != head && descends_from(subject.scene, bone, head);
}

}  // namespace

CheckResult check_reach(const Subject& subject) {
  if (subject.skinned_count == 0) return unchecked("no mesh is skinned");
  const Measure reach{"reach", subject.limits().reach, "% of size", "rig",
                      "remove far influences with `ossa mend`"};
  const BoneMap bones(subject);
  const WeldedMesh& mesh = subject.modelled;

  CheckResult result{.limit = reach.limit.fail, .unit = "% of size"};
  for (const Patch& patch : PatchFinder(subject, bones).find()) {
    result.samples += patch.vertices;
    const float away_m = bones.distance_along(patch.bone, mesh.positions[patch.nearest]);
    const float away = subject.percent_of_size(away_m);
    result.value = std::max(result.value, away);
    if (reach.limit.judge(away) == Status::pass) continue;
    const NodeIndex under = bones.nearest(mesh.positions[patch.heaviest]);
    const std::string joint = subject.label(patch.weight.joint);
    const Place place = reach.at(
        away,
        fmt::format("{} drives {} near {} with weight {:.2f}, from {:.2f} m away along the body",
                    joint, count_vertices(patch.vertices), subject.label(under),
                    patch.weight.weight, away_m),
        joint, subject.rest.points[mesh.first[patch.heaviest]]);
    const float weight = patch.weight.weight;
    const bool is_plain = weight >= plain_weight || weight * away >= plain_pull;
    result.places.push_back(is_plain && !is_hair(subject, patch.bone) ? place
                                                                      : only_warning(place));
  }
  result.summary =
      result.samples > 0 ? "every joint drives only skin that is near it" : "no vertex has weights";
  return result;
}

}  // namespace ossa::checks
