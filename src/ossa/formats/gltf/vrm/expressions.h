#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ossa/formats/gltf/json.h"
#include "ossa/model/scene.h"

namespace ossa::gltf {

bool is_preset_expression(std::string_view name);
/// One of the four that a player sets from where the avatar looks.
bool is_gaze_expression(std::string_view name);

/// The morph that one of an expression's `morphTargetBinds` sets; `none` if there is no such
/// target.
MorphIndex bound_morph(const Scene& scene, const Json& bind);

/// Keeps the expressions of a VRM 0.x or 1.0 on their morphs, once a mesh has lost some of the
/// targets in `before`.
void rebind_expressions(Scene& avatar, MeshIndex mesh, std::span<const MorphTarget> before);

/// The member of `expressions` for a name, in the group that it belongs to.
Json& expression_named(Json& expressions, const std::string& name);

/// One expression for each name among the scene's expression morphs.
Json expressions_from_morphs(const Scene& scene);

/// The name under which players know each morph: that of the avatar's expression which is nothing
/// but that morph, and otherwise its own.
std::vector<std::string> expression_names(const Scene& scene, const Json& expressions);

}  // namespace ossa::gltf
