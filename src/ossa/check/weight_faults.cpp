#include "ossa/check/weight_faults.h"

#include <set>

#include "ossa/check/driven_skin.h"

namespace ossa {
namespace {

using namespace checks;

std::vector<StrayWeight> find_strays(const Subject& subject) {
  const BoneMap bones(subject);
  std::set<std::pair<VertexIndex, NodeIndex>> far;  // A welded vertex, and a bone.
  for (const DrivenSkin& patch : find_driven_skin(subject, bones)) {
    const Status status = subject.limits().reach.judge(subject.percent_of_size(patch.away_m));
    if (status == Status::pass || is_hair(subject, patch.bone)) continue;
    for (const VertexIndex v : patch.vertices) far.emplace(v, patch.bone);
  }
  std::vector<StrayWeight> strays;
  for (VertexIndex v = 0; v < subject.weights.size(); ++v) {
    for (const auto [joint, weight] : subject.weights[v]) {
      if (far.contains({subject.modelled.welded[v], bones.bone_of(joint)}))
        strays.push_back({v, joint});
    }
  }
  return strays;
}

}  // namespace

WeightFaults find_weight_faults(const Scene& scene, const Humanoid* body) {
  CheckOptions options;
  if (body != nullptr) options.humanoid = *body;
  const Subject subject = make_subject(scene, options);
  if (subject.skinned_count == 0) return {};
  WeightFaults faults{find_strays(subject)};

  std::vector<const Weights*> first_copies(subject.modelled.positions.size());
  for (VertexIndex v = 0; v < subject.weights.size(); ++v) {
    const Weights& weights = subject.weights[v];
    if (!subject.is_skinned[v]) continue;
    if (weights.empty()) {
      ++faults.unweighted;
      continue;
    }
    const Weights*& first = first_copies[subject.modelled.welded[v]];
    if (first == nullptr) first = &weights;
    const float moved = weight_difference(*first, weights) / 2;
    if (options.limits.seam.judge(moved) != Status::pass) faults.split.push_back(v);
  }
  for (const Mesh& mesh : scene.meshes) {
    for (const Surface& surface : mesh.surfaces) {
      faults.bad_sums += std::ranges::count_if(surface.influences.stated_sums, [&](float sum) {
        return sum > 0 && options.limits.weight_sum.judge(std::abs(sum - 1)) != Status::pass;
      });
    }
  }
  return faults;
}

}  // namespace ossa
