#pragma once

#include "ossa/body/anny/identity.h"
#include "ossa/model/scene.h"

namespace ossa::anny {

/// A vertex attribute that repeats `Surface::source_vertices`, which glTF has no place for.
inline constexpr std::string_view base_vertex_attribute = "_BASE_VERTEX";

enum class Faces { triangles, quads };

/// The identity as a textured character on ANNY's own rig, at rest in its bind pose. The scene's
/// first nodes are the model's bones.
Scene make_character(const Model& model, const Identity& identity, Faces faces = Faces::triangles);

/// Adds the ARKit shapes, as expression morphs, to the mesh that `make_character` made.
void add_face_shapes(Scene& scene, const Model& model);

/// Adds a shape morph that turns `scene` into `other`: the same mesh and joints with other
/// proportions. Nodes are matched by name, and one that `other` lacks goes with its parent.
void add_shape_morph(Scene& scene, std::string name, const Scene& other);

/// The point of the base mesh that each vertex is a copy of; empty if the surface does not say.
std::vector<VertexIndex> base_vertices(const Surface& surface);

}  // namespace ossa::anny
