#include "ossa/check/driven_skin.h"
#include "ossa/check/each_check.h"

namespace ossa::checks {
namespace {

/// Artists' rigs have light specks that nobody notices. A patch only warns unless it is this heavy,
/// or its weight times its distance is this percentage of the body's size.
constexpr float plain_weight = 0.25f;
constexpr float plain_pull = 9;

}  // namespace

CheckResult check_reach(const Subject& subject) {
  if (subject.skinned_count == 0) return unchecked("no mesh is skinned");
  const Measure reach{"reach", subject.limits().reach, "% of size", "rig",
                      "remove far influences with `ossa mend`"};
  const BoneMap bones(subject);
  const WeldedMesh& mesh = subject.modelled;

  CheckResult result{.limit = reach.limit.fail, .unit = "% of size"};
  for (const DrivenSkin& patch : find_driven_skin(subject, bones)) {
    result.samples += patch.vertices.size();
    const float away = subject.percent_of_size(patch.away_m);
    result.value = std::max(result.value, away);
    if (reach.limit.judge(away) == Status::pass) continue;
    const NodeIndex under = bones.nearest(mesh.positions[patch.heaviest]);
    const std::string joint = subject.label(patch.weight.joint);
    const Place place = reach.at(
        away,
        fmt::format("{} drives {} near {} with weight {:.2f}, from {:.2f} m away along the body",
                    joint, count_vertices(patch.vertices.size()), subject.label(under),
                    patch.weight.weight, patch.away_m),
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
