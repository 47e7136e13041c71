#pragma once

#include <functional>

#include "ossa/body/morph/morph.h"

namespace ossa {

// Designs made from the mannequin, whose true answers are known.

using Sculpt = std::function<Vec3(Vec3)>;

/// The mannequin with few triangles, so that a fit takes a moment.
const Scene& light_mannequin();

/// With every vertex moved and, for `with_joints`, every joint.
Scene sculpted(Scene scene, const Sculpt& sculpt, bool with_joints = false);
/// With a bone and its twin turned in the world, as mirror images, and modelled in that pose.
Scene turned(Scene scene, Role left, Vec3 axis, float angle_deg);
/// The same surface with one face doubled, and so of another topology.
Scene remeshed(Scene scene);
/// The surface alone, as it stands.
Scene bare(const Scene& scene);
/// Adds a mesh of its own to a scene.
void add_triangles(Scene& scene, std::vector<Vec3> positions, std::span<const Triangle> triangles);

/// Every vertex at the scene's rest weights.
std::vector<Vec3> resting_points(const Scene& scene);
Vec3 resting_joint(const Scene& scene, Role role);
/// The mean and the largest distance between the vertices of two scenes.
std::pair<float, float> vertex_gaps(const Scene& a, const Scene& b);

struct Morphed {
  Scene scene;  ///< With the morph, "new", at full weight.
  DesignReport report;
};

Morphed morphed(Scene base, const Scene& design, const DesignOptions& options = {});

}  // namespace ossa
