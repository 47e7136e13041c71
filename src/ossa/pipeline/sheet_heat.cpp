#include "ossa/pipeline/sheet_heat.h"

#include "ossa/check/edge_stretch.h"
#include "ossa/check/limb_rings.h"
#include "ossa/model/weights.h"

namespace ossa {
namespace {

Heat pinch_heat(const Scene& scene, const Humanoid* body, Warnings& warnings) {
  if (body == nullptr) {
    fail("--heat pinch needs a humanoid's limbs, and none was found; try --heat stretch");
  }
  std::vector<LimbRing> rings = find_limb_rings(scene, *body, resting_skin(scene, body));
  if (rings.empty()) warn(warnings, "no limb has skin that could be pinched");
  // Yellow, in the middle, is where the check begins to object.
  return {{"girth lost", 0, 40, "%"}, [rings = std::move(rings)](auto /*world*/, auto positions) {
            std::vector<float> values = vertex_squeeze(rings, positions);
            for (float& value : values) value *= 100;
            return values;
          }};
}

Heat stretch_heat(const Scene& scene, const Humanoid* body) {
  return {{"edge stretched or crushed", 0, 100 * (stretched_ratio - 1), "%"},
          [edges = find_skin_edges(scene, body, resting_skin(scene, body))](auto /*world*/,
                                                                            auto positions) {
            std::vector<float> values = vertex_stretch(edges, positions);
            for (float& value : values) value = 100 * std::abs(value - 1);
            return values;
          }};
}

Heat weights_heat(const Scene& scene, std::string_view name, NodeIndex joint, Warnings& warnings) {
  std::vector<float> values;
  for (const Weights& weights : skin_weights(scene)) values.push_back(weight_of(weights, joint));
  if (std::ranges::none_of(values, [](float weight) { return weight > 0; })) {
    warn(warnings, "no vertex is weighted to \"{}\"", node_label(scene, joint));
  }
  return steady_heat({fmt::format("weight of {}", name)}, std::move(values));
}

}  // namespace

Heat make_heat(const Scene& scene, const Humanoid* body, const HeatChoice& choice, NodeIndex joint,
               Warnings& warnings) {
  // A clip's own file may stand beside the characters that play it.
  if (scene.meshes.empty()) {
    warn(warnings, "there is no mesh to show heat on");
    return {};
  }
  if (choice.kind == HeatChoice::Kind::pinch) return pinch_heat(scene, body, warnings);
  if (choice.kind == HeatChoice::Kind::stretch) return stretch_heat(scene, body);
  return weights_heat(scene, choice.joint, joint, warnings);
}

}  // namespace ossa
