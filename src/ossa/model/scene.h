#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ossa/base/file.h"
#include "ossa/model/body_template.h"
#include "ossa/model/clip.h"
#include "ossa/model/material.h"
#include "ossa/model/mesh.h"
#include "ossa/model/morph.h"
#include "ossa/model/node.h"
#include "ossa/model/role.h"
#include "ossa/model/skinning.h"

namespace ossa {

/// Where a scene came from. For reports and for protecting inputs; no stage acts on it.
struct Origin {
  std::string format;       ///< As a person would name it: "GLB", "BVH".
  std::vector<Path> files;  ///< Every file that was read, the main one first.
  /// What the reader worked out or converted, such as {"up", "+Z"}.
  std::vector<std::pair<std::string, std::string>> facts;
};

/// Everything that a file holds, in metres, +Y up, right-handed, and seconds. Cheap to copy.
/// Nodes and vertices are added, removed and reordered only through edit.h.
struct Scene {
  std::vector<Node> nodes;  ///< Parents first.
  std::vector<Mesh> meshes;
  std::vector<Skin> skins;
  std::vector<Morph> morphs;
  std::vector<Material> materials;
  std::vector<Texture> textures;
  std::vector<Image> images;
  std::vector<Clip> clips;
  /// The humanoid map that the file states, as a VRM does. Evidence, which may be partial.
  std::optional<RoleMap> declared_roles;
  Skinning skinning = Skinning::linear;  ///< The rule of every check and picture.
  std::vector<std::string> patches;      ///< Names of regions of skin; see Surface::patches.
  std::vector<BodyTemplate> templates;
  Carried carried;
  Origin origin;
};

/// The first node of that name, preferring a joint to an object; or `none`.
NodeIndex find_node(const Scene& scene, std::string_view name);
/// The node's name, or "#12" for a node without one: its index in the file.
std::string node_label(const Scene& scene, NodeIndex node);
/// Whether `node` is `ancestor` or lies below it.
bool descends_from(const Scene& scene, NodeIndex node, NodeIndex ancestor);
/// The lowest node that both descend from, or `none`.
NodeIndex common_ancestor(const Scene& scene, NodeIndex a, NodeIndex b);
std::vector<std::vector<NodeIndex>> children_of_all(const Scene& scene);

}  // namespace ossa
