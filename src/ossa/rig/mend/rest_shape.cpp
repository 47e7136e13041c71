#include "ossa/rig/mend/rest_shape.h"

namespace ossa::mending {
namespace {

/// Of a vertex's distance from the origin: two units in a float's last place.
constexpr double rounding = 2.5e-7;

/// Makes the weights add up to exactly 1, so that no reader or writer changes them by normalising.
void round_weights(Weights& weights) {
  constexpr float steps = 1 << 23;
  keep_heaviest(weights, std::ssize(weights));
  float others = 0;
  for (std::size_t i = 1; i < weights.size(); ++i) {
    others += weights[i].weight = std::round(weights[i].weight * steps) / steps;
  }
  if (!weights.empty()) weights.front().weight = 1 - others;
}

/// Calls `visit(surface, matrices)` for each skinned surface, with what skins each vertex at rest.
template <class Visit>
void for_each_skinned(Scene& scene, const Visit& visit) {
  const std::vector<glm::dmat4> world = exact_rest_matrices(scene);
  for (std::size_t n = 0; n < scene.nodes.size(); ++n) {
    const Node& node = scene.nodes[n];
    if (node.mesh == none || node.skin == none) continue;
    const Skin& skin = scene.skins[node.skin];
    std::vector<glm::dmat4> palette(skin.joints.size());
    for (std::size_t j = 0; j < palette.size(); ++j) {
      palette[j] = world[skin.joints[j]] * glm::dmat4(skin.inverse_binds[j]);
    }
    for (Surface& surface : scene.meshes[node.mesh].surfaces) {
      visit(surface, [&](std::size_t v) {
        glm::dmat4 sum(0);
        if (surface.influences.empty()) return sum;
        for (const auto [joint, weight] : surface.influences.of(v))
          sum += palette[joint] * double{weight};
        return sum;
      });
    }
  }
}

}  // namespace

std::vector<glm::dmat4> exact_rest_matrices(const Scene& scene) {
  std::vector<glm::dmat4> world;
  world.reserve(scene.nodes.size());
  for (const Node& node : scene.nodes) {
    glm::dmat4 local = mat4_cast(normalize(glm::dquat(node.rest.rotation)));
    for (int axis = 0; axis < 3; ++axis) local[axis] *= node.rest.scale[axis];
    local[3] = glm::dvec4(node.rest.translation, 1);
    world.push_back(node.parent == none ? local : world[node.parent] * local);
  }
  return world;
}

void reweight(Scene& scene, std::vector<Weights> weights) {
  std::vector<glm::dvec4> before;  // `w` is 0 for a vertex that had no weights, and so no place.
  for_each_skinned(scene, [&](const Surface& surface, const auto& matrix_of) {
    for (std::size_t v = 0; v < surface.positions.size(); ++v) {
      before.push_back(matrix_of(v) * glm::dvec4(surface.positions[v], 1));
    }
  });
  std::ranges::for_each(weights, round_weights);
  set_skin_weights(scene, weights);

  auto wanted = before.cbegin();
  for_each_skinned(scene, [&](Surface& surface, const auto& matrix_of) {
    std::vector<Vec3> positions = surface.positions.copy();
    for (std::size_t v = 0; v < positions.size(); ++v, ++wanted) {
      const glm::dmat4 matrix = matrix_of(v);
      const glm::dvec3 off = *wanted / wanted->w - matrix * glm::dvec4(positions[v], 1);
      if (wanted->w == 0 || length(off) <= rounding * length(*wanted)) continue;
      const Vec3 modelled = glm::dvec3(positions[v]) + inverse(glm::dmat3(matrix)) * off;
      if (is_finite(modelled)) positions[v] = modelled;
    }
    if (!std::ranges::equal(positions, surface.positions)) surface.positions = std::move(positions);
  });
}

}  // namespace ossa::mending
