#include "ossa/check/each_check.h"

namespace ossa::checks {

CheckResult check_seams(const Subject& subject) {
  if (subject.skinned_count == 0) return unchecked("no mesh is skinned");
  const Measure seam{"seam", subject.limits().seam, "weight", "rig",
                     "weld the weights with `ossa mend`, or the seam opens in motion"};
  const WeldedMesh& mesh = subject.modelled;
  // Unweighted copies are for `weights` to report.
  const auto counts = [&](VertexIndex v) {
    return subject.is_skinned[v] && !subject.weights[v].empty();
  };

  CheckResult result{.limit = seam.limit.fail, .unit = "weight"};
  VertexTally split;
  std::vector<int> first_copies(mesh.positions.size(), none);
  for (VertexIndex v = 0; v < mesh.welded.size(); ++v) {
    if (!counts(v)) continue;
    ++result.samples;
    int& first = first_copies[mesh.welded[v]];
    if (first == none) first = static_cast<int>(v);
    const float moved = weight_difference(subject.weights[first], subject.weights[v]) / 2;
    result.value = std::max(result.value, moved);
    if (seam.limit.judge(moved) != Status::pass) split.add(subject.rest.owners[first], v, moved);
  }
  result.summary = result.samples > 0 ? "all copies of each vertex have the same weights"
                                      : "no vertex has weights";
  for (const auto& [joint, region] : split.regions()) {
    result.places.push_back(seam.at(region.value,
                                    fmt::format("copies of {} differ in weight by up to {:.2f}",
                                                count_vertices(region.faults), region.value),
                                    subject.label(joint), subject.rest.points[region.worst]));
  }
  return result;
}

}  // namespace ossa::checks
