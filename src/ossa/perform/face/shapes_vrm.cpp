#include "ossa/base/text.h"
#include "ossa/formats/gltf/vrm/face.h"
#include "ossa/perform/face/shapes.h"

namespace ossa::perform {
namespace {

Expression expression_of(const gltf::FaceControl& control) {
  const auto share = [](gltf::Override kind) {
    return kind == gltf::Override::leave ? 0.0f : 1.0f;
  };
  const auto [mouth, blink, gaze] = control.overrides;
  Expression expression{lower_case(control.name), {}, share(blink), share(mouth)};
  for (const auto& [morph, weight] : control.binds) {
    expression.shape.push_back({morph, std::clamp(weight, 0.0f, 1.0f), control.is_binary});
  }
  return expression;
}

}  // namespace

std::vector<Expression> vrm_shapes(const Scene& scene, Warnings& warnings) try {
  std::vector<Expression> shapes;
  std::ranges::transform(gltf::expression_controls(scene), std::back_inserter(shapes),
                         expression_of);
  return shapes;
} catch (const Error& error) {
  warn(warnings, "the VRM expressions cannot be read, so morphs are found by name: {}",
       error.what());
  return {};
}

}  // namespace ossa::perform
