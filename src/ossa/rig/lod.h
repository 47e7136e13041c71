#pragma once

#include <cstddef>

#include "ossa/model/scene.h"

namespace ossa {

struct LodReport {
  std::size_t triangles_before = 0;
  std::size_t triangles = 0;  ///< More than were asked for if seams and borders allow no fewer.
  /// From the vertices that there were to the surface that is left, in the bind pose.
  float mean_error_m = 0;
  float worst_error_m = 0;
};

/// How many triangles an engine draws for the scene.
std::size_t triangle_count(const Scene& scene);

/// Collapses edges until at most `most_triangles` are left, over all meshes at once, so that detail
/// goes where it shows least and no crack opens between them. Vertices are only removed: those that
/// stay keep their places, UVs, weights and morphs. Seams of UVs, materials and weights stay seams,
/// and skin that bends or morphs keeps more triangles.
LodReport simplify_meshes(Scene& scene, std::size_t most_triangles);

}  // namespace ossa
