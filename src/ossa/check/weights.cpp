#include "ossa/check/bone_map.h"
#include "ossa/check/each_check.h"

namespace ossa::checks {
namespace {

/// What each vertex's weights added up to in its file.
std::vector<float> stated_sums(const Scene& scene) {
  std::vector<float> sums;
  for (const Node& node : scene.nodes) {
    if (node.mesh == none) continue;
    for (const Surface& surface : scene.meshes[node.mesh].surfaces) {
      const std::size_t end = sums.size() + surface.positions.size();
      std::ranges::copy(surface.influences.stated_sums, std::back_inserter(sums));
      sums.resize(end, 1);
    }
  }
  return sums;
}

}  // namespace

CheckResult check_weights(const Subject& subject) {
  if (subject.skinned_count == 0) return unchecked("no mesh is skinned");
  const int most = subject.options.most_influences.value_or(usual_influences);
  const Measure unweighted{"unweighted", any_fails, "vertices", "rig",
                           "give them their neighbours' weights with `ossa mend`"};
  const Measure sum{"sum", subject.limits().weight_sum, "off 1", "rig",
                    "normalise the weights; `ossa mend` and `ossa convert` both do"};
  const Measure crowded{"influences",
                        {static_cast<float>(most), static_cast<float>(most)},
                        "joints",
                        "rig",
                        "keep the heaviest with `ossa mend`, or with --target when saving"};

  const BoneMap bones(subject);
  const std::vector<float> sums = stated_sums(subject.scene);
  VertexTally bare, off, many;
  for (VertexIndex v = 0; v < sums.size(); ++v) {
    if (!subject.is_skinned[v]) continue;
    const Weights& weights = subject.weights[v];
    if (weights.empty()) {
      bare.add(bones.nearest(subject.modelled.positions[subject.modelled.welded[v]]), v, 1);
      continue;
    }
    const NodeIndex owner = subject.rest.owners[v];
    const float error = std::abs(sums[v] - 1);
    if (sum.limit.judge(error) != Status::pass) off.add(owner, v, error);
    if (std::ssize(weights) > most) many.add(owner, v, static_cast<float>(weights.size()));
  }

  CheckResult result{
      .unit = "vertices",
      .samples = subject.skinned_count,
      .summary = fmt::format("every vertex has 1 to {} weights that sum to 1", most)};
  const auto place = [&](const Measure& measure, float value, NodeIndex joint,
                         const VertexTally::Region& region, std::string_view fault) {
    const std::string what = fmt::format("{} on {}", fault, count_vertices(region.faults));
    return measure.at(value, what, subject.label(joint), subject.rest.points[region.worst]);
  };
  for (const auto& [joint, region] : bare.regions()) {
    result.places.push_back(place(unweighted, region.faults, joint, region, "no weights"));
  }
  for (const auto& [joint, region] : off.regions()) {
    const std::string fault = fmt::format("weights sum to {:.3g} at worst", sums[region.worst]);
    result.places.push_back(place(sum, region.value, joint, region, fault));
  }
  for (const auto& [joint, region] : many.regions()) {
    const Place it =
        place(crowded, region.value, joint, region,
              fmt::format("up to {} joints, where {} are played,", region.value, most));
    result.places.push_back(subject.options.most_influences ? it : only_warning(it));
  }
  return result;
}

}  // namespace ossa::checks
