#pragma once

#include <span>

#include "ossa/formats/gltf/json.h"
#include "ossa/model/scene.h"

// Ossa's typed data that glTF has no field for. It lies in `extras.ossa` of the object that it
// describes; docs/gltf.md gives the layout. Writers take `numbers`, the file's index of each node.
namespace ossa::gltf {

inline constexpr int extras_version = 1;

Json take_ossa(Json& holder);
/// Does nothing if `ossa` is empty.
void put_ossa(Json& holder, Json ossa);

inline constexpr std::string_view dual_share_attribute = "_DUAL_SHARE";
inline constexpr std::string_view patch_attribute = "_PATCH";

void read_scene_extras(const Json& ossa, Scene& scene);
Json scene_extras(const Scene& scene, std::span<const int> numbers);

void read_node_extras(const Json& ossa, Node& node);
/// `implied` is the kind that the rest of the file gives the node.
Json node_extras(const Node& node, NodeKind implied);

void read_clip_extras(const Json& ossa, Clip& clip);
Json clip_extras(const Clip& clip);

Morph read_morph_extras(const Json& entry, std::size_t node_count);
Json morph_extras(const Morph& morph, std::span<const int> numbers);

MorphChannel read_morph_curve(const Json& entry, std::size_t morph_count);
Json morph_curve_extras(int morph, const Curve& curve);

/// As VRM 1.0 lays out `humanBones`. Names that are no role are passed over.
RoleMap read_human_bones(const Json& bones, std::size_t node_count);
/// Without `numbers`, gives the scene's own indices.
Json human_bones(const RoleMap& roles, std::span<const int> numbers = {});

}  // namespace ossa::gltf
